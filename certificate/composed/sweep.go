package composed

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
)

// Undoing is a neuron that reads only Root, of the layer before, and undoes its bend: wholly,
// as in Hwang's Lemma 13, or further along, as in the zigzag of Theorem 14. Its output is Both of
// Root's input. Taken one by one, the two bends would widen every bound by a factor.
type Undoing struct {
	Neuron, Root int
	Both         *piecewise.Func
}

// Slopes encloses the slopes of Both.
func (u Undoing) Slopes(prec uint) *interval.Interval { return slopesOf(u.Both, prec) }

// Undoings lists them by layer. None is the root of another.
func Undoings(net *network.Network) [][]Undoing {
	all := make([][]Undoing, len(net.Layers)+1)
	isUsed := func(w expr.Const) bool { return !w.IsZero() }
	for l, end := 1, hidden(net); l < end; l++ {
		layer := &net.Layers[l]
		for j := range layer.Outputs {
			row := layer.Row(j)
			root := slices.IndexFunc(row, isUsed)
			if root < 0 || slices.ContainsFunc(row[root+1:], isUsed) ||
				slices.ContainsFunc(all[l-1], func(u Undoing) bool { return u.Neuron == root }) {
				continue
			}
			inner, innerOK := net.Layers[l-1].Activation(root).Linear()
			outer, outerOK := layer.Activation(j).Linear()
			weight, weightOK := row[root].Rat()
			bias, biasOK := layer.Bias[j].Rat()
			if !innerOK || !outerOK || !weightOK || !biasOK || inner.Pieces() == 1 {
				continue
			}
			outer = outer.Compose(piecewise.Affine(weight, bias))
			u, apart := Undoing{j, root, outer.Compose(inner)}, slopesOf(inner, 64)
			apart.Mul(apart, slopesOf(outer, 64))
			// Either answer is sound here; the factor only keeps rounding from deciding.
			if steepest := u.Slopes(64).Mag(); u.Both.Pieces() == 1 || steepest.Mul(steepest, big.NewFloat(1+0x1p-40)).Cmp(apart.Mag()) < 0 {
				all[l] = append(all[l], u)
			}
		}
	}
	return all
}

// sweep carries a set through the layers. After the neurons, the set has a coordinate for the
// input of each root of the layer at hand.
type sweep struct {
	net      *network.Network
	undoings [][]Undoing
	set      *zonotope.Set
	layer    int
	prec     uint
}

func newSweep(net *network.Network, box []*interval.Interval, generators int, prec uint) sweep {
	return sweep{net, Undoings(net), zonotope.New(box, generators, prec), 0, prec}
}

// enter applies the layer's matrix and the shift, and encloses the result.
func (s *sweep) enter(shift []*interval.Interval) []*interval.Interval {
	l := &s.net.Layers[s.layer]
	s.set.Affine(zonotope.Weights(l, s.prec).Extended(len(s.undoings[s.layer])), shift)
	return s.set.Box()[:l.Outputs]
}

// leave is [zonotope.Set.Bend], and moves on to the next layer. Where shortcut gives an offset,
// an undoing neuron is taken as a slope of Both times its root's input, plus that offset.
func (s *sweep) leave(slopes, offsets, images []*interval.Interval, shortcut func(Undoing) *interval.Interval) {
	n := len(slopes)
	slopes, offsets = slices.Clone(slopes), slices.Clone(offsets)
	sources := make([]int, n)
	for j := range sources {
		sources[j] = j
	}
	for k, u := range s.undoings[s.layer] {
		if offset := shortcut(u); offset != nil {
			sources[u.Neuron], slopes[u.Neuron], offsets[u.Neuron] = n+k, u.Slopes(s.prec), offset
		}
	}
	s.layer++
	for _, u := range s.undoings[s.layer] {
		sources = append(sources, u.Root)
		slopes, offsets = append(slopes, interval.New(s.prec).SetInt64(1)), append(offsets, interval.New(s.prec))
	}
	s.set.Select(sources)
	s.set.Bend(slopes, offsets, images)
}

// Differences follows how far errors at the neurons move a closed network, layer by layer.
type Differences struct {
	sweep
	drift, gaps []*interval.Interval // of the latest Enter and Leave
}

// NewDifferences starts before the first layer.
func NewDifferences(net *network.Network, generators int, prec uint) *Differences {
	return &Differences{sweep: newSweep(net, zonotope.Zeros(net.Inputs(), prec), generators, prec)}
}

// Enter encloses how far the inputs of the next layer's neurons move, if drift is added to them.
func (d *Differences) Enter(drift []*interval.Interval) []*interval.Interval {
	d.drift = drift
	return d.enter(drift)
}

// Leave takes those neurons' outputs to move by their slope times that, plus their gap. Unless a
// neuron has a line, the gap must enclose its new output minus its activation of its new input.
func (d *Differences) Leave(slopes, gaps []*interval.Interval, lines []*Map) {
	layer := &d.net.Layers[d.layer]
	d.leave(slopes, gaps, nil, func(u Undoing) *interval.Interval {
		if lines[u.Neuron] != nil || d.gaps[u.Root] == nil {
			return nil
		}
		// The root's gap and the drift displace the input of the activation that undoes.
		offset := layer.Row(u.Neuron)[u.Root].Enclose(interval.New(d.prec))
		offset.Add(offset.Mul(offset, d.gaps[u.Root]), d.drift[u.Neuron])
		offset.Mul(offset, Slopes(layer.Activation(u.Neuron), interval.New(d.prec).SetEntire()))
		return offset.Add(offset, gaps[u.Neuron])
	})
	d.gaps = slices.Clone(gaps)
	for j, line := range lines {
		if line != nil {
			d.gaps[j] = nil
		}
	}
}
