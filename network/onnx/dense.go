package onnx

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// dense applies a matrix to each row of x, which has that many columns. The matrix is stored
// with a row for each output, or else transposed.
func (n *node) dense(x value, columns int, w value, outputs int, transposed bool) (*stage, error) {
	switch {
	case w.stage != nil:
		return nil, errNotChain
	case outputs == 0 || w.shape.size()/outputs != columns:
		return nil, fmt.Errorf("weights of shape %v do not fit an input of shape %v; export the model with a fixed number of features", w.shape, x.shape)
	case columns != x.stage.size:
		return nil, errSeveralRows
	}
	if err := errors.Join(n.spend(3*len(w.data)+n.batch*outputs), checkFinite(w.data)); err != nil {
		return nil, err
	}
	if transposed {
		w.data = shape{outputs, columns}.gather(w.data, []int{1, outputs})
	}
	return &stage{before: x.stage, size: outputs, weights: mapped(w.data, expr.FromFloat64)}, nil
}

func (n *node) matMul() (value, error) {
	return n.product(n.operands[0], n.operands[1], false, false)
}

// product multiplies a by b, as numpy.matmul does, after transposing the matrices so marked.
func (n *node) product(a, b value, transposeA, transposeB bool) (y value, err error) {
	if transposeA {
		a.shape = shape{a.shape[1], a.shape[0]}
	}
	if transposeB {
		b.shape = shape{b.shape[1], b.shape[0]}
	}
	if len(a.shape) == 0 || len(b.shape) == 0 {
		return y, errors.New("it multiplies a scalar as a matrix; export the model again")
	}
	// A vector is a row on the left and a column on the right, and the result drops that axis.
	rows, inner, columns := a.shape.fromEnd(1), b.shape[max(len(b.shape)-2, 0)], 1
	y.shape = slices.Concat(ones(len(b.shape)-max(len(a.shape), 2)), a.shape[:len(a.shape)-1])
	if len(b.shape) > 1 {
		columns = b.shape.fromEnd(0)
		y.shape = append(y.shape, columns)
	}
	x, w, outputs, transposed := a, b, columns, !transposeB
	if a.stage == nil {
		x, w, outputs, transposed = b, a, rows, transposeA
	}
	if inner != a.shape.fromEnd(0) {
		return y, fmt.Errorf("the shapes %v and %v do not multiply; export the model with a fixed number of features", a.shape, b.shape)
	}
	if n.batch > 1 && (a.stage == nil || transposeA) { // the samples would be interleaved
		return y, errSeveralRows
	}
	y.kind = x.kind
	y.stage, err = n.dense(x, inner, w, outputs, transposed)
	return y, err
}

// gemm reads α·A·B + β·C as α·(A·B + (β/α)·C), which rounds at least as often.
func (n *node) gemm() (value, error) {
	a, b, c := n.operands[0], n.operands[1], n.operands[2]
	if len(a.shape) != 2 || len(b.shape) != 2 {
		return a, fmt.Errorf("the shapes %v and %v are not both matrices; flatten the sample first", a.shape, b.shape)
	}
	y, err := n.product(a, b, n.int("transA", 0) != 0, n.int("transB", 0) != 0)
	if err != nil {
		return y, err
	}
	alpha, beta := n.float("alpha", 1), n.float("beta", 1)
	if alpha == 0 {
		alpha, y.stage.weights = 1, make([]expr.Const, len(y.stage.weights))
	}
	if !c.isAbsent() {
		bias, _, err := n.broadcast(c, y)
		if err != nil {
			return y, err
		}
		if isSubnormal(beta) || math.Abs(beta) > 1 && slices.ContainsFunc(bias, isSubnormal) {
			n.leaveUncovered("its bias has a subnormal factor, which a runtime may flush to zero")
		}
		y.stage.bias = mapped(bias, expr.FromFloat64)
		if alpha != beta {
			factor := new(big.Rat).Quo(rat(beta), rat(alpha))
			y.stage.bias = mapped(bias, func(b float64) expr.Const { return expr.FromRat(new(big.Rat).Mul(factor, rat(b))) })
		}
	}
	return y.times(slices.Repeat([]float64{alpha}, y.stage.size)), nil
}

// conv reads a convolution whose kernel covers its whole input.
func (n *node) conv() (value, error) {
	x, w, b := n.operands[0], n.operands[1], n.operands[2]
	pad := n.text("auto_pad", "NOTSET")
	if len(x.shape) < 3 || len(w.shape) != len(x.shape) || !slices.Equal(w.shape[1:], x.shape[1:]) ||
		n.int("group", 1) != 1 || !all(n.ints("pads"), 0) ||
		w.shape[2:].size() > 1 && (!all(n.ints("dilations"), 1) || pad != "NOTSET" && pad != "VALID") {
		return x, errors.New("only a kernel of the input's full size, without padding, groups or dilation, is a fully connected layer; export the model without other convolutions")
	}
	if kernel := n.ints("kernel_shape"); kernel != nil && !slices.Equal(kernel, converted[int64](w.shape[2:])) {
		return x, errors.New("its kernel_shape is not that of its weights; export the model again")
	}
	y := value{shape: slices.Concat(shape{x.shape[0], w.shape[0]}, ones(len(x.shape)-2)), kind: x.kind}
	var err error
	if y.stage, err = n.dense(x, x.shape[1:].size(), w, w.shape[0], false); err != nil || b.isAbsent() {
		return y, err
	}
	bias, _, err := n.broadcast(b.alignedAt(y, 1), y)
	if err != nil {
		return y, err
	}
	return y.plus(bias), nil
}

func all[T comparable](list []T, want T) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return x != want })
}

// rat returns a finite x exactly.
func rat(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
