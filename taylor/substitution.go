package taylor

// The rounds of substitution for a neuron's sum and for an atom. On ACAS Xu, more save few cells.
const neuronRounds, atomRounds = 2, 3

// crowded is the count of unstable neurons past which a neuron's sum gets one round. Such a cell is
// dear, and seldom closes.
const crowded = 64

// unstable describes the neurons that have symbols, in the order of those.
type unstable[T any] struct {
	count  int
	groups []group[T]
	// For each, 1 + ε ≥ κz holds for every κ from falling to rising, and wider is the end that
	// belongs to the wider side of 0. Its form, or a rounded multiple of that, is within slack of z.
	rising, falling, wider, slack []T
}

// group has the sums of one stage's unstable neurons, as forms in the rows before their own.
type group[T any] struct {
	rows, count int
	// bySymbol has a row for each of those, and byNeuron is its transpose.
	bySymbol, byNeuron []T
}

func (u *unstable[T]) reset() { u.count, u.groups = 0, u.groups[:0] }

// sumRounding covers the roundings in one coefficient of a substituted form.
func (r *Relaxer[T]) sumRounding() []T { return r.gamma(len(r.slack) + len(r.stages) + 2) }

func (r *Relaxer[T]) addUnstable(z forms[T], neurons []int32, share, halfGap []T) {
	n := len(neurons)
	if n == 0 {
		return
	}
	// The quotients are rounded towards 0, which only narrows the choice of κ.
	quotient := func(slope []T) []T {
		q := r.div(slope, halfGap)
		return r.max(r.subDown(q, r.mulUp(q, r.gamma(2))), r.zero)
	}
	keep := func(list, values []T) { r.arithmetic.Gather(list[r.count:][:n], values, neurons, 0) }
	rising, falling := quotient(r.sub(r.one, share)), r.neg(quotient(share))
	keep(r.rising, rising)
	keep(r.falling, falling)
	keep(r.wider, r.pick(share, r.half, falling, rising))
	keep(r.slack, r.mulAddUp(z.size, r.sumRounding(), z.err))

	g := group[T]{z.rows, n, r.take(z.rows * n), r.take(z.rows * n)}
	r.arithmetic.Gather(g.bySymbol, z.coef, neurons, len(z.err))
	r.arithmetic.Gather(g.byNeuron, g.bySymbol, r.multiples(z.rows, n), 1)
	r.count, r.groups = r.count+n, append(r.groups, g)
}

// substitution bounds forms from above, one in each lane, in rounds. The first takes for each neuron
// the side of the ReLU that covers more of its range. Each later one finds the point at which the
// last bound is attained, and takes the side on which the neuron is there.
type substitution[T any] struct {
	*Relaxer[T]
	of    forms[T]
	lanes int
	// These have a row for each unstable neuron: the ends of κ's range, the κ taken, and -a.
	most, least, kappa, negatives []T
	// After a round, a form is at most coef's, plus extra. No neuron's coefficient is then negative.
	coef, extra []T
}

// substitute does the first round. There is at least one unstable neuron.
func (r *Relaxer[T]) substitute(f forms[T]) substitution[T] {
	lanes, count := len(f.err), r.count
	s := substitution[T]{Relaxer: r, of: f, lanes: lanes, coef: r.take(len(f.coef)), negatives: r.take(count * lanes)}
	s.most, s.least = r.spread(r.rising[:count], lanes), r.spread(r.falling[:count], lanes)
	s.kappa = r.spread(r.wider[:count], lanes)
	s.sweep()
	return s
}

// own returns a group's rows, from those of all the unstable neurons.
func (s *substitution[T]) own(g *group[T], rows []T) []T {
	return rows[(g.rows-1-s.basis.variables)*s.lanes:][:g.count*s.lanes]
}

// again does another round. Its choice of κ is a hint: it runs the relaxed network forward.
func (s *substitution[T]) again() {
	minusOne, point := s.neg(s.one), s.coef
	s.arithmetic.Select(point, s.coef, s.zero, minusOne, s.one)
	s.copyTo(point[:s.lanes], s.one)
	for i := range s.groups {
		before, g := s.mark(), &s.groups[i]
		z, kappa := s.matMul(g.byNeuron, point[:g.rows*s.lanes], g.count, g.rows, s.lanes), s.own(g, s.kappa)
		// A symbol whose coefficient is positive is on its chord, and any other on its lower line.
		symbols := point[g.rows*s.lanes:][:len(z)]
		s.arithmetic.Select(symbols, symbols, s.zero, s.mulAdd(kappa, z, minusOne), symbols)
		s.arithmetic.Select(kappa, z, s.zero, s.own(g, s.least), s.own(g, s.most))
		s.release(before)
	}
	s.sweep()
}

