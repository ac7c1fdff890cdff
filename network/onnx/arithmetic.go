package onnx

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

var one, minusOne = expr.FromFloat64(1), expr.FromFloat64(-1)

// is reports whether c is certainly the number x.
func is(c expr.Const, x float64) bool {
	mid, rad := c.Float64()
	return mid == x && rad == 0
}

func allAre(list []expr.Const, x float64) bool {
	return !slices.ContainsFunc(list, func(c expr.Const) bool { return !is(c, x) })
}

// exact returns an operation on constants for which it is known to be defined.
func exact(op expr.Op, a, b expr.Const) expr.Const { return must(expr.Node{Op: op}.Fold(a, b)) }

func negatives(list []expr.Const) []expr.Const {
	return mapped(list, func(c expr.Const) expr.Const {
		if mid, rad := c.Float64(); rad == 0 {
			return expr.FromFloat64(-mid)
		}
		return exact(expr.OpNeg, c, c)
	})
}

// affine adds matrix·x + bias. A nil bias is zero.
func (n *node) affine(x graph.ID, matrix *graph.Matrix, bias []expr.Const, scaling bool) graph.ID {
	if bias == nil {
		bias = make([]expr.Const, matrix.Rows)
	}
	return n.add(graph.Node{
		Kind: graph.Affine, Size: matrix.Rows, Operands: []graph.ID{x}, Matrix: matrix, Constants: bias, Scaling: scaling,
	})
}

// scaling adds scale·x + bias, entry by entry.
func (n *node) scaling(x graph.ID, scale, bias []expr.Const) graph.ID {
	return n.affine(x, graph.Diagonal(scale), bias, true)
}

// plus adds numbers to x. They become the bias of a matrix that has none.
func (n *node) plus(x graph.ID, shift []expr.Const) graph.ID {
	if taken, isProduct := n.biases[x]; isProduct {
		biased := *n.Node(x)
		biased.Constants = shift
		if n.biases[x]++; taken > 0 {
			return n.track(n.Add(biased))
		}
		// The first takes the product's place, and so is not counted against the limits again.
		n.varies = append(n.varies, n.varies[x])
		return n.Add(biased)
	}
	if allAre(shift, 0) {
		return x
	}
	return n.scaling(x, repeated(one, len(shift)), shift)
}

func (n *node) times(x graph.ID, scale []expr.Const) graph.ID {
	if allAre(scale, 1) {
		return x
	}
	return n.scaling(x, scale, nil)
}

func (n *node) timesOne(x graph.ID, factor expr.Const) graph.ID {
	return n.times(x, repeated(factor, n.Node(x).Size))
}

func (n *node) operate(op expr.Op, a, b graph.ID) graph.ID {
	return n.add(graph.Node{Kind: graph.Arithmetic, Size: n.Node(a).Size, Operands: []graph.ID{a, b}, Op: op})
}

func (n *node) toPower(x graph.ID, exponent int64) graph.ID {
	size := n.Node(x).Size
	return n.add(graph.Node{Kind: graph.Arithmetic, Size: size, Operands: []graph.ID{x}, Op: expr.OpPowInt, N: exponent})
}

// combine returns a sum, difference, product, quotient, minimum or maximum, entry by entry.
func (n *node) combine(op expr.Op, a, b value) value {
	a, b = n.broadcast(a, b)
	if op == expr.OpDiv && slices.Contains(b.data, 0) {
		refuse("it divides by zero; give every feature a nonzero scale")
	}
	if id, ok := n.withConstant(op, a, b); ok {
		if n.isConstant(a) {
			a.kind = b.kind
		}
		return n.holding(a, id)
	}
	left, right := n.vector(a), n.vector(b)
	if id, ok := n.asOneFunction(op, left, right); ok {
		return n.holding(a, id)
	}
	return n.holding(a, n.operate(op, left, right))
}

// withConstant makes a scaling or a clip of an operation between a variable and a constant.
func (n *node) withConstant(op expr.Op, x, c value) (graph.ID, bool) {
	reversed := n.isConstant(x)
	if reversed {
		x, c = c, x
	}
	if n.isConstant(x) || reversed && op == expr.OpDiv {
		return 0, false
	}
	if op == expr.OpMin || op == expr.OpMax {
		return n.clippedAt(op, x, c)
	}
	// The reciprocal of a rounded constant may be a float32, which would hide the rounding.
	numbers := n.coefficients(c, choose(op == expr.OpDiv, 0.0, fewRoundings))
	if numbers == nil {
		return 0, false
	}
	switch id := n.vector(x); {
	case op == expr.OpAdd:
		return n.plus(id, numbers), true
	case op == expr.OpSub && reversed:
		return n.plus(n.timesOne(id, minusOne), numbers), true
	case op == expr.OpSub:
		return n.plus(id, negatives(numbers)), true
	case op == expr.OpMul:
		return n.times(id, numbers), true
	default:
		return n.times(id, mapped(numbers, func(d expr.Const) expr.Const { return exact(expr.OpDiv, one, d) })), true
	}
}

