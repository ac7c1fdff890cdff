package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	claimspec "github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestDifferentialUnboundedClaims(t *testing.T) { forEveryFourthSeed(t, tryUnbounded) }

// tryUnbounded takes its threshold from the values near 0, so that the tails often decide the claim.
func tryUnbounded(t *testing.T, seed uint64, counts tally) {
	random := rand.New(rand.NewPCG(seed, 17))
	activation := nettest.Pick(random, "relu", "elu", "hardtanh", "tanh", "sigmoid", "gelu", "silu", "softplus")
	net := nettest.Gaussian(t, random, []int{1, 1 + random.IntN(3), 1 + random.IntN(3), 1}, activation)
	run := nettest.Evaluator(net)
	f := field(func(x, _ float64) float64 { return run([]float64{x})[0] })
	forms := []string{"f(x)", "diff(f(x), x)", "f(x)/(1 + abs(x))", "f(x) - f(x + 1)"}
	oracles := []field{
		f, f.slope(1, 0, 1e-6, true),
		func(x, _ float64) float64 { return f(x, 0) / (1 + math.Abs(x)) },
		func(x, _ float64) float64 { return f(x, 0) - f(x+1, 0) },
	}
	pick, from := random.IntN(len(forms)), []float64{math.Inf(-1), -3, 2}[random.IntN(3)]
	q, greatest := oracles[pick], math.Inf(-1)
	for x := max(from, -5); x < 5; x += 0.1 {
		if value := q(x, 0); value > greatest {
			greatest = value
		}
	}
	bound := math.Round(1e4*(greatest+0.1*random.ExpFloat64())) / 1e4
	text := fmt.Sprintf("input x in [%g, inf)\n", from)
	if math.IsInf(from, -1) {
		text = "input x in (-inf, inf)\n"
	} else if random.IntN(2) == 0 {
		text = fmt.Sprintf("input x in (-inf, inf)\nwhere x >= %g\n", from)
	}
	text += fmt.Sprintf("network f = \"f\"\nclaim %s < %.4f", forms[pick], bound)
	result := proveAndCheck(t, counts, "unbounded",
		&claimspec.Source{Language: claimspec.File, Text: text, Networks: map[string]graph.Function{"f": net}})

	counts.add("unbounded", string(result.Verdict))
	for size := 0.01; size < 1e4 && result.Verdict == certificate.Proved; size *= 1.05 {
		for _, x := range []float64{-size, size} {
			require.False(t, x >= from && q(x, 0) > bound+fieldError, "it fails at %v", x)
		}
	}
	if witness := result.Findings.Claims[0].Witness; witness != nil {
		x := nettest.Float(witness[0])
		require.False(t, x < from || math.Abs(x) < 1e4 && q(x, 0) < bound-fieldError, "it holds at its witness %v", x)
	}
}
