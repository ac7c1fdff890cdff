package dataset_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/train/dataset"
)

func Example() {
	disk, _ := expr.ParseDomain("disk")
	rot2, _ := expr.ParseTarget("rot:2", 2)
	training, validation, _ := dataset.New(context.Background(), rot2, disk)
	fmt.Println(training.Len(), validation.Len())
	// Output: 7845 940
}

func parse(t *testing.T, target, domain string) (*expr.Program, *expr.Domain) {
	d, err := expr.ParseDomain(domain)
	require.NoError(t, err)
	p, err := expr.ParseTarget(target, len(d.Sides))
	require.NoError(t, err)
	return p, d
}

func TestSetsAreDisjointAndInside(t *testing.T) {
	for domain, inside := range map[string]func(x, y float64) bool{
		"disk":                             func(x, y float64) bool { return x*x+y*y < 1+1e-11 },
		"[0,1]x[5,7]":                      func(x, y float64) bool { return 0 <= x && x <= 1 && 5 <= y && y <= 7 },
		"[0,1]^2 where x+y<=1":             func(x, y float64) bool { return min(x, y) >= 0 && x+y < 1+1e-11 },
		"[-2,2]^2 where x^2+y^2=1":         func(x, y float64) bool { return math.Abs(x*x+y*y-1) < 1e-11 },
		"[0,9]^2 where x^2+(y-5)^2<=0.001": func(x, y float64) bool { return x >= 0 && x*x+(y-5)*(y-5) < 0.001+1e-11 },
	} {
		target, d := parse(t, "x*y", domain)
		training, validation, err := dataset.New(t.Context(), target, d)
		require.NoError(t, err, domain)
		require.Greater(t, validation.Len(), 20, domain)
		near := dataset.Near(d, validation.Inputs, 0.1, rand.New(rand.NewPCG(1, 1)))
		for _, x := range slices.Concat(training.Inputs, validation.Inputs, near) {
			require.True(t, inside(x[0], x[1]), "%v in %s", x, domain)
		}
		seen := map[[2]float64]bool{}
		for _, x := range training.Inputs {
			seen[[2]float64(x)] = true
		}
		for _, x := range validation.Inputs {
			require.False(t, seen[[2]float64(x)], "%v in %s", x, domain)
		}
	}
}

func TestAPrefixCoversTheDomain(t *testing.T) {
	for _, domain := range []string{"disk", "[-1,1]^2"} {
		target, d := parse(t, "x", domain)
		training, _, err := dataset.New(t.Context(), target, d)
		require.NoError(t, err)
		for _, x := range training.Inputs {
			require.True(t, slices.ContainsFunc(training.Inputs[:512], func(y []float64) bool {
				return math.Hypot(x[0]-y[0], x[1]-y[1]) < 0.14
			}), "%v in %s", x, domain)
		}
	}
}

func TestTargetsAgreeWithIntervals(t *testing.T) {
	for _, text := range []string{
		"rot:5", "gelu", "x+y; x-y; x*y; x/y; -x; x^3; y^x; pi*e/3; min(x,y); max(x,y); abs(x)",
		"exp(x); expm1(x); log(y); log1p(y); sqrt(y); sin(x); cos(x); tan(x); atan(x); tanh(x); erf(x)",
		"log(1+exp(1000*y))", // overflows on the way
	} {
		target, _ := parse(t, text, "[-1,1]x[0,2]")
		set, err := dataset.At(target, [][]float64{{-0.3, 1.7}, {0.9, 0.2}})
		require.NoError(t, err)
		require.Equal(t, 2, set.Len())
		for i, x := range set.Inputs {
			for k, value := range target.At([]expr.Const{expr.FromFloat64(x[0]), expr.FromFloat64(x[1])}, 80) {
				want, _ := value.Enclosure.Lo().Float64()
				require.InEpsilon(t, want, set.Targets[i][k], 1e-12, text)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"x", "0,inf", "bounded"}, {"x", "0,1e200", "1e100"}, {"exp(x)", "0,1000", "1e100"},
		{"x", "[0,1] where x^2>=2", "no points"},
	} {
		target, domain := parse(t, c[0], c[1])
		_, _, err := dataset.New(t.Context(), target, domain)
		require.ErrorContains(t, err, c[2])
	}
}
