package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// Matrix has exact weights, and is dense or sparse. It is never modified once it is in a graph.
type Matrix struct {
	Rows, Cols int
	// Weights lists the rows in order: all of each, or if the matrix is sparse only some entries.
	Weights []expr.Const
	// Columns gives each listed weight its column, increasing within a row, and Ends each row the
	// index just past its last weight. A matrix is dense if Ends is nil.
	Columns, Ends []int32
}

// Row is the listed weights of one row of a matrix.
type Row struct {
	Weights []expr.Const
	columns []int32
}

// Column returns the column of the row's k-th listed weight.
func (r Row) Column(k int) int {
	if r.columns == nil {
		return k
	}
	return int(r.columns[k])
}

// Dense returns the matrix with these weights, row by row.
func Dense(rows, cols int, weights []expr.Const) *Matrix {
	return &Matrix{Rows: rows, Cols: cols, Weights: weights}
}

// Diagonal returns the square matrix with this diagonal.
func Diagonal(weights []expr.Const) *Matrix {
	n := len(weights)
	m := &Matrix{Rows: n, Cols: n, Weights: weights, Columns: make([]int32, n), Ends: make([]int32, n)}
	for i := range int32(n) {
		m.Columns[i], m.Ends[i] = i, i+1
	}
	return m
}

// Sparse returns the matrix of the weights that at gives, listing only those that are not zero.
func Sparse(rows, cols int, at func(row, col int) expr.Const) *Matrix {
	m := &Matrix{Rows: rows, Cols: cols, Ends: make([]int32, rows)}
	for i := range rows {
		for j := range cols {
			if w := at(i, j); !w.IsZero() {
				m.Weights, m.Columns = append(m.Weights, w), append(m.Columns, int32(j))
			}
		}
		m.Ends[i] = int32(len(m.Weights))
	}
	return m
}

// Tabulate returns the matrix of the weights that at gives, of which that many are not zero. It is
// sparse if they are few.
func Tabulate(rows, cols, nonZeros int, at func(row, col int) expr.Const) *Matrix {
	if nonZeros < rows*cols/4 {
		return Sparse(rows, cols, at)
	}
	weights := make([]expr.Const, rows*cols)
	for i := range rows {
		for j := range cols {
			weights[i*cols+j] = at(i, j)
		}
	}
	return Dense(rows, cols, weights)
}

// Repeated returns the matrix with that many copies of m along its diagonal.
func (m *Matrix) Repeated(copies int) *Matrix {
	if copies == 1 {
		return m
	}
	m = m.AsSparse()
	blocks := &Matrix{Rows: copies * m.Rows, Cols: copies * m.Cols, Weights: slices.Repeat(m.Weights, copies)}
	for k := range copies {
		for _, column := range m.Columns {
			blocks.Columns = append(blocks.Columns, column+int32(k*m.Cols))
		}
		for _, end := range m.Ends {
			blocks.Ends = append(blocks.Ends, end+int32(k*len(m.Weights)))
		}
	}
	return blocks
}

// Diagonal returns the diagonal, if the matrix is square and zero elsewhere.
func (m *Matrix) Diagonal() ([]expr.Const, bool) {
	if m.Rows != m.Cols {
		return nil, false
	}
	diagonal := make([]expr.Const, m.Rows)
	for i := range diagonal {
		row := m.Row(i)
		for k, w := range row.Weights {
			if row.Column(k) == i {
				diagonal[i] = w
			} else if !w.IsZero() {
				return nil, false
			}
		}
	}
	return diagonal, true
}

// IsDense reports whether every weight is listed.
func (m *Matrix) IsDense() bool { return m.Ends == nil }

// Row returns a row, counted from 0.
func (m *Matrix) Row(i int) Row {
	if m.IsDense() {
		return Row{Weights: m.Weights[i*m.Cols : (i+1)*m.Cols]}
	}
	start := int32(0)
	if i > 0 {
		start = m.Ends[i-1]
	}
	return Row{m.Weights[start:m.Ends[i]], m.Columns[start:m.Ends[i]]}
}

// NonZeros counts the weights that are not zero.
func (m *Matrix) NonZeros() int {
	count := 0
	for _, w := range m.Weights {
		if !w.IsZero() {
			count++
		}
	}
	return count
}

// AsDense returns the same matrix with every weight listed.
func (m *Matrix) AsDense() *Matrix {
	if m.IsDense() {
		return m
	}
	weights := make([]expr.Const, m.Rows*m.Cols)
	for i := range m.Rows {
		row := m.Row(i)
		for k, w := range row.Weights {
			weights[i*m.Cols+row.Column(k)] = w
		}
	}
	return Dense(m.Rows, m.Cols, weights)
}

// AsSparse returns the same matrix in the sparse form.
func (m *Matrix) AsSparse() *Matrix {
	if !m.IsDense() {
		return m
	}
	return Sparse(m.Rows, m.Cols, func(i, j int) expr.Const { return m.Weights[i*m.Cols+j] })
}

func (m *Matrix) validate() error {
	if m.IsDense() {
		if len(m.Weights)%m.Cols != 0 || len(m.Weights)/m.Cols != m.Rows {
			return fmt.Errorf("%d weights do not fill a %d by %d matrix", len(m.Weights), m.Rows, m.Cols)
		}
		return nil
	}
	if len(m.Ends) != m.Rows || len(m.Columns) != len(m.Weights) || int(m.Ends[m.Rows-1]) != len(m.Weights) {
		return errors.New("the sparse matrix's lists differ in length")
	}
	start := int32(0)
	for i, end := range m.Ends {
		if end < start || int(end) > len(m.Columns) {
			return fmt.Errorf("row %d of the sparse matrix ends out of order", i+1)
		}
		previous := int32(-1)
		for _, column := range m.Columns[start:end] {
			if column <= previous || int(column) >= m.Cols {
				return fmt.Errorf("the columns of row %d must increase, and be below %d", i+1, m.Cols)
			}
			previous = column
		}
		start = end
	}
	return nil
}
