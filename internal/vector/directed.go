package vector

import (
	"math"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

// margin is the distance by which to move a rounded sum s, in either direction, to pass the
// exact sum by 2^Floor.
//
// The computed margin m is at least (3u|s| + Pad - η)(1-u)². The exact sum is within u|s| of
// s, and rounding s±m gives back at most u(|s|+m). That leaves m(1-u) - 2u|s| ≥ 2^Floor.
// An infinite s stays so or becomes NaN: it never ends on the wrong side.
func margin(s float64) float64 { return math.Abs(s)*ieee.Margin + ieee.Pad }

func addUp(a, b float64) float64   { return a + b + margin(a+b) }
func subUp(a, b float64) float64   { return a - b + margin(a-b) }
func subDown(a, b float64) float64 { return a - b - margin(a-b) }

// grow takes a computed p ≥ t(1-u)ⁿ - η, where t ≥ 0 is exact, to at least t + 2^Floor.
//
// It rounds twice more, so the result is at least t·growth·(1-u)ⁿ⁺² + (Pad - 4η)(1-u).
// A growth from 1/(1 - (n+2)u) to 2 is thus enough, and ieee.Growth is so for n ≤ 2.
func grow(p, growth float64) float64 { return p*growth + ieee.Pad }

func absMulUp(a, b float64) float64 { return grow(math.Abs(a*b), ieee.Growth) }
func absDivUp(a, b float64) float64 { return grow(math.Abs(a/b), ieee.Growth) }

func absMulAddUp(a, b, c float64) float64 { return grow(math.Abs(a*b)+math.Abs(c), ieee.Growth) }

// AbsSumUp splits rows into rows of len(dst) lanes and bounds the sum of their absolute
// values. The bound is within three units in the last place for each row, and a few more.
func (v *Arithmetic) AbsSumUp(dst, rows []float64) {
	insist(whole(len(dst)) && len(rows) > 0 && len(rows)%len(dst) == 0)
	// The sum rounds each term fewer times than there are rows, and 1/(1-e) ≤ 1+2e for e ≤ ½.
	// The growth is a float64 exactly.
	roundings := len(rows)/len(dst) + 1
	v.absSumUp(dst, rows, 1+2*ieee.U*float64(roundings))
}

func absSumUpPortable(dst, rows []float64, growth float64) {
	clear(dst)
	for ; len(rows) > 0; rows = rows[len(dst):] {
		for i, x := range rows[:len(dst)] {
			dst[i] += math.Abs(x)
		}
	}
	for i, sum := range dst {
		dst[i] = grow(sum, growth)
	}
}
