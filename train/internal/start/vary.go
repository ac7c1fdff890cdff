package start

import (
	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/train/internal/model"
)

// Vary returns a variant of net with that depth. Each change is to one hidden layer, and the
// next layer is refitted to make up for it as well as a linear map can.
func (m *Maker) Vary(net model.Net, depth int) model.Net {
	if depth != net.Depth {
		for net.Depth < depth {
			net = m.deepen(net)
		}
		for net.Depth > depth {
			net = m.shorten(net)
		}
		return net
	}
	switch m.random.IntN(3) {
	case 0:
		return m.shorten(m.deepen(net))
	case 1:
		return m.changeNeuron(net, m.mirror)
	}
	return m.changeNeuron(net, m.redraw)
}

// Resize returns a variant of net with that width. Each layer keeps as many of its neurons as there is
// room for, refitted to the layer before, and any others are new.
func (m *Maker) Resize(net model.Net, width int) model.Net {
	shape := net.Shape
	shape.Width = width
	out, before, after := model.NewNet(shape), m.inputs, m.inputs
	for index := range net.Depth {
		l, wanted := out.Layer(index), affine(net.Layer(index), before)
		m.random.Shuffle(len(wanted), func(i, j int) { wanted[i], wanted[j] = wanted[j], wanted[i] })
		kept := min(width, net.Width)
		refit(model.Layer{Outputs: kept, Inputs: l.Inputs, Params: l.Params[:kept*(l.Inputs+1)]}, after, wanted[:kept])
		for neuron := kept; neuron < width; neuron++ {
			m.redraw(model.Layer{Outputs: 1, Inputs: l.Inputs, Params: l.Row(neuron)}, after)
		}
		before, after = m.pass(net.Layer(index), before), m.pass(l, after)
	}
	refit(out.Layer(net.Depth), after, affine(net.Layer(net.Depth), before))
	return out
}

// reaching returns the signal that enters a layer.
func (m *Maker) reaching(net model.Net, layer int) signal {
	in := m.inputs
	for index := range layer {
		in = m.pass(net.Layer(index), in)
	}
	return in
}

// spliced returns a network one layer deeper or shallower (by is 1 or -1). The layers before
// index are those of net, and so are those after the one or two that the caller is to set.
func spliced(net model.Net, index, by int) model.Net {
	shape := net.Shape
	shape.Depth += by
	out := model.NewNet(shape)
	for i := range shape.Depth + 1 {
		if i < index {
			copy(out.Layer(i).Params, net.Layer(i).Params)
		} else if i > index+max(by, 0) {
			copy(out.Layer(i).Params, net.Layer(i-by).Params)
		}
	}
	return out
}

// deepen inserts a layer that only grazes the bend, and so is nearly linear.
func (m *Maker) deepen(net model.Net) model.Net {
	index := m.random.IntN(net.Depth + 1)
	in, out := m.reaching(net, index), spliced(net, index, 1)
	added, spread := out.Layer(index), 1.0
	if m.bend.side == 0 {
		spread = 0.3
	}
	m.orthogonal(added)
	m.place(added, in, spread, m.between(1, 2), 0.2)
	refit(out.Layer(index+1), m.pass(added, in), affine(net.Layer(index), in))
	return out
}

// shorten takes out a hidden layer.
func (m *Maker) shorten(net model.Net) model.Net {
	index := m.random.IntN(net.Depth)
	in, out := m.reaching(net, index), spliced(net, index, -1)
	refit(out.Layer(index), in, affine(net.Layer(index+1), m.pass(net.Layer(index), in)))
	return out
}

func (m *Maker) changeNeuron(net model.Net, change func(neuron model.Layer, in signal)) model.Net {
	index := m.random.IntN(net.Depth)
	in, out := m.reaching(net, index), net.Clone()
	l := out.Layer(index)
	change(model.Layer{Outputs: 1, Inputs: l.Inputs, Params: l.Row(m.random.IntN(l.Outputs))}, in)
	refit(out.Layer(index+1), m.pass(l, in), affine(net.Layer(index+1), m.pass(net.Layer(index), in)))
	return out
}

// mirror keeps a neuron's bend where it is, and swaps its sides.
func (m *Maker) mirror(neuron model.Layer, _ signal) {
	floats.Scale(-1, neuron.Params)
	neuron.Params[neuron.Inputs] += 2 * m.bend.at
}

// redraw bends a neuron somewhere new.
func (m *Maker) redraw(neuron model.Layer, in signal) {
	m.orthogonal(neuron)
	m.place(neuron, in, 1, 0.5, 0.7)
}
