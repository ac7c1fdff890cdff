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

// shape is that of a matrix. A diagonal one lists only its diagonal.
type shape struct {
	rows, cols int
	diagonal   bool
}

// rowLength counts the listed entries of a row.
func (s shape) rowLength() int {
	if s.diagonal {
		return 1
	}
	return s.cols
}

// matrix holds its entries by rows and, unless it is diagonal, again by columns with both
// sizes padded by zeros.
type matrix[T any] struct {
	shape
	byRow, byCols []T
}

// matrix keeps the entries, which are padded to whole blocks.
func (m *machine[T]) matrix(entries []T, size shape) matrix[T] {
	if size.diagonal {
		return matrix[T]{shape: size, byRow: entries}
	}
	rows, cols, height := size.rows, size.cols, m.padded(size.rows)
	w := matrix[T]{size, entries[:rows*cols], m.copyTo(make([]T, height*m.padded(cols)), m.zero)}
	for i := range rows {
		for j := range cols {
			m.arithmetic.Set(&w.byCols[j*height+i], &entries[i*cols+j])
		}
	}
	return w
}

// multiply sets dst to w times each of the layers in src.
func (s sheet[T]) multiply(dst []T, w matrix[T], src []T) []T {
	switch {
	case len(src) == 0:
	case w.diagonal:
		s.copyTo(dst, s.scaledRows(src, s.perNeuron(w.byRow, w.rows)))
	case s.sideways():
		s.arithmetic.MatMul(dst, src, w.byCols, len(src)/s.span(w.cols), s.span(w.cols), s.span(w.rows))
	default:
		s.arithmetic.MatMul(dst, w.byRow, src, w.rows, w.cols, s.cells)
	}
	return dst
}

// multiplyUp bounds w·x, where neither has a negative entry.
func (s sheet[T]) multiplyUp(w matrix[T], x []T) []T {
	product := s.multiply(s.take(s.span(w.rows)), w, x)
	return s.mulAddUp(product, s.gamma(w.rowLength()), product)
}

// columns sets the j-th layer in dst to column j of w times neuron j of x.
func (s sheet[T]) columns(dst []T, w matrix[T], x []T) {
	n := s.span(w.rows)
	for j := range w.cols {
		column := row(w.byCols, j, s.padded(w.rows))
		if s.sideways() {
			s.arithmetic.MatMul(row(dst, j, n), x[j:j+1], column, 1, 1, n)
		} else {
			s.arithmetic.MatMul(row(dst, j, n), column[:w.rows], row(x, j, s.cells), w.rows, 1, s.cells)
		}
	}
}

// part returns some neurons of a layer as a layer of their own.
func (s sheet[T]) part(layer []T, first, neurons int) []T {
	if !s.sideways() || len(layer) == s.span(neurons) && first == 0 {
		return layer[first*s.cells:][:s.span(neurons)]
	}
	part := s.copyTo(s.take(s.span(neurons)), s.zero)
	for i := range neurons {
		s.arithmetic.Set(&part[i], &layer[first+i])
	}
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
