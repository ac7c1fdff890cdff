package certificate

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// PointError encloses the largest |network - target| among the outputs at one point.
type PointError struct {
	Lower, Upper *big.Float
	// Exact is the value, if it is known to be rational.
	Exact *big.Rat
}

// ErrorAt evaluates by plain interval arithmetic, which shares nothing with the Taylor
// models. From a little over the given bits, it raises the precision until the enclosure is
// good enough, the limit is reached or ctx ends.
func (p Problem) ErrorAt(ctx context.Context, point []expr.Const, bits uint, enough func(PointError) bool) PointError {
	return (&Statement{Problem: p}).errorAt(ctx, point, bits, enough)
}

func (s *Statement) errorAt(ctx context.Context, point []expr.Const, bits uint, enough func(PointError) bool) PointError {
	e := PointError{Lower: new(big.Float), Upper: infinity()}
	for bits += 48; ; bits *= 3 {
		bits = min(bits, interval.MaxPrec)
		outputs, err := s.Network.At(ctx, point, bits)
		if err != nil {
			return e
		}
		var targets []expr.Value
		if s.Against == nil {
			targets = s.Target.At(point, bits+32)
		} else if targets, err = s.Against.At(ctx, point, bits); err != nil {
			return e
		}
		e = distance(outputs, targets, bits+32)
		if e.Exact != nil || bits == interval.MaxPrec || enough(e) {
			return e
		}
	}
}

// DefinedAt reports whether interval arithmetic shows every output of network and target to exist at
// the point. [Problem.ErrorAt] does not: one output is enough for its lower bound.
func (p Problem) DefinedAt(ctx context.Context, point []expr.Const) bool {
	isDoubtful := func(v expr.Value) bool { return !v.Enclosure.Defined() }
	for bits := uint(128); ctx.Err() == nil; bits = min(4*bits, interval.MaxPrec) {
		outputs, err := p.Network.Graph().ValuesAt(ctx, point, bits)
		if err == nil && !slices.ContainsFunc(append(outputs, p.Target.At(point, bits)...), isDoubtful) {
			return true
		}
		if bits == interval.MaxPrec {
			break
		}
	}
	return false
}

func distance(a, b []expr.Value, prec uint) PointError {
	e := PointError{Lower: new(big.Float), Upper: new(big.Float)}
	var rationals []*big.Rat
	for k := range a {
		difference := interval.New(prec)
		if a[k].Exact != nil && b[k].Exact != nil {
			rationals = append(rationals, new(big.Rat).Sub(a[k].Exact, b[k].Exact))
			difference.SetRat(rationals[len(rationals)-1])
		} else if !difference.Sub(a[k].Enclosure, b[k].Enclosure).Defined() {
			difference.SetEntire()
		}
		e.Lower, e.Upper = number.Max(e.Lower, difference.Mig()), number.Max(e.Upper, difference.Mag())
	}
	if len(rationals) == len(a) {
		e.Exact = largestMagnitude(rationals)
	}
	return e
}

// PlainBound bounds the error on the whole box by plain interval arithmetic. That is crude,
// but it keeps the exact ranges of functions, and so settles some ties.
func (p Problem) PlainBound() *big.Float {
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
	return distance(values(p.Network.Enclose(box, prec)), values(p.Target.Enclose(box, prec)), prec).Upper
}

// ConstantError returns the error if algebra shows that it is the same everywhere, or nil.
func (p Problem) ConstantError(ctx context.Context) *big.Rat {
	differences, ok := exact.ConstantDifference(ctx, p.Network, p.Target, p.Domain)
	if !ok {
		return nil
	}
	return largestMagnitude(differences)
}

func largestMagnitude(values []*big.Rat) *big.Rat {
	largest := new(big.Rat)
	for _, value := range values {
		if size := new(big.Rat).Abs(value); size.Cmp(largest) > 0 {
			largest = size
		}
	}
	return largest
}
