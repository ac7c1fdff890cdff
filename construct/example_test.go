package construct_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

func ExampleBound() {
	domain, _ := expr.ParseDomain("-9,inf")
	result, _ := construct.Bound(context.Background(), construct.BoundRequest{
		Act: activation.Family{Kind: activation.ELU}, Domain: domain, Eps: big.NewRat(3, 10),
	})
	fmt.Println(result.Construction)
	fmt.Println(result.Verdict, number.FormatDown(result.Lower, 10), number.FormatUp(result.Upper, 10))
	// Output:
	// Theorem 16 (B.3), Φ_3
	// proved 0.1012221661 0.1012221662
}

func ExampleBuild() {
	act, _ := activation.ParseFamily("celu:1")
	relu := new(big.Rat)
	built, _ := construct.Build(context.Background(), construct.Request{
		Act: act, Slope: relu, Range: piecewise.Span{Lo: big.NewRat(-9, 1)}, Eps: big.NewRat(1, 100),
	})
	fmt.Println(built.Network.Depth())
	// Output: 198
}
