package expr

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Const is an exact real constant. It is an immutable value of 24 bytes, and allocates nothing for a
// float64 or a decimal of up to 19 digits. The zero value is 0.
type Const struct {
	long     *longConst // if nil, the value is ±mantissa * base^exponent
	mantissa uint64
	exponent int32
	negative bool
	binary   bool // the base is 2, the mantissa odd and the value a float64; otherwise the base is 10
}

// FromInt returns the constant n.
func FromInt(n int64) Const {
	if n < 0 {
		return Const{mantissa: -uint64(n), negative: true}
	}
	return Const{mantissa: uint64(n)}
}

// FromFloat64 returns the constant that f is exactly. It panics unless f is finite.
func FromFloat64(f float64) Const {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		panic("expr: a constant must be finite")
	}
	if f == 0 {
		return Const{}
	}
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(mantissa)
	return Const{mantissa: mantissa >> zeros, exponent: int32(exponent - 53 + zeros), negative: f < 0, binary: true}
}

// FromRat returns the constant r, and does not keep r.
func FromRat(r *big.Rat) Const {
	if r.IsInt() && r.Num().IsInt64() {
		return FromInt(r.Num().Int64())
	}
	return Const{long: &longConst{value: new(big.Rat).Set(r)}}
}

func numberProgram(r *big.Rat) *Program {
	return &Program{Nodes: []Node{{Op: OpNumber, Value: r}}, Outputs: []int{0}}
}

// IsRational reports whether c is known to be rational.
func (c Const) IsRational() bool { return c.long == nil || !c.long.irrational }

// Rat returns c as a new rational, if it is known to be one.
func (c Const) Rat() (*big.Rat, bool) {
	switch {
	case !c.IsRational():
		return nil, false
	case c.long != nil:
		return new(big.Rat).Set(c.long.load().value), true
	case c.binary:
		return c.binaryRat(), true
	}
	return c.decimalRat(), true
}

// Program returns c as a program with no input and one output, which the caller must not modify.
func (c Const) Program() *Program {
	if r, ok := c.Rat(); ok {
		return numberProgram(r)
	}
	return c.long.load().program
}

// IsZero reports whether c is certainly zero.
func (c Const) IsZero() bool { return c.long == nil && c.mantissa == 0 }

// String returns c exactly, in a form that [ParseConst] reads.
func (c Const) String() string {
	if c.long == nil && !c.binary && max(c.exponent, -c.exponent) < number.MaxExponent/2 {
		return number.FormatScaled(c.negative, c.mantissa, int(c.exponent))
	}
	if r, ok := c.Rat(); ok {
		return number.FormatDecimal(r)
	}
	return c.Program().String()
}

// Value returns c with an enclosure of prec bits.
func (c Const) Value(prec uint) Value {
	if r, ok := c.Rat(); ok {
		return Value{r, interval.New(prec).SetRat(r)}
	}
	return Value{Enclosure: c.Enclose(interval.New(prec))}
}

// Enclose sets z to a tight enclosure of c and returns z.
func (c Const) Enclose(z *interval.Interval) *interval.Interval {
	if c.binary {
		return z.SetFloat64(c.binaryValue())
	}
	if c.long == nil {
		return c.encloseDecimal(z)
	}
	if c.IsRational() {
		return z.SetRat(c.long.load().value)
	}
	p := c.Program()
	// Cancellation may cost any number of bits, and a hidden zero such as sin(pi) never gets tight.
	for extra := uint(16); ; extra *= 4 {
		x := p.At(nil, z.Prec()+extra)[0].Enclosure
		if extra >= decisionBits || isTight(x, z.Prec()) {
			return z.Set(x)
		}
	}
}

func isTight(x *interval.Interval, prec uint) bool {
	if !x.Defined() || !x.IsBounded() {
		return false
	}
	mid, rad := x.MidRad()
	return rad.Sign() == 0 || mid.Sign() != 0 && mid.MantExp(nil)-rad.MantExp(nil) > int(prec)
}

// decisionBits is the most precision spent on deciding a sign or an order among constants.
const decisionBits = 4096

// Cmp returns the sign of c - d, and whether that is certain. Equal irrational constants are
// recognised only when they are written alike.
func (c Const) Cmp(d Const) (int, bool) {
	x, xRational := c.Rat()
	y, yRational := d.Rat()
	if xRational && yRational {
		return x.Cmp(y), true
	}
	if !xRational && !yRational && c.String() == d.String() {
		return 0, true
	}
	for prec := uint(64); prec <= decisionBits; prec *= 8 {
		if sign, ok := (Node{Op: OpSub}).At(c.Value(prec), d.Value(prec), prec).Sign(); ok {
			return sign, true
		}
	}
	return 0, false
}

// Const returns the value of a node that is a number, π or e.
func (n Node) Const() Const {
	if n.Op == OpNumber {
		return FromRat(n.Value)
	}
	program := &Program{Nodes: []Node{{Op: n.Op}}, Outputs: []int{0}}
	return Const{long: &longConst{irrational: true, program: program}}
}
