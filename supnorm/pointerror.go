package supnorm

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// pointError encloses the largest |network - target| among the outputs at one point.
type pointError struct {
	lower, upper *big.Float
	// exact is the value, if it is known to be rational.
	exact *big.Rat
}

// errorAt evaluates by plain interval arithmetic, which shares nothing with the Taylor
// models. From a little over the given bits, it raises the precision until the enclosure is
// good enough, the limit is reached or ctx ends.
func (p Problem) errorAt(ctx context.Context, point []expr.Const, bits uint, enough func(pointError) bool) pointError {
	e := pointError{lower: new(big.Float), upper: infinity()}
	for bits += 48; ; bits *= 3 {
		bits = min(bits, interval.MaxPrec)
		outputs, err := p.Network.At(ctx, point, bits)
		if err != nil {
			return e
		}
		e = distance(outputs, p.Target.At(point, bits+32), bits+32)
		if e.exact != nil || bits == interval.MaxPrec || enough(e) {
			return e
		}
	}
}

func distance(a, b []expr.Value, prec uint) pointError {
	e := pointError{lower: new(big.Float), upper: new(big.Float)}
	var exact []*big.Rat
	for k := range a {
		difference := interval.New(prec)
		if a[k].Exact != nil && b[k].Exact != nil {
			exact = append(exact, new(big.Rat).Sub(a[k].Exact, b[k].Exact))
			difference.SetRat(exact[len(exact)-1])
		} else if !difference.Sub(a[k].Enclosure, b[k].Enclosure).Defined() {
			difference.SetEntire()
		}
		e.lower, e.upper = greater(e.lower, difference.Mig()), greater(e.upper, difference.Mag())
	}
	if len(exact) == len(a) {
		e.exact = largestMagnitude(exact)
	}
	return e
}

// plainBound bounds the error on the whole box by plain interval arithmetic. That is crude,
// but it keeps the exact ranges of functions, and so settles some ties.
func (p Problem) plainBound() *big.Float {
	const prec, maxParameters = 128, 1 << 20
	if !p.Domain.Bounded() || p.Network.Parameters() > maxParameters {
		return infinity()
	}
	box := make([]*interval.Interval, len(p.Domain.Sides))
	for i, side := range p.Domain.Sides {
		box[i] = side.Lo.Enclose(interval.New(prec))
		box[i].Hull(box[i], side.Hi.Enclose(interval.New(prec)))
	}
	values := func(enclosures []*interval.Interval) (values []expr.Value) {
		for _, enclosure := range enclosures {
			values = append(values, expr.Value{Enclosure: enclosure})
		}
		return values
	}
	return distance(values(p.Network.Enclose(box, prec)), values(p.Target.Enclose(box, prec)), prec).upper
}
