package doubledouble

import (
	"math"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

// moved takes a rounded sum past the exact one by 2^Floor: up for a direction of 1, and down for -1.
//
// The exact sum is within 7ε²|Hi|, and the margin is 32ε²|Hi| + DoublePad. Rounding the margin, and its sum with Lo,
// gives back at most ε²|Hi| and 2ε of the margin. An infinite sum becomes NaN, and so never ends on the wrong side.
func moved(sum Number, direction float64) Number {
	margin := math.FMA(math.Abs(sum.Hi), ieee.DoubleMargin, ieee.DoublePad)
	return fastTwoSum(twoSum(sum.Hi, math.FMA(direction, margin, sum.Lo)))
}

func addUp(a, b Number) Number   { return moved(add(a, b), 1) }
func subUp(a, b Number) Number   { return moved(sub(a, b), 1) }
func subDown(a, b Number) Number { return moved(sub(a, b), -1) }

// grown bounds a magnitude t that has been computed from high parts alone. Such magnitudes bound errors, of which
// the leading bits are all that matters.
//
// Leaving out the low parts loses at most 2ε of t, and the one rounding ε of t, or η. This rounds once more, so a growth
// of 1+6ε and the pad reach t + 2^Floor.
func grown(t float64) Number { return Number{Hi: math.FMA(t, ieee.Growth, ieee.DoublePad)} }

func absMulUp(a, b Number) Number { return grown(math.Abs(float64(a.Hi * b.Hi))) }
func absDivUp(a, b Number) Number { return grown(math.Abs(a.Hi / b.Hi)) }

func absMulAddUp(a, b, c Number) Number {
	return grown(math.FMA(math.Abs(a.Hi), math.Abs(b.Hi), math.Abs(c.Hi)))
}
