package onnx

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

var errTraining = errors.New("it is in training mode; export the model for inference, as after model.eval()")

// marksFrom marks the axes of s from that one on.
func (s shape) marksFrom(axis int) []bool {
	return slices.Concat(make([]bool, axis), repeated(true, len(s)-axis))
}

// softmaxAxes marks one axis. Before opset 13, those after it belonged to the group too.
func (n *node) softmaxAxes() []bool {
	s := n.operands[0].shape
	if n.opset < 13 {
		return s.marksFrom(s.axis(n.int("axis", 1)))
	}
	return s.marked([]int64{n.int("axis", -1)})
}

// fewClasses is the largest softmax that is worth an exponential for each pair of classes.
const fewClasses = 12

// exponentials returns, for each entry of a softmax, its shifted argument, the exponential of that,
// and the sum to divide by. With few classes, output i is shifted by x_i, and so is
// 1 / Σ exp(x_j - x_i). There each logit pulls one way, whereas a numerator and a denominator that
// both vary hide that the quotient of the leading class is nearly constant.
func (n *node) exponentials(x graph.ID, size int) (shifted, powers, sums graph.ID) {
	if size == 1 || size > fewClasses {
		shifted = n.centred(x, size)
		powers = n.applyKind(shifted, activation.Exp)
		return shifted, powers, n.spread(n.totals(powers, size), size)
	}
	outputs, others := n.groups(x, size)*size, size-1
	rivals := n.gatherFrom(x, outputs*others, func(k int) int {
		i, step := k/others, k%others+1
		return i - i%size + (i+step)%size
	})
	differences := n.operate(expr.OpSub, rivals, n.spread(x, others))
	shifted = n.filled(outputs, expr.Const{})
	var entries []graph.Entry
	for i := range outputs {
		entries = append(entries, graph.Entry{Node: shifted, Index: i})
		for k := range others {
			entries = append(entries, graph.Entry{Node: differences, Index: i*others + k})
		}
	}
	terms := n.applyKind(n.track(n.Gather(entries...)), activation.Exp)
	return shifted, n.gatherFrom(terms, outputs, func(i int) int { return i * size }), n.totals(terms, size)
}

func (n *node) softmax() value {
	return n.along(n.operands[0], n.softmaxAxes(), func(x graph.ID, size int) graph.ID {
		_, powers, sums := n.exponentials(x, size)
		return n.operate(expr.OpDiv, powers, sums)
	})
}

func (n *node) logSoftmax() value {
	return n.along(n.operands[0], n.softmaxAxes(), func(x graph.ID, size int) graph.ID {
		shifted, _, sums := n.exponentials(x, size)
		return n.operate(expr.OpSub, shifted, n.applyKind(sums, activation.Log))
	})
}

// inverseRMS adds 1/sqrt(mean square + epsilon), once for each group.
func (n *node) inverseRMS(x graph.ID, size int) graph.ID {
	epsilon := repeated(expr.FromFloat64(n.float("epsilon", 1e-5)), n.groups(x, size))
	square := n.plus(n.means(n.toPower(x, 2), size), epsilon)
	return n.applyKind(n.applyKind(square, activation.Sqrt), activation.Reciprocal)
}

// rescaled returns x·scale + bias. The bias may be absent.
func (n *node) rescaled(x, scale, bias value) value {
	scale = n.expanded(scale, x.shape)
	if bias.isAbsent() {
		return n.combine(expr.OpMul, x, scale)
	}
	if bias = n.expanded(bias, x.shape); scale.isStored() && bias.isStored() {
		return n.holding(x, n.scaling(n.vector(x), n.coefficients(scale, 0), n.coefficients(bias, 0)))
	}
	return n.combine(expr.OpAdd, n.combine(expr.OpMul, x, scale), bias)
}

// standardised gives the mean 0 and the variance 1 to the groups that the axes from that one on
// make up. It also returns each group's mean and inverse deviation.
func (n *node) standardised(x value, axis int) (standard, mean, inverse value) {
	id, size := n.vector(x), x.shape[axis:].size()
	means := n.means(id, size)
	centred := n.operate(expr.OpSub, id, n.spread(means, size))
	inverses := n.inverseRMS(centred, size)
	each := x.withShape(slices.Concat(x.shape[:axis], ones(len(x.shape)-axis)))
	standard = n.holding(x, n.operate(expr.OpMul, centred, n.spread(inverses, size)))
	return standard, n.holding(each, means), n.holding(each, inverses)
}

