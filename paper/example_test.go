package paper_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/paper"
)

func Example() {
	claims, _ := paper.Run(context.Background(), "yzz-figure-2")
	fmt.Println(claims[0].Status)
	fmt.Println(claims[0].Checks[2].Text)
	// Output:
	// holds after a repair
	// leakyrelu:0.2 at width 1 and depth 6, against leakyrelu:0.1 on [-9,inf): sup error exactly 9/80, at most 0.3
}
