package taylor_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// A function's approximant is built of parts, and the slack in one can cover for another. These
// tests give each part operands of its own, which are often exact, so that it has no slack to use.

const partLanes = 64

// sparse is a model in one variable in which many terms are zero or far smaller than the rest.
func (r *rig[T]) sparse(degree int) taylor.Model[T] {
	values := make([]float64, (degree+2)*partLanes)
	for i := range values {
		values[i] = r.signed() * []float64{0, 1, 1, 1e-3}[r.IntN(4)]
	}
	coef, rem := values[partLanes:], values[:partLanes]
	for i := range rem {
		rem[i] = math.Abs(rem[i]) * float64(r.IntN(2))
	}
	return taylor.Model[T]{Degree: degree, Coef: r.vector(coef), Rem: r.vector(rem)}
}

// constants is a model with the same coefficients and remainder in every lane.
func (r *rig[T]) constants(rem float64, coef ...float64) taylor.Model[T] {
	p := taylor.Model[T]{Degree: len(coef) - 1, Rem: r.vector(slices.Repeat([]float64{rem}, partLanes))}
	for _, c := range coef {
		p.Coef = append(p.Coef, r.vector(slices.Repeat([]float64{c}, partLanes))...)
	}
	return p
}

// site is an offset d in one lane of a ball.
type site[T any] struct {
	*rig[T]
	lane int
	d    *interval.Interval
}

// of is a value that the approximant or ball allows there.
func (s site[T]) of(p taylor.Model[T]) *interval.Interval { return s.at(p, s.d) }

func (s site[T]) at(p taylor.Model[T], d *interval.Interval) *interval.Interval {
	return s.member(p, s.lane, []*interval.Interval{d})
}

// argument is the centre of x plus d.
func (s site[T]) argument(x taylor.Model[T]) *interval.Interval {
	z := s.value(&x.Coef[s.lane])
	return z.Add(z, s.d)
}

// approximates compares q with the truth at the ends and the centre of x.
func (r *rig[T]) approximates(name string, q, x taylor.Model[T], truth func(s site[T]) *interval.Interval) {
	for i := range 3 * partLanes {
		s := site[T]{r, i / 3, r.along(r.exactly(0), r.value(&x.Rem[i/3]), float64(i%3-1))}
		r.within(truth(s), r.polynomial(q, s.lane, []*interval.Interval{s.d}), &q.Rem[s.lane], name, s.lane)
	}
}

func partsHold[T any](r *rig[T]) {
	type value = *interval.Interval
	fresh := func() value { return r.exactly(0) }
	for degree := 1; degree <= 4; degree++ {
		parts := taylor.NewParts(r.a, 4)
		f, g, j, k, x := r.sparse(degree), r.sparse(1), r.sparse(0), r.sparse(0), r.sparse(0)
		r.a.AddUp(x.Rem, x.Rem, r.constants(0.7).Rem)
		r.approximates("sum", parts.Sum(f, g, x), x, func(s site[T]) value { return fresh().Add(s.of(f), s.of(g)) })
		r.approximates("multiple", parts.Multiple(f, k, x), x, func(s site[T]) value { return fresh().Mul(s.of(f), s.of(k)) })
		r.approximates("timesArgument", parts.TimesArgument(f, x), x, func(s site[T]) value { return fresh().Mul(s.of(f), s.argument(x)) })
		r.approximates("line", parts.Line(j, k, x), x, func(s site[T]) value { return fresh().Add(fresh().Mul(s.of(j), s.argument(x)), s.of(k)) })
		r.approximates("hinge", parts.Hinge(j, k, x), x, func(s site[T]) value {
			below, above := fresh().Min(s.argument(x), fresh()), fresh().Max(s.argument(x), fresh())
			return below.Add(below.Mul(below, s.of(j)), above.Mul(above, s.of(k)))
		})
		r.approximates("economized", taylor.NewParts(r.a, 1).Economized(f, x), x, func(s site[T]) value { return s.of(f) })

		fAfterG := func(s site[T]) value { return s.at(f, fresh().Sub(s.of(g), r.value(&g.Coef[s.lane]))) }
		r.approximates("after", parts.After(f, g, x), x, fAfterG)
		unit := r.constants(1, 0)
		r.approximates("compose", parts.Compose(f, g), unit, fAfterG)
		r.approximates("scaled", parts.Scaled(f, k), unit, func(s site[T]) value { return fresh().Mul(s.of(f), r.value(&k.Coef[s.lane])) })

		h := r.sparse(3)
		for _, top := range []int{degree, 7} {
			r.approximates("product", parts.Product(f, h, x, top), x, func(s site[T]) value { return fresh().Mul(s.of(f), s.of(h)) })
		}
		r.approximates("composed", parts.Composed(f, h, x), x, func(s site[T]) value {
			return s.at(f, fresh().Sub(s.of(h), r.value(&h.Coef[s.lane])))
		})
		r.approximates("secant", parts.Secant(f, h, unit), unit, func(s site[T]) value {
			if s.d.Hi().Sign() < 0 {
				return s.at(f, fresh().Add(s.d, r.exactly(0.5)))
			}
			return s.at(h, fresh().Sub(s.d, r.exactly(0.5)))
		})

		// The terms that this drops are all 0, which leaves only the rounding.
		f, g = r.constants(0, 0, 0.7, 0.7), r.constants(0, 0, 0.7, 0, 0)
		r.approximates("compose, cut", parts.Compose(f, g), unit, fAfterG)

		// The square of this slope underflows.
		f, g, x = r.constants(0, 0, 0, 1), r.constants(0, 0, 1e-200), r.constants(1e200, 0)
		r.approximates("after, wide", parts.After(f, g, x), x, fAfterG)
		f, g = r.constants(0, 0, 0.7), r.constants(0, 0, 1e30*r.signed())
		r.approximates("compose, wide", parts.Compose(f, g), unit, fAfterG)
	}
}

