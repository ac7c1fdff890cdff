package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

const (
	// A listed weight costs about as much as sparseCost weights of a dense matrix.
	sparseCost = 8
	// bandWeights is about the most weights that are spread over the lanes at once.
	bandWeights = 512
)

// operator is a rounded matrix, which multiplies rows of lanes.
type operator[T any] struct {
	*layout
	// entries are the listed weights, row by row. Padding may follow.
	entries []T
}

// layout says which weights of a matrix are listed: all of them, or those of the bands.
type layout struct {
	rows, cols int
	// longest is the most weights in a row.
	longest int
	bands   []band
}

// band is some rows of a sparse matrix. Each pair of its plan is one of its weights and a column.
type band struct {
	plan                  Plan
	firstRow, firstWeight int
}

func (l *layout) isDense() bool { return l.bands == nil }

// addRow lists the next row of a sparse matrix, which has at least one weight.
func (l *layout) addRow(columns []int32) {
	if last := len(l.bands) - 1; last < 0 {
		l.bands = []band{{}}
	} else if b := &l.bands[last]; len(b.plan.pairs) >= bandWeights {
		l.bands = append(l.bands, band{firstRow: b.firstRow + len(b.plan.ends), firstWeight: b.firstWeight + len(b.plan.pairs)})
	}
	plan, pairs := &l.bands[len(l.bands)-1].plan, make([]Pair, len(columns))
	for k, column := range columns {
		pairs[k] = Pair{int32(len(plan.pairs) + k), column}
	}
	plan.AddRow(pairs...)
	l.longest = max(l.longest, len(columns))
}

// layoutOf chooses the quicker form of a matrix, and lists its weights in that form.
func layoutOf(matrix *graph.Matrix) (*layout, []expr.Const) {
	l := &layout{rows: matrix.Rows, cols: matrix.Cols}
	if sparseCost*max(matrix.NonZeros(), l.rows) > l.rows*l.cols {
		l.longest = l.cols
		return l, matrix.AsDense().Weights
	}
	var weights []expr.Const
	for i := range l.rows {
		var columns []int32
		row := matrix.Row(i)
		for k, w := range row.Weights {
			if !w.IsZero() {
				weights, columns = append(weights, w), append(columns, int32(row.Column(k)))
			}
		}
		if columns == nil {
			weights, columns = append(weights, expr.Const{}), []int32{0}
		}
		l.addRow(columns)
	}
	return l, weights
}

func (m *machine[T]) transposeOf(w operator[T]) operator[T] {
	t := operator[T]{layout: &layout{rows: w.cols, cols: w.rows}}
	if w.isDense() {
		t.longest, t.entries = w.rows, make([]T, w.rows*w.cols)
		for i := range w.rows {
			for j := range w.cols {
				m.arithmetic.Set(&t.entries[j*w.rows+i], &w.entries[i*w.cols+j])
			}
		}
		return t
	}
	rows, weights := make([][]int32, w.cols), make([][]*T, w.cols)
	for _, b := range w.bands {
		start := int32(0)
		for i, end := range b.plan.ends {
			for _, pair := range b.plan.pairs[start:end] {
				rows[pair.B] = append(rows[pair.B], int32(b.firstRow+i))
				weights[pair.B] = append(weights[pair.B], &w.entries[b.firstWeight+int(pair.A)])
			}
			start = end
		}
	}
	for j := range rows {
		if rows[j] == nil {
			rows[j], weights[j] = []int32{0}, []*T{&m.zero[0]}
		}
		t.addRow(rows[j])
		for _, weight := range weights[j] {
			t.entries = append(t.entries, *new(T))
			m.arithmetic.Set(&t.entries[len(t.entries)-1], weight)
		}
	}
	return t
}

// applied multiplies w into each of the consecutive matrices in src, whose rows have the given
// number of lanes. Each sum is rounded, in any order.
func (m *machine[T]) applied(w operator[T], src []T, lanes int) []T {
	return m.applyInto(m.take(len(src)/w.cols*w.rows), w, src, lanes)
}

func (m *machine[T]) applyInto(dst []T, w operator[T], src []T, lanes int) []T {
	if w.isDense() {
		m.arithmetic.MatMul(dst, w.entries[:w.rows*w.cols], src, w.rows, w.cols, lanes)
		return dst
	}
	for i := range w.bands {
		before, b := m.mark(), &w.bands[i]
		weights := m.spread(w.entries[b.firstWeight:][:len(b.plan.pairs)], lanes)
		for k := range len(src) / (w.cols * lanes) {
			rows := dst[(k*w.rows+b.firstRow)*lanes:][:len(b.plan.ends)*lanes]
			m.arithmetic.Convolve(rows, weights, row(src, k, w.cols*lanes), lanes, &b.plan)
		}
		m.release(before)
	}
	return dst
}
