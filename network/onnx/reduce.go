package onnx

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// These functions treat a vector as groups of neighbouring entries, all of one size.

// groups counts the groups of x. In a batch, one that does not fit spans several samples.
func (r *reader) groups(x graph.ID, size int) int {
	if r.Node(x).Size%size != 0 {
		fail(errMixesSamples)
	}
	return r.Node(x).Size / size
}

// sums adds the sum of each group, times a weight.
func (n *node) sums(x graph.ID, size int, weight expr.Const) graph.ID {
	return n.affine(x, graph.Dense(1, size, repeated(weight, size)).Repeated(n.groups(x, size)), nil, false)
}

func (n *node) totals(x graph.ID, size int) graph.ID { return n.sums(x, size, one) }

func (n *node) means(x graph.ID, size int) graph.ID {
	return n.sums(x, size, expr.FromRat(big.NewRat(1, int64(size))))
}

func (n *node) absoluteSums(x graph.ID, size int) graph.ID {
	return n.totals(n.applyKind(x, activation.Abs), size)
}

func (n *node) squareSums(x graph.ID, size int) graph.ID { return n.totals(n.toPower(x, 2), size) }

func (n *node) lengths(x graph.ID, size int) graph.ID {
	return n.applyKind(n.squareSums(x, size), activation.Sqrt)
}

func (n *node) logSums(x graph.ID, size int) graph.ID {
	return n.applyKind(n.totals(x, size), activation.Log)
}

// logSumExps shifts each group by its mean, which keeps the exponentials moderate.
func (n *node) logSumExps(x graph.ID, size int) graph.ID {
	exponentials := n.applyKind(n.centred(x, size), activation.Exp)
	return n.operate(expr.OpAdd, n.logSums(exponentials, size), n.means(x, size))
}

// spread repeats each entry of x, to fill a group.
func (n *node) spread(x graph.ID, size int) graph.ID {
	return n.gatherFrom(x, n.Node(x).Size*size, func(i int) int { return i / size })
}

// centred subtracts from each group its mean.
func (n *node) centred(x graph.ID, size int) graph.ID {
	return n.operate(expr.OpSub, x, n.spread(n.means(x, size), size))
}

// pairwise reduces each group by an associative operation, halving it in each round.
func pairwise(op expr.Op) func(n *node, x graph.ID, size int) graph.ID {
	return func(n *node, x graph.ID, size int) graph.ID {
		for groups := n.groups(x, size); size > 1; size -= size / 2 {
			half := size / 2
			part := func(start int) graph.ID {
				return n.gatherFrom(x, groups*half, func(i int) int { return i/half*size + start + i%half })
			}
			pairs := n.operate(op, part(0), part(half))
			var entries []graph.Entry
			for group := range groups {
				for i := range half {
					entries = append(entries, graph.Entry{Node: pairs, Index: group*half + i})
				}
				if size%2 == 1 {
					entries = append(entries, graph.Entry{Node: x, Index: (group+1)*size - 1})
				}
			}
			x = n.track(n.Gather(entries...))
		}
		return x
	}
}

// grouped moves the marked axes of x to the end, so that they make up its groups.
func (r *reader) grouped(x value, marked []bool) (moved value, size int, order []int) {
	kept := pickedAxes(marked, false)
	order = slices.Concat(kept, pickedAxes(marked, true))
	moved = r.permuted(x, order)
	return moved, moved.shape[len(kept):].size(), order
}

// along transforms the groups that the marked axes of x make up, and keeps its shape.
func (n *node) along(x value, marked []bool, transform func(x graph.ID, size int) graph.ID) value {
	moved, size, order := n.grouped(x, marked)
	inverse := make([]int, len(order))
	for k, axis := range order {
		inverse[axis] = k
	}
	return n.permuted(n.holding(moved, transform(n.vector(moved), size)), inverse)
}

// reduction reads an operator such as ReduceSum.
func reduction(reduce func(n *node, x graph.ID, size int) graph.ID) func(*node) value {
	return func(n *node) value {
		x, axes := n.operands[0], n.intsOrOperand("axes", 1)
		marked := x.shape.marked(axes)
		if len(axes) == 0 && n.int("noop_with_empty_axes", 0) == 0 {
			marked = repeated(true, len(marked))
		}
		var result shape
		for axis, d := range x.shape {
			if !marked[axis] || n.int("keepdims", 1) != 0 {
				result = append(result, choose(marked[axis], 1, d))
			}
		}
		moved, size, _ := n.grouped(x, marked)
		return n.holding(x.withShape(result), reduce(n, n.vector(moved), size))
	}
}

// cumSum reads the sums of the entries up to each, or from each on.
func (n *node) cumSum() value {
	x := n.operands[0]
	reverse, exclusive := n.int("reverse", 0) != 0, n.int("exclusive", 0) != 0
	axis := n.integers(n.operands[1].reshaped(nil))
	return n.along(x, x.shape.marked(axis), func(x graph.ID, size int) graph.ID {
		check(n.size.RoomFor(n.groups(x, size) * size * (size + 1) / 2))
		triangle := graph.Sparse(size, size, func(i, j int) expr.Const {
			return choose(i == j && !exclusive || i != j && j > i == reverse, one, expr.Const{})
		})
		return n.affine(x, triangle.Repeated(n.groups(x, size)), nil, false)
	})
}
