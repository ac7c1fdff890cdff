package train_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/train"
)

func Example() {
	domain, _ := expr.ParseDomain("[-1,1]")
	target, _ := expr.ParseTarget("sin(3*x)", 1)
	elu, _ := activation.Parse("elu")
	result, err := train.Fit(context.Background(), train.Request{
		Target: target, Domain: domain, Act: elu, Width: 3, MinDepth: 3, Eps: big.NewRat(1, 100),
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Verdict, "at depth", result.Network.Depth())
	// Output: proved at depth 3
}
