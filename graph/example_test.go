package graph_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// A residual block: x + relu(2x - 1).
func Example() {
	relu, _ := activation.Parse("relu")
	b := graph.NewBuilder(1)
	sum := b.Affine(b.Input(), graph.Dense(1, 1, []expr.Const{expr.FromInt(2)}), []expr.Const{expr.FromInt(-1)})
	block := b.Finish(b.Entries(b.Arithmetic(expr.OpAdd, b.Input(), b.Apply(sum, relu)))...)

	x, _ := expr.ParseConst("2/3")
	y, _ := block.At(context.Background(), []expr.Const{x}, 64)
	fmt.Println(y[0].Exact.RatString())
	// Output: 1
}
