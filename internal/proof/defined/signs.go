package defined

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// signs is a set of signs. Unlike a closed interval it can tell exp(x) > 0 from exp(x) >= 0.
type signs uint8

const (
	negative signs = 1 << iota
	zero
	positive

	nonNegative = zero | positive
	nonPositive = zero | negative
	nonZero     = negative | positive
	anySign     = negative | zero | positive
)

func only(sign int) signs { return negative << (sign + 1) }

func (s signs) within(t signs) bool { return s&^t == 0 }

func (s signs) negated() signs { return s&zero | s&negative<<2 | s&positive>>2 }

func (s signs) times(sign int) signs {
	if sign < 0 {
		return s.negated()
	}
	return s
}

func signsOf(x *interval.Interval) (s signs) {
	if !x.IsEmpty() {
		for sign := x.Lo().Sign(); sign <= x.Hi().Sign(); sign++ {
			s |= only(sign)
		}
	}
	return s
}

// resultSigns returns the signs that an operation can give, where it is defined, from those of its operands.
func resultSigns(n expr.Node, a, b signs) (s signs) {
	for i := -1; i <= 1; i++ {
		for j := -1; j <= 1; j++ {
			if a&only(i) != 0 && b&only(j) != 0 {
				s |= resultSign(n, i, j)
			}
		}
	}
	return s
}

func resultSign(n expr.Node, a, b int) signs {
	switch n.Op {
	case expr.OpAdd:
		if a*b >= 0 {
			return only(min(max(a+b, -1), 1))
		}
	case expr.OpSub:
		return resultSign(expr.Node{Op: expr.OpAdd}, a, -b)
	case expr.OpMul:
		return only(a * b)
	case expr.OpDiv:
		if b == 0 {
			return 0
		}
		return only(a * b)
	case expr.OpNeg:
		return only(-a)
	case expr.OpPowInt:
		return powerSign(a, n.N)
	case expr.OpPow:
		return only(a) & nonNegative
	case expr.OpProvided:
		return only(a)
	case expr.OpAtan2:
		if a == 0 && b >= 0 {
			return zero
		} else if a == 0 {
			return positive
		}
		return only(a)
	case expr.OpMin:
		return only(min(a, b))
	case expr.OpMax:
		return only(max(a, b))
	case expr.OpActivate:
		return activationSign(n.Act, a)
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpRotX, expr.OpRotY, expr.OpLookup:
	}
	return anySign
}

func powerSign(base int, exponent int64) signs {
	switch {
	case exponent == 0:
		return positive
	case exponent < 0 && base == 0:
		return 0
	case exponent%2 == 0:
		return only(base * base)
	}
	return only(base)
}

func activationSign(act activation.Activation, x int) signs {
	root, hasRoot := act.Root()
	left, isHinge := act.Hinge()
	domain := act.Domain()
	switch {
	case act.Positive():
		return positive
	case x < 0 && domain.Lo != nil && domain.Lo.Sign() >= 0:
		return 0
	case isHinge && x < 0:
		return only(-left.Sign())
	case isHinge, hasRoot && root.Sign() == 0:
		return only(x)
	}
	return anySign
}
