package expr_test

import (
	"fmt"

	"github.com/minwidth/minwidth/expr"
)

func Example() {
	domain, _ := expr.ParseDomain("disk", "x >= 0")
	target, _ := expr.ParseTarget("sqrt(x*x + y*y); LeakyReLU(y, 0.1)", len(domain.Sides))
	point, _ := expr.ParsePoint("0.6, -0.8")
	fmt.Println(target, "on", domain)
	fmt.Println(domain.Contains(point))
	for _, value := range target.At(point, 64) {
		fmt.Println(value.Exact.RatString())
	}
	// Output:
	// sqrt(x^2+y^2);leakyrelu:0.1(y) on disk where 0<=x
	// true
	// 1
	// -2/25
}
