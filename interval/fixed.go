package interval

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// The kernels work in fixed point: with w fraction bits the integer n stands for n·2^-w.
// Their errors are counted in units, a unit being 2^-w.

// fractionBits returns a w of at least prec+guardBits. It is a multiple of 64, so that
// shifts drop whole words, and has at most five significant bits, so that few tables exist.
func fractionBits(prec uint) int {
	need := prec + guardBits
	step := uint(1) << max(6, bits.Len(need)-5)
	return int((need + step - 1) / step * step)
}

// workspace holds the integers of one evaluation.
type workspace struct {
	arg, value, known, sum, product, small big.Int
	view                                   big.Int // shares the words of another; never written
	float                                  big.Float
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrowWorkspace() *workspace { return workspaces.Get().(*workspace) }

func (s *workspace) release() { workspaces.Put(s) }

// toFixed sets z to x·2^shift, truncated towards zero, and reports whether that is exact.
func (s *workspace) toFixed(z *big.Int, x *big.Float, shift int) bool {
	_, accuracy := s.float.SetMantExp(x, shift).Int(z)
	return accuracy == big.Exact
}

// truncated returns |x|·2^-drop rounded down, without copying, for a multiple drop of 64.
// The result lasts until the next call or the next change to x.
func (s *workspace) truncated(x *big.Int, drop int) *big.Int {
	words := x.Bits()
	return s.view.SetBits(words[min(drop/bits.UintSize, len(words)):])
}

// approximate returns x·2^-w, for |x| < 2^(w+64), within 2^-64 plus a relative 2^-51.
func (s *workspace) approximate(x *big.Int, w int) float64 {
	var value float64
	scale := 0x1p-64
	for _, word := range s.truncated(x, w-64).Bits() {
		value += float64(word) * scale
		scale *= 1 << bits.UintSize
	}
	return math.Copysign(value, float64(x.Sign()))
}

// enclose sets z to (s.value ± radius)·2^exp.
func (s *workspace) enclose(z *Interval, radius int64, exp int) {
	s.small.SetInt64(radius)
	z.setScaled(s.sum.Sub(&s.value, &s.small), s.product.Add(&s.value, &s.small), exp)
}
