package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// The linear algebra of combinations, on balls. Every result lasts, and none is modified.

// constant returns the value of a combination that depends on no input.
func (c combination[T]) constant() (value ball[T], ok bool) {
	if len(c.terms) != 1 || c.terms[0].source != constantSource {
		return value, false
	}
	return c.terms[0].weights, true
}

// rowsOf is the number of rows in a source's matrices.
func (s *stager[T]) rowsOf(source int) int {
	if source == constantSource {
		return 1
	}
	return s.padded(s.sizes[source])
}

// zeros returns a matrix with that many lanes in all, or fails past the limit.
func (s *stager[T]) zeros(lanes int) ball[T] {
	if s.weights += lanes; s.failed || s.weights > maxStagedWeights {
		s.fail()
		return ball[T]{}
	}
	return ball[T]{make([]T, lanes), make([]T, lanes)}
}

func (s *stager[T]) constants(values []expr.Const) combination[T] {
	return combination[T]{len(values), []term[T]{{constantSource, s.encloseAll(values)}}}
}

func (s *stager[T]) transposedWeights(matrix *graph.Matrix) ball[T] {
	lanes := s.padded(matrix.Rows)
	w := s.zeros(s.padded(matrix.Cols) * lanes)
	for i := 0; i < matrix.Rows && !s.failed; i++ {
		row := matrix.Row(i)
		for k, weight := range row.Weights {
			at := row.Column(k)*lanes + i
			s.arithmetic.Constant(&w.mid[at], &w.rad[at], weight)
		}
	}
	return w
}

func (s *stager[T]) diagonalOf(values ball[T], size int) ball[T] {
	lanes := s.padded(size)
	w := s.zeros(lanes * lanes)
	for i := 0; i < size && !s.failed; i++ {
		s.arithmetic.Set(&w.mid[i*lanes+i], &values.mid[i%len(values.mid)])
		s.arithmetic.Set(&w.rad[i*lanes+i], &values.rad[i%len(values.rad)])
	}
	return w
}

// explicit returns a term's weights, those of the identity included.
func (s *stager[T]) explicit(t term[T]) ball[T] {
	if t.weights.mid == nil {
		return s.diagonalOf(s.point(s.one), s.sizes[t.source])
	}
	return t.weights
}

// mapped multiplies x by a matrix with a row for each of its entries.
func (s *stager[T]) mapped(x combination[T], size int, w ball[T]) combination[T] {
	y, inner, lanes := combination[T]{size: size}, s.padded(x.size), s.padded(size)
	for _, t := range x.terms {
		if t.weights.mid == nil {
			y.terms = append(y.terms, term[T]{t.source, w})
			continue
		}
		rows := s.rowsOf(t.source)
		product := s.zeros(rows * lanes)
		if s.failed {
			return s.fail()
		}
		times := func(a, b []T) []T { return s.matMul(a, b, rows, inner, lanes) }
		// As in ballMul, with γ for the rounding of each sum, that of the radii included.
		slack := s.mulAddUp(w.mid, s.gamma(inner), w.rad)
		rad := s.addUp(times(s.abs(t.weights.mid), slack), times(t.weights.rad, s.magnitude(w)))
		s.copyTo(product.mid, times(t.weights.mid, w.mid))
		s.arithmetic.AbsMulAddUp(product.rad, rad, s.gamma(inner), rad)
		y.terms = append(y.terms, term[T]{t.source, product})
	}
	return y
}

func (s *stager[T]) scaledBy(x combination[T], factors ball[T]) combination[T] {
	return s.mapped(x, x.size, s.diagonalOf(factors, x.size))
}

func (s *stager[T]) opposite(x combination[T]) combination[T] {
	return s.scaledBy(x, s.point(s.neg(s.one)))
}

func (s *stager[T]) added(a, b combination[T]) combination[T] {
	sum := combination[T]{max(a.size, b.size), slices.Clone(a.terms)}
	for _, t := range b.terms {
		i := slices.IndexFunc(sum.terms, func(u term[T]) bool { return u.source == t.source })
		if i < 0 {
			sum.terms = append(sum.terms, t)
			continue
		}
		first, second := s.explicit(sum.terms[i]), s.explicit(t)
		if s.failed {
			return s.fail()
		}
		sum.terms[i].weights = s.lastingBall(s.ballAdd(first, second))
	}
	return sum
}

// gather multiplies each node by a matrix of zeros and ones.
func (s *stager[T]) gather(entries []graph.Entry, values []combination[T]) (sum combination[T]) {
	lanes := s.padded(len(entries))
	selections := map[graph.ID]ball[T]{}
	var order []graph.ID
	for i, e := range entries {
		if _, seen := selections[e.Node]; !seen {
			selections[e.Node], order = s.zeros(s.padded(values[e.Node].size)*lanes), append(order, e.Node)
		}
		if s.failed {
			return s.fail()
		}
		s.arithmetic.Set(&selections[e.Node].mid[e.Index*lanes+i], &s.one[0])
	}
	for _, id := range order {
		sum = s.added(sum, s.mapped(values[id], len(entries), selections[id]))
	}
	return sum
}
