package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/dense"
)

// prune keeps that many of the units and candidates for a flow of couplings, with the pushes and
// readout of least squares.
// It drops one unit at a time, each time the one that the others replace best: with
// the inverse H of the Gram matrix, dropping j costs |push_j|²/H_jj.
func (f *Flow) prune(ctx context.Context, points []sample.Point, candidates []Unit, keep int) {
	inverse, weights := f.leastSquares(ctx, points, candidates)
	f.Units = append(f.Units, candidates...)
	if inverse == nil {
		f.Units = f.Units[:min(keep, len(f.Units))]
		return
	}
	dropped := make([]bool, len(f.Units))
	for left := len(f.Units); left > keep && ctx.Err() == nil; left-- {
		j, least := 0, math.Inf(1)
		for i := range f.Units {
			if cost := floats.Dot(weights[i], weights[i]) / math.Abs(inverse[i][i]); !dropped[i] && (cost < least || dropped[j]) {
				j, least = i, cost
			}
		}
		dropped[j] = true
		for i := range inverse {
			if i >= len(dropped) || !dropped[i] {
				share := inverse[i][j] / inverse[j][j]
				floats.AddScaled(weights[i], -share, weights[j])
				floats.AddScaled(inverse[i], -share, inverse[j])
			}
		}
	}
	f.weigh(weights)
	var kept []Unit
	for j, u := range f.Units {
		if !dropped[j] {
			kept = append(kept, u)
		}
	}
	f.Units = kept
}

// features sets row to what couplings are linear in: the values of the units, of candidates
// for one more, of the inputs, and 1.
func (f *Flow) features(row []float64, p *pass, input []float64, candidates []Unit) {
	f.run(p, input)
	for j, side := range p.sides {
		row[j], _ = f.hinge(max(side, 0))
	}
	for j, u := range candidates {
		row[len(f.Units)+j], _ = f.hinge(max(floats.Dot(u.Normal, p.last)+u.Offset, 0))
	}
	copy(row[len(f.Units)+len(candidates):], input)
	row[len(row)-1] = 1
}

// weigh takes the weight of each feature in every output.
func (f *Flow) weigh(weights [][]float64) {
	for j := range f.Units {
		f.Units[j].Push = weights[j]
	}
	for k, row := range f.Readout {
		for i := range f.Read {
			row[i] = weights[len(f.Units)+i][k]
		}
		row[f.Width] = weights[len(f.Units)+f.Read][k]
	}
}

// leastSquares returns the inverse Gram matrix of the features, and the weight of each in every
// output. Both are nil if the matrix is singular, or ctx ends.
func (f *Flow) leastSquares(
	ctx context.Context, points []sample.Point, candidates []Unit,
) (inverse, weights [][]float64) {
	size, outputs := len(f.Units)+len(candidates)+f.Read+1, len(f.Readout)
	order := dense.RoundUp(size, dense.Block)
	sums := newProducts(order, outputs)
	p, features := f.newPass(), make([]float64, size)
	for _, point := range points {
		if ctx.Err() != nil {
			return nil, nil
		}
		f.features(features, p, point.U, candidates)
		row := sums.next()
		for i, value := range features {
			row[i*stride] = value
		}
		for k, y := range point.Y {
			row[(order+k)*stride] = y
		}
	}
	gram, moments := sums.result()
	solver := sums.kernels.NewCholesky(order)
	// The ridge is a little below what sets a unit apart from its neighbours.
	ridge := 0.1 / math.Pow(float64(size), 3)
	if f.Smooth {
		ridge /= float64(size)
	}
	if !solver.Factor(gram, (ridge+1e-13)*float64(len(points))) {
		return nil, nil
	}
	for i := range size {
		if ctx.Err() != nil {
			return nil, nil
		}
		row := make([]float64, order)
		row[i] = 1
		solver.Solve(row)
		weight := make([]float64, outputs)
		for k := range weight {
			weight[k] = floats.Dot(row, moments[k*order:][:order])
		}
		inverse, weights = append(inverse, row), append(weights, weight)
	}
	return inverse, weights
}
