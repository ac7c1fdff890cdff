package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/internal/vector"
)

// Norm gives each error e the term e² |e/Unit|^(p-2) / p. The zero value has p = 2, which is
// least squares; as p grows, the largest errors come to decide the sum.
type Norm struct {
	Squarings int     // p is 2 + 2^Squarings, unless this is 0
	Unit      float64 // near the largest error, so that nothing overflows
}

// Power returns p.
func (n Norm) Power() float64 {
	if n.Squarings == 0 {
		return 2
	}
	return float64(2 + int(1)<<n.Squarings)
}

// weigh sets weights to |e/Unit|^(p/2-1), for p > 2.
func (n Norm) weigh(v *vector.Arithmetic, weights, errors []float64) {
	floats.ScaleTo(weights, 1/n.Unit, errors)
	v.Abs(weights, weights)
	for range n.Squarings - 1 {
		v.Mul(weights, weights, weights)
	}
}
