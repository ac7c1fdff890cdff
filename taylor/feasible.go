package taylor

import "slices"

// Which patterns of signs a cell may have.
//
// At a point with a pattern, each neuron's distance to the wrong side of its breakpoint is at most 0, and
// so is every sum of those with weights μ ≥ 0. If such a sum is positive on the whole cell, its signs
// conflict, and no pattern that has them is modelled. Sums of two and of three are tried.

// conflictSize is the most neurons in a conflict.
const conflictSize = 3

// conflict is some of a cell's unstable neurons, a bit for each, with signs that no point gives them.
type conflict struct{ neurons, above uint }

// patterns lists, cell by cell, those that some point may have.
func (s *splitter[T]) patterns(m *machine[T]) (kept []pattern) {
	var cells []int32
	for cell := range s.neurons {
		if s.splits(cell) {
			cells = append(cells, int32(cell))
		}
	}
	conflicts := s.conflicts(m, cells)
	for _, cell := range cells {
		neurons, signs := s.neurons[cell], []uint{0}
		for bit := range neurons {
			for _, above := range signs {
				signs = append(signs, above|1<<bit)
			}
			signs = slices.DeleteFunc(signs, func(above uint) bool {
				has := func(c conflict) bool { return above&c.neurons == c.above }
				return slices.ContainsFunc(conflicts[cell][bit], has) || !keepsTies(neurons[:bit+1], above)
			})
		}
		for _, above := range signs {
			kept = append(kept, pattern{cell, above})
		}
	}
	return kept
}

// conflicts lists those of some cells, by the cell and by the last neuron in them.
func (s *splitter[T]) conflicts(m *machine[T], cells []int32) [][maxSplitNeurons][]conflict {
	conflicts := make([][maxSplitNeurons][]conflict, len(s.neurons))
	// A lane is a cell with signs for the first, the second and the third neuron of a sum.
	var trials []pattern
	most := 0
	for _, cell := range cells {
		most = max(most, len(s.neurons[cell]))
		for above := uint(0); above < 1<<conflictSize && len(s.neurons[cell]) > 1; above++ {
			trials = append(trials, pattern{cell, above})
		}
	}
	if len(trials) == 0 {
		return conflicts
	}
	defer m.release(m.mark())
	var wrongs [conflictSize][]Model[T]
	for place := range wrongs {
		for bit := range most {
			wrongs[place] = append(wrongs[place], s.wrongSide(m, inBlocks(trials, m.block), bit, place))
		}
	}
	// try notes the lanes in which the first neuron's room, less the others' wrong sides, is negative.
	try := func(right Model[T], bits []int, weights ...[]T) {
		for k, weight := range weights {
			right = m.minus(right, m.scaled(wrongs[k+1][bits[k+1]], m.max(weight, m.zero)))
		}
		s.found = m.arithmetic.Exceeding(s.found[:0], m.greatest(right), m.neg(m.tiny))
		open := s.found
		for lane, trial := range trials {
			if len(open) > 0 && int(open[0]) == lane {
				open = open[1:]
			} else if trial.above < 1<<len(bits) {
				conflicts[trial.cell][bits[0]] = append(conflicts[trial.cell][bits[0]], conflictOf(bits, trial.above))
			}
		}
	}
	for i, wrong := range wrongs[0] {
		right := m.negated(wrong)
		for j, g := range wrongs[1][:i] {
			before := m.mark()
			try(right, []int{i, j}, m.multiplier(right, g))
			for k, h := range wrongs[2][:j] {
				mu, nu := m.multipliers(right, g, h)
				try(right, []int{i, j, k}, mu, nu)
			}
			m.release(before)
		}
	}
	return conflicts
}

// conflictOf gives the neurons, in their order, the bits of signs.
func conflictOf(bits []int, signs uint) (c conflict) {
	for place, bit := range bits {
		c.neurons |= 1 << bit
		c.above |= (signs >> place & 1) << bit
	}
	return c
}

// wrongSide models how far one neuron of each trial's cell is from the side that one place of the trial's
// signs gives it. That is at most 0 at a point on that side, and is -1 for a cell with fewer neurons.
func (s *splitter[T]) wrongSide(m *machine[T], trials []pattern, bit, place int) Model[T] {
	lanes, rows := len(trials), 1+m.basis.variables
	space, minusOne := m.copyTo(m.take((rows+1)*lanes), m.zero), m.neg(m.one)
	signs := m.copyTo(m.take(lanes), m.one)
	for lane, p := range trials {
		if bit >= len(s.neurons[p.cell]) {
			m.arithmetic.Set(&space[lane], &minusOne[0])
			continue
		}
		for i := range rows + 1 {
			m.arithmetic.Set(&space[i*lanes+lane], &s.neurons[p.cell][bit].distance[i])
		}
		if p.above>>place&1 == 1 {
			m.arithmetic.Set(&signs[lane], &minusOne[0])
		}
	}
	return Model[T]{1, m.scaleRows(space[:rows*lanes], signs, lanes), space[rows*lanes:]}
}
