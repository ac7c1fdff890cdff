package chain

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// wordBits is the most accuracy that is sought of numbers of one word. Most of the work is the rough pass over
// all the pieces, which needs no more, and math/big takes ten times as long over such numbers.
const wordBits = 46

// positive is a number that is not negative. It is long if it has a big float, and otherwise a word.
type positive struct {
	word
	long *big.Float
}

func (x *positive) float() *big.Float {
	if x.long != nil {
		return x.long
	}
	return x.word.float()
}

// magnitude is the least e with x < 2^e, for an x that is not 0.
func (x *positive) magnitude() int {
	if x.long != nil {
		return x.long.MantExp(nil)
	}
	return x.exponent
}

func (x *positive) isModerate() bool {
	if x.long != nil {
		return isModerate(x.long)
	}
	return x.mantissa != 0 && max(x.exponent, -x.exponent) <= maxExponent
}

// log2 is an estimate.
func (x *positive) log2() float64 {
	if x.long != nil {
		return log2(x.long)
	}
	return float64(x.exponent-64) + math.Log2(float64(x.mantissa))
}

// rounding makes the numbers of one side of an enclosure. They are all positive and are only
// added and multiplied, so rounding each step the same way bounds the result.
type rounding struct {
	// bits is the accuracy that is sought.
	bits int
	isUp bool
}

func (r rounding) isLong() bool { return r.bits > wordBits }

func (r rounding) zeros(n int) []positive {
	z := make([]positive, n)
	if r.isLong() {
		floats := make([]big.Float, n)
		for i := range z {
			z[i].long = r.prepare(&floats[i], uint(precisionFor(r.bits)))
		}
	}
	return z
}

func (r rounding) prepare(z *big.Float, prec uint) *big.Float {
	if r.isUp {
		return z.SetPrec(prec).SetMode(big.ToPositiveInf)
	}
	return z.SetPrec(prec).SetMode(big.ToNegativeInf)
}

// end returns this side of x.
func (r rounding) end(x *interval.Interval) *big.Float {
	if r.isUp {
		return x.Hi()
	}
	return x.Lo()
}

// setFloat needs a finite x that is not negative.
func (r rounding) setFloat(z *positive, x *big.Float) {
	if z.long != nil {
		z.long.Set(x)
	} else {
		z.word = wordOf(r.prepare(new(big.Float), 64).Set(x))
	}
}

func (rounding) setInt(z *positive, n int) {
	if z.long != nil {
		z.long.SetInt64(int64(n))
	} else {
		z.word = wholeWord(uint64(n))
	}
}

func (rounding) set(z, x *positive) {
	if z.word = x.word; z.long != nil {
		z.long.Set(x.long)
	}
}

// calculator does the arithmetic of a rounding, on one goroutine. A result may be an operand.
type calculator struct {
	rounding
	// product and result take long results, since a big.Float that is its own operand allocates.
	product, result big.Float
	argument, value *interval.Interval
}

func (r rounding) calculator() *calculator {
	c := &calculator{rounding: r}
	r.prepare(&c.product, uint(precisionFor(r.bits)))
	r.prepare(&c.result, uint(precisionFor(r.bits)))
	return c
}

// deliver moves the long result into z.
func (c *calculator) deliver(z *positive) { *z.long, c.result = c.result, *z.long }

func (c *calculator) mul(z, x, y *positive) {
	if z.long == nil {
		z.word = x.times(y.word, c.isUp)
		return
	}
	c.result.Mul(x.long, y.long)
	c.deliver(z)
}

// mulAdd sets z to x·y + addend.
func (c *calculator) mulAdd(z, x, y, addend *positive) {
	if z.long == nil {
		z.word = x.times(y.word, c.isUp).plus(addend.word, c.isUp)
		return
	}
	interval.AddRounded(&c.result, c.product.Mul(x.long, y.long), addend.long)
	c.deliver(z)
}

// divide needs n ≥ 1.
func (c *calculator) divide(z, x *positive, n int) {
	if z.long == nil {
		z.word = x.over(uint64(n), c.isUp)
		return
	}
	c.result.Quo(x.long, c.product.SetInt64(int64(n)))
	c.deliver(z)
}

// convolve sets z, which is none of the operands, to Σ x[i]·y[len-1-i].
func (c *calculator) convolve(z *positive, x, y []positive) {
	c.setInt(z, 0)
	for i := range x {
		c.mulAdd(z, &x[i], &y[len(y)-1-i], z)
	}
}

// expm1 needs x < maxExponent.
func (c *calculator) expm1(z, x *positive) {
	if z.long == nil && x.exponent < 0 {
		z.word = x.expm1(c.bits+12, c.isUp)
		return
	}
	if p := precisionFor(c.bits); c.value == nil {
		c.argument, c.value = p.new(), p.new()
	}
	c.setFloat(z, c.end(c.value.Expm1(c.argument.SetFloat(x.float()))))
}
