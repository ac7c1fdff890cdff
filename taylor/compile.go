package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// The ellipsoid costs the cube of the width, and pays for itself only in deep networks.
const (
	ellipsoidMinLayers = 5
	ellipsoidMaxWidth  = 64
)

// Problem is a [graph.Problem] rounded to one arithmetic. It is immutable, and may be shared by
// enclosers on different goroutines.
type Problem[T any] struct {
	// steps[0] is the input.
	steps   []step[T]
	results []graph.Entry
	// width is the size of the largest step past the input.
	width int
	// fanOut is the most readings of one entry, and so the most terms in one of its adjoints.
	fanOut int

	// resultsHaveRanges says that some result has one.
	resultsHaveRanges bool

	goal graph.Condition
	// region is the conjunction of the constraints and outside its opposite, or both are nil.
	region, outside *graph.Condition
}

type stepKind int

const (
	inputStep stepKind = iota
	constantStep
	gatherStep
	// layerStep is an affine map, a function of each entry, or the one and then the other.
	layerStep
	arithmeticStep
	choiceStep
)

// step makes one vector of models from earlier ones.
type step[T any] struct {
	kind     stepKind
	size     int
	operands []int
	// lastUse is the last step that reads this one.
	lastUse int
	// degree is that of the step as a polynomial in the inputs, or notPolynomial.
	degree int

	value     ball[T]
	slices    []slice
	affine    *affine[T]
	function  function[T]
	jumping   *jumping[T] // the function again, if it jumps
	operation expr.Node
	table     *table[T]
	// kinked says that the step is a derivative, which has no value at some kinks.
	kinked bool

	// readsEllipsoid says that the operand's errors are held in the ellipsoid, and fillsEllipsoid
	// that this step's are to be.
	readsEllipsoid, fillsEllipsoid bool

	// matrix and functions are the exact forms of a layer's parts.
	matrix    *graph.Matrix
	functions []activation.Activation
	// hasRange is as planRanges decides. Such a layer rises if it has no negative weight, and may have an image.
	hasRange, rises bool
	image           imager[T]
}

// slice is a run of neighbouring entries that a gather copies.
type slice struct{ step, from, to, count int }

// compiler turns nodes into steps.
type compiler[T any] struct {
	*machine[T]
	*Problem[T]
	// stepOf has each node's step, and readers counts the nodes and results that read it.
	stepOf, readers []int
	nodes           []graph.Node
	shared          *Roundings
	tables          map[*expr.Table]*table[T]
}

// Compile rounds a problem. Its box is left to [NewEncloser].
func Compile[T any](arithmetic Arithmetic[T], problem *graph.Problem) *Problem[T] {
	return CompileSharing(arithmetic, problem, nil)
}

// CompileSharing is [Compile] with the layers that have been rounded before, if there are any.
func CompileSharing[T any](arithmetic Arithmetic[T], problem *graph.Problem, shared *Roundings) *Problem[T] {
	g := problem.Graph
	c := compiler[T]{
		machine: newMachine(arithmetic, 0, 1),
		Problem: &Problem[T]{steps: []step[T]{{size: g.Inputs()}}, goal: problem.Goal},
		nodes:   g.Nodes,
		shared:  shared,
		tables:  map[*expr.Table]*table[T]{},
		stepOf:  make([]int, len(g.Nodes)),
	}
	c.readers, c.fanOut = readings(g)
	for id := 1; id < len(g.Nodes); id++ {
		c.stepOf[id] = c.node(&g.Nodes[id])
	}
	for _, result := range g.Results {
		c.results = append(c.results, graph.Entry{Node: graph.ID(c.stepOf[result.Node]), Index: result.Index})
	}
	for _, result := range c.results {
		c.steps[result.Node].lastUse = len(c.steps)
	}
	if len(problem.Constraints) > 0 {
		c.region = new(graph.AllOf(problem.Constraints...))
		c.outside = new(c.region.Not())
	}
	c.planEllipsoids()
	c.planRanges()
	c.planDegrees()
	return c.Problem
}