// sweep adds a·(1 + ε - κz) to the forms for each neuron, from the last back, with the a ≥ 0 that
// cancels a negative coefficient of ε.
func (s *substitution[T]) sweep() {
	lanes, count := s.lanes, s.count
	s.extra = s.take(lanes)
	s.products += len(s.coef) * (count*3/4 + passesOverForms)
	defer s.release(s.mark())
	s.copyTo(s.coef, s.of.coef)
	multiples, product := s.take(len(s.kappa)), s.take(len(s.coef))
	for i := len(s.groups) - 1; i >= 0; i-- {
		g := &s.groups[i]
		earlier, symbols := s.coef[:g.rows*lanes], s.coef[g.rows*lanes:][:g.count*lanes]
		s.arithmetic.Min(s.own(g, s.negatives), symbols, s.zero)
		s.arithmetic.Max(symbols, symbols, s.zero)
		s.arithmetic.Mul(s.own(g, multiples), s.own(g, s.negatives), s.own(g, s.kappa))
		s.arithmetic.MatMul(product[:len(earlier)], g.bySymbol, s.own(g, multiples), g.rows, g.count, lanes)
		s.arithmetic.Add(earlier, earlier, product[:len(earlier)])
	}
	// Enlarging the multiples makes the slack cover their underflow too.
	s.arithmetic.AbsMulAddUp(multiples, multiples, s.one, s.tiny)
	slack := s.matMul(s.slack[:count], multiples, 1, count, lanes)
	slack = s.mulAddUp(slack, s.sumRounding(), slack)
	rounding := s.addUp(slack, s.mulAddUp(s.of.size, s.sumRounding(), s.of.err))
	s.arithmetic.AddUp(s.extra, s.sumUp(s.negatives, lanes), rounding)
}

// upper bounds the forms on the whole cell.
func (s *substitution[T]) upper() []T {
	return s.addUp(s.coef[:s.lanes], s.addUp(s.sumUp(s.coef[s.lanes:], s.lanes), s.extra))
}

// linearBound is an upper bound on each atom that is linear in the variables.
type linearBound[T any] struct {
	// coef has its rows, and upper is its greatest value.
	coef, upper []T
	// weights is a hint, with a row for each unstable neuron: its part in the bound's looseness.
	weights []T
}

// linearBoundOf bounds the terms of the neurons' symbols by their magnitudes.
func (r *Relaxer[T]) linearBoundOf(coef, extra []T) linearBound[T] {
	lanes := len(extra)
	end := (1 + r.basis.variables) * lanes
	b := linearBound[T]{coef: r.copyTo(r.take(end), coef[:end]), weights: coef[end:]}
	r.arithmetic.AddUp(b.coef[:lanes], coef[:lanes], r.addUp(r.sumUp(b.weights, lanes), extra))
	b.upper = r.addUp(b.coef[:lanes], r.sumUp(b.coef[lanes:], lanes))
	return b
}

// bestLinearBound keeps, in each lane, the least of the zonotope's bound and those of the rounds.
func (r *Relaxer[T]) bestLinearBound(atoms forms[T]) linearBound[T] {
	best := r.linearBoundOf(atoms.coef, atoms.err)
	if r.count == 0 {
		return best
	}
	s := r.substitute(atoms)
	for round := range atomRounds {
		if round > 0 {
			s.again()
		}
		next := r.linearBoundOf(s.coef, s.extra)
		choose := func(a, b []T) []T {
			rows := len(a) / s.lanes
			return r.pick(r.tile(r.sub(next.upper, best.upper), rows, s.lanes), r.zero, a, b)
		}
		// A neuron on its lower line is, on the whole, about half as loose as one on its chord.
		weights := r.mulAdd(s.negatives, r.neg(r.half), next.weights)
		best = linearBound[T]{choose(next.coef, best.coef), choose(next.upper, best.upper), choose(weights, best.weights)}
	}
	return best
}

// boundAtoms fills result with rows: each atom's linear upper bound, its looseness, and its blame.
// A variable's blame sums, over the neurons, the looseness times its share of the neuron's range.
func (r *Relaxer[T]) boundAtoms(result []T, atoms forms[T]) {
	lanes, n := len(atoms.err), r.basis.variables
	s := r.bestLinearBound(atoms)
	r.copyTo(result[:len(s.coef)], s.coef)
	r.copyTo(row(result, 1+n, lanes), r.addUp(r.sumUp(s.weights, lanes), atoms.err))
	if n == 0 {
		return
	}
	blame := result[(2+n)*lanes:]
	// A little blame for its slope chooses a variable even where no neuron is unstable.
	r.arithmetic.AbsMulUp(blame, s.coef[lanes:], r.fraction(1, 16).mid)
	count := r.count
	if count == 0 {
		return
	}
	width := r.padded(count)
	shares, done := r.cleared(n*width), 0
	for _, g := range r.groups {
		for v := range n {
			r.arithmetic.Gather(shares[v*width+done:][:g.count], g.bySymbol[(1+v)*g.count:], r.span(g.count), 0)
		}
		done += g.count
	}
	shares = r.scaleRows(r.abs(shares), r.div(r.one, r.sumUp(shares, width)), width)
	weights := r.cleared(width * lanes)
	r.arithmetic.Abs(weights[:count*lanes], s.weights)
	r.arithmetic.Add(blame, blame, r.matMul(shares, weights, n, width, lanes))
}
