package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	claimspec "github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestDifferentialProperties(t *testing.T) { forEveryFourthSeed(t, tryProperty) }

// tryProperty writes VNN-LIB with two boxes of inputs, and with thresholds near the extremes that samples
// reach. Its oracle is plain float64. With ten inputs or more, the network is bounded by relaxation.
func tryProperty(t *testing.T, seed uint64, counts tally) {
	const outputs, slack = 3, 1e-9
	random := rand.New(rand.NewPCG(seed, 16))
	inputs := []int{1, 2, 3, 5, 10, 12}[random.IntN(6)]
	sizes := slices.Concat([]int{inputs}, slices.Repeat([]int{2 + random.IntN(7)}, 1+random.IntN(4)), []int{outputs})
	net := nettest.Gaussian(t, random, sizes, nettest.Pick(random, "relu", "relu", "leakyrelu:0.1", "tanh"))
	run := nettest.Evaluator(net)

	// The boxes differ in their first side, and many samples lie on faces.
	radius, centres := 1/float64(int(1)<<random.IntN(5)), []float64{-1, 0.5}
	var points [][]float64
	for range 400 {
		point := make([]float64, inputs)
		for i := range point {
			point[i] = radius * max(-1, min(1, 4*random.Float64()-2))
		}
		point[0] += centres[random.IntN(2)]
		points = append(points, point)
	}
	// threshold is about the greatest value of a quantity.
	threshold := func(quantity func(y []float64) float64) float64 {
		least, greatest := math.Inf(1), math.Inf(-1)
		for _, point := range points {
			value := quantity(run(point))
			least, greatest = min(least, value), max(greatest, value)
		}
		return math.Round(1e6*(greatest+(greatest-least+0.01)*(0.05+0.1*random.NormFloat64()))) / 1e6
	}
	lead := func(y []float64) float64 { return y[0] - max(y[1], y[2]) }
	sum := func(y []float64) float64 { return y[1] + 2*y[2] }
	a, b := threshold(lead), threshold(sum)
	unsafety := func(x []float64) float64 { return max(lead(run(x))-a, sum(run(x))-b) }

	var text strings.Builder
	for i := range inputs {
		fmt.Fprintf(&text, "(declare-const X_%d Real)\n", i)
	}
	for k := range outputs {
		fmt.Fprintf(&text, "(declare-const Y_%d Real)\n", k)
	}
	side := func(i int, centre float64) string {
		return fmt.Sprintf("(and (>= X_%d %f) (<= X_%[1]d %[3]f))", i, centre-radius, centre+radius)
	}
	fmt.Fprintf(&text, "(assert (or %s %s))\n", side(0, centres[0]), side(0, centres[1]))
	for i := 1; i < inputs; i++ {
		fmt.Fprintf(&text, "(assert %s)\n", side(i, 0))
	}
	const unsafe = "(assert (or (and (>= Y_0 (+ Y_1 %f)) (not (< (- Y_0 Y_2) %[1]f))) (> (+ Y_1 (* 2 Y_2)) %[2]f)))"
	fmt.Fprintf(&text, unsafe, a, b)

	result := proveAndCheck(t, counts, "property", &claimspec.Source{
		Language: claimspec.VNNLIB, Text: text.String(), Networks: map[string]graph.Function{claimspec.Net: net},
	})
	counts.add("property", string(result.Verdict))
	for _, point := range points {
		require.False(t, result.Verdict == certificate.Proved && unsafety(point) > slack, "%v is unsafe", point)
	}
	for _, claim := range result.Findings.Claims {
		if claim.Witness == nil {
			continue
		}
		point := make([]float64, inputs)
		for i, x := range claim.Witness {
			point[i] = nettest.Float(x)
		}
		require.GreaterOrEqual(t, unsafety(point), -slack, "the counterexample %v is safe", point)
		point[0] = min(math.Abs(point[0]-centres[0]), math.Abs(point[0]-centres[1]))
		require.LessOrEqual(t, max(slices.Max(point), -slices.Min(point)), radius+slack, "it is in neither box")
	}
}
