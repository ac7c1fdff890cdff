package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Derivatives across kinks.
//
// The slope of a ReLU whose argument changes sign on a cell is only known to be in [0,1], however small
// the cell, and so a model of a derivative does not converge there. A cell with few such unstable neurons
// is therefore modelled again for each pattern of their signs, with each slope fixed to one side of its
// jump. Every point has one of the patterns, where 0 counts as either sign, so the hull of those models
// holds the function. A pattern is dropped if its signs cannot all hold at one point of the cell.

const (
	// Up to spareNeurons more neurons than variables are split, and never more than maxSplitNeurons.
	spareNeurons    = 2
	maxSplitNeurons = 8
)

// jumping is a function that jumps, as the smooth pieces between its breakpoints.
type jumping[T any] struct {
	pieces      []function[T]
	breakpoints []ball[T]
	// ties is nil unless the only breakpoint is 0.
	ties []tie
}

// jumpingOf returns nil unless a node applies one function, which jumps.
func (m *machine[T]) jumpingOf(n, operand *graph.Node) *jumping[T] {
	f := n.Functions[0]
	if !f.Jumps() || f.Pieces() == nil ||
		slices.ContainsFunc(n.Functions, func(g activation.Activation) bool { return !g.Equal(f) }) {
		return nil
	}
	j := &jumping[T]{}
	for _, piece := range f.Pieces() {
		j.pieces = append(j.pieces, m.series(piece.Formula))
	}
	for _, b := range f.Breakpoints() {
		j.breakpoints = append(j.breakpoints, m.enclose(expr.FromRat(b.At)))
	}
	if points := f.Breakpoints(); len(points) == 1 && points[0].At.Sign() == 0 {
		j.ties = tiesOf(operand)
	}
	return j
}

// kink is an unstable neuron: one whose argument may be at a breakpoint on some cell.
type kink[T any] struct {
	step               *step[T]
	neuron, breakpoint int
	// distance has a linear model of the argument less the breakpoint: its coefficients, then its remainder.
	distance []T
}

// pattern is a cell, with a bit for each of its unstable neurons that is above its breakpoint.
type pattern struct {
	cell  int32
	above uint
}

// splitter bounds the outputs of an encloser's cells pattern by pattern.
type splitter[T any] struct {
	// inner models the patterns, which are in fixed while it does.
	inner *Encloser[T]
	fixed []pattern
	// neurons lists each cell's unstable ones. A cell with more than limit is not split.
	neurons [][]kink[T]
	limit   int
	memory  arena[T]
	found   []int32
}

func (s *splitter[T]) begin(lanes int) {
	s.memory.position = position{}
	s.neurons = slices.Grow(s.neurons[:0], lanes)[:lanes]
	for cell := range s.neurons {
		s.neurons[cell] = s.neurons[cell][:0]
	}
}

// functionOf returns what a step applies to the models z. That is its own function, whose unstable
// neurons are then noted, unless patterns are being modelled.
func (s *splitter[T]) functionOf(m *machine[T], at *step[T], z Model[T]) function[T] {
	if s.fixed != nil {
		return s.onSides(at)
	}
	lanes, rows := len(s.neurons), 1+m.basis.variables
	z = m.raised(z, 1)
	rest := m.addUp(z.Rem, m.sumUp(m.terms(z, 2, z.Degree), z.lanes()))
	slopes := m.terms(z, 1, 1)
	for b, point := range at.jumping.breakpoints {
		distance := m.ballSub(ball[T]{z.constant(), rest}, point)
		reach := m.addUp(m.addUp(distance.rad, m.sumUp(slopes, z.lanes())), m.tiny)
		s.found = m.arithmetic.Exceeding(s.found[:0], reach, m.abs(distance.mid))
		for _, lane := range s.found {
			cell, u := int(lane)%lanes, kink[T]{step: at, neuron: int(lane) / lanes, breakpoint: b}
			if len(s.neurons[cell]) > s.limit {
				continue
			}
			u.distance = s.memory.take(rows + 1)
			m.arithmetic.Set(&u.distance[0], &distance.mid[lane])
			m.arithmetic.Gather(u.distance[1:rows], slopes, []int32{lane}, z.lanes())
			m.arithmetic.Set(&u.distance[rows], &distance.rad[lane])
			s.neurons[cell] = append(s.neurons[cell], u)
		}
	}
	return at.function
}

