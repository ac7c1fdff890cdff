package taylor

// sheet lays out a value for each neuron of a layer on each of some cells. If the cells fill
// whole blocks, a neuron has a row of them. A single cell that does not has its neurons side
// by side instead, padded to whole blocks, so that a wide network wastes no lanes.
type sheet[T any] struct {
	*machine[T]
	cells int
}

func (s sheet[T]) sideways() bool { return s.cells%s.block != 0 }

// span is the number of lanes of a layer.
func (s sheet[T]) span(neurons int) int { return s.padded(neurons * s.cells) }

// perNeuron lays out values that are the same on all cells, and are padded to whole blocks.
func (s sheet[T]) perNeuron(values []T, neurons int) []T {
	if s.sideways() {
		return values
	}
	return s.spread(values[:neurons], s.cells)
}

// matrix is an operator that, if it is dense, also has its entries by columns, with both sizes
// padded by zeros.
type matrix[T any] struct {
	operator[T]
	byCols []T
}

// matrix keeps the entries, which are padded to whole blocks.
func (m *machine[T]) matrix(entries []T, l *layout) matrix[T] {
	w := matrix[T]{operator: operator[T]{l, entries}}
	if l.isDense() {
		height := m.padded(l.rows)
		w.byCols = m.copyTo(make([]T, height*m.padded(l.cols)), m.zero)
		l.eachWeight(func(k, i, j int) { m.arithmetic.Set(&w.byCols[j*height+i], &entries[k]) })
	}
	return w
}

// eachWeight gives visit the place in the list, the row and the column of each listed weight.
func (l *layout) eachWeight(visit func(k, i, j int)) {
	for i := 0; l.isDense() && i < l.rows; i++ {
		for j := range l.cols {
			visit(i*l.cols+j, i, j)
		}
	}
	for _, b := range l.bands {
		start := int32(0)
		for i, end := range b.plan.ends {
			for _, pair := range b.plan.pairs[start:end] {
				visit(b.firstWeight+int(pair.A), b.firstRow+i, int(pair.B))
			}
			start = end
		}
	}
}

// multiply sets dst to w times each of the layers in src.
func (s sheet[T]) multiply(dst []T, w matrix[T], src []T) []T {
	layers := len(src) / s.span(w.cols)
	switch {
	case layers == 0:
	case !s.sideways():
		s.applyInto(dst, w.operator, src, s.cells)
	case w.isDense():
		s.arithmetic.MatMul(dst, src, w.byCols, layers, s.span(w.cols), s.span(w.rows))
	default: // the layers become the lanes
		before, lanes := s.mark(), s.padded(layers)
		turned := s.transposeInto(s.take(w.cols*lanes), src, layers, w.cols)
		s.transposeInto(dst, s.applied(w.operator, turned, lanes), w.rows, layers)
		s.release(before)
	}
	return dst
}

// transposeInto is for matrices whose rows are padded to whole blocks.
func (m *machine[T]) transposeInto(dst, src []T, rows, cols int) []T {
	m.copyTo(dst, m.zero)
	height, width := m.padded(rows), m.padded(cols)
	for i := range rows {
		for j := range cols {
			m.arithmetic.Set(&dst[j*height+i], &src[i*width+j])
		}
	}
	return dst
}

// multiplyUp bounds w·x, where neither has a negative entry.
func (s sheet[T]) multiplyUp(w matrix[T], x []T) []T {
	product := s.multiply(s.take(s.span(w.rows)), w, x)
	return s.mulAddUp(product, s.gamma(w.longest), product)
}

// columns sets the j-th layer in dst to column j of w times neuron j of x.
func (s sheet[T]) columns(dst []T, w matrix[T], x []T) {
	n := s.span(w.rows)
	if !w.isDense() {
		listed := 0
		w.eachWeight(func(_, _, _ int) { listed++ })
		factors := s.copyTo(s.take(s.span(listed)), s.zero)
		w.eachWeight(func(k, _, j int) { s.move(factors, k, x, j, 1) })
		products := s.mul(factors, s.perNeuron(w.entries, listed))
		s.copyTo(dst, s.zero)
		w.eachWeight(func(k, i, j int) { s.move(row(dst, j, n), i, products, k, 1) })
		return
	}
	for j := range w.cols {
		column := row(w.byCols, j, s.padded(w.rows))
		if s.sideways() {
			s.arithmetic.MatMul(row(dst, j, n), x[j:j+1], column, 1, 1, n)
		} else {
			s.arithmetic.MatMul(row(dst, j, n), column[:w.rows], row(x, j, s.cells), w.rows, 1, s.cells)
		}
	}
}

// move copies some neurons from one layer to another.
func (s sheet[T]) move(dst []T, to int, src []T, from, neurons int) {
	if !s.sideways() {
		s.copyTo(dst[to*s.cells:][:neurons*s.cells], src[from*s.cells:][:neurons*s.cells])
		return
	}
	for i := range neurons {
		s.arithmetic.Set(&dst[to+i], &src[from+i])
	}
}

func (s sheet[T]) zeros(neurons int) []T { return s.copyTo(s.take(s.span(neurons)), s.zero) }

// overNeurons gives every neuron the greatest value in its layer.
func (s sheet[T]) overNeurons(layer []T, neurons int) []T {
	greatest := s.copyTo(s.take(len(layer)), layer)
	for shift := 1; shift < neurons; shift *= 2 {
		rotated := s.zeros(neurons)
		s.move(rotated, 0, greatest, shift, neurons-shift)
		s.move(rotated, neurons-shift, greatest, 0, shift)
		s.arithmetic.Max(greatest, greatest, rotated)
	}
	return greatest
}

// part returns some neurons of a layer as a layer of their own.
func (s sheet[T]) part(layer []T, first, neurons int) []T {
	if !s.sideways() || len(layer) == s.span(neurons) && first == 0 {
		return layer[first*s.cells:][:s.span(neurons)]
	}
	part := s.zeros(neurons)
	s.move(part, 0, layer, first, neurons)
	return part
}

// setPart is the inverse of part. The part may be a constant.
func (s sheet[T]) setPart(layer []T, first, neurons int, part []T) {
	if !s.sideways() {
		s.copyTo(layer[first*s.cells:][:s.span(neurons)], part)
		return
	}
	for i := range neurons {
		s.arithmetic.Set(&layer[first+i], &part[i%len(part)])
	}
}
