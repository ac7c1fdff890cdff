package defined_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

func Example() {
	disk, _ := expr.ParseDomain("disk")
	for _, text := range []string{"sqrt(1-x^2-y^2)", "1/(x^2+y^2)"} {
		target, _ := expr.ParseTarget(text, 2)
		fmt.Println(defined.Check(context.Background(), target, disk))
	}
	// Output:
	// <nil>
	// the target is undefined at x = 0, y = 0, where 1/(x^2+y^2) needs a divisor that is not zero: change it or shrink the domain
}
