package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

const (
	bigFloor = -1 << 22
	// bigRange bounds the exponent of a lane. A result beyond it is lost or, if directed,
	// rounded outward, long before big.Float itself would overflow or underflow.
	bigRange = 1 << 28
)

// Big is the [Arithmetic] of big floats at one precision. Any infinity is a lost lane, and
// behaves as NaN does.
type Big struct {
	prec          uint
	result, term  big.Float
	arg, enclosed *interval.Interval

	// These serve sums in words.
	scaled               big.Float
	left, right, factors []word
}

// NewBig returns the arithmetic with prec ≥ 53 bits.
func NewBig(prec uint) *Big {
	prec = max(prec, 53)
	return &Big{prec: prec, arg: interval.New(prec), enclosed: interval.New(prec)}
}

// Precision implements [Arithmetic].
func (b *Big) Precision() uint { return b.prec }

// Floor implements [Arithmetic].
func (b *Big) Floor() int { return bigFloor }

// Block implements [Arithmetic].
func (b *Big) Block() int { return 1 }

// ready prepares z to receive a result rounded in the given mode.
func (b *Big) ready(z *big.Float, mode big.RoundingMode) *big.Float {
	if z.Prec() != b.prec {
		z.SetPrec(0).SetPrec(b.prec)
	}
	return z.SetMode(mode)
}

// confine keeps a fresh result within bigRange.
func confine(z *big.Float) {
	switch exponent := z.MantExp(nil); {
	case exponent > bigRange:
		z.SetInf(false)
	case exponent >= bigFloor:
	case z.Mode() != big.ToNearestEven:
		// Either 0 or ±2^Floor is on the safe side.
		sign, mode := z.Sign(), z.Mode()
		if mode == big.AwayFromZero || (sign > 0) == (mode == big.ToPositiveInf) {
			z.SetMantExp(z.SetInt64(int64(sign)), bigFloor)
		} else {
			z.SetInt64(0)
		}
	case exponent < -bigRange:
		z.SetInf(false)
	}
}

// operation is the shape of big.Float's Mul and Quo, for finite operands.
type operation func(z, x, y *big.Float) *big.Float

func quotient(z, x, y *big.Float) *big.Float {
	if y.Sign() == 0 {
		return z.SetInf(false)
	}
	return z.Quo(x, y)
}

// absSum is |x|+|y|, when rounding is away from zero.
func absSum(z, x, y *big.Float) *big.Float {
	if x.Signbit() == y.Signbit() {
		interval.AddRounded(z, x, y)
	} else {
		interval.SubRounded(z, x, y)
	}
	return z.Abs(z)
}

func absProduct(z, x, y *big.Float) *big.Float  { return z.Abs(z.Mul(x, y)) }
func absQuotient(z, x, y *big.Float) *big.Float { return z.Abs(quotient(z, x, y)) }

// do sets z, which may be an operand. It works in b.result and swaps, since a big.Float
// that is its own operand allocates.
func (b *Big) do(op operation, mode big.RoundingMode, z, x, y *big.Float) {
	if x.IsInf() || y.IsInf() {
		z.SetInf(false)
		return
	}
	confine(op(b.ready(&b.result, mode), x, y))
	*z, b.result = b.result, *z
}

// lane returns lane i of an operand that may repeat.
func lane(a []big.Float, i int) *big.Float { return &a[min(i, len(a)-1)] }

func (b *Big) each(op operation, mode big.RoundingMode, dst, x, y []big.Float) {
	for i := range dst {
		b.do(op, mode, &dst[i], lane(x, i), lane(y, i))
	}
}

// Constant implements [Arithmetic].
func (b *Big) Constant(mid, rad *big.Float, c expr.Const) { b.ball(mid, rad, c.Enclose(b.enclosed)) }

func (b *Big) ball(mid, rad *big.Float, x *interval.Interval) {
	if !x.Defined() || x.IsEmpty() || !x.IsBounded() {
		mid.SetInf(false)
		rad.SetInf(false)
		return
	}
	// An end serves as the midpoint: enclosures here are a few units wide.
	b.SetBig(mid, x.Lo())
	if x.Lo().MantExp(nil) < bigFloor {
		mid.SetInt64(0)
	}
	b.do(interval.SubRounded, big.AwayFromZero, rad, x.Hi(), mid)
	b.do(interval.SubRounded, big.AwayFromZero, &b.term, mid, x.Lo())
	if rad.Abs(rad).Cmp(b.term.Abs(&b.term)) < 0 {
		b.Set(rad, &b.term)
	}
}

// SetBig implements [Arithmetic].
func (b *Big) SetBig(dst, x *big.Float) { confine(b.ready(dst, big.ToNearestEven).Set(x)) }

// Big implements [Arithmetic].
func (b *Big) Big(x *big.Float) *big.Float {
	if x.IsInf() {
		return nil
	}
	return new(big.Float).Set(x)
}

// Set implements [Arithmetic].
func (b *Big) Set(dst, x *big.Float) {
	if dst != x {
		b.ready(dst, big.ToNearestEven).Set(x)
	}
}

// Enclose implements [Arithmetic].
func (b *Big) Enclose(f Function, mid, rad, x []big.Float) {
	enclose := [...]func(z, x *interval.Interval) *interval.Interval{
		Exp: (*interval.Interval).Exp, Expm1: (*interval.Interval).Expm1,
		Log: (*interval.Interval).Log, Log1p: (*interval.Interval).Log1p,
		Sin: (*interval.Interval).Sin, Cos: (*interval.Interval).Cos,
		Atan: (*interval.Interval).Atan, Tanh: (*interval.Interval).Tanh,
		Erf: (*interval.Interval).Erf, Sqrt: (*interval.Interval).Sqrt,
	}[f]
	for i := range x {
		if x[i].IsInf() {
			b.ball(&mid[i], &rad[i], b.enclosed.SetEntire())
		} else {
			b.ball(&mid[i], &rad[i], enclose(b.enclosed, b.arg.SetFloat(&x[i])))
		}
	}
}
