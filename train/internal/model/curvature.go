package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/internal/dense"
)

const (
	// panelLanes columns of the Jacobian's transpose are multiplied at a time, within the cache.
	panelLanes = 2 * Lanes
	// panelStride keeps the rows of a tile in different cache sets.
	panelStride = panelLanes + dense.Block
)

// Curvature is the Gauss-Newton matrix JᵀJ of a loss, for some of the parameters.
type Curvature struct {
	Order  int       // the number of those parameters, rounded up to a block
	Matrix []float64 // row-major; only the lower triangle is set
	panel  []float64
}

// NewCurvature returns room for that many parameters.
func NewCurvature(parameters int) *Curvature {
	order := dense.RoundUp(parameters, dense.Block)
	return &Curvature{order, make([]float64, order*order), make([]float64, order*panelStride)}
}

// Curvature sets c for the parameters whose indices free lists in increasing order.
func (t *Tape) Curvature(c *Curvature, net Net, free []int, points Points, norm Norm) {
	t.transpose(net)
	clear(c.Matrix)
	filled := 0
	flush := func() {
		for j := 0; j < len(free); j += dense.Tile {
			t.kernels.Dots(c.Matrix[j*c.Order:], c.Order, c.panel, j+dense.Tile,
				c.panel[j*panelStride:], min(dense.Tile, len(free)-j), panelStride, filled)
		}
		filled = 0
	}
	for i := range points {
		t.forward(net, &points[i])
		if norm.Squarings == 0 {
			fill(t.weights, 1)
			clearPast(t.weights, points[i].count)
		} else {
			norm.weigh(t.vector, t.weights, t.errors)
		}
		t.applyFactors(t.weights, points[i].factors)
		for k := range t.Outputs {
			if t.stopped() {
				return
			}
			clear(t.seed())
			copy(row(t.seed(), k), row(t.weights, k))
			t.backward()
			t.derivatives(c.panel[filled:], free)
			if filled += Lanes; filled == panelLanes {
				flush()
			}
		}
	}
	flush()
	if norm.Squarings > 0 {
		floats.Scale(norm.Power()-1, c.Matrix)
	}
}

// derivatives writes a row of the panel for each free parameter: its delta times its input.
func (t *Tape) derivatives(panel []float64, free []int) {
	layer, neuron, start := 0, 0, 0 // start is the index of the neuron's first parameter
	for r, index := range free {
		for cols := len(t.values[layer]) / Lanes; index >= start+cols; cols = len(t.values[layer]) / Lanes {
			start += cols
			if neuron++; neuron == t.Width && layer < t.Depth {
				layer, neuron = layer+1, 0
			}
		}
		t.vector.Mul(panel[r*panelStride:][:Lanes], row(t.deltas[layer], neuron), row(t.values[layer], index-start))
	}
}
