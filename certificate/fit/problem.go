package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Limits on a problem.
const (
	MaxDepth = 100
	// MaxBits bounds the lengths of the target's slope, the ends, and the network's slope once
	// for each layer, added up.
	MaxBits = 40_000
)

// endPrec is the precision to which an irrational end is replaced by a rational.
const endPrec = 256

// Problem asks for the least distance from LeakyReLU_TargetSlope to the networks of width 1
// with Depth hidden layers of LeakyReLU_Slope.
type Problem struct {
	Slope, TargetSlope *big.Rat
	Depth              int
	// Lower bounds are proved on Inner and upper bounds on Outer. Both are the interval itself
	// unless it has an irrational end.
	Inner, Outer piecewise.Span
}

// NewProblem returns the problem, if it is within the limits.
func NewProblem(slope, targetSlope *big.Rat, domain *expr.Domain, depth int) (*Problem, error) {
	if len(domain.Sides) != 1 || domain.Where != nil {
		return nil, errors.New("the domain is not a single interval; give one such as [-1,1]")
	}
	if depth < 1 || depth > MaxDepth {
		return nil, fmt.Errorf("depth %d is out of range; give one from 1 to %d", depth, MaxDepth)
	}
	p := &Problem{Slope: slope, TargetSlope: targetSlope, Depth: depth}
	var errLo, errHi error
	p.Outer.Lo, p.Inner.Lo, errLo = bracket(domain.Sides[0].Lo)
	p.Inner.Hi, p.Outer.Hi, errHi = bracket(domain.Sides[0].Hi)
	if err := cmp.Or(errLo, errHi); err != nil {
		return nil, err
	}
	if depth*bits(slope)+bits(targetSlope)+bits(p.Outer.Lo)+bits(p.Outer.Hi) > MaxBits {
		return nil, errTooLong
	}
	return p, nil
}

var errTooLong = errors.New("the slopes and ends pass the limit of " + strconv.Itoa(MaxBits) +
	" bits, counting the network's slope once a layer; give shorter numbers or fewer layers")

// bracket returns rationals on either side of an end, or nils for an infinite one.
func bracket(end *expr.Const) (below, above *big.Rat, err error) {
	if end == nil {
		return nil, nil, nil
	}
	if r, ok := end.Rat(); ok {
		return r, r, nil
	}
	z := end.Enclose(interval.New(endPrec))
	for _, bound := range []*big.Float{z.Lo(), z.Hi()} {
		if exponent := bound.MantExp(nil); bound.IsInf() || max(exponent, -exponent) > MaxBits {
			return nil, nil, errTooLong
		}
	}
	below, _ = z.Lo().Rat(nil)
	above, _ = z.Hi().Rat(nil)
	return below, above, nil
}

func bits(r *big.Rat) int {
	if r == nil {
		return 0
	}
	return max(r.Num().BitLen(), r.Denom().BitLen())
}

// Bends reports whether 0, where the target bends, lies strictly inside the interval.
func (p *Problem) Bends() bool {
	return (p.Inner.Lo == nil || p.Inner.Lo.Sign() < 0) && (p.Inner.Hi == nil || p.Inner.Hi.Sign() > 0)
}
