package start

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/minwidth/minwidth/train/internal/model"
)

// signal is the sample as it stands between two layers: a row of lanes for each neuron.
type signal [][]float64

// affine returns a layer's values before the activation.
func affine(l model.Layer, in signal) signal {
	out := make(signal, l.Outputs)
	for i := range out {
		out[i] = make([]float64, model.Lanes)
		floats.AddConst(l.Row(i)[l.Inputs], out[i])
		for j, row := range in {
			floats.AddScaled(out[i], l.Row(i)[j], row)
		}
	}
	return out
}

// standardize scales and shifts a layer so that each of its values has mean 0, and their
// standard deviation is spread on the whole.
func standardize(l model.Layer, in signal, spread float64) {
	squares := 0.0
	for i, row := range affine(l, in) {
		mean := floats.Sum(row) / model.Lanes
		l.Row(i)[l.Inputs] -= mean
		floats.AddConst(-mean, row)
		squares += floats.Dot(row, row)
	}
	if deviation := math.Sqrt(squares / float64(l.Outputs*model.Lanes)); deviation > 1e-6 {
		floats.Scale(spread/deviation, l.Params)
	}
}

// refit sets a layer so that its values on in come closest to want. A slight ridge keeps the
// weights modest where the rows of in are nearly dependent.
func refit(l model.Layer, in, want signal) {
	const ridge = 1e-5 * model.Lanes
	x, y := mat.NewDense(l.Inputs+1, model.Lanes, nil), mat.NewDense(l.Outputs, model.Lanes, nil)
	for j, row := range in {
		x.SetRow(j, row)
	}
	floats.AddConst(1, x.RawRowView(l.Inputs))
	for i, row := range want {
		y.SetRow(i, row)
	}
	var gram mat.SymDense
	gram.SymOuterK(1, x)
	for j := range l.Inputs {
		gram.SetSym(j, j, gram.At(j, j)+ridge)
	}
	var factor mat.Cholesky
	var products, solution mat.Dense
	products.Mul(x, y.T())
	// Only a signal that has overflowed fails. The layer then stays, and training drops the start.
	if factor.Factorize(&gram) && factor.SolveTo(&solution, &products) == nil {
		mat.NewDense(l.Outputs, l.Inputs+1, l.Params).Copy(solution.T())
	}
}
