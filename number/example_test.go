package number_test

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/number"
)

func Example() {
	tenth, _ := number.ParseRat("0.1")
	fmt.Println(tenth)

	// The float64 called 0.1 lies strictly between two decimals of six digits.
	x := big.NewFloat(0.1)
	fmt.Println(number.FormatDown(x, 6), number.FormatUp(x, 6))

	lo, hi := big.NewRat(31415, 10000), big.NewRat(31429, 10000)
	fmt.Println(number.FormatRat(number.Simplest(lo, hi)), number.FormatRat(number.ShortestDecimal(lo, hi)))
	// Output:
	// 1/10
	// 0.1 0.100001
	// 22/7 3.142
}
