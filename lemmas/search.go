package lemmas

import (
	"context"
	"slices"

	"github.com/minwidth/minwidth/certificate/fit"
)

// family is a cell with what the search has learnt of it.
type family struct {
	fit.Cell
	bounds []fit.Bound
	least  candidate   // the best member seen
	turns  []candidate // where a bound is stationary or two bounds cross
	steps  []fit.Step  // a proof that no member is closer than some distance seen, or nil
}

// candidate is the best function of a cell at one overall slope.
type candidate struct {
	cell        fit.Cell // a point if s is an end of its family
	s, distance fit.Surd
	rough       bool // s is only near the root that was sought
}

func evaluate(cell fit.Cell, bounds []fit.Bound, s fit.Surd) candidate {
	c := candidate{cell: cell, s: s, distance: fit.Int(0)}
	for _, b := range bounds {
		if value := b.Num.At(s).Quo(b.Den.At(s)); value.Cmp(c.distance) > 0 {
			c.distance = value
		}
	}
	return c
}

func (c *candidate) improve(other candidate) {
	if c.cell.Left == nil || other.distance.Cmp(c.distance) < 0 {
		*c = other
	}
}

// search minimises the distance over the cells of a problem.
type search struct {
	problem  *fit.Problem
	prec     int // the bits of a slope that has no closed form
	families []*family
	best     candidate // has no cell if every network is infinitely far
}

// minimise finds the best candidate, or a good one if ctx ends. It samples every family, and
// then solves those that a short argument does not rule out, the most promising first.
func minimise(ctx context.Context, p *fit.Problem, prec int) (*search, bool) {
	cells, ok := p.Cells()
	if !ok {
		return nil, false
	}
	s := &search{problem: p, prec: prec}
	for cell := range cells {
		f := &family{Cell: cell, bounds: p.Bounds(cell)}
		if isPoint(f.Range) {
			f.least = evaluate(cell, f.bounds, *cell.Lo)
		} else {
			f.least = evaluate(cell, f.bounds, middle(cell.Range))
			if cell.Hi != nil { // the other end belongs to the family before
				end := fit.Cell{Left: cell.Left, Right: cell.Right, Range: fit.Range{Lo: cell.Hi, Hi: cell.Hi}}
				f.least.improve(evaluate(end, p.Bounds(end), *cell.Hi))
			}
		}
		s.families = append(s.families, f)
		if s.best.improve(f.least); s.best.distance.Sign() == 0 || ctx.Err() != nil {
			return s, true
		}
	}
	const shortArgument = 4
	for _, f := range slices.SortedStableFunc(slices.Values(s.families), func(f, g *family) int {
		return f.least.distance.Cmp(g.least.distance)
	}) {
		// A rational bound keeps the steps usable whichever square root the answer has.
		above, _ := s.best.distance.Enclose(32).Hi().Rat(nil)
		if f.steps = f.cover(ctx, fit.Rat(above), shortArgument); f.steps == nil && ctx.Err() == nil {
			s.solve(ctx, f)
		}
	}
	return s, true
}

// solve finds the least distance inside a family. That is the greatest of a few rational
// functions of s, so it is where one is stationary or two cross.
func (s *search) solve(ctx context.Context, f *family) {
	if isPoint(f.Range) {
		return
	}
	for i, b := range f.bounds {
		equations := []fit.Polynomial{derivative(b.Num).Mul(b.Den).Sub(b.Num.Mul(derivative(b.Den)))}
		for _, other := range f.bounds[:i] {
			equations = append(equations, b.Num.Mul(other.Den).Sub(other.Num.Mul(b.Den)))
		}
		for _, equation := range equations {
			if len(equation) > 3 { // no speed vanishes inside the cell
				equation = without(equation, b.Num)
			}
			for _, root := range roots(ctx, equation, f.Range, s.prec) {
				turn := evaluate(f.Cell, f.bounds, root)
				turn.rough = equation.At(root).Sign() != 0
				f.turns = append(f.turns, turn)
				s.best.improve(turn)
			}
		}
	}
}

// prove returns the steps that show a lower bound no greater than the best distance, or false.
func (s *search) prove(ctx context.Context, lower fit.Surd) ([][]fit.Step, bool) {
	proof := make([][]fit.Step, len(s.families))
	for i, f := range s.families {
		if proof[i] = f.steps; proof[i] == nil {
			proof[i] = f.cover(ctx, lower, 4*s.prec)
		}
		if proof[i] == nil {
			return nil, false
		}
	}
	return proof, true
}

// cover returns steps that cross the family with at most that many nested cuts, or nil.
func (f *family) cover(ctx context.Context, lower fit.Surd, cuts int) (steps []fit.Step) {
	margins := make([]fit.Polynomial, len(f.bounds))
	for i, b := range f.bounds {
		margins[i] = b.Margin(lower)
	}
	// Where the bound is attained, bisection would never end: cut there first. So too at
	// the slopes that were costly to find.
	var touching []fit.Surd
	if _, _, root := lower.Parts(); root != nil && slices.ContainsFunc(f.turns, func(c candidate) bool { return c.rough }) {
		touching = sharedRoots(margins)
	}
	for _, turn := range f.turns {
		s, ok := sameRoot(turn.s, lower)
		_, _, root := s.Parts()
		_, _, shared := lower.Parts()
		if ok && (root == nil || shared != nil) && (turn.rough || turn.distance.Cmp(lower) == 0) {
			touching = append(touching, s)
		}
	}
	var cross func(r fit.Range, cuts int) bool
	cross = func(r fit.Range, cuts int) bool {
		for i, margin := range margins {
			if negative, _ := margin.Signs(r); !negative {
				steps = append(steps, fit.Step{To: extendedText(r.Hi), Rule: f.bounds[i].Rule})
				return true
			}
		}
		if cuts == 0 || isPoint(r) || ctx.Err() != nil {
			return false
		}
		cut := middle(r)
		if i := slices.IndexFunc(touching, func(s fit.Surd) bool { return strictlyInside(s, r) }); i >= 0 {
			cut = touching[i]
		}
		return slices.ContainsFunc(margins, func(m fit.Polynomial) bool { return m.At(cut).Sign() >= 0 }) &&
			cross(fit.Range{Lo: r.Lo, Hi: &cut}, cuts-1) && cross(fit.Range{Lo: &cut, Hi: r.Hi}, cuts-1)
	}
	if !cross(f.Range, cuts) {
		return nil
	}
	return steps
}

// sharedRoots returns slopes where a margin has a double root or two margins vanish together.
// A family can tie with the best one there, at a surd that its own equations gave only roughly.
func sharedRoots(margins []fit.Polynomial) (found []fit.Surd) {
	for i, margin := range margins {
		for _, other := range append(margins[:i:i], derivative(margin)) {
			if common := commonFactor(margin, other); len(common) == 2 {
				found = append(found, common[0].Quo(common[1]).Neg())
			}
		}
	}
	return found
}

func extendedText(x *fit.Surd) string {
	if x == nil {
		return fit.Infinite
	}
	return x.String()
}
