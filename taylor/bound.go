package taylor

import "github.com/minwidth/minwidth/graph"

// maxCompanions is the most atoms of a disjunction that are combined with each of its other terms.
const maxCompanions = 6

// Bounds are the numbers that models give. Each has one row, unless it says otherwise.
type Bounds[T any] struct {
	// Upper bounds the goal's excess at the points of the cell that are in the domain.
	Upper []T
	// Excess is positive only if no point of the cell is in the domain. It is nil when there
	// are no constraints.
	Excess []T

	// The rest are hints, about the atom that sets Upper.

	// Peak has a row for each variable: a point of [-1,1]ⁿ where the excess seems greatest.
	Peak []T
	// Estimate is the excess expected there.
	Estimate []T
	// Rem is the part of Upper that only a new model can remove, and Variation the most by
	// which the polynomial can differ from its value at the centre.
	Rem, Variation []T
	// ConstraintRem is the greatest ratio of a constraint's remainder to the size of its polynomial,
	// or is nil when there are no constraints.
	ConstraintRem []T
	// Blame has a row for each variable, its part in Upper-Estimate, or is nil for one variable.
	Blame []T
	// Cost, unless it is 0, is about how many nanoseconds the batch takes in float64, by a count of its
	// operations. It takes the place of the [Method]'s.
	Cost float64
}

// Bound turns models into bounds. They last as long as the encloser's latest models.
func (e *Encloser[T]) Bound(models Models[T]) Bounds[T] {
	m, p, lanes := e.machine, e.problem, models.Outputs[0].lanes()
	b := bounder[T]{machine: m, ranges: models.ranges, outputs: make([]Model[T], len(models.Outputs))}
	degree := 0
	for _, output := range models.Outputs {
		degree = max(degree, output.Degree)
	}
	for k, output := range models.Outputs {
		b.outputs[k] = m.raised(output, max(degree, min(m.basis.variables, 1)))
	}
	var bounds Bounds[T]
	if p.region != nil {
		// Where a bound is lost, it counts as no excess.
		bounds.Excess = m.neg(m.tighter(b.greatestOf(*p.outside, nil).upper, m.zero))
		b.cutting = b.cuttingAtoms(*p.region)
		bounds.ConstraintRem = m.relativeRem(*p.region, b.outputs)
	}
	worst := b.greatestOf(p.goal, nil)
	bounds.Upper = m.full(worst.upper, lanes)
	m.addHints(&bounds, worst.Model, b.cutting, models.Blame)
	bounds.Rem = b.withRivals(bounds.Rem, bounds.Upper, p.goal, false)
	return bounds
}

// bounder bounds the excess of conditions.
type bounder[T any] struct {
	*machine[T]
	// outputs have one degree.
	outputs []Model[T]
	ranges  []span[T]
	// cutting are functions that are at most 0 on the domain, and may not be on the whole cell.
	cutting []Model[T]
}

// bounded is an upper bound, with a hint: the model that it comes from in each lane.
type bounded[T any] struct {
	Model[T]
	upper []T
}

func (b bounder[T]) atom(c graph.Condition) Model[T] {
	if c.Negated {
		return b.negated(b.outputs[c.Output])
	}
	return b.outputs[c.Output]
}

func (b bounder[T]) cuttingAtoms(region graph.Condition) (cutting []Model[T]) {
	terms := []graph.Condition{region}
	if region.Connective == graph.All {
		terms = region.Terms
	}
	for _, term := range terms {
		if term.Connective == graph.Atom && b.basis.variables > 0 {
			if g := b.atom(term); !b.allAtMost(b.greatest(g), b.zero) {
				cutting = append(cutting, g)
			}
		}
	}
	return cutting
}

// greatestOf bounds the least of c's excess and the companions, which are the atoms that stand
// beside c in disjunctions. Taking them down to each atom is sound, since min distributes over max.
func (b bounder[T]) greatestOf(c graph.Condition, companions []Model[T]) (total bounded[T]) {
	if c.Connective == graph.Atom {
		return b.withinRange(b.greatestOfAtom(b.atom(c), companions), c)
	}
	for i := 0; i < len(c.Terms); i++ {
		beside, isFirst := companions, i == 0
		if c.Connective == graph.Any {
			beside = b.withCompanions(companions, c.Terms, i)
		}
		var next bounded[T]
		if c.Connective == graph.All && len(beside)+len(b.cutting) == 0 && startsWithMagnitude(c.Terms[i:]) {
			next = b.withinRange(b.greatestMagnitude(b.outputs[c.Terms[i].Output]), c.Terms[i:i+2]...)
			i++
		} else {
			next = b.greatestOf(c.Terms[i], beside)
		}
		switch {
		case isFirst:
			total = next
		case c.Connective == graph.Any:
			total = b.lesser(next, total)
		default:
			total = bounded[T]{b.pickModel(total.upper, next.upper, next.Model, total.Model), b.max(total.upper, next.upper)}
		}
	}
	return total
}

