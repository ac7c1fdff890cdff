package taylor

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// A [Twin] knows four operations, in which every node of a graph is spelled here: layers, gathers,
// products and choices. The constants stay exact, so that two graphs can be laid side by side.

type exactKind int

const (
	inputOp exactKind = iota
	layerOp
	gatherOp
	productOp
	choiceOp
	// unknownOp is an operation about which nothing is proved.
	unknownOp
)

// exactStep makes one vector from earlier ones.
type exactStep struct {
	kind     exactKind
	size     int
	operands []int
	slices   []slice

	matrix *graph.Matrix
	bias   []expr.Const
	// functions is empty, or has one for all entries, or one for each.
	functions []activation.Activation
	// entrywise says that entry i reads only entry i of the operand, or of each of its halves.
	entrywise bool

	rounding stepRounding
}

// stepRounding says where a runtime's float32 differs from one rounding for each operation.
type stepRounding struct {
	// These parts only spell the node, and a runtime does not compute them.
	exactSums, exactFunction bool
	// isMatrix says that a runtime may multiply by a whole matrix, zeros included.
	isMatrix bool
	// roundings counts those of a product, or the additional ones of each term of a layer.
	roundings int
	// divisors, if any, are the inverses of the weights, and are what the runtime holds.
	divisors []expr.Const
	fusion
}

func (s *exactStep) function(entry int) activation.Activation {
	switch len(s.functions) {
	case 0:
		return activation.Activation{}
	case 1:
		return s.functions[0]
	}
	return s.functions[entry]
}

func (s *exactStep) applies(kinds ...activation.Kind) bool { return appliesAny(s.functions, kinds...) }

func appliesAny(functions []activation.Activation, kinds ...activation.Kind) bool {
	return slices.ContainsFunc(functions, func(a activation.Activation) bool { return slices.Contains(kinds, a.Kind()) })
}

func (s *exactStep) isAffine() bool {
	bends := func(a activation.Activation) bool { return a.Kind() != activation.Identity }
	return s.kind == layerOp && !slices.ContainsFunc(s.functions, bends)
}

// sameShape reports whether two steps differ at most in their constants and functions.
func sameShape(a, b exactStep) bool {
	return a.kind == b.kind && a.size == b.size && slices.Equal(a.operands, b.operands) && slices.Equal(a.slices, b.slices)
}

// Alike reports whether two graphs differ at most in their constants and functions.
func Alike(a, b *graph.Graph) bool {
	return slices.EqualFunc(spelled(a, nil), spelled(b, nil), sameShape)
}

// speller turns nodes into steps.
type speller struct {
	graph   *graph.Graph
	fusions []fusion
	steps   []exactStep
	// stepOf has each node's step, or 0 for a constant that nothing has needed yet.
	stepOf, readers []int
}

// spelled spells a graph, whose results become the last step. fusions is nil, or has one entry
// for each node.
func spelled(g *graph.Graph, fusions []fusion) []exactStep {
	s := speller{graph: g, fusions: fusions, steps: []exactStep{{size: g.Inputs()}}, stepOf: make([]int, len(g.Nodes))}
	if fusions == nil {
		s.fusions = make([]fusion, len(g.Nodes))
	}
	s.readers, _ = readings(g)
	for id := graph.ID(1); int(id) < len(g.Nodes); id++ {
		if constantsOf(g, id) == nil {
			s.stepOf[id] = s.node(id)
		}
	}
	results := s.gather(g.Results)
	if whole := (slice{step: len(s.steps) - 1, count: s.steps[len(s.steps)-1].size}); !slices.Equal(results.slices, []slice{whole}) {
		s.add(results)
	}
	return s.steps
}

// constantsOf returns the entries of a node that only lists constants, and otherwise nil.
func constantsOf(g *graph.Graph, id graph.ID) []expr.Const {
	n := &g.Nodes[id]
	if n.Kind == graph.Constant {
		return n.Constants
	}
	var constants []expr.Const
	for _, e := range n.Entries {
		if g.Nodes[e.Node].Kind != graph.Constant {
			return nil
		}
		constants = append(constants, g.Nodes[e.Node].Constants[e.Index])
	}
	return constants
}

func (s *speller) add(next exactStep) int {
	s.steps = append(s.steps, next)
	return len(s.steps) - 1
}

