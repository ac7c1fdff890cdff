package search

import (
	"math/big"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
)

// Bounds is what a search has shown so far.
type Bounds struct {
	// Lower ≤ sup ≤ Upper. Lower is -Inf until a point of the domain is found, and Upper is -Inf if
	// the boxes hold none.
	Lower, Upper *big.Float
	// Found says that there is a witness, and Empty that no point of the boxes is in the domain.
	Found, Empty bool
	// Proved and Refuted speak of the goal's claim. They can hold in a tie that the bounds, being
	// rounded, do not show.
	Proved, Refuted bool
	// Reason says why the search gave up, if it has.
	Reason cutoff.Reason
	// Cells counts the cells that were bounded, and Open those that wait.
	Cells, Open int64
	// Precision is the most bits of a model so far.
	Precision uint
	// Relaxed says that cells in float64 were bounded by linear relaxation, and not by Taylor models.
	Relaxed bool
	Work    Work
}

// Bounds takes time in proportion to the open cells.
func (s *Search) Bounds() Bounds {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bounds()
}

// Lower returns the best lower bound, or nil if no point of the domain has been found.
func (s *Search) Lower() *big.Float {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.best == nil {
		return nil
	}
	return s.best.lower
}

func (s *Search) bounds() Bounds {
	result := Bounds{
		Lower: negativeInfinity(), Upper: infinity(), Found: s.best != nil, Refuted: s.goal.isRefutedBy(s.best),
		Reason: s.reason, Cells: s.cells, Precision: s.precision, Relaxed: s.relaxed, Work: s.work,
	}
	if result.Found {
		result.Lower = s.best.lower
	}
	if len(s.boxes) == 0 {
		return result
	}
	result.Upper, result.Proved = negativeInfinity(), s.goal.hasClaim()
	for _, b := range s.boxes {
		open := b.openUpper()
		result.Upper = number.Max(result.Upper, number.Max(b.closedUpper(), open))
		result.Proved = result.Proved && s.goal.allows(b.closed) && s.goal.allows(open)
		result.Open += b.openCells()
	}
	result.Empty = !result.Found && result.Upper.Cmp(negativeInfinity()) == 0
	return result
}
