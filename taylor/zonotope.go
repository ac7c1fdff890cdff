package taylor

import "slices"

// forms has an affine form in the symbols for each neuron of a vector, on one cell.
type forms[T any] struct {
	// coef has a row for the constant and for each symbol so far. In a source it has a column for
	// each live neuron; the others are exactly 0. In a sum it has a lane for each neuron.
	coef []T
	rows int
	live []int32
	// size bounds the sum of the magnitudes of each neuron's coefficients, and err its distance
	// from its form. They have a lane for each neuron.
	size, err []T
}

// passesOverForms is what the steps beside a product of matrices cost, in multiplications a coefficient.
const passesOverForms = 24

// boundCell fills result as [Relaxer.Bound] lays it out.
func (r *Relaxer[T]) boundCell(result []T, x inputs[T], lane int) {
	r.indices.position = position{}
	r.reset()
	one := forms[T]{coef: r.one[:1], rows: 1, live: r.span(1), size: r.one[:1], err: r.zero}
	r.sources = append(r.sources[:0], one, r.inputForms(x, lane))
	last := len(r.stages) - 1
	for i := range r.stages[:last] {
		if s := &r.stages[i]; s.function != nil {
			r.sources = append(r.sources, r.curve(s, r.sums(s)))
		} else {
			r.sources = append(r.sources, r.bend(s, r.sums(s)))
		}
	}
	r.boundAtoms(result, r.sums(&r.stages[last]))
}

// span returns the indices from 0 to n-1.
func (r *Relaxer[T]) span(n int) []int32 { return r.multiples(n, 1) }

func (r *Relaxer[T]) multiples(n, step int) []int32 {
	indices := r.indices.take(n)
	for i := range indices {
		indices[i] = int32(i * step)
	}
	return indices
}

func (r *Relaxer[T]) cleared(n int) []T { return r.copyTo(r.take(r.padded(max(n, 1))), r.zero) }

func (r *Relaxer[T]) inputForms(x inputs[T], lane int) forms[T] {
	box := &r.encloser.box
	n, rows := box.inputs, 1+r.basis.variables
	across := r.multiples(n, x.lanes)
	ofCell := func(values []T) []T {
		lanes := r.cleared(n)
		r.arithmetic.Gather(lanes[:n], values[lane:], across, 0)
		return lanes
	}
	center, half := ofCell(x.center), ofCell(x.half)
	f := forms[T]{r.cleared(rows * n)[:rows*n], rows, r.span(n), r.mulAddUp(center, r.one, half), ofCell(x.rem)}
	r.arithmetic.Gather(f.coef[:n], center, f.live, 0)
	for v, input := range box.varying {
		r.arithmetic.Set(&f.coef[(1+v)*n+input], &half[input])
	}
	return f
}

// sums returns the forms of a stage's combination.
func (r *Relaxer[T]) sums(s *stage[T]) forms[T] {
	lanes, rows := r.padded(s.size), 1+r.basis.variables+r.count
	z := forms[T]{coef: r.cleared(rows * lanes), rows: rows, err: r.zero}
	for i := range s.terms {
		t, y := &s.terms[i], &r.sources[s.terms[i].source]
		if t.source == constantSource {
			r.arithmetic.Add(z.coef[:lanes], z.coef[:lanes], t.weights)
			z.err = r.addUp(z.err, t.slack)
			continue
		}
		n := len(y.size)
		carried, rounding := r.matMul(y.err, t.magnitudes, 1, n, lanes), r.matMul(r.addUp(y.size, y.err), t.slack, 1, n, lanes)
		z.err = r.addUp(z.err, r.addUp(carried, rounding))
		r.products += (y.rows*(len(y.live)+passesOverForms) + 2*n) * lanes
		if len(y.live) == 0 {
			continue
		}
		sum, weights := z.coef[:y.rows*lanes], r.liveRows(t.weights, y.live, lanes)
		if i == 0 {
			r.arithmetic.MatMul(sum, y.coef, weights, y.rows, len(y.live), lanes)
		} else {
			r.arithmetic.Add(sum, sum, r.matMul(y.coef, weights, y.rows, len(y.live), lanes))
		}
	}
	z.size = r.sumUp(z.coef, lanes)
	return z
}

func (r *Relaxer[T]) liveRows(matrix []T, live []int32, lanes int) []T {
	if n := len(live); int(live[n-1]) == n-1 {
		return matrix[:n*lanes]
	}
	rows := r.take(len(live) * lanes)
	for first, end := 0, 1; first < len(live); first, end = end, end+1 {
		for end < len(live) && live[end] == live[end-1]+1 {
			end++
		}
		r.copyTo(rows[first*lanes:end*lanes], matrix[int(live[first])*lanes:][:(end-first)*lanes])
	}
	return rows
}

// exceeding lists the neurons, of which there are size, where a ≤ 0 fails.
func (r *Relaxer[T]) exceeding(a []T, size int) []int32 {
	lanes := r.arithmetic.Exceeding(r.indices.take(len(a))[:0], a, r.zero)
	for len(lanes) > 0 && int(lanes[len(lanes)-1]) >= size {
		lanes = lanes[:len(lanes)-1]
	}
	return lanes
}

// extent bounds z and -z on the zonotope.
func (r *Relaxer[T]) extent(z forms[T]) (above, below []T) {
	lanes := len(z.err)
	values := ball[T]{z.coef[:lanes], r.addUp(r.sumUp(z.coef[lanes:], lanes), z.err)}
	return r.upper(values), r.subUp(values.rad, values.mid)
}

