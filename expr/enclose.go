package expr

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Enclose sets z to an enclosure of the node's operation on a and b, and returns z.
// Operands beyond the arity are ignored. A variable may be anything, so it gives the whole line.
func (n Node) Enclose(z, a, b *interval.Interval) *interval.Interval {
	switch n.Op {
	case OpNumber:
		return z.SetRat(n.Value)
	case OpPi:
		return z.SetPi()
	case OpE:
		return z.SetE()
	case OpVar:
		return z.SetEntire()
	case OpAdd:
		return z.Add(a, b)
	case OpSub:
		return z.Sub(a, b)
	case OpMul:
		return z.Mul(a, b)
	case OpDiv:
		return z.Quo(a, b)
	case OpNeg:
		return z.Neg(a)
	case OpPowInt:
		return z.PowInt(a, n.N)
	case OpPow:
		return z.Pow(a, b)
	case OpMin:
		return z.Min(a, b)
	case OpMax:
		return z.Max(a, b)
	case OpLookup:
		return n.Table.enclose(z, n.N, [2]*interval.Interval{a, b})
	case OpProvided:
		met := b.Defined() && (n.N == IfDefined || !b.ContainsZero())
		return z.Set(a).Restricted(met)
	case OpAtan2:
		return z.Atan2(a, b)
	case OpActivate:
		return n.Act.Enclose(z, a)
	case OpRotX, OpRotY:
		return n.encloseRot(z, a, b)
	}
	panic("expr: unknown operation")
}

// EncloseInBox is [Node.Enclose] for operands that are functions on a box, which may have a flat side.
//
// Where a only touches a kink, Enclose takes the slope on a's side alone. That is right if a partial derivative can
// be taken from within the box. Along a flat side it cannot, and a may cross the kink, so both slopes are held.
func (n Node) EncloseInBox(z, a, b *interval.Interval, hasFlatSide bool) *interval.Interval {
	if !hasFlatSide || n.Op != OpActivate || !n.Act.Jumps() {
		return n.Enclose(z, a, b)
	}
	values := n.Act.Enclose(interval.New(z.Prec()), a)
	for _, end := range []*big.Float{a.Lo(), a.Hi()} {
		if !end.IsInf() {
			values.Hull(values, n.Act.Enclose(interval.New(z.Prec()), interval.New(a.Prec()).SetFloat(end)))
		}
	}
	return z.Set(values)
}
