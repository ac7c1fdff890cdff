package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
)

// ceiling is an upper bound on the whole domain that does not come from the search.
type ceiling struct {
	upper *big.Float
	// withinEps can hold in a tie that upper, being rounded, does not show.
	withinEps bool
	method    certificate.Method
}

// quickParameters is the size up to which a plain bound costs no more than starting a search.
const quickParameters = 1 << 10

func (r *run) plainCeiling() ceiling {
	upper := r.plainBound()
	return ceiling{upper, r.goal.eps != nil && !r.goal.exceedsEps(upper), certificate.Intervals}
}

// tryPlainBound proves a tie such as |sin(x)| ≤ 1, which no subdivision can. Larger networks
// get their plain bound only if the search fails.
func (r *run) tryPlainBound() {
	if r.goal.eps != nil && r.ctx.Err() == nil && r.problem.Network.Parameters() <= quickParameters {
		r.offerCeiling(r.plainCeiling())
	}
}

func (r *run) offerCeiling(c ceiling) {
	r.mu.Lock()
	if c.upper.Cmp(r.ceiling.upper) < 0 {
		r.ceiling = c
	}
	r.mu.Unlock()
	r.search.Cap(c.upper)
}