// curve applies a stage's smooth function, by a line through the range of each neuron.
func (r *Relaxer[T]) curve(s *stage[T], z forms[T]) forms[T] {
	lanes := len(z.err)
	above, below := r.extent(z)
	r.narrow(z, r.span(s.size), above, below)
	middle := r.mul(r.sub(above, below), r.half)
	line := s.function(r.machine, ball[T]{middle, r.max(r.subUp(above, middle), r.addUp(middle, below))})
	value, slope := line.coef[0], r.coefficient(line, 1)

	// The line is value + slope·(z - middle). Its constant is rounded three times, and the rest once.
	scaled := r.scaleRows(z.coef, slope, lanes)
	r.arithmetic.MulAdd(scaled[:lanes], slope, r.sub(z.coef[:lanes], middle), value)
	terms := r.mulAddUp(slope, r.mulAddUp(middle, r.one, z.size), value)
	y := forms[T]{coef: r.take(z.rows * s.size), rows: z.rows, live: r.span(s.size), size: r.sumUp(scaled, lanes)}
	y.err = r.mulAddUp(terms, r.gamma(3), r.mulAddUp(slope, z.err, line.err))
	r.arithmetic.Gather(y.coef, scaled, y.live, lanes)
	return y
}

// bend applies a stage's hinge, and gives a symbol to each neuron that may change sign.
func (r *Relaxer[T]) bend(s *stage[T], z forms[T]) forms[T] {
	lanes, h := len(z.err), s.hinge
	above, below := r.extent(z)
	r.narrow(z, r.exceeding(r.min(above, below), s.size), above, below)
	overlap := r.min(above, below)
	straddling := r.exceeding(overlap, s.size)
	c := r.chordOn(below, above)
	halfGap := r.mulUp(c.gap, r.half)
	r.addUnstable(z, straddling, c.share, halfGap)

	// The hinge is slope·z + offset·(1+ε). The slope is rounded twice, and a coefficient twice more.
	slope, offset := r.mulAdd(c.share, h.turn, h.left), r.mul(halfGap, h.turn)
	y := forms[T]{rows: z.rows + len(straddling), live: r.span(s.size)}
	y.size = r.mulAddUp(slope, z.size, r.addUp(r.abs(offset), r.abs(offset)))
	y.err = r.mulAddUp(slope, z.err, r.pick(overlap, r.zero, offset, r.zero))
	y.err = r.mulAddUp(r.mulAddUp(c.share, h.turnSlack, h.leftSlack), r.addUp(z.size, z.err), y.err)
	y.err = r.mulAddUp(c.gap, h.turnSlack, y.err)

	if s.rectifies {
		y.live = r.exceeding(above, s.size)
	}
	scaled, n := r.scaleRows(z.coef, slope, lanes), len(y.live)
	r.arithmetic.Add(scaled[:lanes], scaled[:lanes], offset)
	y.coef = r.cleared(y.rows * n)[:y.rows*n]
	r.arithmetic.Gather(y.coef[:z.rows*n], scaled, y.live, lanes)
	// A neuron that straddles 0 is live, unless it is lost, and then so is its error.
	symbol := 0
	for column, neuron := range y.live {
		for symbol < len(straddling) && straddling[symbol] < neuron {
			symbol++
		}
		if symbol < len(straddling) && straddling[symbol] == neuron {
			r.arithmetic.Set(&y.coef[(z.rows+symbol)*n+column], &offset[neuron])
		}
	}
	return y
}

// narrow lowers the bounds on z or on -z, for the doubtful neurons.
func (r *Relaxer[T]) narrow(z forms[T], doubtful []int32, above, below []T) {
	defer r.release(r.mark())
	n := len(doubtful)
	if n == 0 || r.count == 0 {
		return
	}
	// A chord's gap depends most on the side that is nearer to 0. Far sides only fill a block of float64,
	// whatever the arithmetic, so that a checker finds the bounds of the search.
	const block = 8
	used := min(2*n, (n+block-1)/block*block)
	lanes := r.padded(used)
	columns, sides := r.indices.take(lanes), r.indices.take(lanes)
	leaning := r.exceeding(r.sub(above, below), len(above))
	for i := range columns {
		columns[i], sides[i] = doubtful[i%n], int32(min(i/n, 1))
		if _, leans := slices.BinarySearch(leaning, columns[i]); leans {
			sides[i] = 1 - sides[i]
		}
	}
	picked := func(rows []T) []T {
		dst := r.take(len(rows) / len(z.err) * lanes)
		r.arithmetic.Gather(dst, rows, columns, len(z.err))
		return dst
	}
	signs := r.take(lanes)
	r.arithmetic.Gather(signs, r.plusMinus[:], sides, 0)
	coef := r.convolve(picked(z.coef), signs, lanes, r.basis.scaling(z.rows))

	upper := r.pick(r.zero, signs, picked(above), picked(below))
	s := r.substitute(forms[T]{coef: coef, rows: z.rows, size: picked(z.size), err: picked(z.err)})
	upper = r.tighter(s.upper(), upper)
	for round := 1; round < neuronRounds && r.count <= crowded; round++ {
		s.again()
		upper = r.tighter(s.upper(), upper)
	}
	for i, neuron := range columns[:used] {
		r.arithmetic.Set(&[2][]T{above, below}[sides[i]][neuron], &upper[i])
	}
}
