package counterexample_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
)

func ExamplePaper() {
	g, _ := counterexample.Paper(1000, 1500)
	fmt.Println(g.M.RatString(), g.Eps, g.Margin)
	// Output: -1 1/5 1/2
}

func ExampleMargin() {
	domain, _ := expr.ParseDomain("[-1,4]")
	target, _ := expr.ParseTarget("sin(2*x);sin(x)", 1)
	found, _ := counterexample.Margin(context.Background(), target, domain)
	fmt.Println(found.Margin.FloatString(2), found.Proof.Method)
	// Output: 0.42 winding
}
