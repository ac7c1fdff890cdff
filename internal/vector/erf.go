package vector

import (
	"sync"

	"github.com/minwidth/minwidth/interval"
)

const (
	erfNodesPerUnit = 8
	erfDegree       = 11
	// From erfHighest on, erf is within 0.2u of 1.
	erfHighest = 6
)

var (
	erfPeriod   = []float64{erfNodesPerUnit, 0, 1.0 / erfNodesPerUnit, 0, 0}
	erfHighests = repeat(erfHighest)
)

// erf sums the Taylor series at the node c nearest to |x|, in h = |x| - c, and errs by 6.7u.
//
// The offset h is exact and at most 1/16, and the result is at least 1.126|h|. Derivative n+1 is
// ±(2/√π) Hₙ(x) exp(-x²), and Cramér's inequality gives |Hₙ(x)| exp(-x²) ≤ 1.087 √(2ⁿ n!). So the
// remainder is at most 0.00074 h¹², a relative 0.34u. The constant term is at most twice the result,
// and the linear one 1.002 times, so the inner error is 5.1u. Clamping and the last rounding add 1.2u.
func (v *Arithmetic) erf(dst, x []float64) {
	h, node, _ := v.temporaries(len(x))
	v.abs(dst, x)
	v.clamp(dst, dst, zero[:], erfHighests[:])
	v.reduce(node, h, dst, erfPeriod)
	// A lost lane has a NaN for h, and may use any node.
	v.pick(node, zero[:], node, node, zero[:])
	table := erfTable()
	for i := 0; i < len(x); i += 4 {
		a, b, c, d := &table[int(node[i])], &table[int(node[i+1])], &table[int(node[i+2])], &table[int(node[i+3])]
		offset, sum := quad{h[i], h[i+1], h[i+2], h[i+3]}, quad{}
		for n := erfDegree; n >= 0; n-- {
			sum = sum.mulAdd(offset, quad{a[n], b[n], c[n], d[n]})
		}
		dst[i], dst[i+1], dst[i+2], dst[i+3] = sum.a, sum.b, sum.c, sum.d
	}
	v.copySign(dst, dst, x)
}

// erfTable holds the Taylor coefficients at each node, rounded from enclosures whose width is
// negligible. The equation y″ = -2xy′ gives (n+1)(n+2) aₙ₊₂ = -2c(n+1) aₙ₊₁ - 2n aₙ.
var erfTable = sync.OnceValue(func() [][erfDegree + 1]float64 {
	const prec = 128
	number := func(x float64) *interval.Interval { return interval.New(prec).SetFloat64(x) }
	halfRootPi := interval.New(prec).SetPi()
	halfRootPi.Sqrt(halfRootPi).Scale2(halfRootPi, -1)

	table := make([][erfDegree + 1]float64, erfHighest*erfNodesPerUnit+1)
	for node := range table {
		c := float64(node) / erfNodesPerUnit
		this, next := number(c), number(-c*c)
		this.Erf(this)
		next.Exp(next).Quo(next, halfRootPi)
		for degree := range table[node] {
			table[node][degree], _ = this.Lo().Float64()
			n := float64(degree)
			after := number(-2 * c * (n + 1))
			after.Mul(after, next).Sub(after, this.Mul(this, number(2*n))).Quo(after, number((n+1)*(n+2)))
			this, next = next, after
		}
	}
	return table
})
