package composed

// Hwang's one spare neuron.
//
// Let a neuron's input z stay in [lo, hi], where its activation σ is piecewise linear with at most
// one knot k. Then σ(z) = ℓ(z) + c·ReLU(z - k), for the line ℓ left of k and the change of slope c.
// A layer of ReLUs carries any value unchanged once its lower bound is subtracted, and one more
// neuron computes ReLU(z - k), which the next affine map adds in. So each knot takes one layer, and
// the function stays exactly the same.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// ErrNotHinged reports a network that [Rectified] does not take.
var ErrNotHinged = errors.New("a weight is irrational, or a neuron is not linear on each side of one point")

// Spare is the start of a proof whose new network has one neuron more. It leads from the old
// network to a [Rectified] one, over which the rest of the proof is laid.
type Spare struct {
	// Via, if set, is a network file that is rectified in place of the old network.
	Via json.RawMessage `json:"via,omitempty"`
	// First lays Via over the old network. Without Via it has only a precision and generators.
	First Proof `json:"first"`
	// Inputs has for each layer but the closing affine map a range for the input of each neuron.
	Inputs [][]Range `json:"inputs"`
}

// Range is a bounded interval.
type Range piecewise.Span

// MarshalText writes "lo,hi", exactly.
func (r Range) MarshalText() ([]byte, error) { return Map{r.Lo, r.Hi}.MarshalText() }

// UnmarshalText reads "lo,hi".
func (r *Range) UnmarshalText(text []byte) (err error) {
	lo, hi, _ := strings.Cut(string(text), ",")
	if r.Lo, err = number.ParseRat(lo); err == nil {
		r.Hi, err = number.ParseRat(hi)
	}
	return err
}

func (r Range) holds(z *interval.Interval) bool {
	s := Span(z)
	return r.Lo != nil && r.Hi != nil && s.Lo != nil && s.Hi != nil && r.Lo.Cmp(s.Lo) <= 0 && s.Hi.Cmp(r.Hi) <= 0
}

// boundWithSpare is [Bound] by the triangle inequality.
func boundWithSpare(ctx context.Context, claim Claim, proof Proof) (*big.Float, error) {
	spare, hinged, first := proof.Spare, claim.Old, new(big.Float)
	if spare.First.Spare != nil {
		return nil, errors.New("the proof adds more than one spare neuron")
	}
	err := cmp.Or(validate(claim, proof), validate(claim, spare.First))
	if err == nil && spare.Via != nil {
		if hinged, err = network.ParseJSON(spare.Via); err == nil {
			first, err = Bound(ctx, Claim{Old: claim.Old, New: hinged, Domain: claim.Domain}, spare.First)
		}
	}
	if err != nil {
		return nil, err
	}
	hinged = Closed(hinged)
	if err := spare.checkInputs(ctx, hinged, claim.Domain); err != nil {
		return nil, err
	}
	if claim.Old, err = Rectified(ctx, hinged, spare.Inputs); err != nil {
		return nil, err
	}
	if areEqual(claim.Old, claim.New) {
		return first, nil
	}
	proof.Spare = nil
	second, err := Bound(ctx, claim, proof)
	if err != nil {
		return nil, err
	}
	return new(big.Float).SetPrec(proof.Precision).SetMode(big.ToPositiveInf).Add(first, second), nil
}

func (s *Spare) checkInputs(ctx context.Context, net *network.Network, domain *expr.Domain) error {
	ranges, err := Ranges(ctx, net, domain, s.First.Generators, s.First.Precision)
	if err != nil {
		return err
	}
	if len(s.Inputs) != len(ranges) {
		return errors.New("the proof needs the ranges of each layer but the closing affine map")
	}
	for l, layer := range ranges {
		for n, z := range layer {
			if len(s.Inputs[l]) != len(layer) || !s.Inputs[l][n].holds(z) {
				return fmt.Errorf("the inputs of layer %d are not shown to stay in their ranges", l+1)
			}
		}
	}
	return nil
}

// areEqual reports whether b has the layers of a, whose numbers are rational.
func areEqual(a, b *network.Network) bool {
	equal := func(x, y expr.Const) bool {
		if x.IsZero() {
			return y.IsZero()
		}
		p, _ := x.Rat()
		q, ok := y.Rat()
		return ok && p.Cmp(q) == 0
	}
	return slices.EqualFunc(a.Layers, b.Layers, func(k, l network.Layer) bool {
		return slices.EqualFunc(k.Weights, l.Weights, equal) && slices.EqualFunc(k.Bias, l.Bias, equal) &&
			slices.EqualFunc(k.Activations, l.Activations, activation.Activation.Equal)
	})
}

// Rectified returns a network of ReLUs with one neuron more in each layer. It equals the closed
// network net wherever the inputs of net's neurons stay in their ranges.
func Rectified(ctx context.Context, net *network.Network, inputs [][]Range) (*network.Network, error) {
	r := rectifier{neurons: net.Inputs()}
	for i := range net.Inputs() {
		r.values = append(r.values, neuronForm(i, new(big.Rat)))
	}
	for l := range net.Layers {
		layer := &net.Layers[l]
		if err := r.apply(ctx, layer); err != nil {
			return nil, err
		}
		if layer.IsAffine() {
			continue
		}
		if err := r.activate(ctx, layer, inputs[l]); err != nil {
			return nil, err
		}
	}
	r.emit(r.values, activation.Activation{})
	return &network.Network{Layers: r.layers}, nil
}

