package budget_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// On [0.1, 0.5], x is within 5% of sin x, but 1 is not within 5% of cos x.
func Example() {
	ctx := context.Background()
	asked := &spec.Budget{Target: "sin(x);cos(x)", Rel: []string{"0.05"}}
	b, err := budget.New(ctx, spec.Source{Language: spec.Flags, Domain: "[0.1,0.5]", Budget: asked}, nil)
	if err != nil {
		panic(err)
	}
	line, _ := expr.ParseTarget("x;1", 1)
	result, err := b.Certify(ctx, graph.FromProgram(line), budget.Options{})
	if err != nil {
		panic(err)
	}
	for _, output := range result.Outputs {
		fmt.Println(output.Verdict, output.Claim)
	}
	// Output:
	// proved |output 1 - target 1| <= 0.05*|target 1|
	// refuted |output 2 - target 2| <= 0.05*|target 2|
}
