package activation

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Sinc is sin(x)/x, and 1 at 0.
const Sinc Kind = 41

// Its derivatives are primitives too, since any formula for them would divide by x.
//
// Derivative k is s_k(x) = ∫ t^k cos(xt + kπ/2) dt over [0,1], so |s_k| ≤ 1/(k+1). Differentiating
// x·s_0 = sin x gives x·s_k + k·s_(k-1) = sin(x + kπ/2).
func init() {
	define(Sinc, &descriptor{
		name: "sinc", elementary: true,
		enclose: encloseSinc,
		exact: func(a Activation, x *big.Rat) *big.Rat {
			return onlyAt(zero, sincAtZero(int64(a.order)))(a, x)
		},
		estimate: estimateSinc,
		symmetry: Even,
	})
}

func sincAtZero(k int64) *big.Rat { return ratio([]int64{1, 0, -1, 0}[k%4], k+1) }

// encloseSinc intersects the bound on the whole line, the recurrence, and Taylor's theorem at the centre.
func encloseSinc(a Activation, z, x *interval.Interval) *interval.Interval {
	k, prec, defined := int64(a.order), z.Prec()+guard, x.Defined()
	values := sincBound(k, prec)
	if k == 0 {
		values.Max(values, constant(z, ratio(-2173, 10000))) // the least value is -0.21723...
	}
	if x.IsPoint() || !x.ContainsZero() {
		values.Intersect(values, sincByRecurrence(k, x, prec))
	}
	if x.IsBounded() && !x.IsPoint() {
		mid, _ := x.MidRad()
		centre := interval.New(mid.Prec()).SetFloat(mid)
		step := interval.New(prec).Sub(x, centre)
		sum, slope := sincByRecurrence(k, centre, prec), sincByRecurrence(k+1, centre, prec)
		sum.Add(sum, slope.Mul(slope, step))
		step.Mul(step.Scale2(step.Sqr(step), -1), sincBound(k+2, prec))
		values.Intersect(values, sum.Add(sum, step))
	}
	return z.SetBounds(values.Lo(), values.Hi()).Restricted(defined)
}

func sincBound(k int64, prec uint) *interval.Interval {
	bound := interval.New(prec).SetRat(ratio(1, k+1))
	return bound.Hull(bound, interval.New(prec).Neg(bound))
}

// sincByRecurrence encloses derivative k. Near 0 each step cancels, and gets the bits to make up for it.
func sincByRecurrence(k int64, x *interval.Interval, prec uint) *interval.Interval {
	size := x.Mag()
	small := max(-size.MantExp(nil), 0)
	if size.Sign() == 0 || small > int(prec) {
		change := sincBound(k+1, prec)
		return change.Add(change.Mul(change, x), interval.New(prec).SetRat(sincAtZero(k)))
	}
	prec += uint(k+1) * uint(small+guard)
	wave, next := interval.New(prec).Sin(x), interval.New(prec).Cos(x)
	s := interval.New(prec).Quo(wave, x)
	for j := int64(1); j <= k; j++ {
		wave, next = next, wave.Neg(wave)
		s.Quo(s.Sub(wave, scale(s, s, ratio(j, 1))), x)
	}
	return s
}

func estimateSinc(a Activation) floatFunc {
	k := int(a.order)
	return func(x float64) float64 {
		if math.Abs(x) < 1 {
			const terms = 20
			sum, power := 0.0, 1.0
			for j := range terms {
				sum += power * [...]float64{1, 0, -1, 0}[(k+j)%4] / float64(k+j+1)
				power *= x / float64(j+1)
			}
			return sum
		}
		wave, next := math.Sincos(x)
		s := wave / x
		for j := 1; j <= k; j++ {
			wave, next = next, -wave
			s = (wave - float64(j)*s) / x
		}
		return s
	}
}
