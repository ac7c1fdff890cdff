package zonotope

import (
	"slices"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

type entry struct {
	index int
	value *interval.Interval
}

// vector lists the entries that may not be zero.
type vector []entry

// Matrix is an enclosed linear map.
type Matrix struct {
	rows    int
	columns []vector
}

// Weights encloses the matrix of a layer.
func Weights(l *network.Layer, prec uint) Matrix {
	m := Matrix{l.Outputs, make([]vector, l.Inputs)}
	for i, w := range l.Weights {
		if column := &m.columns[i%l.Inputs]; !w.IsZero() {
			*column = append(*column, entry{i / l.Inputs, w.Enclose(interval.New(prec))})
		}
	}
	return m
}

// Transposed returns the adjoint map.
func (m Matrix) Transposed() Matrix {
	t := Matrix{len(m.columns), make([]vector, m.rows)}
	for k, column := range m.columns {
		for _, e := range column {
			t.columns[e.index] = append(t.columns[e.index], entry{k, e.value})
		}
	}
	return t
}

// Extended returns the map that also passes n more coordinates on, after its own.
func (m Matrix) Extended(n int) Matrix {
	columns := slices.Clip(m.columns)
	for k := range n {
		columns = append(columns, vector{{m.rows + k, interval.New(64).SetInt64(1)}})
	}
	return Matrix{m.rows + n, columns}
}
