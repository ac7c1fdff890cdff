package construct

import (
	"context"

	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// MayBeBeatenBy reports, of an undecided result, whether another network might meet the request: it
// has the family and the depth that were asked for, and its error is not shown to exceed Eps.
func (r *BoundResult) MayBeBeatenBy(ctx context.Context, other *network.Network, request BoundRequest) bool {
	if !other.UsesOnly(request.Act.Kind) || request.Depth != 0 && other.Depth() != request.Depth ||
		twin.Identical(other, r.Network) {
		return false
	}
	problem := supnorm.Problem{Network: other, Target: r.Target, Domain: request.Domain}
	result, err := supnorm.Certify(ctx, problem, supnorm.Options{Eps: request.Eps, Threads: request.Threads})
	return err == nil && result.Verdict != supnorm.Refuted
}
