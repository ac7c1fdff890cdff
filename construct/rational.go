package construct

import (
	"math/big"

	"github.com/minwidth/minwidth/number"
)

// These never change their operands, so that formulas can be written as expressions.

func whole(n int) *big.Rat       { return big.NewRat(int64(n), 1) }
func add(x, y *big.Rat) *big.Rat { return new(big.Rat).Add(x, y) }
func sub(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }
func mul(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
func quo(x, y *big.Rat) *big.Rat { return new(big.Rat).Quo(x, y) }
func neg(x *big.Rat) *big.Rat    { return new(big.Rat).Neg(x) }
func abs(x *big.Rat) *big.Rat    { return new(big.Rat).Abs(x) }
func inv(x *big.Rat) *big.Rat    { return new(big.Rat).Inv(x) }
func isOne(x *big.Rat) bool      { return x.Cmp(whole(1)) == 0 }

func floor(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

func ceil(x *big.Rat) *big.Int {
	n := floor(neg(x))
	return n.Neg(n)
}

// shortBelow returns a decimal of one digit between x/2 and x.
func shortBelow(x *big.Rat) *big.Rat { return number.ShortestDecimal(quo(x, whole(2)), x) }
