package lemmas_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
)

func float(r *big.Rat) float64 { f, _ := r.Float64(); return f }

// floatDistance measures the weights and biases of every layer, under the best last bias.
// It shares no code with the product.
func floatDistance(p *fit.Problem) func(weights []float64) float64 {
	slope, target, lo, hi := float(p.Slope), float(p.TargetSlope), float(p.Inner.Lo), float(p.Inner.Hi)
	leaky := func(a, x float64) float64 { return max(x, 0) + a*min(x, 0) }
	return func(weights []float64) float64 {
		at := func(x float64, layer int) float64 {
			for i := range layer {
				x = leaky(slope, weights[2*i]*x+weights[2*i+1])
			}
			return weights[2*layer]*x + weights[2*layer+1]
		}
		xs := []float64{lo, 0, hi}
		for layer := range p.Depth {
			for i := range len(xs) - 1 {
				if u, v := at(xs[i], layer), at(xs[i+1], layer); u*v < 0 {
					xs = append(xs, xs[i]+(xs[i+1]-xs[i])*u/(u-v))
				}
			}
			slices.Sort(xs)
		}
		for i, x := range xs {
			xs[i] = at(x, p.Depth) - leaky(target, x)
		}
		return (slices.Max(xs) - slices.Min(xs)) / 2
	}
}

// Random descent over the raw weights, from starts of every sign, knows nothing of the cells.
func TestNoDistantNetworkIsCloser(t *testing.T) {
	const problems = 24
	random, reached := rand.New(rand.NewPCG(15, 7)), 0
	for i := range problems {
		p := randomProblem(random, []int{1, 2, 4}[i%3])
		result := p.solve(t)
		distance, least := floatDistance(result.Problem), math.Inf(1)
		for range 8 {
			best, next, closest := make([]float64, 2*p.depth+2), make([]float64, 2*p.depth+2), math.Inf(1)
			for step := range 2000 {
				size := math.Exp(-7 * random.Float64() * float64(min(step, 1)))
				for j := range next {
					next[j] = best[j] + size*random.NormFloat64()
				}
				if d := distance(next); d < closest {
					best, next, closest = next, best, d
				}
			}
			least = min(least, closest)
		}
		lower, _ := result.Lower.Enclose(64).Lo().Float64()
		require.GreaterOrEqual(t, least, lower*(1-1e-9), "%v", p)
		if least < lower*1.02 {
			reached++
		}
	}
	require.Greater(t, reached, problems/3, "the descent is too weak to test the bounds")
}

// An infinite end has its own cells, so compare it with a very distant one.
func TestHalfLineIsTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 8))
	for i := range 24 {
		half := randomProblem(random, []int{1, 2, 4}[i%3])
		long := half
		half.interval, long.interval = []string{"[-1,inf)", "(-inf,1]"}[i%2], []string{"[-1,1e12]", "[-1e12,1]"}[i%2]
		require.LessOrEqual(t, half.solve(t).Lower.Cmp(long.solve(t).Upper.Add(fit.Rat(big.NewRat(1, 1e6)))), 0, "%v", half)
	}
}
