package taylor

import "slices"

// form is a layer's values as an affine function of symbols, each of which is some number
// in [-1,1]. Forms that share symbols keep their correlation through every linear map.
type form[T any] struct {
	// rows has the constant term and then a coefficient for each symbol, each a whole layer.
	rows []T
	// fresh is each neuron's coefficient on a symbol of its own, which rows does not list yet.
	fresh []T
}

func (f form[T]) constant() []T { return f.rows[:len(f.fresh)] }

// radius bounds the distance of f from its constant term.
func (s sheet[T]) radius(f form[T]) []T {
	n := len(f.fresh)
	return s.mulAddUp(f.fresh, s.one, s.sumUp(f.rows[n:], n))
}

// extent bounds the sum of the magnitudes of f's terms.
func (s sheet[T]) extent(f form[T]) []T { return s.mulAddUp(f.constant(), s.one, s.radius(f)) }

// linearMap is a matrix as rounded. Its rounded product with a form, plus at most two more
// additions, differs from the true one by at most slack times the form's extent.
type linearMap[T any] struct {
	mid, magnitude, slack matrix[T]
	// transposed is that of mid, if it is sparse and the twin substitutes.
	transposed operator[T]
}

func (m *machine[T]) linearMap(entries ball[T], l *layout) linearMap[T] {
	magnitude, slack := make([]T, len(entries.mid)), make([]T, len(entries.mid))
	m.arithmetic.AbsMulAddUp(magnitude, entries.mid, m.one, entries.rad)
	m.arithmetic.AbsMulAddUp(slack, entries.mid, m.gamma(l.longest+3), entries.rad)
	return linearMap[T]{mid: m.matrix(entries.mid, l), magnitude: m.matrix(magnitude, l), slack: m.matrix(slack, l)}
}

// affineImage encloses w·x + bias, where the bias comes from addend.
func (s sheet[T]) affineImage(w linearMap[T], bias, x ball[T]) ball[T] {
	rows := w.mid.rows
	rad := s.addUp(s.multiplyUp(w.magnitude, x.rad), s.multiplyUp(w.slack, s.abs(x.mid)))
	mid := s.multiply(s.take(len(rad)), w.mid, x.mid)
	return ball[T]{s.add(mid, s.perNeuron(bias.mid, rows)), s.addUp(rad, s.perNeuron(bias.rad, rows))}
}

// common encloses what two balls share. The second may be lost.
func (m *machine[T]) common(a, b ball[T]) ball[T] {
	return m.between(m.neg(m.tighter(m.neg(m.lower(b)), m.neg(m.lower(a)))), m.tighter(m.upper(b), m.upper(a)))
}

// memory says which symbols outlive a layer: the first few, which are the inputs', and the
// newest. The others are merged into each neuron's own error, which forgets their correlation.
type memory struct{ first, most int }

// selection counts the symbols that a layer keeps: its operand's first and newest, and then all of
// its fresh ones or none.
type selection struct{ first, newest, fresh int }

func (keep memory) selection(old, fresh int) selection {
	first := min(keep.first, old, keep.most)
	if first+fresh > keep.most {
		fresh = 0
	}
	return selection{first, min(old-first, keep.most-first-fresh), fresh}
}

// mapped returns the rows of w·f, and a bound on how far they are from the true image.
func (s sheet[T]) mapped(w linearMap[T], f form[T], kept selection) (rows, err []T) {
	in, out := len(f.fresh), s.span(w.mid.rows)
	err = s.multiplyUp(w.slack, s.extent(f))
	old, first, newest, fresh := len(f.rows)/in-1, kept.first, kept.newest, kept.fresh
	var forgotten []T
	if fresh == 0 {
		forgotten = s.abs(f.fresh)
	}
	head, middle, tail := f.rows[:(1+first)*in], f.rows[(1+first)*in:(1+old-newest)*in], f.rows[(1+old-newest)*in:]
	if len(middle) > 0 || forgotten != nil {
		lost := s.full(s.sumUp(middle, in), in)
		if forgotten != nil {
			lost = s.addUp(lost, forgotten)
		}
		err = s.addUp(err, s.multiplyUp(w.magnitude, lost))
	}
	rows = s.take((1 + first + newest + fresh) * out)
	s.multiply(rows[:(1+first)*out], w.mid, head)
	s.multiply(rows[(1+first)*out:][:newest*out], w.mid, tail)
	if fresh > 0 {
		s.columns(rows[(1+first+newest)*out:], w.mid, f.fresh)
	}
	return rows, err
}

// scaledRows multiplies each layer in rows by k, rounding once.
func (s sheet[T]) scaledRows(rows, k []T) []T {
	dst := s.take(len(rows))
	for i := range len(rows) / len(k) {
		s.arithmetic.Mul(row(dst, i, len(k)), row(rows, i, len(k)), k)
	}
	return dst
}

// blend returns j·f + k·g, for forms with the same symbols and none that is fresh. The result's
// fresh part is its error.
func (s sheet[T]) blend(j []T, f form[T], k []T, g form[T]) form[T] {
	n := len(f.fresh)
	j, k = s.full(j, n), s.full(k, n)
	rows := s.take(len(f.rows))
	for i := range len(rows) / n {
		s.arithmetic.Mul(row(rows, i, n), row(f.rows, i, n), j)
		s.arithmetic.MulAdd(row(rows, i, n), row(g.rows, i, n), k, row(rows, i, n))
	}
	errorOf := func(f form[T]) []T { return s.mulAddUp(s.extent(f), s.gamma(2), f.fresh) }
	return form[T]{rows, s.mulAddUp(j, errorOf(f), s.mulUp(k, errorOf(g)))}
}

// hold copies values out of the arena, into space if that is large enough.
func (m *machine[T]) hold(space, values []T) []T {
	if values == nil {
		return space[:0]
	}
	return m.copyTo(slices.Grow(space[:0], len(values))[:len(values)], values)
}
