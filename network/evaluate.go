package network

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Enclose returns an enclosure of each output on the box, which has one side
// per input. It is plain interval arithmetic: true on any box, and tight only
// on a small one.
func (n *Network) Enclose(box []*interval.Interval, prec uint) []*interval.Interval {
	inputs := make([]expr.Value, len(box))
	for i, side := range box {
		inputs[i].Enclosure = side
	}
	values, _ := newEvaluator(prec, false).run(context.Background(), n, inputs) // never cancelled
	outputs := make([]*interval.Interval, len(values))
	for i, v := range values {
		outputs[i] = v.Enclosure
	}
	return outputs
}

// At returns the outputs at a point. An output is exact when the values that
// lead to it are rational and within [MaxExactBits]. For the others the
// precision rises until about that many leading bits are right, or the output
// is known to be negligible, or [interval.MaxPrec] is reached. The enclosures
// are true in every case.
func (n *Network) At(ctx context.Context, point []expr.Const, bits uint) ([]expr.Value, error) {
	if len(point) != n.Inputs() {
		return nil, fmt.Errorf("the point has dimension %d, but the network's input has dimension %d", len(point), n.Inputs())
	}
	const guard = 32
	for prec := bits + guard; ; prec = min(2*prec, interval.MaxPrec) {
		inputs := make([]expr.Value, len(point))
		for i, c := range point {
			inputs[i].Enclosure = c.Enclose(interval.New(prec))
			if r, ok := c.Rat(); ok {
				inputs[i].Exact = r
			}
		}
		outputs, err := newEvaluator(prec, true).run(ctx, n, inputs)
		vague := func(v expr.Value) bool { return v.Exact == nil && !accurate(v.Enclosure, int(bits)) }
		if err != nil || prec >= interval.MaxPrec || !slices.ContainsFunc(outputs, vague) {
			return outputs, err
		}
	}
}

// accurate reports whether x fixes that many bits. No precision does so for a
// zero that arises by cancellation, so an x around 0 need only be narrower, by
// that many bits, than the least float64.
func accurate(x *interval.Interval, bits int) bool {
	if !x.IsBounded() {
		return false
	}
	const leastFloat64Exponent = -1074
	size := leastFloat64Exponent
	if !x.ContainsZero() {
		size = x.Mig().MantExp(nil)
	}
	_, radius := x.MidRad()
	return radius.Sign() == 0 || !radius.IsInf() && int64(radius.MantExp(nil)) < int64(size)-int64(bits)
}

// evaluator carries values through the layers, reusing its intervals.
type evaluator struct {
	prec      uint
	exact     bool // also seek exact values
	sum, term *interval.Interval
	exactSum  exactSum
}

func newEvaluator(prec uint, exact bool) *evaluator {
	return &evaluator{prec: prec, exact: exact, sum: interval.New(prec), term: interval.New(prec)}
}

func (e *evaluator) run(ctx context.Context, n *Network, values []expr.Value) ([]expr.Value, error) {
	var buffers [2][]expr.Value
	for i := range n.Layers {
		l, buffer := &n.Layers[i], &buffers[i%2]
		for len(*buffer) < l.Outputs {
			*buffer = append(*buffer, expr.Value{Enclosure: interval.New(e.prec)})
		}
		next := (*buffer)[:l.Outputs]
		for j := range next {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e.neuron(&next[j], l, j, values)
		}
		values = next
	}
	return values, nil
}

func (e *evaluator) neuron(out *expr.Value, l *Layer, j int, inputs []expr.Value) {
	act := l.Activation(j)
	out.Exact = nil
	if sum := e.exactAffine(l.Row(j), l.Bias[j], inputs); sum == nil {
		e.encloseAffine(l.Row(j), l.Bias[j], inputs)
	} else if y, ok := act.At(sum); ok {
		out.Exact = y
		out.Enclosure.SetRat(y)
		return
	} else {
		e.sum.SetRat(sum)
	}
	act.Enclose(out.Enclosure, e.sum)
	// A saturated neuron is exact even though its input is not.
	if e.exact && out.Enclosure.IsPoint() {
		out.Exact = moderateRat(out.Enclosure.Lo())
	}
}

// encloseAffine sets e.sum.
func (e *evaluator) encloseAffine(row []expr.Const, bias expr.Const, inputs []expr.Value) {
	bias.Enclose(e.sum)
	for k, w := range row {
		if x := inputs[k]; !w.IsZero() && !isZero(x) {
			e.sum.Add(e.sum, e.term.Mul(w.Enclose(e.term), x.Enclosure))
		}
	}
}

// exactAffine returns nil if a term is irrational or the sum is too long.
func (e *evaluator) exactAffine(row []expr.Const, bias expr.Const, inputs []expr.Value) *big.Rat {
	if !e.exact {
		return nil
	}
	for k, w := range row {
		if inputs[k].Exact == nil && !w.IsZero() {
			return nil
		}
	}
	b, ok := bias.Rat()
	if !ok {
		return nil
	}
	e.exactSum.set(b)
	for k, w := range row {
		if w.IsZero() || isZero(inputs[k]) {
			continue
		}
		if r, ok := w.Rat(); !ok || !e.exactSum.addProduct(r, inputs[k].Exact) {
			return nil
		}
	}
	return e.exactSum.rat()
}

func isZero(v expr.Value) bool { return v.Exact != nil && v.Exact.Sign() == 0 }
