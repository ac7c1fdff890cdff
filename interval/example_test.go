package interval_test

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Prove that e^π > π^e.
func Example() {
	pi, e := interval.New(128).SetPi(), interval.New(128).SetE()
	gap := interval.New(128).Exp(pi)
	gap.Sub(gap, interval.New(128).Pow(pi, e))
	fmt.Println(gap.Defined() && gap.Lo().Sign() > 0)
	fmt.Printf("about %.6f\n", gap.Lo())
	// Output:
	// true
	// about 0.681535
}

func ExampleInterval_Defined() {
	x := interval.New(53).SetBounds(big.NewFloat(-5), big.NewFloat(25))
	x.Sqrt(x)
	fmt.Println(x.Lo(), x.Hi(), x.Defined())
	// Output: 0 5 false
}
