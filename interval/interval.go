package interval

import "math/big"

// MaxPrec is the largest precision, in bits, that programs should offer their users.
// The package itself works beyond it.
const MaxPrec = 16384

const (
	defaultPrec = 64

	// guardBits is what functions add to the receiver's precision while they work. It
	// governs only how tight a result is, never whether it is true.
	guardBits = 48

	// roundingGuard is enough where a result is merely rounded a few more times.
	roundingGuard = 16

	// maxExp bounds the binary exponent of an end. It is so far inside big.Float's range
	// that no product or quotient of ends meets that type's overflow and underflow,
	// which ignore the rounding mode.
	maxExp     = 1 << maxExpBits
	maxExpBits = 29
)

// Interval is a closed, connected set of real numbers, possibly empty or unbounded.
// The zero value is [0,0] with 64 bits. Copy one with [Interval.Set], not by assignment.
type Interval struct {
	lo, hi    big.Float // they round down and up; a zero is never negative
	empty     bool
	undefined bool
}

// New returns [0,0] with ends of prec bits, or of 64 if prec is 0.
func New(prec uint) *Interval {
	return new(Interval).setPrec(prec)
}

func (z *Interval) setPrec(prec uint) *Interval {
	if prec == 0 {
		prec = defaultPrec
	}
	z.lo.SetMode(big.ToNegativeInf).SetPrec(prec)
	z.hi.SetMode(big.ToPositiveInf).SetPrec(prec)
	return z
}

// begin readies z for the ends of a non-empty result.
func (z *Interval) begin(undefined bool) {
	if z.lo.Prec() == 0 {
		z.setPrec(defaultPrec)
	}
	z.empty, z.undefined = false, undefined
}

// finish moves freshly written ends outward into the exponent range.
func (z *Interval) finish() *Interval {
	confine(&z.lo, -1)
	confine(&z.hi, +1)
	return z
}

// confine moves end, if it is out of range, in the direction of the sign outward.
func confine(end *big.Float, outward int) {
	sign, exp := end.Sign(), end.MantExp(nil)
	switch {
	case sign == 0:
		end.Abs(end)
	case exp > maxExp || end.IsInf():
		if sign == outward {
			end.SetInf(sign < 0)
		} else {
			setPow2(end, sign, maxExp-1)
		}
	case exp <= -maxExp:
		if sign == outward {
			setPow2(end, sign, -maxExp)
		} else {
			end.SetInt64(0)
		}
	}
}

// Prec returns the precision of the ends in bits.
func (z *Interval) Prec() uint {
	if prec := z.lo.Prec(); prec != 0 {
		return prec
	}
	return defaultPrec
}

// Lo returns a read-only view of the lower end, which may be -Inf. It is +Inf if z is empty.
func (z *Interval) Lo() *big.Float { return &z.lo }

// Hi returns a read-only view of the upper end, which may be +Inf. It is -Inf if z is empty.
func (z *Interval) Hi() *big.Float { return &z.hi }

// Defined reports whether every operation that led to z was certainly defined on the
// whole of its operands. If not, z covers only the points where they were.
func (z *Interval) Defined() bool { return !z.undefined }

// Restricted stops z from reporting Defined unless defined is true, and returns z. It is for a
// function, built on this package, that may have dropped points of its operand.
func (z *Interval) Restricted(defined bool) *Interval {
	z.undefined = z.undefined || !defined
	return z
}
