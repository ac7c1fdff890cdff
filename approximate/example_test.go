package approximate_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/expr"
)

func ExampleBuild() {
	target, _ := expr.ParseTarget("exp(x)", 1)
	domain, _ := expr.ParseDomain("[-2,2]")
	result, err := approximate.Build(context.Background(), approximate.Request{
		Target: target, Domain: domain, Act: activation.Family{Kind: activation.LeakyReLU},
		Eps: big.NewRat(1, 100), Width: 1,
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Verdict, "at depth", result.Problem.Network.Depth(), "by", result.Route)
	// Output: proved at depth 12 by a monotone polyline (Hwang's Lemma 11)
}