// splits reports whether a cell has a few unstable neurons, of which none may be at two breakpoints.
func (s *splitter[T]) splits(cell int) bool {
	neurons := s.neurons[cell]
	for i, u := range neurons {
		if slices.ContainsFunc(neurons[:i], func(v kink[T]) bool { return v.step == u.step && v.neuron == u.neuron }) {
			return false
		}
	}
	return 0 < len(neurons) && len(neurons) <= s.limit
}

// onSides is a step's function, with each unstable neuron kept to the piece that its lane's pattern names.
func (s *splitter[T]) onSides(at *step[T]) function[T] {
	return func(m *machine[T], x ball[T]) approximant[T] {
		q := at.function(m, x)
		for k, piece := range at.jumping.pieces {
			var taken []T
			for lane, p := range s.fixed {
				for bit, u := range s.neurons[p.cell] {
					if u.step != at || u.breakpoint+int(p.above>>bit&1) != k {
						continue
					}
					if taken == nil {
						taken = m.copyTo(m.take(len(x.mid)), m.zero)
					}
					m.arithmetic.Set(&taken[u.neuron*len(s.fixed)+lane], &m.one[0])
				}
			}
			if taken != nil {
				q = m.pickApproximant(m.half, taken, piece(m, x), q)
			}
		}
		return q
	}
}

// inBlocks repeats the last element until the list fills whole blocks.
func inBlocks[E any](list []E, block int) []E {
	for list = slices.Clip(list); len(list)%block != 0; {
		list = append(list, list[len(list)-1])
	}
	return list
}

// tighten replaces a model by the hull of its patterns' values, on the cells where that has the smaller remainder.
func (s *splitter[T]) tighten(m *machine[T], cells Cells[T], outputs []Model[T]) {
	patterns := s.patterns(m)
	if len(patterns) == 0 {
		return
	}
	ranges := s.ranges(m, cells, inBlocks(patterns, m.block), len(outputs))
	for k := range outputs {
		outputs[k] = m.orRange(outputs[k], m.hulls(ranges[k], patterns, cells.Lanes))
	}
}

// ranges bounds each output under each pattern, which fill whole blocks.
func (s *splitter[T]) ranges(m *machine[T], cells Cells[T], patterns []pattern, outputs int) []span[T] {
	ranges := make([]span[T], outputs)
	for k := range ranges {
		ranges[k] = span[T]{m.take(len(patterns)), m.take(len(patterns))}
	}
	defer func() { s.fixed = nil }()
	for start := 0; start < len(patterns); start += cells.Lanes {
		s.fixed = patterns[start:min(start+cells.Lanes, len(patterns))]
		lanes, inner := len(s.fixed), s.inner.machine
		columns := make([]int32, lanes)
		for lane, p := range s.fixed {
			columns[lane] = p.cell
		}
		copies := Cells[T]{lanes, m.take(m.basis.variables * lanes), m.take(m.basis.variables * lanes)}
		m.arithmetic.Gather(copies.Center, cells.Center, columns, cells.Lanes)
		m.arithmetic.Gather(copies.Radius, cells.Radius, columns, cells.Lanes)
		for k, p := range s.inner.enclose(copies).Outputs {
			m.arithmetic.Neg(ranges[k].low[start:][:lanes], inner.greatest(inner.negated(p)))
			m.copyTo(ranges[k].high[start:][:lanes], inner.greatest(p))
		}
	}
	return ranges
}

// hulls joins the ranges of each cell's patterns. A cell without any is lost.
func (m *machine[T]) hulls(ranges span[T], patterns []pattern, cells int) ball[T] {
	first, counts := make([]int32, cells), make([]int32, cells)
	split := m.copyTo(m.take(cells), m.lost)
	for i, p := range slices.Backward(patterns) {
		first[p.cell] = int32(i)
		counts[p.cell]++
		m.arithmetic.Set(&split[p.cell], &m.zero[0])
	}
	hull, next, columns := span[T]{m.take(cells), m.take(cells)}, m.take(cells), make([]int32, cells)
	m.arithmetic.Gather(hull.low, ranges.low, first, 0)
	m.arithmetic.Gather(hull.high, ranges.high, first, 0)
	for round := int32(1); round < slices.Max(counts); round++ {
		for cell := range columns {
			columns[cell] = first[cell] + max(min(round, counts[cell]-1), 0)
		}
		m.arithmetic.Gather(next, ranges.low, columns, 0)
		m.arithmetic.Min(hull.low, hull.low, next)
		m.arithmetic.Gather(next, ranges.high, columns, 0)
		m.arithmetic.Max(hull.high, hull.high, next)
	}
	values := m.ballOf(hull)
	return ball[T]{values.mid, m.add(values.rad, split)}
}
