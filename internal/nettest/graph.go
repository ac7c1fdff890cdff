package nettest

import (
	"math/rand/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// RandomPiecewiseLinear draws a graph with about that many operations, all piecewise linear.
func RandomPiecewiseLinear(random *rand.Rand, inputs, outputs, operations int) *graph.Graph {
	d := graphDraw{random, graph.NewBuilder(inputs), []graph.ID{0}}
	for range operations {
		d.nodes = append(d.nodes, d.piecewiseLinearOperation())
	}
	return d.Finish(d.Entries(d.affine(d.recent(), outputs))...)
}

func (d graphDraw) piecewiseLinearOperation() graph.ID {
	x := d.recent()
	size := d.Node(x).Size
	switch d.IntN(8) {
	case 0:
		return d.Arithmetic([]expr.Op{expr.OpMul, expr.OpDiv}[d.IntN(2)], x, d.Constant(d.numbers(size, 2)...))
	case 1, 2:
		return d.Arithmetic([]expr.Op{expr.OpAdd, expr.OpSub, expr.OpMax, expr.OpMin}[d.IntN(4)], x, d.ofSize(size))
	}
	names := []string{"relu", "relu", "relu", "leakyrelu:0.1", "leakyrelu:-2", "hardtanh", "clip:-inf,1/3"}
	a, _ := activation.Parse(names[d.IntN(len(names))])
	return d.Apply(d.affine(x, []int{1, 2, 3, 5, 9, 12}[d.IntN(6)]), a)
}

// RandomGraph draws a graph with about that many operations, of every kind of node. It is defined
// everywhere, and continuous unless it may jump.
func RandomGraph(random *rand.Rand, inputs, outputs, operations int, mayJump bool) *graph.Graph {
	d := graphDraw{random, graph.NewBuilder(inputs), []graph.ID{0}}
	for range operations {
		d.nodes = append(d.nodes, d.operation(mayJump))
	}
	return d.Finish(d.Entries(d.affine(d.recent(), outputs))...)
}

type graphDraw struct {
	*rand.Rand
	*graph.Builder
	nodes []graph.ID
}

func (d graphDraw) recent() graph.ID { return d.nodes[max(len(d.nodes)-1-d.IntN(3)/2, 0)] }

func (d graphDraw) numbers(n int, scale float64) []expr.Const {
	values := make([]expr.Const, n)
	for i := range values {
		values[i] = expr.FromFloat64(float64(float32(scale * (2*d.Float64() - 1))))
	}
	return values
}

// ofSize gathers entries of any earlier nodes, or takes a whole one that fits.
func (d graphDraw) ofSize(size int) graph.ID {
	if id := d.nodes[d.IntN(len(d.nodes))]; d.Node(id).Size == size {
		return id
	}
	entries := make([]graph.Entry, size)
	for i := range entries {
		id := d.nodes[d.IntN(len(d.nodes))]
		entries[i] = graph.Entry{Node: id, Index: d.IntN(d.Node(id).Size)}
	}
	return d.Gather(entries...)
}

func (d graphDraw) affine(x graph.ID, rows int) graph.ID {
	cols := d.Node(x).Size
	if rows*cols < 64 || d.IntN(3) == 0 {
		return d.Affine(x, graph.Dense(rows, cols, d.numbers(rows*cols, 1.5/float64(min(cols, 3)))), d.numbers(rows, 0.5))
	}
	return d.Affine(x, graph.Sparse(rows, cols, func(int, int) expr.Const {
		return d.numbers(1, float64(d.IntN(12)/11))[0]
	}), d.numbers(rows, 0.5))
}

func (d graphDraw) function() activation.Activation {
	names := activation.Names()
	for {
		if a, err := activation.Parse(names[d.IntN(len(names))]); err == nil {
			return a
		}
	}
}

func (d graphDraw) operation(mayJump bool) graph.ID {
	x := d.recent()
	size := d.Node(x).Size
	switch d.IntN(10) {
	case 0:
		return d.Affine(x, graph.Diagonal(d.numbers(size, 2)), d.numbers(size, 1))
	case 1:
		return d.Apply(x, d.function())
	case 2, 3:
		ops := []expr.Op{expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpMax, expr.OpMin}
		return d.Arithmetic(ops[d.IntN(len(ops))], x, d.ofSize(size))
	case 4:
		ones := make([]expr.Const, size)
		for i := range ones {
			ones[i] = expr.FromInt(1)
		}
		square := d.Operate(expr.Node{Op: expr.OpPowInt, N: 2}, d.ofSize(size))
		return d.Arithmetic(expr.OpDiv, x, d.Arithmetic(expr.OpAdd, square, d.Constant(ones...)))
	case 5:
		other := d.ofSize(size)
		if mayJump {
			return d.Choose(d.ofSize(size), x, other)
		}
		return d.Choose(d.Arithmetic(expr.OpSub, x, other), x, other)
	}
	return d.Apply(d.affine(x, []int{1, 2, 3, 3, 4, 12}[d.IntN(6)]), d.function())
}
