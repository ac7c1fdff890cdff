package expr

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Value is the result of an evaluation at a point. The caller must not modify its parts.
type Value struct {
	Exact     *big.Rat           // nil when the value is not known to be rational
	Enclosure *interval.Interval // always set; it reports Defined only if the value certainly exists
}

// Sign returns the sign of the value, and whether the value certainly exists and has that sign.
func (v Value) Sign() (int, bool) {
	switch {
	case v.Exact != nil:
		return v.Exact.Sign(), true
	case !v.Enclosure.Defined() || v.Enclosure.ContainsZero():
		return 0, false
	}
	return v.Enclosure.Hi().Sign(), true
}

// At returns the node's operation on a and b. Operands beyond the arity are ignored.
func (n Node) At(a, b Value, prec uint) Value {
	z := interval.New(prec)
	if exact := n.Exact(a.Exact, b.Exact); exact != nil {
		return Value{exact, z.SetRat(exact)}
	}
	n.Enclose(z, a.Enclosure, b.Enclosure)
	if z.Defined() && z.IsPoint() && isModerate(z.Lo()) {
		exact, _ := z.Lo().Rat(nil)
		return Value{exact, z}
	}
	return Value{Enclosure: z}
}

// isModerate reports whether x is finite and can become a rational of reasonable length.
func isModerate(x *big.Float) bool {
	exponent := x.MantExp(nil)
	return !x.IsInf() && -maxExactBits <= exponent && exponent <= maxExactBits
}
