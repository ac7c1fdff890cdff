package onnx

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// weights returns a constant as a matrix of that many rows, or nil if it does not fold. The tensor
// has a row for each of the matrix's, or is transposed.
func (n *node) weights(w value, rows int, transposed bool) *graph.Matrix {
	var numbers []expr.Const
	nonZeros := w.shape.size()
	if w.isStored() {
		checkFinite(w.data)
		n.spend(len(w.data) / 2)
		nonZeros -= count(w.data, 0)
	} else {
		var roundings float64
		if numbers, roundings = n.fold(w); numbers == nil {
			return nil
		}
		n.allowRoundings(roundings)
		nonZeros -= count(numbers, expr.Const{})
	}
	check(n.size.RoomFor(nonZeros))
	cols := w.shape.size() / rows
	rowStride, columnStride := cols, 1
	if transposed {
		rowStride, columnStride = 1, rows
	}
	return graph.Tabulate(rows, cols, nonZeros, func(i, j int) expr.Const {
		if numbers != nil {
			return numbers[i*rowStride+j*columnStride]
		}
		return expr.FromFloat64(w.data[i*rowStride+j*columnStride])
	})
}

// dense applies a matrix to each row of x, along its last axis.
func (n *node) dense(x value, m *graph.Matrix) value {
	id, result := n.vector(x), x.shape.with(len(x.shape)-1, m.Rows)
	if rows := n.groups(id, m.Cols); rows > 1 {
		if n.mayBeBatch && n.varies[id] {
			fail(errSeveralRows)
		}
		n.spend(rows * m.Rows)
		check(n.size.RoomFor(rows * m.NonZeros()))
		m = m.Repeated(rows)
	}
	y := n.affine(id, m, nil, false)
	n.biases[y] = 0
	return n.holding(x.withShape(result), y)
}

func (n *node) matMul() value { return n.product(n.operands[0], n.operands[1], false, false) }

// product multiplies a by b, as numpy.matmul does, after transposing the matrices so marked.
func (n *node) product(a, b value, transposeA, transposeB bool) value {
	if len(a.shape) == 0 || len(b.shape) == 0 || a.shape.size() == 0 || b.shape.size() == 0 {
		refuse("it multiplies a scalar or an empty tensor as a matrix; export the model again")
	}
	// A vector is a row on the left and a column on the right, and the result drops that axis.
	keepRows, keepColumns := len(a.shape) > 1, len(b.shape) > 1
	a.shape = a.shape.padded(2)
	if !keepColumns {
		b.shape = shape{b.shape[0], 1}
	}
	rows, inner := a.shape.matrix(transposeA)
	height, columns := b.shape.matrix(transposeB)
	if inner != height {
		refuse("the shapes %v and %v do not multiply; export the model with a fixed number of features", a.shape, b.shape)
	}
	stack := commonShape(a.shape[:len(a.shape)-2], b.shape[:len(b.shape)-2])
	result := slices.Concat(stack, choose(keepRows, shape{rows}, nil), choose(keepColumns, shape{columns}, nil))
	result = must(newShape(converted[int64](result)))
	if b.shape.size() == inner*columns {
		if m := n.weights(b, columns, !transposeB); m != nil {
			return n.dense(n.transposedIf(transposeA, a), m).withShape(result)
		}
	}
	if a.shape.size() == rows*inner {
		if m := n.weights(a, rows, transposeA); m != nil {
			return n.transposedIf(true, n.dense(n.transposedIf(!transposeB, b), m)).withShape(result)
		}
	}
	a, b = n.transposedIf(transposeA, a), n.transposedIf(!transposeB, b)
	a.shape = slices.Insert(slices.Clone(a.shape), len(a.shape)-1, 1)
	b.shape = slices.Insert(slices.Clone(b.shape), len(b.shape)-2, 1)
	terms := n.combine(expr.OpMul, a, b)
	return n.holding(terms.withShape(result), n.sums(n.vector(terms), inner, one))
}

// matrix returns the last two dimensions, swapped if so told.
func (s shape) matrix(transposed bool) (rows, columns int) {
	if transposed {
		return s.fromEnd(0), s.fromEnd(1)
	}
	return s.fromEnd(1), s.fromEnd(0)
}

