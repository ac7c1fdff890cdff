package graph

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Enclose returns, for each output, an interval that holds its values at the points of the box
// where it is defined. If the interval reports Defined, that is all of them. This is plain interval
// arithmetic: true on any box, and tight only on a small one.
func (g *Graph) Enclose(box []*interval.Interval, prec uint) []*interval.Interval {
	values, _ := g.ValuesOn(context.Background(), box, prec) // never cancelled
	outputs := make([]*interval.Interval, len(values))
	for i, v := range values {
		outputs[i] = v.Enclosure
	}
	return outputs
}

// ValuesOn is like [Graph.Enclose], but ends with ctx, whose error it then returns.
func (g *Graph) ValuesOn(ctx context.Context, box []*interval.Interval, prec uint) ([]expr.Value, error) {
	inputs := make([]expr.Value, len(box))
	for i, side := range box {
		inputs[i].Enclosure = side
	}
	e := newEvaluator(ctx, prec, false)
	e.hasFlatSide = slices.ContainsFunc(box, (*interval.Interval).IsPoint)
	return Walk[expr.Value](g, e, inputs)
}

// ValuesAt returns the outputs at a point, working with prec bits wherever a value is not rational
// or is longer than [MaxExactBits]. The only error is that of ctx.
func (g *Graph) ValuesAt(ctx context.Context, point []expr.Const, prec uint) ([]expr.Value, error) {
	inputs := make([]expr.Value, len(point))
	for i, c := range point {
		inputs[i] = c.Value(prec)
	}
	return Walk[expr.Value](g, newEvaluator(ctx, prec, true), inputs)
}

// At is like [Graph.ValuesAt], but the precision rises until about that many leading bits of each
// output are right, or the output is known to be negligible or undefined, or [interval.MaxPrec] is
// reached. The enclosures are true in every case.
func (g *Graph) At(ctx context.Context, point []expr.Const, bits uint) ([]expr.Value, error) {
	if len(point) != g.Inputs() {
		const format = "the point has dimension %d, but the network's input has dimension %d"
		return nil, fmt.Errorf(format, len(point), g.Inputs())
	}
	const guard = 32
	vague := func(v expr.Value) bool { return v.Exact == nil && !accurate(v.Enclosure, int(bits)) }
	for prec := bits + guard; ; prec = min(2*prec, interval.MaxPrec) {
		outputs, err := g.ValuesAt(ctx, point, prec)
		if err != nil || prec >= interval.MaxPrec || !slices.ContainsFunc(outputs, vague) {
			return outputs, err
		}
	}
}

// accurate reports whether x fixes that many bits. No precision does so for a zero that arises by
// cancellation, so an x around 0 need only be narrower, by that many bits, than the least float64.
func accurate(x *interval.Interval, bits int) bool {
	if x.IsEmpty() {
		return true
	}
	if !x.IsBounded() || !x.Defined() {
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

// evaluator is the [Algebra] of intervals and, where it can, of rationals.
type evaluator struct {
	context.Context
	prec     uint
	exact    bool // also seek exact values
	term     *interval.Interval
	exactSum exactSum
	// hasFlatSide is that of [expr.Node.EncloseInBox].
	hasFlatSide bool
}

func newEvaluator(ctx context.Context, prec uint, exact bool) *evaluator {
	return &evaluator{Context: ctx, prec: prec, exact: exact, term: interval.New(prec)}
}

func (e *evaluator) Constant(c expr.Const) expr.Value {
	if e.exact {
		return c.Value(e.prec)
	}
	return expr.Value{Enclosure: c.Enclose(interval.New(e.prec))}
}

func (e *evaluator) Sum(row Row, bias expr.Const, x []expr.Value) expr.Value {
	sum := interval.New(e.prec)
	if exact := e.sumExactly(row, bias, x); exact != nil {
		return expr.Value{Exact: exact, Enclosure: sum.SetRat(exact)}
	}
	bias.Enclose(sum)
	for k, w := range row.Weights {
		if v := x[row.Column(k)]; !w.IsZero() && !isZero(v) {
			sum.Add(sum, e.term.Mul(w.Enclose(e.term), v.Enclosure))
		}
	}
	return expr.Value{Enclosure: sum}
}

// sumExactly returns nil if a term is irrational or the sum is too long.
func (e *evaluator) sumExactly(row Row, bias expr.Const, x []expr.Value) *big.Rat {
	if !e.exact {
		return nil
	}
	for k, w := range row.Weights {
		if x[row.Column(k)].Exact == nil && !w.IsZero() {
			return nil
		}
	}
	b, ok := bias.Rat()
	if !ok {
		return nil
	}
	e.exactSum.set(b)
	for k, w := range row.Weights {
		v := x[row.Column(k)]
		if w.IsZero() || isZero(v) {
			continue
		}
		if r, ok := w.Rat(); !ok || !e.exactSum.addProduct(r, v.Exact) {
			return nil
		}
	}
	return e.exactSum.rat()
}

func isZero(v expr.Value) bool { return v.Exact != nil && v.Exact.Sign() == 0 }

func (e *evaluator) Operate(operation expr.Node, a, b expr.Value) expr.Value {
	if !e.exact {
		return expr.Value{Enclosure: operation.EncloseInBox(interval.New(e.prec), a.Enclosure, b.Enclosure, e.hasFlatSide)}
	}
	v := operation.At(a, b, e.prec)
	if v.Exact != nil && max(v.Exact.Num().BitLen(), v.Exact.Denom().BitLen()) > 2*MaxExactBits {
		v.Exact = nil
	}
	return v
}

func (e *evaluator) Choose(test, then, otherwise expr.Value) expr.Value {
	if holds, certain := atMostZero(negated(test), false); certain && holds {
		return then
	} else if certain {
		return otherwise
	}
	// The whole line plus the test is defined just where the test is.
	anywhere := interval.New(e.prec).SetEntire()
	anywhere.Add(anywhere, test.Enclosure)
	either := interval.New(e.prec).Hull(then.Enclosure, otherwise.Enclosure)
	return expr.Value{Enclosure: either.Intersect(either, anywhere)}
}
