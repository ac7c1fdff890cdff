package expr

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// maxExactBits bounds the rationals that are kept exactly, and the binary exponent of any constant.
// It is about four times the size of 1e10000.
const maxExactBits = 1 << 17

// Exact returns the node's operation on the rationals a and b, which the caller must not modify.
// It returns nil if the result is undefined, not known to be rational, or unreasonably long.
// An operand is nil when it is unknown, and is ignored when it is beyond the arity.
func (n Node) Exact(a, b *big.Rat) *big.Rat {
	if n.Op == OpNumber {
		return n.Value
	}
	if arity := n.Op.Arity(); arity == 0 || a == nil || arity == 2 && b == nil {
		return nil
	}
	if r := n.exact(a, b); r != nil && bitLen(r) <= maxExactBits {
		return r
	}
	return nil
}

func (n Node) exact(a, b *big.Rat) *big.Rat {
	z := new(big.Rat)
	switch n.Op {
	case OpAdd:
		return z.Add(a, b)
	case OpSub:
		return z.Sub(a, b)
	case OpMul:
		return z.Mul(a, b)
	case OpDiv:
		if b.Sign() != 0 {
			return z.Quo(a, b)
		}
	case OpNeg:
		return z.Neg(a)
	case OpMin, OpMax:
		if (a.Cmp(b) < 0) == (n.Op == OpMin) {
			return a
		}
		return b
	case OpPowInt:
		return exactPowInt(a, n.N)
	case OpPow:
		return exactPow(a, b)
	case OpLookup:
		return n.Table.exact(n.N, [2]*big.Rat{a, b})
	case OpProvided:
		if n.N == IfDefined || b.Sign() != 0 {
			return a
		}
	case OpAtan2:
		if a.Sign() == 0 && b.Sign() > 0 {
			return z
		}
	case OpActivate:
		if r, ok := n.Act.At(a); ok {
			return r
		}
	case OpRotX, OpRotY:
		return n.exactRot(a, b)
	case OpNumber, OpPi, OpE, OpVar:
	}
	return nil
}

func exactPowInt(a *big.Rat, n int64) *big.Rat {
	if n < 0 {
		if a.Sign() == 0 {
			return nil
		}
		a = new(big.Rat).Inv(a)
	}
	exponent := big.NewInt(n)
	exponent.Abs(exponent)
	if float64(bitLen(a)-1)*max(float64(n), -float64(n)) > maxExactBits {
		return nil
	}
	// Powers of coprime integers are coprime, so setting the parts in place saves a long gcd.
	z := big.NewRat(1, 2)
	z.Num().Exp(a.Num(), exponent, nil)
	z.Denom().Exp(a.Denom(), exponent, nil)
	return z
}

// exactPow knows the powers of 0 and 1, and exponents that are multiples of a half.
func exactPow(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0 && b.Sign() > 0 || isOne(a):
		return a
	case a.Sign() <= 0 || !b.Num().IsInt64():
		return nil
	case b.IsInt():
		return exactPowInt(a, b.Num().Int64())
	case b.Denom().Cmp(big.NewInt(2)) == 0:
		if root, ok := activation.Of(activation.Sqrt).At(a); ok {
			return exactPowInt(root, b.Num().Int64())
		}
	}
	return nil
}

func bitLen(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

func isOne(r *big.Rat) bool { return r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 }