// gemm reads α·A·B + β·C, for a stored C, as α·(A·B + (β/α)·C), which rounds at least as often.
func (n *node) gemm() value {
	a, b, c := n.operands[0], n.operands[1], n.operands[2]
	if len(a.shape) != 2 || len(b.shape) != 2 {
		refuse("the shapes %v and %v are not both matrices; flatten the sample first", a.shape, b.shape)
	}
	alpha, beta := n.float("alpha", 1), n.float("beta", 1)
	if alpha == 0 {
		w := choose(n.isConstant(b), &b, &a)
		alpha, *w = 1, n.expanded(w.scalar(0), w.shape)
	}
	y := n.product(a, b, n.int("transA", 0) != 0, n.int("transB", 0) != 0)
	if c.isAbsent() {
		return n.scaled(y, alpha)
	}
	if c = n.expanded(c, y.shape); !c.isStored() {
		return n.combine(expr.OpAdd, n.scaled(y, alpha), n.scaled(c, beta))
	}
	if isSubnormal(beta) || math.Abs(beta) > 1 && slices.ContainsFunc(c.data, isSubnormal) {
		n.leaveUncovered("its bias has a subnormal factor, which a runtime may flush to zero")
	}
	bias := n.coefficients(c, 0)
	if alpha != beta {
		factor := exact(expr.OpDiv, expr.FromFloat64(beta), expr.FromFloat64(alpha))
		bias = mapped(bias, func(b expr.Const) expr.Const { return exact(expr.OpMul, factor, b) })
	}
	return n.scaled(n.holding(y, n.plus(n.vector(y), bias)), alpha)
}

func (n *node) scaled(x value, factor float64) value {
	if factor == 1 {
		return x
	}
	return n.combine(expr.OpMul, x, x.scalar(factor))
}

// conv reads a convolution whose kernel covers its whole input.
func (n *node) conv() value {
	x, w, b := n.operands[0], n.operands[1], n.operands[2]
	pad := n.text("auto_pad", "NOTSET")
	if len(x.shape) < 3 || len(w.shape) != len(x.shape) || !slices.Equal(w.shape[1:], x.shape[1:]) ||
		n.int("group", 1) != 1 || !all(n.ints("pads"), 0) ||
		w.shape[2:].size() > 1 && (!all(n.ints("dilations"), 1) || pad != "NOTSET" && pad != "VALID") {
		refuse("it is a real convolution: only a kernel of the input's full size, without padding, groups or dilation, " +
			"is a fully connected layer; export the model without other convolutions")
	}
	if kernel := n.ints("kernel_shape"); kernel != nil && !slices.Equal(kernel, converted[int64](w.shape[2:])) {
		refuse("its kernel_shape is not that of its weights; export the model again")
	}
	size := x.shape[1:].size()
	y := n.product(x.withShape(shape{x.shape[0], size}), w.withShape(shape{w.shape[0], size}), false, true)
	if !b.isAbsent() {
		y = n.combine(expr.OpAdd, y, n.expanded(b, y.shape))
	}
	return y.withShape(slices.Concat(y.shape, ones(len(x.shape)-2)))
}

// linearRegressor reads scikit-learn's linear models: a row of coefficients for each target.
func (n *node) linearRegressor() value {
	x, w, intercepts := n.operands[0], n.floats("coefficients"), n.floats("intercepts")
	if transform := n.text("post_transform", "NONE"); transform != "NONE" {
		refuse("the post_transform %q is not supported; export the model without it", transform)
	}
	if len(x.shape) > 2 {
		refuse("its input has the shape %v, and is no matrix; flatten the sample first", x.shape)
	}
	x.shape, x.kind = x.shape.padded(2), w.kind
	y := n.product(x, w.reshaped([]int64{n.int("targets", 1), int64(x.shape[1])}), false, true)
	if len(intercepts.data) == 0 {
		return y
	}
	return n.combine(expr.OpAdd, y, intercepts.reshaped([]int64{int64(y.shape[1])}))
}
