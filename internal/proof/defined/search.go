package defined

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/number"
)

// search decides one guard by splitting cells. Every term of the guard must be defined on the first cell.
type search struct {
	guard     guard
	variables []*term // those that matter to the guard or the constraints
	factors   []*term
	periodic  bool
}

// finding is a place where a guard fails, or may fail.
type finding struct {
	kind      findingKind
	place     *cell
	variables []*term
}

type findingKind int

const (
	failsAt   findingKind = iota // the place is a point
	failsNear                    // the place is a point within a tiny distance of a failure
	undecided                    // the place is a cell that could not be decided
)

// The prover's allowance: generous on the first cell, where identities succeed if they ever will.
const firstCellWork, cellWork = 100_000, 3_000

func newSearch(g guard, whole *cell) *search {
	return &search{
		guard:     g,
		variables: whole.variables(g.terms()...),
		factors:   g.fatalFactors(),
		periodic:  len(whole.findWhere(g.terms(), (*term).isTrigonometric)) > 0,
	}
}

// refuteIn seeks a failure of the guard in the part of a region that has these sides, if there are any.
func refuteIn(ctx context.Context, g guard, region *cell, sides []*side) *finding {
	if sides == nil || ctx.Err() != nil {
		return nil
	}
	s, c := newSearch(g, region), region.newCell(sides, region.constraints, region.prec)
	return s.refute(c, c.pin(s.variables, func(_ int, s *side) expr.Const { return s.centre() }))
}

// decide returns nil if the guard holds on the whole cell.
func decide(ctx context.Context, g guard, whole *cell) *finding {
	isPlain := func(c *cell) bool {
		return g.holds(func(k condition) bool { return c.signsOn(k.term).within(k.allowed) }) || c.isEmpty()
	}
	if isPlain(whole) {
		return nil
	}
	s := newSearch(g, whole)
	var found *finding
	allowance := firstCellWork
	refine := func(c *cell) ([]*cell, error) {
		if isPlain(c) {
			return nil, nil
		}
		found = &finding{undecided, c, s.variables}
		if c.work > c.budget || ctx.Err() != nil {
			return nil, cover.ErrOpen
		}
		centre := c.pin(s.variables, func(_ int, s *side) expr.Const { return s.centre() })
		if failure := s.refute(c, centre); failure != nil {
			found = failure
			return nil, cover.ErrOpen
		}
		p := newProver(c, centre, c.work+allowance)
		switch {
		case g.holds(func(k condition) bool { return p.prove(k.term, k.allowed, maxDepth) }):
			return nil, nil
		case len(s.variables) == 0:
			return nil, cover.ErrOpen
		}
		allowance = cellWork
		return s.split(c), nil
	}
	if cover.Cells(whole, cover.BreadthFirst, refine) != nil {
		return found
	}
	return nil
}

// split halves the side that has been split least often.
func (s *search) split(c *cell) []*cell {
	x := slices.MinFunc(s.variables, func(x, y *term) int { return c.sides[x.N].splits - c.sides[y.N].splits })
	var cells []*cell
	for _, half := range c.sides[x.N].halves() {
		cells = append(cells, c.with([]*term{x}, func(int, *side) *side { return half }))
	}
	return cells
}

// refute tries the points of the cell where a failure is likeliest, and then the segments between them.
func (s *search) refute(c, centre *cell) *finding {
	var inside []*cell
	for _, point := range s.probes(c, centre) {
		if !point.isWhole(point.signsAt) {
			continue
		}
		if s.failsAt(point) {
			return &finding{failsAt, point, s.variables}
		}
		inside = append(inside, point)
	}
	for _, factor := range s.factors {
		if found := s.rootAmong(factor, inside); found != nil {
			return found
		}
	}
	return nil
}

func (s *search) failsAt(point *cell) bool {
	return !s.guard.holds(func(k condition) bool { return point.signsAt(k.term)&k.allowed != 0 })
}

func (s *search) probes(c, centre *cell) []*cell {
	chosen := func(pick func(lo, hi *big.Rat) *big.Rat) *cell {
		return c.pin(s.variables, func(_ int, s *side) expr.Const { return s.choose(pick) })
	}
	points := []*cell{chosen(number.Simplest), chosen(number.ShortestDecimal), centre}
	// All the corners in up to three variables, and eight of them in more.
	const freeCorners = 3
	for corner := range 1 << min(len(s.variables), freeCorners) {
		points = append(points, c.pin(s.variables, func(k int, s *side) expr.Const { return s.end(corner>>(k%freeCorners)&1 == 1) }))
	}
	if s.periodic {
		points = append(points, c.pin(s.variables, func(_ int, s *side) expr.Const { return s.nearPi() }))
	}
	return points
}