// readings counts the readers of each node, and bounds those of any entry of any step.
func readings(g *graph.Graph) (readers []int, fanOut int) {
	readers = make([]int, len(g.Nodes))
	gathered, most := map[graph.Entry]int{}, 0
	for id := range g.Nodes {
		n := &g.Nodes[id]
		for _, operand := range n.Operands {
			readers[operand]++
			if n.Kind == graph.Arithmetic && n.Op == expr.OpPowInt {
				readers[operand] += 64 // once for each bit of the exponent, and once more
			}
		}
		for _, e := range n.Entries {
			gathered[e]++
			most = max(most, gathered[e])
		}
	}
	for _, result := range g.Results {
		readers[result.Node]++
	}
	for _, count := range readers {
		fanOut = max(fanOut, count+most)
	}
	return readers, fanOut
}

func (c *compiler[T]) add(s step[T]) int {
	index := len(c.steps)
	for _, operand := range s.operands {
		c.steps[operand].lastUse = index
	}
	c.steps, c.width = append(c.steps, s), max(c.width, s.size)
	return index
}

// operand returns a step that holds a node's models. The input's are made only when they must be,
// since n inputs have n² coefficients.
func (c *compiler[T]) operand(id graph.ID) int {
	if id != 0 {
		return c.stepOf[id]
	}
	size := c.steps[0].size
	return c.add(step[T]{kind: gatherStep, size: size, operands: []int{0}, slices: []slice{{count: size}}})
}

func (c *compiler[T]) operands(n *graph.Node) (steps []int) {
	for _, id := range n.Operands {
		steps = append(steps, c.operand(id))
	}
	return steps
}

func (c *compiler[T]) node(n *graph.Node) int {
	defer c.release(c.mark())
	switch n.Kind {
	case graph.Constant:
		return c.add(step[T]{kind: constantStep, size: n.Size, value: c.encloseAll(n.Constants)})
	case graph.Gather:
		return c.gather(n)
	case graph.Affine:
		s := step[T]{kind: layerStep, size: n.Size, matrix: n.Matrix, affine: c.sharedAffine(c.shared, n, c.fanOut)}
		if s.operands = []int{0}; n.Operands[0] != 0 || !s.affine.weights.isDense() {
			s.operands = c.operands(n)
		}
		return c.add(s)
	case graph.Apply:
		s := c.apply(n.Operands[0], c.functions(n))
		c.steps[s].functions = n.Functions
		c.steps[s].jumping = c.jumpingOf(n, &c.nodes[n.Operands[0]])
		c.steps[s].kinked = slices.ContainsFunc(n.Functions, activation.Activation.Jumps)
		return s
	case graph.Arithmetic:
		return c.arithmeticNode(n)
	case graph.Choice:
		return c.add(step[T]{kind: choiceStep, size: n.Size, operands: c.operands(n)})
	case graph.Input:
	}
	panic("taylor: a node is of no kind that can be modelled")
}

func (c *compiler[T]) gather(n *graph.Node) int {
	s := step[T]{kind: gatherStep, size: n.Size}
	for _, id := range n.Operands {
		s.operands = append(s.operands, c.stepOf[id])
	}
	for i, e := range n.Entries {
		if i == 0 || e != (graph.Entry{Node: n.Entries[i-1].Node, Index: n.Entries[i-1].Index + 1}) {
			s.slices = append(s.slices, slice{step: c.stepOf[e.Node], from: e.Index, to: i})
		}
		s.slices[len(s.slices)-1].count++
	}
	return c.add(s)
}

// functions applies each of a node's functions to its own entries.
func (m *machine[T]) functions(n *graph.Node) function[T] {
	var runs []run[T]
	for i := range n.Size {
		if i == 0 || !n.Function(i).Equal(n.Function(i-1)) {
			runs = append(runs, run[T]{function: m.activation(n.Function(i))})
		}
		runs[len(runs)-1].neurons++
	}
	return sideBySide(runs, n.Size)
}