// withinRange lowers a bound on the greatest of some atoms to what their ranges allow.
func (b bounder[T]) withinRange(bound bounded[T], atoms ...graph.Condition) bounded[T] {
	if b.ranges == nil {
		return bound
	}
	highest := func(atom graph.Condition) []T {
		if atom.Negated {
			return b.neg(b.ranges[atom.Output].low)
		}
		return b.ranges[atom.Output].high
	}
	high := graph.Fold(graph.Condition{Connective: graph.All, Terms: atoms}, highest, b.max, b.min)
	return bounded[T]{bound.Model, b.tighter(bound.upper, b.orElse(high, bound.upper))}
}

// startsWithMagnitude reports whether the first two terms are an output and its negative.
func startsWithMagnitude(terms []graph.Condition) bool {
	return len(terms) > 1 && terms[0].Connective == graph.Atom && terms[1].Connective == graph.Atom &&
		terms[0].Output == terms[1].Output && terms[0].Negated != terms[1].Negated
}

// withCompanions adds the atoms that stand beside term i. Two atoms need be combined only once.
func (b bounder[T]) withCompanions(companions []Model[T], terms []graph.Condition, i int) []Model[T] {
	companions = companions[:len(companions):len(companions)]
	for j := 0; j < len(terms) && len(companions) < maxCompanions && b.basis.variables > 0; j++ {
		if terms[j].Connective == graph.Atom && (j > i || terms[i].Connective != graph.Atom) {
			companions = append(companions, b.atom(terms[j]))
		}
	}
	return companions
}

// withRivals raises a hint of the remainder to that of each atom in a disjunction which a better model
// might bring below the bound. Otherwise an exact atom that cannot close the cell would stop new models.
func (b bounder[T]) withRivals(rem, upper []T, c graph.Condition, inDisjunction bool) []T {
	for _, term := range c.Terms {
		rem = b.withRivals(rem, upper, term, inDisjunction || c.Connective == graph.Any)
	}
	if c.Connective != graph.Atom || !inDisjunction {
		return rem
	}
	p := b.outputs[c.Output]
	center := p.constant()
	if c.Negated {
		center = b.neg(center)
	}
	return b.pick(upper, b.sub(center, p.Rem), rem, b.max(rem, p.Rem))
}

// lesser takes the smaller bound, or the one that is not lost.
func (b bounder[T]) lesser(p, q bounded[T]) bounded[T] {
	rival := b.orElse(q.upper, p.upper)
	return bounded[T]{b.pickModel(p.upper, rival, p.Model, q.Model), b.tighter(p.upper, rival)}
}

// greatestOfAtom also tries f - Σμg for weights μ ≥ 0. With a constraint g ≤ 0 that is at least f on
// the domain, and with g = f-h and μ ≤ 1 it is at least min(f, h). At a maximum on the boundary, or
// where f meets h, the right weights cancel the slope of f, so that the bound closes in quadratically.
func (b bounder[T]) greatestOfAtom(f Model[T], companions []Model[T]) bounded[T] {
	plain := bounded[T]{f, b.greatest(f)}
	if len(companions)+len(b.cutting) == 0 {
		return plain
	}
	for _, h := range companions {
		g := b.minus(f, h)
		f = b.minus(f, b.scaled(g, b.min(b.max(b.multiplier(f, g), b.zero), b.one)))
	}
	for _, g := range b.cutting {
		f = b.minus(f, b.scaled(g, b.max(b.multiplier(f, g), b.zero)))
	}
	return b.lesser(bounded[T]{f, b.greatest(f)}, plain)
}

// pickModel is then where a ≤ b, and otherwise elsewhere. The models have one degree.
func (m *machine[T]) pickModel(a, b []T, then, otherwise Model[T]) Model[T] {
	lanes := then.lanes()
	rows := len(then.Coef) / lanes
	coef := m.pick(m.tile(a, rows, lanes), m.tile(b, rows, lanes), then.Coef, otherwise.Coef)
	return Model[T]{then.Degree, coef, m.pick(a, b, then.Rem, otherwise.Rem)}
}
