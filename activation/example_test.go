package activation_test

import (
	"fmt"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

func Example() {
	elu, _ := activation.Parse("ELU: 1/2")
	x := interval.New(64).SetInt64(-1)
	y := elu.Enclose(interval.New(64), x)
	fmt.Println(elu, number.FormatDown(y.Lo(), 6), number.FormatUp(y.Hi(), 6))

	// Left of -20 it stays just above its asymptote.
	x.SetBounds(big.NewFloat(math.Inf(-1)), big.NewFloat(-20))
	gap := elu.Residual(y, x, -1)
	fmt.Println(elu.Asymptote(-1).Intercept, number.FormatDown(gap.Lo(), 3), number.FormatUp(gap.Hi(), 3))
	// Output:
	// elu:0.5 -0.316061 -0.31606
	// -1/2 0 1.04e-9
}