// rectifier is a network of ReLUs under construction.
type rectifier struct {
	layers []network.Layer
	// values are those of the old network so far, in terms of the last layer's neurons.
	values           []form
	neurons, weights int
}

// form is an affine function, by its coefficients that are not known to be 0.
type form struct {
	terms    map[int]*big.Rat
	constant *big.Rat
}

func constantForm(c *big.Rat) form { return form{map[int]*big.Rat{}, new(big.Rat).Set(c)} }

func neuronForm(index int, constant *big.Rat) form {
	f := constantForm(constant)
	f.terms[index] = big.NewRat(1, 1)
	return f
}

// plus adds c·g to f, and returns f.
func (f form) plus(c *big.Rat, g form) form {
	product := new(big.Rat)
	for i, term := range g.terms {
		if f.terms[i] == nil {
			f.terms[i] = new(big.Rat)
		}
		f.terms[i].Add(f.terms[i], product.Mul(c, term))
	}
	f.constant.Add(f.constant, product.Mul(c, g.constant))
	return f
}

func (f form) minus(c *big.Rat) form {
	return constantForm(new(big.Rat).Neg(c)).plus(big.NewRat(1, 1), f)
}

// apply takes the values through a layer's affine map.
func (r *rectifier) apply(ctx context.Context, l *network.Layer) error {
	sums := make([]form, l.Outputs)
	for n := range sums {
		bias, ok := l.Bias[n].Rat()
		if !ok {
			return ErrNotHinged
		}
		sums[n] = constantForm(bias)
		for k, w := range l.Row(n) {
			if w.IsZero() {
				continue
			}
			weight, ok := w.Rat()
			if !ok {
				return ErrNotHinged
			}
			sums[n].plus(weight, r.values[k])
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	r.values = sums
	return nil
}

// activate takes the values through a layer's activations.
func (r *rectifier) activate(ctx context.Context, l *network.Layer, inputs []Range) error {
	floors, hinges := make([]*big.Rat, l.Outputs), map[int]*piecewise.Func{}
	var bent []int
	for n, z := range inputs {
		f, ok := l.Activation(n).Linear()
		if !ok {
			return ErrNotHinged
		}
		switch f = f.Restrict(piecewise.Span(z)); f.Pieces() {
		case 1:
			slope, intercept := f.Piece(0)
			r.values[n] = constantForm(intercept).plus(slope, r.values[n])
			floors[n] = least(f, z)
		case 2:
			floors[n], hinges[n], bent = least(piecewise.Identity(), z), f, append(bent, n)
		default:
			return ErrNotHinged
		}
	}
	size := l.Outputs + 1
	r.weights += size * (r.neurons + size*max(len(bent)-1, 0))
	if r.weights > network.MaxWeights || len(r.layers)+len(bent) > network.MaxDepth {
		return fmt.Errorf("with one layer for each neuron that bends, the network exceeds "+
			"the limit of %d layers or of %d weights", network.MaxDepth, network.MaxWeights)
	}
	if bent == nil { // a layer that only carries keeps the numbers from growing
		r.carry(floors, constantForm(new(big.Rat)))
	}
	for _, n := range bent {
		f := hinges[n]
		r.carry(floors, r.values[n].minus(f.Knots()[0].X))
		slope, intercept := f.Piece(0)
		change := new(big.Rat).Sub(f.RightSlope(), slope)
		r.values[n] = constantForm(intercept).plus(slope, r.values[n]).plus(change, neuronForm(l.Outputs, new(big.Rat)))
		floors[n] = least(f, inputs[n])
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// least returns a number that f, which has at most one knot, is never below on z.
func least(f *piecewise.Func, z Range) *big.Rat {
	values := []*big.Rat{f.At(z.Lo), f.At(z.Hi)}
	for _, knot := range f.Knots() {
		values = append(values, knot.Y)
	}
	// The room keeps a carried value clear of the kink, where ReLU's variants differ from it.
	room := new(big.Rat).Sub(z.Hi, z.Lo)
	return room.Sub(slices.MinFunc(values, (*big.Rat).Cmp), room.Quo(room, big.NewRat(4, 1)))
}

// carry appends a layer that keeps the values, which are never below their floors, and whose last
// neuron is the ReLU of spare.
func (r *rectifier) carry(floors []*big.Rat, spare form) {
	var rows []form
	for n, floor := range floors {
		rows = append(rows, r.values[n].minus(floor))
		r.values[n] = neuronForm(n, floor)
	}
	relu, _ := activation.New(activation.ReLU)
	r.emit(append(rows, spare), relu)
}

func (r *rectifier) emit(rows []form, act activation.Activation) {
	l := Blank(r.neurons, len(rows))
	for n, row := range rows {
		for k, term := range row.terms {
			l.Row(n)[k] = expr.FromRat(term)
		}
		l.Bias[n] = expr.FromRat(row.constant)
	}
	l.Activations[0] = act
	r.layers, r.neurons = append(r.layers, l), len(rows)
}
