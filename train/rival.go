package train

import (
	"math"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/train/dataset"
)

// IsBeatenBy reports whether another network, of the same inputs and outputs and of a shape
// that the request allows, does better on the result's own points: by the worst error if the request
// has a claim, and otherwise by the greater of the two losses. It estimates, and proves nothing.
func (r *Result) IsBeatenBy(other *network.Network, request Request) bool {
	own := r.Network
	if other.Inputs() != own.Inputs() || other.Outputs() != own.Outputs() ||
		other.Width() < request.Width || other.Width() > max(request.Width, request.MaxWidth) ||
		other.Depth() < request.MinDepth || other.Depth() > max(request.MinDepth, request.MaxDepth) {
		return false
	}
	score := func(net *network.Network) float64 {
		f := estimate.Network(net)
		trainLoss, trainWorst := misfit(f, r.Training, request.Budget)
		validationLoss, validationWorst := misfit(f, r.Validation, request.Budget)
		if request.HasClaim() {
			return max(trainWorst, validationWorst)
		}
		return max(trainLoss, validationLoss)
	}
	return score(other) < score(own)
}

// misfit returns the squared error for each point, and the worst error, as shares of any budget.
func misfit(f estimate.Map, set dataset.Set, b *budget.Budget) (loss, worst float64) {
	for i, x := range set.Inputs {
		for j, y := range f(x) {
			miss := math.Abs(y - set.Targets[i][j])
			if b.HasClaim() {
				miss /= b.Allowed(j, set.Targets[i][j])
			}
			loss += miss * miss / float64(set.Len())
			worst = max(worst, miss)
		}
	}
	return loss, worst
}