func TestPartsOfApproximants(t *testing.T) {
	inEveryArithmetic(t, partsHold[float64], partsHold[big.Float])
}

// Lagrange's remainder is so generous that no value of the function shows a bound that is short.
func reciprocalBoundsHold[T any](r *rig[T]) {
	for n := 1; n < 8; n++ {
		x := r.constants(0.75, 1)
		bound := taylor.NewParts(r.a, 1).ReciprocalBound(x, n)
		r.atMost(r.exactly(math.Pow(4, float64(n+1))), r.value(&bound[0]), n)
	}
}

func TestBoundOnReciprocalsCoefficient(t *testing.T) {
	inEveryArithmetic(t, reciprocalBoundsHold[float64], reciprocalBoundsHold[big.Float])
}

func lowerBranchHolds[T any](r *rig[T]) {
	for _, top := range []float64{0.01, 0.5, 1, 9} {
		for _, beta := range []float64{1, 8} {
			x, elu := r.constants(top*0.5625, top*0.4375), nettest.Target(r, fmt.Sprint("elu:", beta), 1)
			q := taylor.NewParts(r.a, taylor.MaxOrder-2).ELUWithoutHinges(r.constants(0, beta), x)
			s := site[T]{r, 0, r.value(&x.Rem[0])}
			truth := elu.Enclose([]*interval.Interval{s.argument(x)}, r.prec)[0]
			r.within(truth, r.polynomial(q, 0, []*interval.Interval{s.d}), &q.Rem[0], top, beta)
		}
	}
}

func TestLowerBranchOfELUPastTheKnee(t *testing.T) {
	run(t, "float64", vector.New(vector.Best()), lowerBranchHolds[float64])
}

func layersHold[T any](r *rig[T]) {
	parts := taylor.NewParts(r.a, 1)
	// Nothing cancels in these sums, so their roundings add up.
	const n = 40
	net := nettest.Parse(r, "identity "+strings.Repeat("0.75,", n)+"0")
	bound := parts.Magnitudes(net, r.vector(slices.Repeat([]float64{0.7}, n*r.a.Block())))
	r.atMost(r.along(r.exactly(0), r.exactly(0.7), 0.75*n), r.value(&bound[0]), "magnitudes")

	square := r.constants(0, 0.7).Coef[:r.a.Block()]
	bound = parts.Transformed(nettest.Parse(r, "identity 0.75,0"), square)
	r.atMost(r.along(r.exactly(0), r.exactly(0).Sqrt(r.exactly(0.7)), 0.75), r.value(&bound[0]), "ellipsoid")

	// These have the rounding of a linear term, of a constant term, and of the sum with the bias.
	for _, c := range []struct {
		neuron       string
		center, half float64
	}{{"0.75,0", 0, 0.7}, {"0.75,0", 0.7, 0}, {"0.0001,1", 0.7, 0}} {
		net, lanes := nettest.Parse(r, "identity "+c.neuron), r.a.Block()
		f := r.encloser(r.problem(net, "0", "[-1,1]"), 1).Network(r.constants(0, c.center).Coef[:lanes], r.constants(0, c.half).Coef[:lanes])
		truth := net.Enclose(r.intervals([]float64{c.center + c.half}), r.prec)[0]
		r.within(truth, r.polynomial(f, 0, r.intervals([]float64{1})), &f.Rem[0], c)
	}
}

// vague knows its constants only to a thousandth.
type vague struct{ *vector.Arithmetic }

func (v vague) Constant(mid, rad *float64, c expr.Const) {
	v.Arithmetic.Constant(mid, rad, c)
	*mid, *rad = *mid*1.001, *rad+0.0011*math.Abs(*mid)
}

func TestErrorOfAWeight(t *testing.T) {
	run(t, "vague", vague{vector.New(vector.Best())}, layersHold[float64])
}

func TestRoundingOfOneLayer(t *testing.T) {
	inEveryArithmetic(t, layersHold[float64], layersHold[big.Float])
}

func inputsHold[T any](r *rig[T]) {
	p := r.problem(nettest.Parse(r, "identity 1,0"), "0", "[-0.7,0.7]")
	for _, cells := range []taylor.Cells[T]{r.copies(0, 1), r.copies(0.75, 0)} {
		x, corner := taylor.NewParts(r.a, 1).Input(p.domain.Sides[0], cells), []float64{1}
		truth, _ := r.truth(p, r.place(cells, 0, corner))
		r.within(truth[0], r.polynomial(x, 0, r.intervals(corner)), &x.Rem[0])
	}
}

func TestRoundingOfOneInput(t *testing.T) {
	inEveryArithmetic(t, inputsHold[float64], inputsHold[big.Float])
}
