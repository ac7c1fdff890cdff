package expr

import (
	"math"
	"math/big"
	"strings"
)

// longConst is a constant that is no float64 and no short decimal. It has one of a value, a
// program and a source.
type longConst struct {
	value      *big.Rat
	program    *Program // it has no inputs
	source     string   // stands in for either
	irrational bool     // not known to be rational
}

// load returns the constant with its value, or with its program if it is irrational.
func (l *longConst) load() *longConst {
	if l.source == "" {
		return l
	}
	c, _ := parseLongConst(l.source) // It was read once without an error.
	return c.long
}

// compacted returns c, which was read from source, in a form that takes memory in proportion to
// that text. A float64 that was written out in full takes none. If the numbers are far longer
// than the text, as in 1e-9999/3, only the text is kept.
func (c Const) compacted(source string) Const {
	const freeBits, bitsPerByte = 2048, 64
	if c.long == nil {
		return c
	}
	size := 0
	if r := c.long.value; r != nil {
		if f, ok := normalFloat64(r); ok {
			return FromFloat64(f)
		}
		size = bitLen(r)
	} else {
		for _, n := range c.long.program.Nodes {
			if n.Op == OpNumber {
				size += bitLen(n.Value)
			}
		}
	}
	if size > freeBits+bitsPerByte*len(source) {
		c.long = &longConst{source: strings.Clone(source), irrational: c.long.irrational}
	}
	return c
}

// normalFloat64 returns r if it is an integer of up to 53 bits over 2^k, with k ≤ 1022.
func normalFloat64(r *big.Rat) (float64, bool) {
	k := r.Denom().BitLen() - 1
	if r.Num().BitLen() > 53 || k > 1022 || int(r.Denom().TrailingZeroBits()) != k {
		return 0, false
	}
	return math.Ldexp(float64(r.Num().Int64()), -k), true
}
