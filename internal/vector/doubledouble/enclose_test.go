package doubledouble

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// arguments lie also where the reduction of exp changes, and at the ends of its range.
func arguments(n int) []Number {
	s := newSource()
	x := make([]Number, n)
	for i := range x {
		switch i % 4 {
		case 0:
			x[i] = s.number()
		case 1:
			x[i] = s.completed((float64(s.IntN(8)) - 3.5) * math.Ln2 * (1 + s.mantissa()*0x1p-40))
		case 2:
			x[i] = s.completed(1200*s.Float64() - 480)
		default:
			x[i] = s.completed(45 * s.mantissa() * s.Float64() * s.Float64())
		}
	}
	x[0], x[1], x[2] = Number{Hi: expHighest}, Number{Hi: expLowest}, Number{Hi: expLowest}
	return x
}

func TestEnclosuresHoldAndAreTight(t *testing.T) {
	functions := map[taylor.Function]func(z, x *interval.Interval) *interval.Interval{
		taylor.Exp: (*interval.Interval).Exp, taylor.Expm1: (*interval.Interval).Expm1,
		taylor.Log: (*interval.Interval).Log, taylor.Log1p: (*interval.Interval).Log1p,
		taylor.Sin: (*interval.Interval).Sin, taylor.Cos: (*interval.Interval).Cos,
		taylor.Atan: (*interval.Interval).Atan, taylor.Tanh: (*interval.Interval).Tanh,
		taylor.Erf: (*interval.Interval).Erf, taylor.Sqrt: (*interval.Interval).Sqrt,
	}
	x := arguments(1000)
	mid, rad, other := slices.Clone(x), slices.Clone(x), slices.Clone(x)
	for f, enclose := range functions {
		New(vector.Portable).Enclose(f, other, rad, x)
		New(vector.Best()).Enclose(f, mid, rad, x)
		require.True(t, slices.EqualFunc(mid, other, same), f)
		for i := range x {
			truth := enclose(interval.New(200), interval.New(exactBits).SetFloat(value(x[i])))
			if overflows := f <= taylor.Expm1 && x[i].Hi > expHighest; overflows || !truth.Defined() {
				require.True(t, isLost(mid[i]), "%d at %x", f, x[i])
				continue
			}
			requireNormal(t, mid[i])
			requireAtMost(t, distance(truth.Lo(), value(mid[i])), value(rad[i]), f, x[i])
			requireAtMost(t, distance(truth.Hi(), value(mid[i])), value(rad[i]), f, x[i])
			if size := math.Abs(x[i].Hi); size < 1000 && math.Abs(x[i].Hi-1) > 1e-3 {
				requireAtMost(t, value(rad[i]), allowance(truth.Lo(), -97+int(math.Log2(1+size)), ieee.DoubleFloor+1), f, x[i])
			}
		}
	}
}

// The radius has room to spare, which would hide a step that is worse than its proof says.
func TestExpm1ErrsAsProvedWithoutReduction(t *testing.T) {
	s, d := newSource(), New(vector.Best())
	x, got := make([]Number, chunk), make([]Number, chunk)
	for i := range x {
		x[i] = s.completed(s.mantissa() * 0.173)
	}
	d.expm1(got, x)
	for i := range x {
		truth := interval.New(200).Expm1(interval.New(exactBits).SetFloat(value(x[i])))
		requireAtMost(t, distance(truth.Lo(), value(got[i])), allowance(truth.Lo(), -102, -1074), x[i])
	}
}

func TestLostArgumentsStayLost(t *testing.T) {
	mid, rad := make([]Number, block), make([]Number, block)
	for f := taylor.Exp; f <= taylor.Erf; f++ {
		for _, high := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			x := repeat(Number{Hi: high})
			New(vector.Best()).Enclose(f, mid, rad, x[:])
			require.True(t, isLost(mid[0]) && isLost(mid[block-1]), "%d at %v", f, high)
		}
	}
}
