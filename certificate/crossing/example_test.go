package crossing_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
)

func ExampleCheck() {
	claim := crossing.Claim{
		Target: "sin(2*x);sin(x)", Domain: "[-1,4]", Margin: "0.4",
		First: crossing.Box{{"-0.86", "0.86"}}, Second: crossing.Box{{"2.28", "4"}},
	}
	fmt.Println(crossing.Check(context.Background(), claim, crossing.Proof{Method: crossing.ByWinding, Winding: 1}))
	// Output: <nil>
}

func ExampleMiranda() {
	f, _ := expr.ParseTarget("x-cos(y)/2;y-x^2/2", 2)
	fmt.Println(crossing.Miranda(context.Background(), f, crossing.Box{{"0", "1"}, {"-1", "1"}}))
	// Output: <nil>
}
