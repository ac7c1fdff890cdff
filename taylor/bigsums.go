package taylor

import (
	"math"
	"math/big"
	"math/bits"
)

// Sums of products of 64-bit floats, in integers. They are most of a check's work, and math/big takes
// some thirty times as long over them.
//
// The k ≥ 2 products are exact. They are lined up on the largest, with room for k·2 times that in
// 128 bits, and cut. With k < 2^24, that loses less than k·2^-101 of the largest. The total is then
// rounded once, so the whole error is below (u + 2^-77) times the sum of the magnitudes, within γ(2).

const (
	wordPrecision = 64
	maxWordTerms  = 1 << 24
	// Zero has an exponent far below bigRange, and a lost lane one far above.
	zeroExponent, lostExponent = -1 << 40, 1 << 50
)

// word is ±mantissa·2^(exponent-64), where the mantissa's top bit is set unless it is zero.
type word struct {
	mantissa uint64
	exponent int64
	// sign is all ones for a negative number, and otherwise zero.
	sign uint64
}

func (b *Big) sumsInWords(terms int) bool {
	return b.prec == wordPrecision && 2 <= terms && terms < maxWordTerms
}

// unpack appends the lanes to words. It returns false if one has more than 64 bits.
func (b *Big) unpack(words []word, lanes []big.Float) ([]word, bool) {
	for i := range lanes {
		x, w := &lanes[i], word{exponent: zeroExponent}
		switch {
		case x.Prec() > wordPrecision:
			return words, false
		case x.IsInf():
			w.exponent = lostExponent
		case x.Sign() != 0:
			exponent := x.MantExp(nil)
			if b.scaled.SetMantExp(x, wordPrecision-exponent); x.Signbit() {
				w.sign = math.MaxUint64
				b.scaled.Neg(&b.scaled)
			}
			w.mantissa, _ = b.scaled.Uint64()
			w.exponent = int64(exponent)
		}
		words = append(words, w)
	}
	return words, true
}

func (b *Big) unpackBoth(x, y []big.Float) (ok bool) {
	if b.left, ok = b.unpack(b.left[:0], x); ok {
		b.right, ok = b.unpack(b.right[:0], y)
	}
	return ok
}

// dot sets dst to the sum of x[i]·y[i·stride].
func (b *Big) dot(dst *big.Float, x, y []word, stride int) {
	top := int64(2 * zeroExponent)
	for i := range x {
		top = max(top, x[i].exponent+y[i*stride].exponent)
	}
	if top > lostExponent/2 {
		dst.SetInf(false)
		return
	}
	top += int64(bits.Len(uint(len(x)))) + 1
	var high, low uint64 // in two's complement, in units of 2^(top-128)
	for i := range x {
		p, q := &x[i], &y[i*stride]
		hi, lo := bits.Mul64(p.mantissa, q.mantissa)
		if shift := uint64(top - p.exponent - q.exponent); shift < 64 {
			hi, lo = hi>>shift, lo>>shift|hi<<(64-shift)
		} else {
			hi, lo = 0, hi>>(shift-64)
		}
		sign := p.sign ^ q.sign
		var carry uint64
		low, carry = bits.Add64(low, lo^sign, sign&1)
		high += (hi ^ sign) + carry
	}
	b.setWords(dst, high, low, top)
}

// setWords rounds a signed number of 128 bits, times 2^(top-128), to nearest.
func (b *Big) setWords(dst *big.Float, high, low uint64, top int64) {
	negative := int64(high) < 0
	if negative {
		var borrow uint64
		low, borrow = bits.Sub64(0, low, 0)
		high = -high - borrow
	}
	if b.ready(dst, big.ToNearestEven); high|low == 0 {
		dst.SetInt64(0)
		return
	}
	if high == 0 {
		high, low, top = low, 0, top-64
	}
	shift := bits.LeadingZeros64(high)
	high, low = high<<shift|low>>(64-shift), low<<shift
	if high += low >> 63; high == 0 {
		high, top = 1<<63, top+1
	}
	if dst.SetMantExp(dst.SetUint64(high), int(top)-64-shift); negative {
		dst.Neg(dst)
	}
	confine(dst)
}

// matMulInWords is [Big.MatMul], if it returns true.
func (b *Big) matMulInWords(dst, w, src []big.Float, rows, cols, lanes int) bool {
	if !b.sumsInWords(cols) || !b.unpackBoth(w, src) {
		return false
	}
	for k := range len(dst) / lanes {
		weights, matrix := row(b.left, k%rows, cols), row(b.right, k/rows, cols*lanes)
		for lane := range lanes {
			b.dot(&dst[k*lanes+lane], weights, matrix[lane:], lanes)
		}
	}
	return true
}

// convolveInWords is [Big.Convolve], if it returns true.
func (b *Big) convolveInWords(dst, x, y []big.Float, lanes int, plan *Plan) bool {
	if !b.sumsInWords(plan.longest) || !b.unpackBoth(x[:plan.rowsA*lanes], y[:plan.rowsB*lanes]) {
		return false
	}
	start := int32(0)
	for k, end := range plan.ends {
		pairs := plan.pairs[start:end]
		if start = end; len(pairs) == 1 {
			b.Mul(row(dst, k, lanes), row(x, int(pairs[0].A), lanes), row(y, int(pairs[0].B), lanes))
			continue
		}
		for lane := range lanes {
			b.factors = b.factors[:0]
			for _, pair := range pairs {
				b.factors = append(b.factors, b.left[int(pair.A)*lanes+lane])
			}
			for _, pair := range pairs {
				b.factors = append(b.factors, b.right[int(pair.B)*lanes+lane])
			}
			b.dot(&dst[k*lanes+lane], b.factors[:len(pairs)], b.factors[len(pairs):], 1)
		}
	}
	return true
}
