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
// is the one that attains the lower bound. If ctx has ended, it may be judged in float64.
func (p Problem) WorstOutput(ctx context.Context, r *Result) int {
	if r.WorstOutput > 0 || r.Witness == nil || p.Network.Outputs() == 1 {
		return max(r.WorstOutput, 1)
	}
	ctx, cancel := cutoff.Grace(cutoff.Graced(ctx))
	defer cancel()
	direct := p.direct()
	differences := graph.Distance(direct.Network.Graph(), graph.FromProgram(direct.Target), p.Domain).Graph
	sizes := make([]*big.Float, p.Network.Outputs())
	if values, err := differences.At(ctx, r.Witness, max(r.Lower.Prec(), 64)); err == nil {
		for k := range sizes {
			if x := values[k].Enclosure; x.Defined() {
				sizes[k] = x.Mag()
			}
		}
	} else {
		point := make([]float64, len(r.Witness))
		for i, x := range r.Witness {
			point[i], _ = x.Float64()
		}
		for k, y := range estimate.Network(differences)(point)[:len(sizes)] {
			if !math.IsNaN(y) {
				sizes[k] = big.NewFloat(math.Abs(y))
			}
		}
	}
	worst := 0
	for k, size := range sizes {
		if size != nil && (sizes[worst] == nil || size.Cmp(sizes[worst]) > 0) {
			worst = k
		}
	}
	return worst + 1
}
