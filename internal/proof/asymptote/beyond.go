package asymptote

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// Tail is what is proved on a half-line about the error, the largest |network - target|
// among the outputs.
type Tail struct {
	// Upper is at least the sup of the error. It is +Inf if no bound was found.
	Upper *big.Float
	// ExactUpper is a bound at least as tight as Upper, or nil if that is infinite or huge.
	// It is the very limit of the error when that is rational and approached from below.
	ExactUpper *big.Rat
	// Unbounded is set only if the error is proved to tend to infinity.
	Unbounded bool
}

// Beyond bounds the error on the closed half-line from start towards +∞ if direction is
// positive, and otherwise towards -∞. Network and target must be defined there. Intervals have
// prec bits, and the time is linear in the sizes of network and target.
//
// Unless both have one input and as many outputs, the bound is +Inf.
func Beyond(f graph.Function, target *expr.Program, start *big.Rat, direction int, prec uint) Tail {
	net := f.Graph()
	tail := Tail{Upper: new(big.Float).SetInf(false)}
	if net.Inputs() != 1 || target.Inputs != 1 || len(target.Outputs) != net.Outputs() {
		return tail
	}
	h, x := newHalfLine(start, direction, prec)
	wanted := h.outputs(graph.FromProgram(target), x)
	upper, exactUpper := new(big.Float), new(big.Rat)
	for i, output := range h.outputs(net, x) {
		difference := h.sub(output, wanted[i])
		if h.unbounded(difference) {
			tail.Unbounded = true
			return tail
		}
		bound := h.supAbs(difference)
		if bound.Upper.Cmp(upper) > 0 {
			upper = bound.Upper
		}
		if exactUpper != nil && (bound.ExactUpper == nil || bound.ExactUpper.Cmp(exactUpper) > 0) {
			exactUpper = bound.ExactUpper
		}
	}
	return Tail{Upper: upper, ExactUpper: exactUpper}
}

// newHalfLine also returns x as a function of t. That is ±t, shifted if the start is too near.
func newHalfLine(start *big.Rat, direction int, prec uint) (*halfLine, expansion) {
	sign := minusOne
	if direction > 0 {
		sign = one
	}
	h := &halfLine{start: mulRats(start, sign), prec: prec}
	if least := big.NewRat(3, 1); h.start.Cmp(least) < 0 {
		h.start = least
	}
	h.t = h.interval().Add(h.rat(h.start), h.between(0, math.Inf(1)))
	shift := new(big.Rat).Sub(start, mulRats(sign, h.start))
	return h, h.add(single(exactly(sign), linear), constant(shift))
}

// supAbs bounds |f|. The exact part of f's limit is kept out of the rounding.
func (h *halfLine) supAbs(f expansion) Tail {
	centre := zero
	for _, t := range f {
		if t.order.compare(level) == 0 {
			centre = t.coefficient.exact
		}
	}
	rest := h.values(h.sub(f, constant(centre)))
	above, below := ratAbove(rest), ratAbove(h.interval().Neg(rest))
	if above == nil || below == nil {
		return Tail{Upper: h.values(f).Mag()}
	}
	if above.Add(above, centre).Cmp(below.Sub(below, centre)) < 0 {
		above = below
	}
	return Tail{Upper: h.rat(above).Hi(), ExactUpper: above}
}

// ratAbove returns a rational of moderate length that is at least x, or nil.
func ratAbove(x *interval.Interval) *big.Rat {
	const maxExp = 40_000 // past 10^±10,000, the range of a typed number
	hi := x.Hi()
	switch exp := hi.MantExp(nil); {
	case hi.IsInf() || exp > maxExp:
		return nil
	case exp < -maxExp && hi.Sign() < 0:
		return new(big.Rat)
	case exp < -maxExp:
		hi = new(big.Float).SetMantExp(big.NewFloat(1), -maxExp)
	}
	r, _ := hi.Rat(nil)
	return r
}
