package composed

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// feed describes what a block hands to the next: neuron k of its last layer has a value h in
// ranges[k], and exits[k](h) stands for the old neuron's output.
type feed struct {
	exits  []Map
	ranges []*interval.Interval
}

// drift encloses, for each neuron, entry⁻¹(new affine map of h) - (old affine map of exit(h)).
func (f feed) drift(old, next *network.Layer, entries []Map, prec uint) []*interval.Interval {
	drifts := make([]*interval.Interval, old.Outputs)
	factor := new(big.Rat)
	for j, entry := range entries {
		constant := difference(next.Bias[j], old.Bias[j], entry.Scale, prec)
		constant.exact.Sub(constant.exact, entry.Shift)
		varying := interval.New(prec)
		for k, w := range old.Row(j) {
			if w.IsZero() && next.Row(j)[k].IsZero() {
				continue
			}
			exit := f.exits[k]
			slip := difference(next.Row(j)[k], w, factor.Mul(entry.Scale, exit.Scale), prec).enclose()
			varying.Add(varying, slip.Mul(slip, f.ranges[k]))
			if exit.Shift.Sign() != 0 {
				constant.add(w, factor.Neg(factor.Mul(entry.Scale, exit.Shift)))
			}
		}
		varying.Add(varying, constant.enclose())
		drifts[j] = varying.Quo(varying, interval.New(prec).SetRat(entry.Scale))
	}
	return drifts
}

// sum keeps its rational terms apart from the rest, so that they cancel exactly.
type sum struct {
	exact *big.Rat
	rest  *interval.Interval
}

// difference returns a - factor·b.
func difference(a, b expr.Const, factor *big.Rat, prec uint) sum {
	s, one := sum{new(big.Rat), interval.New(prec)}, big.NewRat(1, 1)
	if factor.Cmp(one) != 0 || a != b && a.String() != b.String() {
		s.add(a, one)
		s.add(b, new(big.Rat).Neg(factor))
	}
	return s
}

func (s sum) add(c expr.Const, factor *big.Rat) {
	if r, ok := c.Rat(); ok {
		s.exact.Add(s.exact, r.Mul(r, factor))
		return
	}
	term := c.Enclose(interval.New(s.rest.Prec()))
	s.rest.Add(s.rest, term.Mul(term, interval.New(term.Prec()).SetRat(factor)))
}

func (s sum) enclose() *interval.Interval {
	z := interval.New(s.rest.Prec()).SetRat(s.exact)
	return z.Add(z, s.rest)
}