// operand returns a node's step. A constant is a layer without weights.
func (s *speller) operand(id graph.ID) int {
	if id != 0 && s.stepOf[id] == 0 {
		bias := constantsOf(s.graph, id)
		none := &graph.Matrix{Rows: len(bias), Cols: s.graph.Inputs(), Ends: make([]int32, len(bias))}
		s.stepOf[id] = s.layer(0, none, bias, stepRounding{fusion: s.fusions[id]})
	}
	return s.stepOf[id]
}

func (s *speller) layer(x int, matrix *graph.Matrix, bias []expr.Const, rounding stepRounding) int {
	if bias == nil {
		bias = make([]expr.Const, matrix.Rows)
	}
	return s.add(exactStep{
		kind: layerOp, size: matrix.Rows, operands: []int{x},
		matrix: matrix, bias: bias, entrywise: isDiagonal(matrix), rounding: rounding,
	})
}

func isDiagonal(m *graph.Matrix) bool {
	if m.Rows != m.Cols {
		return false
	}
	for i := range m.Rows {
		row := m.Row(i)
		for k, w := range row.Weights {
			if !w.IsZero() && row.Column(k) != i {
				return false
			}
		}
	}
	return true
}

func (s *speller) gather(entries []graph.Entry) exactStep {
	g := exactStep{kind: gatherOp, size: len(entries)}
	for i, e := range entries {
		if i == 0 || e != (graph.Entry{Node: entries[i-1].Node, Index: entries[i-1].Index + 1}) {
			g.slices = append(g.slices, slice{step: s.operand(e.Node), from: e.Index, to: i})
			g.operands = append(g.operands, s.operand(e.Node))
		}
		g.slices[len(g.slices)-1].count++
	}
	slices.Sort(g.operands)
	g.operands = slices.Compact(g.operands)
	return g
}

func (s *speller) node(id graph.ID) int {
	n := &s.graph.Nodes[id]
	rounding := stepRounding{fusion: s.fusions[id]}
	switch n.Kind {
	case graph.Gather:
		return s.add(s.gather(n.Entries))
	case graph.Affine:
		rounding.isMatrix = true // even a scaling, since a certificate ties no file to that mark
		return s.layer(s.operand(n.Operands[0]), n.Matrix, n.Constants, rounding)
	case graph.Apply:
		x := s.operand(n.Operands[0])
		if !s.steps[x].isAffine() || s.readers[n.Operands[0]] > 1 {
			x = s.copied(x)
		}
		s.steps[x].functions, s.steps[x].rounding.kernel = n.Functions, rounding.kernel
		return x
	case graph.Arithmetic:
		if index, ok := s.withConstant(n, rounding); ok {
			return index
		}
		return s.arithmetic(n, rounding)
	case graph.Choice:
		operands := []int{s.operand(n.Operands[0]), s.operand(n.Operands[1]), s.operand(n.Operands[2])}
		return s.add(exactStep{kind: choiceOp, size: n.Size, operands: operands})
	case graph.Input, graph.Constant:
	}
	panic("taylor: a node is of no kind that can be spelled")
}

func multiples(n int, factor int64) []expr.Const {
	return slices.Repeat([]expr.Const{expr.FromInt(factor)}, n)
}

// copied returns a layer that does nothing yet.
func (s *speller) copied(x int) int {
	return s.layer(x, graph.Diagonal(multiples(s.steps[x].size, 1)), nil, stepRounding{exactSums: true})
}

func (s *speller) applied(kind activation.Kind, x int, exact bool) int {
	index := s.copied(x)
	s.steps[index].functions = []activation.Activation{activation.Of(kind)}
	s.steps[index].rounding.exactFunction = exact
	return index
}

// withConstant spells a scaling or a shift as a diagonal layer, which a runtime may merge into others.
func (s *speller) withConstant(n *graph.Node, rounding stepRounding) (int, bool) {
	if len(n.Operands) < 2 {
		return 0, false
	}
	x, c, constantFirst := n.Operands[0], constantsOf(s.graph, n.Operands[1]), false
	if c == nil {
		x, c, constantFirst = n.Operands[1], constantsOf(s.graph, n.Operands[0]), true
	}
	weights, bias := multiples(n.Size, 1), c
	switch {
	case c == nil:
		return 0, false
	case n.Op == expr.OpAdd:
	case n.Op == expr.OpSub && constantFirst:
		weights = multiples(n.Size, -1)
	case n.Op == expr.OpSub:
		bias = rationals(c, (*big.Rat).Neg)
	case n.Op == expr.OpMul:
		weights, bias = c, multiples(n.Size, 0)
	case n.Op == expr.OpDiv && !constantFirst && !slices.ContainsFunc(c, expr.Const.IsZero):
		weights, bias, rounding.divisors = rationals(c, (*big.Rat).Inv), multiples(n.Size, 0), c
	default:
		return 0, false
	}
	if weights == nil || bias == nil {
		return 0, false
	}
	return s.layer(s.operand(x), graph.Diagonal(weights), bias, rounding), true
}