// stash notes the type in which a normalisation computes its statistics.
func (n *node) stash() { n.precision.use(dataType(n.int("stash_type", 1))) }

func (n *node) layerNormalization() value {
	n.stash()
	x := n.operands[0]
	standard, mean, inverse := n.standardised(x, x.shape.axis(n.int("axis", -1)))
	return n.several(n.rescaled(standard, n.operands[1], n.operands[2]), mean, inverse)
}

func (n *node) rmsNormalization() value {
	n.stash()
	x := n.operands[0]
	id, size := n.vector(x), x.shape[x.shape.axis(n.int("axis", -1)):].size()
	normal := n.operate(expr.OpMul, id, n.spread(n.inverseRMS(id, size), size))
	return n.rescaled(n.holding(x, normal), n.operands[1], value{})
}

// perChannel applies the scale and the bias that an operator has for each channel.
func (n *node) perChannel(x value) value {
	return n.rescaled(x, n.operands[1].alignedAt(x, 1), n.operands[2].alignedAt(x, 1))
}

func (n *node) instanceNormalization() value {
	x := n.operands[0]
	standard, _, _ := n.standardised(x, x.shape.axis(2))
	return n.perChannel(standard)
}

func (n *node) groupNormalization() value {
	n.stash()
	x, groups := n.operands[0], n.int("num_groups", 0)
	if channels := int64(x.shape[x.shape.axis(1)]); groups < 1 || channels%groups != 0 {
		refuse("%d groups do not divide its %d channels; export the model again", groups, channels)
	}
	split := x.reshaped([]int64{int64(x.shape[0]), groups, int64(x.shape[1:].size()) / groups})
	standard, _, _ := n.standardised(split, 2)
	return n.perChannel(standard.withShape(x.shape))
}

func (n *node) lpNormalization() value {
	x, p := n.operands[0], n.int("p", 2)
	if p != 1 && p != 2 {
		refuse("p is %d, and must be 1 or 2; export the model again", p)
	}
	return n.along(x, x.shape.marked([]int64{n.int("axis", -1)}), func(x graph.ID, size int) graph.ID {
		norms := choose(p == 1, n.absoluteSums, n.lengths)(x, size)
		return n.operate(expr.OpDiv, x, n.spread(norms, size))
	})
}

// batchNormalization reads scale·(x/σ - mean/σ) + bias, where σ² = variance + epsilon. Runtimes
// scale x and the mean before they subtract, so the nodes must show the size of both terms.
func (n *node) batchNormalization() value {
	x := n.operands[0]
	if n.int("training_mode", 0) != 0 || n.opset < 7 && n.int("is_test", 0) == 0 || !all(n.GetOutput()[1:], "") {
		fail(errTraining)
	}
	id := n.vector(x)
	statistic := func(v value) []*big.Rat {
		return mapped(n.coefficients(n.expanded(n.stored(v).alignedAt(x, 1), x.shape), 0), func(c expr.Const) *big.Rat {
			r, _ := c.Rat()
			return r
		})
	}
	n.spend(2 * foldCost * n.Node(id).Size)
	mean, variance := statistic(n.operands[3]), statistic(n.operands[4])
	epsilon := rat(n.float("epsilon", 1e-5))
	scale, bias := make([]expr.Const, len(mean)), make([]expr.Const, len(mean))
	for i, square := range variance {
		if square.Add(square, epsilon).Sign() <= 0 {
			refuse("a variance plus epsilon is not positive; export the model again")
		}
		if size, _ := square.Float64(); size < leastVariance || size > math.MaxFloat32 {
			n.leaveUncovered("a variance plus epsilon may underflow or overflow")
		}
		scale[i] = timesRoot(big.NewRat(1, 1), square.Inv(square))
		if mean[i].Sign() != 0 {
			bias[i] = timesRoot(mean[i].Neg(mean[i]), square)
		}
	}
	return n.perChannel(n.holding(x, n.scaling(id, scale, bias)))
}
