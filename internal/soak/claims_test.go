package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	claimspec "github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

// field is a function of the plane in plain float64. Its derivatives are difference quotients, so it
// shares no code with the graph's.
type field func(x, y float64) float64

// fieldError is what the oracle may be off by, beside the size of its values.
const fieldError = 2e-4

// slope is NaN near a kink, where the quotients on the two sides disagree.
func (f field) slope(dx, dy, step float64, mayKink bool) field {
	return func(x, y float64) float64 {
		at := func(k float64) float64 { return f(x+k*step*dx, y+k*step*dy) }
		if mayKink && math.Abs(at(1)-2*at(0)+at(-1)) > step*fieldError/10 {
			return math.NaN()
		}
		return (at(1) - at(-1)) / (2 * step)
	}
}

// drawQuantity returns an expression in the network f and the table t, and its oracle.
func drawQuantity(random *rand.Rand, f, table field, smooth bool) (string, field) {
	forms := []string{
		"f(x, y)", "f(x, y) - f(y, x)", "f(f(x, y), y)*x", "f(x, y)/(2 + sin(x*y))", "exp(f(0.5, y)*x)",
		"f(x, y) - t(x, y)", "t(tanh(f(x, y)), x*y)",
	}
	oracles := []field{
		f,
		func(x, y float64) float64 { return f(x, y) - f(y, x) },
		func(x, y float64) float64 { return f(f(x, y), y) * x },
		func(x, y float64) float64 { return f(x, y) / (2 + math.Sin(x*y)) },
		func(x, y float64) float64 { return math.Exp(f(0.5, y) * x) },
		func(x, y float64) float64 { return f(x, y) - table(x, y) },
		func(x, y float64) float64 { return table(math.Tanh(f(x, y)), x*y) },
	}
	pick := random.IntN(len(forms))
	text, u := forms[pick], oracles[pick]
	smooth = smooth && !strings.Contains(text, "t(")
	ux, uy := u.slope(1, 0, 1e-7, true), u.slope(0, 1, 1e-7, true)
	switch kind := random.IntN(5); {
	case kind == 1:
		return fmt.Sprintf("diff(%s, x)", text), ux
	case kind == 2:
		return fmt.Sprintf("abs(diff(%s, y)) - max(x, %[1]s)", text),
			func(x, y float64) float64 { return math.Abs(uy(x, y)) - max(x, u(x, y)) }
	case kind == 3 && smooth:
		return fmt.Sprintf("diff(%s, x, y)", text), u.slope(1, 0, 1e-4, false).slope(0, 1, 1e-4, false)
	case kind == 4 && smooth:
		return fmt.Sprintf("diff(%s, y, y)", text), u.slope(0, 1, 1e-4, false).slope(0, 1, 1e-4, false)
	}
	return text, u
}

func TestDifferentialClaims(t *testing.T) { forEveryFourthSeed(t, tryClaims) }

func forEveryFourthSeed(t *testing.T, try func(t *testing.T, seed uint64, counts tally)) {
	counts := tally{}
	for i := range (*problems + 3) / 4 {
		seed := *first + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { try(t, seed, counts) })
	}
	fmt.Print(counts)
}

