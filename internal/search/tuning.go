package search

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/taylor"
)

// The heuristics compare binary logarithms, and so these stand for ratios.
const (
	// A model is inherited if its remainder is this far below the slack, or the variation.
	inheritSlack     = 0.5
	inheritVariation = 4
	// The widest side's blame is at least the excess, less this.
	widestShare = 5
	// Neither half of a cell is likely to close if its excess is within this of its spread.
	hopelessHalves = 0.75
	// Halving a side takes about this much from its blame.
	blameFall = 1.5
	// A side is thin if it is this much narrower than the widest.
	thinSide = 3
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
	// bigBytes is the most that a graph may take in big floats.
	bigBytes = 384 << 20
	// maxReuseVariables is the most variables for which restricting a model beats making one.
	maxReuseVariables = 12
)

// tuning sets how one tier works.
type tuning struct {
	// order is the degree of the models.
	order int
	// lanes and reuseLanes are the sizes of batches; the second is 0 if no model is inherited.
	lanes, reuseLanes int
	// earlyLanes takes the place of lanes until the search is seen not to be short.
	earlyLanes int
	// An exploration samples so many batches of so many points.
	sampleBatches, sampleLanes int
	// firstClimbSteps is the length of the climbs that come before any cell is bounded.
	firstClimbSteps int
	// The work of a cell with a new model, of one with an inherited model, and of a point.
	cellWork, reuseWork, pointWork Work
}

// shape is what the tuning needs to know of a graph.
type shape struct {
	smoothness
	width, depth, outputs, parameters int
	// entries counts the numbers that are computed, and curves those among them that are not affine
	// in their operands.
	entries, curves int
	// directWork is that of one evaluation by plain intervals.
	directWork Work
	// skipsKinks says that a derivative is taken across kinks, at which it has no value.
	skipsKinks bool
}

func shapeOf(p *graph.Problem) shape {
	g := p.Graph
	s := shape{smoothness: classify(g), width: 1, depth: g.Depth(), outputs: g.Outputs(), parameters: g.Parameters()}
	s.directWork = Work(direct.Operations(g) * operationWork)
	for id := 1; id < len(g.Nodes); id++ {
		n := &g.Nodes[id]
		s.skipsKinks = s.skipsKinks || skipsKinks(n)
		s.width, s.entries = max(s.width, n.Size), s.entries+n.Size
		if n.Kind == graph.Apply || n.Kind == graph.Arithmetic && n.Op != expr.OpAdd && n.Op != expr.OpSub {
			s.curves += n.Size
		}
	}
	return s
}

// smoothness is the class of a network's roughest activation.
type smoothness int

const (
	piecewiseLinear smoothness = iota
	kinked
	smooth
)

func classify(g *graph.Graph) smoothness {
	corners, curves := false, false
	for _, node := range g.Nodes {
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

// relaxationLanes is the size of a batch of relaxed cells, which are bounded one by one.
const relaxationLanes = 16

// gainsByRelaxation reports whether backward substitution is likely to beat Taylor models, if the graph
// can be relaxed. It needs fewer cells where kinks feed kinks, or the variables are many. But a cell
// costs up to the cube of the neurons, which few variables do not repay; and its rounding errors, which
// it holds in boxes, grow exponentially with depth.
func (s shape) gainsByRelaxation(variables int) bool {
	const mostLayers, manyVariables, fewVariables, mostNeuronsIfFew = 32, 10, 3, 512
	// The two take about as long where neurons times layers times variables is this.
	const breakEven = 2000
	switch {
	case s.smoothness == smooth || s.depth > mostLayers || variables == 1:
		return false
	case variables >= manyVariables:
		return true
	case variables <= fewVariables && s.curves > mostNeuronsIfFew:
		return false
	}
	return s.depth > 2 && s.curves*s.depth*variables >= breakEven
}

// modelsName chooses the kind of Taylor models. In fewer than three variables, parabolas save no cells.
func (s shape) modelsName(variables int) string {
	if s.smoothness == kinked && 2 < variables && variables <= maxQuadraticVariables {
		return taylor.ParabolasName
	}
	return ""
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

func (s shape) floatOrder(variables int) int {
	if variables > maxQuadraticVariables {
		return 1
	}
	table := orders[s.smoothness]
	return table[min(variables, len(table))-1]
}

// maxBigOrders limits the order beyond float64 for 1, 2, ... variables.
var maxBigOrders = []int{24, 12, 6, 4}

// bigOrder is the order beyond float64 for a cell that asks for the given one.
func (s shape) bigOrder(variables, wanted int) int {
	if variables > len(maxBigOrders) {
		return min(s.floatOrder(variables), 3)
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

// monomials counts the terms of a polynomial.
func monomials(variables, order int) int {
	terms := 1
	for k := 1; k <= order; k++ {
		terms = terms * (variables + k) / k
	}
	return terms
}

// A brisk search in at most maxBriefVariables is likely to end within a few thousand cells, whose peaks
// soon turn up the witness.
const maxBriefVariables = 3

// tune gives a brief search fewer samples, shorter climbs and, at first, batches that need less fresh memory.
func (s shape) tune(variables, order, block int, bits uint, isBrief bool) tuning {
	t, terms := tuning{order: order, firstClimbSteps: climbSteps}, monomials(variables, order)
	t.lanes, t.earlyLanes, t.reuseLanes, t.sampleBatches, t.sampleLanes = 2, 2, 2, 1, 4
	if block > 1 {
		// A batch should be long enough to repay its calls, and fit the cache and the memory.
		lanes := func(rows, budget int) int { return max(block, min(budget/max(rows, 1), 128)/block*block) }
		t.lanes = min(lanes(s.width, 640), lanes(s.width*terms, 32<<10), lanes(s.width*(s.depth+1)*(variables+2), 4<<20))
		t.reuseLanes = lanes(s.outputs*terms, 8<<10)
		samples := min(64*variables, 256)
		if t.earlyLanes = t.lanes; isBrief {
			samples, t.firstClimbSteps = 64, 3
			t.earlyLanes = min(t.lanes, max(2*block, lanes(s.width*terms, 4<<10)))
		}
		t.sampleLanes = min(t.earlyLanes, samples)
		t.sampleBatches = (samples + t.sampleLanes - 1) / t.sampleLanes
	}
	if variables > maxReuseVariables {
		t.reuseLanes = 0
	}

	// Work is counted in operations on one lane, each of which takes about this long.
	operation, overhead := Work(0.15), Work(250)
	if bits > floatPrecision {
		operation, overhead = 0.6, 2000
	}
	if block == 1 {
		words := Work(bits) / 64
		operation, overhead = 60+words*words/2, 30_000
	}
	products := monomials(2*variables, order) * (order + 1) / 2
	t.cellWork = overhead + operation*Work(s.parameters*(terms+4)/2+s.entries*(4*terms+20)+s.curves*(products+60*order))
	t.reuseWork = overhead + operation*Work(s.outputs*terms*(variables*(order+2)/2+20))
	t.pointWork = overhead/8 + operation*Work(2*s.parameters+20*s.entries+60*s.curves)
	return t
}
