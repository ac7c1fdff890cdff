// Package start makes the networks from which training sets out: new ones, and variants of a
// trained one that keep most of what it has learnt.
package start

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/train/internal/model"
)

// outputSpread is the standard deviation of the outputs of a new network, about that of a scaled target.
const outputSpread = 0.5

// Maker fits starts to an activation and to a sample of the inputs. It serves one goroutine.
type Maker struct {
	activate model.Activator
	bend     bend
	inputs   signal
	random   *rand.Rand
}

// NewMaker returns a maker that draws from random.
func NewMaker(act activation.Activation, sample *model.Block, random *rand.Rand) *Maker {
	return &Maker{model.NewActivator(act), bendOf(act), sample.Inputs(), random}
}

// Uniform returns PyTorch's default start: each parameter uniform within 1/√(inputs of its layer).
func Uniform(s model.Shape, random *rand.Rand) model.Net {
	net := model.NewNet(s)
	for index := range s.Depth + 1 {
		l := net.Layer(index)
		for i := range l.Params {
			l.Params[i] = (2*random.Float64() - 1) / math.Sqrt(float64(l.Inputs))
		}
	}
	return net
}

// Fresh returns a network of random orthogonal layers. Each is scaled and shifted so that the
// sample meets the activation's bend, which keeps the signal alive at any depth.
func (m *Maker) Fresh(s model.Shape) model.Net {
	net, in := model.NewNet(s), m.inputs
	spread, lean := m.between(0.6, 1.6), m.between(0.2, 1.1)
	for index := range s.Depth {
		l := net.Layer(index)
		m.orthogonal(l)
		m.place(l, in, spread, lean, 0.2)
		in = m.pass(l, in)
	}
	last := net.Layer(s.Depth)
	m.orthogonal(last)
	standardize(last, in, outputSpread)
	return net
}

func (m *Maker) between(lo, hi float64) float64 { return lo + (hi-lo)*m.random.Float64() }

// orthogonal gives a layer random weights. Its rows are orthonormal, in runs of as many as can be.
func (m *Maker) orthogonal(l model.Layer) {
	for i := range l.Outputs {
		v := l.Row(i)[:l.Inputs]
		for j := range v {
			v[j] = m.random.NormFloat64()
		}
		for earlier := i - i%l.Inputs; earlier < i; earlier++ {
			u := l.Row(earlier)[:l.Inputs]
			floats.AddScaled(v, -floats.Dot(u, v), u)
		}
		floats.Scale(1/floats.Norm(v, 2), v)
	}
}

// place scales and shifts a layer so that the signal has that spread at the bend, and lies lean
// spreads towards its straight side, give or take jitter.
func (m *Maker) place(l model.Layer, in signal, spread, lean, jitter float64) {
	spread *= m.bend.size
	standardize(l, in, spread)
	for i := range l.Outputs {
		l.Row(i)[l.Inputs] += m.bend.at + spread*(m.bend.side*lean+jitter*m.random.NormFloat64())
	}
}

// pass returns what a hidden layer makes of a signal.
func (m *Maker) pass(l model.Layer, in signal) signal {
	out, slopes := affine(l, in), make([]float64, model.Lanes)
	for _, row := range out {
		m.activate(row, slopes)
	}
	return out
}
