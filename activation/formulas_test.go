package activation

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// formulas holds the textbook definitions in float64, as an independent check.
var formulas = map[string]func(x float64) float64{
	"identity":       func(x float64) float64 { return x },
	"relu":           func(x float64) float64 { return max(x, 0) },
	"leakyrelu:0.1":  func(x float64) float64 { return max(x, x/10) },
	"leakyrelu:3":    func(x float64) float64 { return min(x, 3*x) },
	"leakyrelu:0":    func(x float64) float64 { return max(x, 0) },
	"leakyrelu:-1/3": func(x float64) float64 { return max(x, -x/3) },
	"elu:1":          func(x float64) float64 { return max(x, 0) + math.Expm1(min(x, 0)) },
	"elu:2.3":        func(x float64) float64 { return max(x, 0) + 2.3*math.Expm1(min(x, 0)) },
	"celu:0.3":       func(x float64) float64 { return max(x, 0) + 0.3*math.Expm1(min(x, 0)/0.3) },
	"selu:1.1,1.7":   func(x float64) float64 { return 1.1 * (max(x, 0) + 1.7*math.Expm1(min(x, 0))) },
	"softplus:2.7":   func(x float64) float64 { return math.Log1p(math.Exp(2.7*x)) / 2.7 },
	"hardtanh":       func(x float64) float64 { return min(max(x, -1), 1) },
	"relu6":          func(x float64) float64 { return min(max(x, 0), 6) },
	"clip:-1/3,0.7":  func(x float64) float64 { return min(max(x, -1.0/3), 0.7) },
	"clip:-inf,0.7":  func(x float64) float64 { return min(x, 0.7) },
	"clip:0.7,inf":   func(x float64) float64 { return max(x, 0.7) },
	"clip:-inf,inf":  func(x float64) float64 { return x },
	"clip:2,2":       func(float64) float64 { return 2 },
	"tanh":           math.Tanh,
	"sigmoid":        func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	"gelu":           func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 },
	"silu":           func(x float64) float64 { return x / (1 + math.Exp(-x)) },
	"mish":           func(x float64) float64 { return x * math.Tanh(math.Log1p(math.Exp(x))) },
	"hardswish":      func(x float64) float64 { return x * min(max(x/6+0.5, 0), 1) },
	"softsign":       func(x float64) float64 { return x / (1 + math.Abs(x)) },
	"gelu:tanh": func(x float64) float64 {
		return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2
	},
}

func toFloat(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

func TestExactValuesFollowTheFormulas(t *testing.T) {
	for name, f := range formulas {
		a := parse(t, name)
		linear, isLinear := a.Linear()
		for n := int64(-28); n <= 28; n++ {
			x := big.NewRat(n, 4)
			y, exact := a.At(x)
			if exact {
				require.InDelta(t, f(toFloat(x)), toFloat(y), 1e-14, "%s at %v", name, x)
			}
			_, exponential := a.Exponential()
			rational := isLinear || a.Kind() == HardSwish || a.Kind() == Softsign
			require.Equal(t, rational || exponential && n >= 0 || n == 0 && a.Kind() != Softplus, exact, "%s at %v", name, x)
			if isLinear {
				require.Equal(t, y.String(), linear.At(x).String(), "%s at %v", name, x)
			}
		}
	}
}

func TestShapesFollowTheFormulas(t *testing.T) {
	const step = 1.0 / 16
	for name, f := range formulas {
		monotone, injective, convex := true, true, true
		for x := -7.0; x <= 7; x += step {
			monotone = monotone && f(x) <= f(x+step)
			injective = injective && f(x) < f(x+step)
			convex = convex && 2*f(x) <= f(x-step)+f(x+step)+1e-12
		}
		a := parse(t, name)
		assert.Equal(t, []bool{monotone, injective, convex}, []bool{a.Monotone(), a.Injective(), a.Convex()}, name)
	}
}
