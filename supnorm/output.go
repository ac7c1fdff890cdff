package supnorm

import (
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/estimate"
)

// Output is what is known of the error in one output, under a budget.
type Output struct {
	// Claim is the output's budget in words, and is empty if none was claimed.
	Claim   string
	Verdict Verdict
	Reason  Reason
	// Failure is a point of the domain where the claim fails, or nil.
	Failure []expr.Const
	// Lower ≤ sup ≤ Upper, which is nil if infinite. The error at Witness is at least Lower.
	Lower, Upper *big.Rat
	Witness      []expr.Const
}

// WorstOutput returns the number, from 1, of the output with the largest error at a result's witness. That
// is the one that attains the lower bound. It is judged in float64 if that reproduces the bound, or ctx has ended.
func (p Problem) WorstOutput(ctx context.Context, r *Result) int {
	if r.WorstOutput > 0 || r.Witness == nil || p.Network.Outputs() == 1 {
		return max(r.WorstOutput, 1)
	}
	direct := p.direct()
	differences := graph.Distance(direct.Network.Graph(), graph.FromProgram(direct.Target), p.Domain).Graph
	point := make([]float64, len(r.Witness))
	for i, x := range r.Witness {
		point[i], _ = x.Float64()
	}
	sizes := make([]*big.Float, p.Network.Outputs())
	for k, y := range estimate.Network(differences)(point)[:len(sizes)] {
		if !math.IsNaN(y) {
			sizes[k] = big.NewFloat(math.Abs(y))
		}
	}
	if worst := greatestOf(sizes); agrees(sizes[worst], r.Lower) {
		return worst + 1
	}

	ctx, cancel := cutoff.Grace(cutoff.Graced(ctx))
	defer cancel()
	if values, err := differences.At(ctx, r.Witness, max(r.Lower.Prec(), 64)); err == nil {
		for k := range sizes {
			if sizes[k] = nil; values[k].Enclosure.Defined() {
				sizes[k] = values[k].Enclosure.Mag()
			}
		}
	}
	return greatestOf(sizes) + 1
}

// greatestOf returns the index of the first greatest size that is not nil, or else 0.
func greatestOf(sizes []*big.Float) (greatest int) {
	for k, size := range sizes {
		if size != nil && (sizes[greatest] == nil || size.Cmp(sizes[greatest]) > 0) {
			greatest = k
		}
	}
	return greatest
}

// agrees reports whether an estimate, which may be nil, has the leading digits of a proved error.
func agrees(estimated, proved *big.Float) bool {
	if estimated == nil {
		return false
	}
	x, _ := estimated.Float64()
	y, _ := proved.Float64()
	return math.Abs(x-y) < 1e-8*y
}