// rationals applies f to each constant, and returns nil if one is irrational.
func rationals(constants []expr.Const, f func(z, x *big.Rat) *big.Rat) (images []expr.Const) {
	for _, c := range constants {
		r, ok := c.Rat()
		if !ok {
			return nil
		}
		images = append(images, expr.FromRat(f(new(big.Rat), r)))
	}
	return images
}

func (s *speller) arithmetic(n *graph.Node, rounding stepRounding) int {
	a, b := s.operand(n.Operands[0]), s.operand(n.Operands[len(n.Operands)-1])
	switch n.Op { //nolint:exhaustive // the others follow
	case expr.OpNeg:
		return s.layer(a, graph.Diagonal(multiples(n.Size, -1)), nil, rounding)
	case expr.OpAdd:
		return s.sum(a, b, 1, rounding)
	case expr.OpSub:
		return s.sum(a, b, -1, rounding)
	case expr.OpMul:
		return s.product(a, b, 1, rounding.fusion)
	case expr.OpDiv: // which a runtime may also compute in this way
		return s.product(a, s.applied(activation.Reciprocal, b, false), 1, fusion{})
	case expr.OpMax: // b + relu(a-b)
		return s.sum(b, s.excess(a, b), 1, stepRounding{exactSums: true})
	case expr.OpMin: // a - relu(a-b)
		return s.sum(a, s.excess(a, b), -1, stepRounding{exactSums: true})
	case expr.OpPowInt:
		return s.power(a, n.N, rounding.fusion)
	case expr.OpPow:
		exponent := s.product(b, s.applied(activation.Log, a, true), 0, fusion{})
		one := s.power(a, 0, fusion{})
		return s.product(s.applied(activation.Exp, exponent, true), one, powRoundings, fusion{})
	}
	return s.add(exactStep{kind: unknownOp, size: n.Size})
}

// sum is a + sign·b.
func (s *speller) sum(a, b int, sign int64, rounding stepRounding) int {
	n := s.steps[a].size
	both := s.add(exactStep{
		kind: gatherOp, size: 2 * n, operands: slices.Compact([]int{a, b}),
		slices: []slice{{step: a, count: n}, {step: b, to: n, count: n}},
	})
	matrix := &graph.Matrix{Rows: n, Cols: 2 * n}
	for i := range int32(n) {
		matrix.Weights = append(matrix.Weights, expr.FromInt(1), expr.FromInt(sign))
		matrix.Columns = append(matrix.Columns, i, int32(n)+i)
		matrix.Ends = append(matrix.Ends, 2*i+2)
	}
	if rounding.centres {
		rounding.roundings = centringRoundings
	}
	index := s.layer(both, matrix, nil, rounding)
	s.steps[index].entrywise = true
	return index
}

// excess is relu(a-b).
func (s *speller) excess(a, b int) int {
	index := s.sum(a, b, -1, stepRounding{exactSums: true, exactFunction: true})
	s.steps[index].functions = []activation.Activation{activation.Of(activation.ReLU)}
	return index
}

// product has a third operand if it squares centred values: those from before the centring.
func (s *speller) product(a, b, roundings int, f fusion) int {
	operands := []int{a, b}
	if f.uncentred != nil {
		operands = append(operands, s.add(s.gather(f.uncentred)))
	}
	rounding := stepRounding{roundings: roundings, fusion: f}
	return s.add(exactStep{kind: productOp, size: s.steps[a].size, operands: operands, rounding: rounding})
}

// power is charged both for repeated products and for a call of pow.
func (s *speller) power(x int, n int64, f fusion) int {
	switch {
	case n == 0: // x - x + 1, which is lost where x is
		index := s.sum(x, x, -1, stepRounding{exactSums: true})
		s.steps[index].bias = multiples(s.steps[x].size, 1)
		return index
	case n == 1:
		return s.copied(x)
	case n < 0:
		x = s.applied(activation.Reciprocal, x, false)
	}
	index := repeated(x, magnitudeOf(n), func(a, b int) int { return s.product(a, b, 1, f) })
	if n != -1 && n != 2 {
		s.steps[index].rounding.roundings += powRoundings
	}
	return index
}
