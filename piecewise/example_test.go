package piecewise_test

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// How far is LeakyReLU_0.1(x + 1/9) - 1/15 from LeakyReLU_0.2 on [-1, 1]?
func Example() {
	x := piecewise.Identity()
	leaky := func(slope *big.Rat) *piecewise.Func { return x.Max(x.Scale(slope)) }
	one := big.NewRat(1, 1)

	net := leaky(big.NewRat(1, 10)).Compose(piecewise.Affine(one, big.NewRat(1, 9)))
	net = net.Sub(piecewise.Constant(big.NewRat(1, 15)))
	difference := net.Sub(leaky(big.NewRat(1, 5)))

	sup, at := difference.SupAbs(piecewise.Span{Lo: big.NewRat(-1, 1), Hi: one})
	fmt.Println(sup.RatString(), "at", at.RatString())
	// Output: 2/45 at -1
}
