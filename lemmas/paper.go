package lemmas

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// Audit compares the printed proof of Lemma 15 with what is true. That proof takes the network
// with slope a and intercept b left of a knee c ≤ 0, names its errors e1 to e4 at -1, c, 0 and 1,
// and combines them as 10(e1-e2) + (e3-e2).
type Audit struct {
	Eps          string `json:"eps"`           // the paper's lower bound
	EpsHolds     bool   `json:"eps_holds"`     // whether the proved one is at least that
	Printed      string `json:"printed"`       // the combination as the paper has it
	Actual       string `json:"actual"`        // the combination as it is
	AlgebraHolds bool   `json:"algebra_holds"` // whether they are the same polynomial
}

// Audit returns nil unless r answers the paper's own problem.
func (r *Result) Audit() *Audit {
	paper, p := PaperRequest(), r.Problem
	if p.Slope.Cmp(paper.Slope) != 0 || p.TargetSlope.Cmp(paper.TargetSlope) != 0 ||
		p.Depth != paper.Depth || r.Claim.Interval != paper.Domain.String() {
		return nil
	}
	// The combination is of degree 1 in each of a, b and c, and b multiplies neither of the
	// others, so differences of its values give its coefficients.
	at := func(a, b, c int64) fit.Surd {
		return combination(p, big.NewRat(a, 1), big.NewRat(b, 1), big.NewRat(c, 1))
	}
	constant := at(0, 0, 0)
	a, b, c := at(1, 0, 0).Sub(constant), at(0, 1, 0).Sub(constant), constant.Sub(at(0, 0, -1))
	ac := at(1, 0, 0).Sub(c).Sub(at(1, 0, -1))
	names, eps := []string{"", "a", "b", "c", "ac"}, fit.Rat(big.NewRat(1, 220))
	audit := &Audit{
		Eps: eps.String(), EpsHolds: r.Lower.Cmp(eps) >= 0,
		Printed: sumText([]fit.Surd{fit.Int(-2), fit.Int(0), fit.Int(0), fit.Rat(big.NewRat(-18, 10))}, names, number.FormatDecimal),
		Actual:  sumText([]fit.Surd{constant, a, b, c, ac}, names, number.FormatDecimal),
	}
	audit.AlgebraHolds = audit.Printed == audit.Actual
	return audit
}

func combination(p *fit.Problem, a, b, c *big.Rat) fit.Surd {
	bent := func(left, x, y, right *big.Rat) *piecewise.Func {
		f, _ := piecewise.New(left, []piecewise.Point{{X: x, Y: y}}, right) // one knot is always in order
		return f
	}
	zero := new(big.Rat)
	net := bent(a, c, piecewise.Affine(a, b).At(c), new(big.Rat).Quo(a, p.Slope))
	err := net.Sub(bent(p.TargetSlope, zero, zero, big.NewRat(1, 1)))
	e1, e2, e3 := fit.Rat(err.At(p.Inner.Lo)), fit.Rat(err.At(c)), fit.Rat(err.At(zero))
	return e1.Sub(e2).Mul(fit.Int(10)).Add(e3.Sub(e2))
}

// FreeSlopes proves the other half of the lemma: it returns the least distance when the neuron may
// choose its slope, and so takes the target's.
func FreeSlopes(ctx context.Context, request Request) (*Result, error) {
	request.Slope, request.Depth = request.TargetSlope, 1
	return Lemma15(context.WithoutCancel(ctx), request)
}