// apply joins a function to the affine map before it, if nothing else reads that.
func (c *compiler[T]) apply(id graph.ID, f function[T]) int {
	if s := &c.steps[c.stepOf[id]]; s.affine != nil && s.function == nil && c.readers[id] == 1 {
		s.function = f
		return c.stepOf[id]
	}
	return c.applyToStep(c.operand(id), f)
}

func (c *compiler[T]) applyToStep(x int, f function[T]) int {
	return c.add(step[T]{kind: layerStep, size: c.steps[x].size, operands: []int{x}, function: f})
}

func (c *compiler[T]) reciprocalOf(x int) int {
	s := c.applyToStep(x, (*machine[T]).reciprocal)
	c.steps[s].functions = []activation.Activation{activation.Of(activation.Reciprocal)}
	return s
}

// arithmeticNode spells quotients and whole powers as products, through which errors are traced.
func (c *compiler[T]) arithmeticNode(n *graph.Node) int {
	operation := n.Operation(0)
	x := c.operands(n)
	multiply := func(a, b int) int {
		return c.add(step[T]{kind: arithmeticStep, size: n.Size, operands: []int{a, b}, operation: expr.Node{Op: expr.OpMul}})
	}
	switch {
	case n.Op == expr.OpProvided:
		whole := []slice{{step: x[0], count: n.Size}}
		kinked := n.N == expr.IfNoKink
		if !kinked {
			x = x[:1]
		}
		return c.add(step[T]{kind: gatherStep, size: n.Size, operands: x, slices: whole, kinked: kinked})
	case n.Op == expr.OpLookup:
		if c.tables[n.Table] == nil {
			c.tables[n.Table] = c.sharedTable(c.shared, n.Table)
		}
		part := *c.tables[n.Table]
		part.part = n.N
		return c.add(step[T]{
			kind: arithmeticStep, size: n.Size, operands: x, operation: operation, table: &part,
			kinked: n.N != expr.TableValue,
		})
	case n.Op == expr.OpDiv:
		return multiply(x[0], c.reciprocalOf(x[1]))
	case n.Op == expr.OpPowInt && n.N < 0:
		return repeated(c.reciprocalOf(x[0]), magnitudeOf(n.N), multiply)
	case n.Op == expr.OpPowInt && n.N > 1:
		return repeated(x[0], magnitudeOf(n.N), multiply)
	}
	return c.add(step[T]{kind: arithmeticStep, size: n.Size, operands: x, operation: operation})
}

// planEllipsoids marks the long runs of narrow layers in which each feeds the next.
func (p *Problem[T]) planEllipsoids() {
	for first := 1; first < len(p.steps); {
		end, width := first, 0
		for end < len(p.steps) && p.steps[end].affine != nil && (end == first || p.steps[end].operands[0] == end-1) {
			end, width = end+1, max(width, p.steps[end].size)
		}
		if end-first >= ellipsoidMinLayers && 1 < width && width <= ellipsoidMaxWidth {
			p.planEllipsoid(first, end)
		}
		first = max(end, first+1)
	}
}

// planEllipsoid leaves out the scalings at either end of a run, and the last layer, whose errors are left
// to the backward sweep. It takes three more layers to gain anything over boxes.
func (p *Problem[T]) planEllipsoid(first, end int) {
	onlyScales := func(i int) bool { return p.steps[i].function == nil && isDiagonal(p.steps[i].matrix) }
	for first < end && onlyScales(first) {
		first++
	}
	for first < end && onlyScales(end-1) {
		end--
	}
	for i := first; i < end-2 && end-first > 3; i++ {
		p.steps[i].fillsEllipsoid, p.steps[i+1].readsEllipsoid = true, true
	}
}