func tryClaims(t *testing.T, seed uint64, counts tally) {
	random := rand.New(rand.NewPCG(seed, 15))
	smooth, activations := random.IntN(2) == 0, []string{"relu", "leakyrelu:0.1", "elu", "hardtanh"}
	if smooth {
		activations = []string{"tanh", "sigmoid", "gelu", "silu", "softplus", "sin"}
	}
	net := nettest.Gaussian(t, random, []int{2, 1 + random.IntN(4), 1 + random.IntN(3), 1}, activations...)
	run := nettest.Evaluator(net)
	csv, table := drawTable(random)
	text, q := drawQuantity(random, func(x, y float64) float64 { return run([]float64{x, y})[0] }, table, smooth)

	var points [][2]float64
	least, greatest := math.Inf(1), math.Inf(-1)
	for len(points) < 300 {
		if x, y := 2*random.Float64()-1, 2*random.Float64()-1; x+y <= 1 && !math.IsNaN(q(x, y)) {
			points, least, greatest = append(points, [2]float64{x, y}), min(least, q(x, y)), max(greatest, q(x, y))
		}
	}
	slack := fieldError * (1 + max(-least, greatest))
	near := func(end float64) float64 {
		return math.Round(1e4*(end+0.1*(greatest-least+0.01)*random.NormFloat64())) / 1e4
	}
	low, high := near(least), near(greatest)
	lines := []string{
		"input x, y in [-1, 1]", `network f = "f"`, `table t = "t"`, "q = " + text, "where x + y <= 1", "range q",
		fmt.Sprintf("claim %.4f < q <= %.4f", low, high),
		fmt.Sprintf("claim x > y implies not (q > %.4f or q < %.4f)", high, low),
		fmt.Sprintf("claim x > 0.1 implies q + log(x - 0.1)/100 <= %.4f", high),
	}
	excesses := []field{
		func(x, y float64) float64 { return max(low-q(x, y), q(x, y)-high) },
		func(x, y float64) float64 { return min(x-y, max(low-q(x, y), q(x, y)-high)) },
		func(x, y float64) float64 { return min(x-0.1, q(x, y)+math.Log(max(x-0.1, 1e-300))/100-high) },
	}
	source := &claimspec.Source{Language: claimspec.File, Text: strings.Join(lines, "\n"),
		Networks: map[string]graph.Function{"f": net}, Tables: map[string]string{"t": csv}}
	result := proveAndCheck(t, counts, "claim", source)

	// Each comparison is false for a NaN, which a witness at a kink gives. A witness needs many digits
	// where its linear piece is too thin for a difference quotient to see.
	at := func(f field, point []expr.Const) float64 {
		x, y := nettest.Float(point[0]), nettest.Float(point[1])
		isLong := func(c float64) bool { return math.Round(c*1e11)/1e11 != c }
		if !smooth && strings.Contains(text, "diff") && (isLong(x) || isLong(y)) {
			return math.NaN()
		}
		return f(x, y)
	}
	for i, claim := range result.Claims {
		counts.add("claim", string(claim.Verdict))
		if claim.Verdict == certificate.Refuted {
			require.False(t, at(excesses[i], result.Findings.Claims[i].Witness) < -slack, "%s holds at its witness",
				claim.Claim)
		}
		for _, p := range points {
			require.False(t, claim.Verdict == certificate.Proved &&
				excesses[i](p[0], p[1]) > slack, "%s fails at %v", claim.Claim, p)
		}
	}
	counts.add("range", string(result.Ranges[0].Verdict))
	for end, found := range result.Findings.Ranges[0] {
		sign, seen := [2]float64{-1, 1}[end], [2]float64{-least, greatest}[end]
		if found.Upper != nil {
			upper, _ := found.Upper.Float64()
			require.GreaterOrEqual(t, upper+slack, seen, "the outer bound of the %v", claimspec.End(end))
		}
		if found.Lower != nil {
			lower, _ := found.Lower.Float64()
			require.False(t, sign*at(q, found.Witness) < lower-slack, "the inner bound of the %v", claimspec.End(end))
		}
	}
}

// proveAndCheck answers a source in a short time, and demands the same verdict of its certificate.
func proveAndCheck(t *testing.T, counts tally, kind string, source *claimspec.Source) *claims.Result {
	t.Log(source.Text)
	compiled, err := source.Compile(t.Context(), nil)
	require.NoError(t, err)
	ctx, cancel := withCPULimit(t.Context(), 25**budget)
	defer cancel()
	result, err := claims.Prove(ctx, source, compiled, claims.Options{Threads: 1, Record: true})
	require.NoError(t, err)

	file, err := certificate.NewFile(certificate.KindClaims, result.Certificate.Claim, result.Certificate.Proof)
	require.NoError(t, err)
	ctx, cancel = withCPULimit(t.Context(), 100**budget)
	defer cancel()
	report, err := certificate.Check(ctx, file, certificate.Options{Threads: 1})
	require.NoError(t, err)
	if checked := report.(*certificate.ClaimsReport); checked.Reason != certificate.ReasonUnchecked {
		require.Equal(t, result.Verdict, checked.Verdict)
		counts.add(kind, "certificates checked")
	}
	return result
}