// pair returns the operands of a binary operator. Before opset 7, an axis could align them.
func (n *node) pair() (a, b value) {
	a, b = n.operands[0], n.operands[1]
	switch axis := n.int("axis", -1); {
	case axis < -1 || axis >= 0 && n.opset >= 7:
		refuse("axis %d has no meaning at opset %d; export the model again", axis, n.opset)
	case axis >= 0:
		b = b.alignedAt(a, int(min(axis, maxRank)))
	}
	return a, b
}

// arithmetic reads Add, Sub, Mul or Div.
func arithmetic(op expr.Op) func(*node) value {
	return func(n *node) value {
		a, b := n.pair()
		return n.combine(op, a, b)
	}
}

// variadic reads Sum, Min or Max.
func variadic(op expr.Op) func(*node) value {
	return func(n *node) value {
		total := n.operands[0]
		for _, v := range n.operands[1:] {
			total = n.combine(op, total, v)
		}
		return total
	}
}

func (n *node) mean() value {
	sum := variadic(expr.OpAdd)(n)
	return n.combine(expr.OpDiv, sum, sum.scalar(float64(len(n.operands))))
}

func (n *node) neg() value {
	x := n.operands[0]
	return n.holding(x, n.timesOne(n.vector(x), minusOne))
}

// pow takes each constant exponent on its own, since only a whole one allows a negative base.
func (n *node) pow() value {
	base, exponent := n.broadcast(n.pair())
	x := n.vector(base)
	exponents := n.coefficients(exponent, 0)
	if exponents == nil {
		return n.holding(base, n.operate(expr.OpPow, x, n.vector(exponent)))
	}
	places, entries := map[float64][]int{}, make([]graph.Entry, len(exponents))
	powers := mapped(exponents, func(c expr.Const) float64 {
		power, _ := c.Float64()
		return power
	})
	for i, power := range powers {
		places[power] = append(places[power], i)
	}
	for i, power := range powers {
		if list := places[power]; list[0] == i {
			raised := n.raised(n.gatherFrom(x, len(list), func(k int) int { return list[k] }), power)
			for k, place := range list {
				entries[place] = graph.Entry{Node: raised, Index: k}
			}
		}
	}
	return n.holding(base, n.track(n.Gather(entries...)))
}

func (n *node) raised(x graph.ID, power float64) graph.ID {
	switch {
	case power == 1:
		return x
	case power == 0.5:
		return n.applyKind(x, activation.Sqrt)
	case power == math.Trunc(power) && math.Abs(power) <= math.MaxInt32:
		return n.toPower(x, int64(power))
	}
	return n.operate(expr.OpPow, x, n.filled(n.Node(x).Size, expr.FromFloat64(power)))
}

// mod reads a remainder of constants, which has the divisor's sign, or with fmod the dividend's.
func (n *node) mod() value {
	a, b := n.broadcast(n.stored(n.operands[0]), n.stored(n.operands[1]))
	floored := n.int("fmod", 0) == 0
	if floored && isFloat(a.kind) {
		refuse("a remainder of floats needs fmod=1; export the model again")
	}
	a.data = slices.Clone(a.data)
	for i, divisor := range b.data {
		if a.data[i] = math.Mod(a.data[i], divisor); floored && a.data[i]*divisor < 0 {
			a.data[i] += divisor
		}
	}
	checkFinite(slices.Concat(a.data, b.data))
	return a
}

// rounded reads Floor, Ceil or Round, of a constant.
func rounded(round func(float64) float64) func(*node) value {
	return func(n *node) value {
		if !n.isConstant(n.operands[0]) {
			fail(errIntegers)
		}
		x := n.stored(n.operands[0])
		n.spend(len(x.data))
		x.data = mapped(x.data, round)
		return x
	}
}

// scaler reads (x - offset)·scale.
func (n *node) scaler() value {
	x := n.operands[0]
	x = n.combine(expr.OpSub, x, n.expanded(n.floats("offset"), x.shape))
	return n.combine(expr.OpMul, x, n.expanded(n.floats("scale"), x.shape))
}
