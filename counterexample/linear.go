package counterexample

import (
	"math"
	"slices"
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func sumAbs(a []float64) (sum float64) {
	for _, x := range a {
		sum += math.Abs(x)
	}
	return sum
}

// combine returns p*a + q*b.
func combine(p float64, a []float64, q float64, b []float64) []float64 {
	sum := make([]float64, len(a))
	for i := range sum {
		sum[i] = p*a[i] + q*b[i]
	}
	return sum
}

// dualBasis picks from the vectors a basis of their space, by elimination with pivoting. It returns
// for each picked vector the weights that give 1 on it and 0 on the other picked ones, and nil for
// the rest. It fails if the vectors do not span the space.
func dualBasis(vectors [][]float64) (duals [][]float64, ok bool) {
	size := len(vectors[0])
	weights, picked := make([][]float64, size), make([]int, 0, size)
	for k := range weights {
		weights[k] = make([]float64, size)
		weights[k][k] = 1
	}
	for k := range weights {
		pivot, value := -1, 0.0
		for j, v := range vectors {
			if x := dot(weights[k], v); math.Abs(x) > math.Abs(value) && !slices.Contains(picked, j) {
				pivot, value = j, x
			}
		}
		if pivot < 0 {
			return nil, false
		}
		picked = append(picked, pivot)
		for i := range weights[k] {
			weights[k][i] /= value
		}
		for other := range weights {
			if other != k {
				weights[other] = combine(1, weights[other], -dot(weights[other], vectors[pivot]), weights[k])
			}
		}
	}
	duals = make([][]float64, len(vectors))
	for k, j := range picked {
		duals[j] = weights[k]
	}
	return duals, true
}
