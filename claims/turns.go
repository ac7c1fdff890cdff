package claims

import (
	"context"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/taylor"
)

// The first turn is long enough for most ranges, which then decide their claims for nothing. Later
// ones double, up to about half a second.
const firstTurn, longestTurn search.Work = 1e8, 5e8

// run is the state of one call of [Prove]. One goroutine drives it.
type run struct {
	options Options
	real    *sheet
	// rounded is set if there are allowances for float32, and allowanceCells then has their proofs.
	rounded        *sheet
	allowanceCells []certificate.Tree
	// claim has any allowances and, if there is to be a certificate, the source and the networks.
	claim certificate.ClaimsClaim
	// pastBoxes were bounded by the runs that this one resumes.
	pastBoxes int64
	saver     saver
	roundings taylor.Roundings
}

func (r *run) tasks() []*task {
	if r.rounded == nil {
		return r.real.tasks()
	}
	return slices.Concat(r.real.tasks(), r.rounded.tasks())
}

func (r *run) boxes() int64 {
	boxes := r.pastBoxes
	for _, t := range r.tasks() {
		boxes += t.cells
	}
	return boxes
}

// takeTurns returns when every task is done, or ctx ends.
func (r *run) takeTurns(ctx context.Context) error {
	waiting := r.tasks()
	total, boxes := len(waiting), r.boxes()
	for work := firstTurn; len(waiting) > 0; work = min(2*work, longestTurn*search.Work(r.options.Threads)) {
		settled := total - len(waiting)
		for _, t := range waiting {
			if ctx.Err() != nil {
				return nil
			}
			before := t.cells
			if err := t.takeTurn(ctx, work); err != nil {
				return r.blame(err)
			}
			boxes += t.cells - before // a sum over all tasks at each turn would be quadratic
			if t.fails && t.claim != nil && t.spec.IsProperty() {
				t.dismissOthers()
				return nil
			}
			if t.done {
				settled++
			}
			if r.options.Progress != nil {
				// The search for a point of the domain is no question of the user's.
				r.options.Progress(Progress{min(settled, total-1), total - 1, boxes})
			}
			r.saveIfDue(ctx)
		}
		waiting = slices.DeleteFunc(waiting, func(t *task) bool { return t.done })
	}
	return nil
}
