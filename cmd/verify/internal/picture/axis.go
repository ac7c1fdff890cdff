package picture

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/minwidth/minwidth/number"
)

// axis shows a number v as (v - offset)/10^exponent, which float64 holds and a tick can spell.
type axis struct {
	name, remark string
	span
	// A tight axis ends where its data do. A whole one has ticks at whole numbers, and the
	// data of a logarithmic one are decimal logarithms. A bare one has no labels.
	tight, whole, logarithmic, bare bool

	offset   *big.Rat
	origin   *big.Float // the offset
	exponent int
}

// fit chooses the offset and the exponent, and returns the range to show.
func (a *axis) fit() (lo, hi float64) {
	if a.lo == nil {
		a.include(new(big.Float))
	}
	a.offset, a.origin, a.exponent = new(big.Rat), new(big.Float), 0
	size := number.Max(abs(a.lo), abs(a.hi))
	const longestOffset = 20000 // as a decimal exponent
	length := a.length()
	if length.Sign() > 0 && log10(size)-log10(length) > 3.5 && math.Abs(log10(size)) < longestOffset {
		from, _ := difference(a.lo, length).Rat(nil)
		to, _ := a.hi.Rat(nil)
		a.offset = number.ShortestDecimal(from, to)
		a.origin, size = fromRat(a.offset), length
	}
	if size.Sign() > 0 && !a.logarithmic && (log10(size) < -2.5 || log10(size) > 5) {
		a.exponent = int(math.Floor(log10(size) + 1e-6))
	}
	lo, hi = a.place(a.lo), a.place(a.hi)
	switch {
	case hi-lo <= 1e-6*math.Abs(hi):
		pad := max(1, math.Abs(hi)/10)
		return lo - pad, hi + pad
	case a.logarithmic:
		return lo - 0.2, hi + 0.2
	case a.tight:
		return lo, hi
	}
	return lo - 0.06*(hi-lo), hi + 0.06*(hi-lo)
}

func (a *axis) place(v *big.Float) float64 {
	if a.origin.Sign() != 0 {
		v = difference(v, a.origin)
	}
	if a.exponent == 0 {
		return toFloat(v)
	}
	return shifted(v, a.exponent)
}

func (a *axis) label() string {
	const longest = 14
	label := a.name
	if sign := a.offset.Sign(); sign != 0 {
		offset := number.FormatDecimal(new(big.Rat).Abs(a.offset))
		if len(offset) > longest {
			offset = offset[:longest/2] + "…" + offset[len(offset)-longest/2:]
		}
		label = fmt.Sprintf("%s %s %s", label, map[int]string{1: "−", -1: "+"}[sign], typeset(offset))
	}
	if a.exponent != 0 {
		label += "\nin units of 1e" + typeset(strconv.Itoa(a.exponent))
	}
	return label + a.remark
}

// configure sets up an axis with about that many ticks.
func (a *axis) configure(to *plot.Axis, ticks vg.Length) {
	to.Min, to.Max = a.fit()
	to.Padding, to.Label.Padding = 0, 3
	to.LineStyle, to.Tick.LineStyle, to.Tick.Length = solid(grey, 0.6), solid(grey, 0.6), 3
	to.Label.TextStyle.Font, to.Label.TextStyle.Color = lettering(labelSize, ink).Font, ink
	to.Tick.Label.Font, to.Tick.Label.Color = lettering(tickSize, ink).Font, ink
	to.Tick.Marker = plot.ConstantTicks(a.ticks(to.Min, to.Max, max(float64(ticks), 3)))
	if !a.bare {
		to.Label.Text = a.label()
	}
}

// ticks steps by 1, 2 or 5 times a power of ten.
func (a *axis) ticks(lo, hi, most float64) (ticks []plot.Tick) {
	if a.logarithmic && hi-lo < 2.5 {
		for decade := math.Floor(lo); decade < hi; decade++ {
			for _, digit := range []float64{1, 2, 5} {
				if value := decade + math.Log10(digit); lo <= value && value <= hi {
					ticks = append(ticks, plot.Tick{Value: value, Label: brief(big.NewFloat(math.Pow(10, min(value, 308))))})
				}
			}
		}
		return ticks
	}
	least := (hi - lo) / most
	if a.logarithmic || a.whole && a.exponent == 0 {
		least = max(least, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	for i := int(math.Ceil(lo/step - 1e-9)); float64(i) <= hi/step+1e-9; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		switch {
		case a.bare:
			label = " "
		case a.logarithmic && i == 0:
			label = "1"
		case a.logarithmic:
			label = "1e" + label
		}
		ticks = append(ticks, plot.Tick{Value: min(max(value, lo), hi), Label: typeset(label)})
	}
	return ticks
}
