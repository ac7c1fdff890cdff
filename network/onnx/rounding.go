package onnx

import (
	"fmt"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// Rounding says how far weights, biases and the parameters of activations moved to become float32.
type Rounding struct {
	Total, Changed int
	// Upper bounds on the largest change, and on the largest as a share of its number.
	Absolute, Relative float64
}

// String describes r in one line.
func (r Rounding) String() string {
	if r.Changed == 0 {
		return "every number is a float32 already, so none moved"
	}
	return fmt.Sprintf("rounding to float32 moved %d of %d numbers, by at most %s (relative %s)", r.Changed, r.Total,
		number.FormatUp(big.NewFloat(r.Absolute), 3), number.FormatUp(big.NewFloat(r.Relative), 3))
}

// round returns the float32 nearest to c, which may be infinite, and records the change.
func (r *Rounding) round(c expr.Const) float32 {
	r.Total++
	mid, rad := c.Float64()
	up := func(x float64) float64 { return math.Nextafter(x, math.Inf(1)) }
	rounded := float32(mid)
	if rad > 0 && float32(up(mid)) != float32(-up(-mid)) { // rounding twice could break a tie wrongly
		if exact, ok := c.Rat(); ok {
			rounded, _ = exact.Float32()
		}
	}
	change := math.Abs(mid - float64(rounded))
	if change == 0 && rad == 0 || !isFinite(change) {
		return rounded
	}
	change = up(up(change) + rad)
	r.Changed++
	r.Absolute = max(r.Absolute, change)
	share := 1.0 // 0 is a float32, so the nearest is no farther than that
	if least := -up(rad - math.Abs(mid)); least > change {
		share = up(change / least)
	}
	r.Relative = max(r.Relative, share)
	return rounded
}
