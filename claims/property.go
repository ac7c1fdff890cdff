package claims

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/taylor"
)

// manyInputs is the count of varying inputs from which a box is not worth halving for long: to halve
// each side even once would take 2^manyInputs cells.
const manyInputs = 100

// tooManyInputs returns the rule by which the search of a claim gives up, or nil if it never does.
func (t *task) tooManyInputs() func(*big.Float) (cutoff.Reason, search.Work) {
	if len(taylor.Varying(t.problem.Sides)) < manyInputs {
		return nil
	}
	return func(*big.Float) (cutoff.Reason, search.Work) { return cutoff.ManyInputs, search.Patience }
}

// failsInFloat32 looks for a counterexample to a refuted case that a float32 runtime can confirm.
func (t *task) failsInFloat32(ctx context.Context) bool {
	if point := t.search.Float32Point(ctx); point != nil {
		t.try(ctx, point, nil)
	}
	return t.fails
}

// excess returns the bounds on a case of a property, or nil if its search has given none.
func (t *task) excess() *certificate.EndAnswer {
	if !t.spec.IsProperty() || t.upper == nil || t.isPartial() {
		return nil
	}
	return new(certificate.EndFinding{Lower: t.lower, Upper: t.upper, Witness: t.witness}.Sup(t.digits()))
}

// dismissOthers ends the work on a property, once this case has refuted it.
func (t *task) dismissOthers() {
	for _, other := range t.claims {
		if !other.done {
			other.done, other.reason = true, cutoff.OtherCase
		}
	}
}
