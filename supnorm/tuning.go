package supnorm

import (
	"github.com/minwidth/minwidth/graph"
)

// The heuristics compare keys, so these are binary logarithms of ratios.
const (
	// A model is inherited if its remainder is this far below the slack, or the variation.
	inheritSlack     = 0.5
	inheritVariation = 4
	// The widest side's blame is at least the excess, less this.
	widestShare = 5
	// A cell whose spread is within suspicion of the usual noise has its own measured. It is
	// stuck if its spread and its slack are both close to that.
	suspicion   = 8
	stuckSpread = 5
	stuckSlack  = 2
)

const (
	// queueBytes is the default of [Options.QueueBytes], and recordedQueueBytes leaves room for
	// a certificate's tree.
	queueBytes, recordedQueueBytes = 256 << 20, 96 << 20
	// bigBytes is the most that a network may take in big floats.
	bigBytes = 384 << 20
	// maxHeirVariables is the most variables for which restricting a model beats making one.
	maxHeirVariables = 12
)

// tuning sets how one tier works.
type tuning struct {
	// order is the degree of the models, which then have this many terms. There is one for
	// each function: each output and each constraint.
	order, terms, functions int
	// lanes and heirLanes are the sizes of batches; the second is 0 if no model is inherited.
	lanes, heirLanes int
	// An exploration samples so many batches of so many points.
	sampleBatches, sampleLanes int
}

// smoothness is the class of a network's roughest activation.
type smoothness int

const (
	piecewiseLinear smoothness = iota
	kinked
	smooth
)

func classify(net graph.Function) smoothness {
	corners, curves := false, false
	for _, node := range net.Graph().Nodes {
		for _, a := range node.Functions {
			_, _, clamps := a.Clamp()
			_, hinges := a.Hinge()
			corners, curves = corners || !a.Smooth(), curves || !clamps && !hinges
		}
	}
	switch {
	case !corners:
		return smooth
	case curves:
		return kinked
	}
	return piecewiseLinear
}

// orders gives the fastest order in float64 for 1, 2, ... variables, as measured on trained
// networks. A higher one needs fewer cells, except across kinks, but each costs more.
var orders = map[smoothness][]int{
	piecewiseLinear: {4, 3, 3, 2},
	kinked:          {4, 3, 3, 3, 2},
	smooth:          {8, 7, 6, 6, 6, 5, 4, 4, 3, 3, 2},
}

// maxQuadraticVariables is the most variables for which the order is above 1.
const maxQuadraticVariables = 24

func floatOrder(net graph.Function, variables int) int {
	if variables > maxQuadraticVariables {
		return 1
	}
	table := orders[classify(net)]
	return table[min(variables, len(table))-1]
}

// maxBigOrders limits the order in big floats for 1, 2, ... variables.
var maxBigOrders = []int{24, 12, 6, 4}

// bigOrder is the order in big floats for a cell that asks for the given one.
func bigOrder(net graph.Function, variables, wanted int) int {
	if variables > len(maxBigOrders) {
		return min(floatOrder(net, variables), 3)
	}
	return min(rung(4, wanted), maxBigOrders[variables-1])
}

// rung is the first of first, 1.5·first, 2·first, 3·first, ... that is at least n, where first
// is a power of two. Rounding up to these keeps the tiers few.
func rung(first, n int) int {
	for first < n {
		if first&(first-1) == 0 {
			first += first / 2
		} else {
			first += first / 3
		}
	}
	return first
}

func tune(p Problem, variables, order, block int) tuning {
	t := tuning{order: order, functions: len(p.Target.Outputs)}
	if p.Domain.Where != nil {
		t.functions += len(p.Domain.Where.Outputs)
	}
	t.terms = 1
	for k := 1; k <= t.order; k++ {
		t.terms = t.terms * (variables + k) / k
	}

	t.lanes, t.heirLanes, t.sampleBatches, t.sampleLanes = 2, 2, 1, 4
	if block > 1 {
		// A batch should be long enough to repay its calls, and fit the cache and the memory.
		width := max(p.Network.Width(), p.Network.Outputs())
		lanes := func(rows, budget int) int { return max(block, min(budget/rows, 128)/block*block) }
		t.lanes = min(lanes(width, 640), lanes(width*t.terms, 32<<10), lanes(width*(p.Network.Depth()+1)*(variables+2), 4<<20))
		t.heirLanes = lanes(t.functions*t.terms, 4<<10)
		t.sampleLanes = t.lanes
		t.sampleBatches = (min(64*variables, 256) + t.lanes - 1) / t.lanes
	}
	if variables > maxHeirVariables {
		t.heirLanes = 0
	}
	return t
}
