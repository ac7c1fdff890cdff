package vector

import (
	"math"
	"sync"

	"github.com/minwidth/minwidth/interval"
)

const (
	erfNodesPerUnit = 8
	erfDegree       = 11
	// From erfHighest on, erf is within 0.2u of 1.
	erfHighest = 6
)

// erf sums the Taylor series at the node c nearest to |x|, in h = |x| - c, and errs by 6.7u.
//
// The offset h is exact and at most 1/16, and the result is at least 1.126|h|. Derivative n+1 is
// ±(2/√π) Hₙ(x) exp(-x²), and Cramér's inequality gives |Hₙ(x)| exp(-x²) ≤ 1.087 √(2ⁿ n!). So the
// remainder is at most 0.00074 h¹², a relative 0.34u. The constant term is at most twice the result,
// and the linear one 1.002 times, so the inner error is 5.1u. Clamping and the last rounding add 1.2u.
func erf(dst, x []float64) {
	table := erfTable()
	for i, x := range x {
		if lost(x) {
			dst[i] = math.NaN()
			continue
		}
		a := min(math.Abs(x), erfHighest)
		node := (int(a*(2*erfNodesPerUnit)) + 1) / 2
		h := a - float64(node)/erfNodesPerUnit
		series := &table[node]
		sum := series[erfDegree]
		for n := erfDegree - 1; n >= 0; n-- {
			sum = sum*h + series[n]
		}
		dst[i] = math.Copysign(sum, x)
	}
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
