package lemmas_test

import (
	"context"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
)

func TestKnownDistances(t *testing.T) {
	for p, want := range map[problem]string{
		// Confirmed by z3.
		{"0.1", "0.2", "[-1,1]", 1}: "2/45",
		{"0.1", "0.2", "[-1,1]", 2}: "1/25",
		{"0.1", "0.2", "[-1,1]", 3}: "1/45",
		{"0.1", "0.3", "[-1,1]", 1}: "(103-3*sqrt(681))/320",
		// By symmetry: 1/β gives the same networks as β, and the distance scales with the interval.
		{"10", "0.2", "[-1,1]", 2}:  "1/25",
		{"0.1", "5", "[-1,1]", 1}:   "2/9",
		{"0.1", "0.2", "[-9,9]", 1}: "2/5",
		// A second family ties with the best, at a root of a quartic.
		{"6/5", "7/6", "[-1/2,1]", 2}: "(-17+sqrt(305))/96",
		// The best line is half the gap to the chord away.
		{"1", "0", "[-1,1]", 4}:  "1/4",
		{"1", "-1", "[-1,1]", 1}: "1/2",
		// The target is a network, or is affine on the interval.
		{"0.2", "0.2", "[-1,1]", 4}:   "0",
		{"0.5", "1/8", "[-1,inf)", 4}: "0",
		{"0", "0", "(-inf,inf)", 3}:   "0",
		{"-2", "-2", "(-inf,inf)", 4}: "0",
		{"-2", "-0.5", "[-1,1]", 5}:   "0",
		{"0.1", "1", "[-1,1]", 1}:     "0",
		{"0.1", "0.2", "[2,inf)", 2}:  "0",
		{"0", "0.2", "(-inf,-3]", 3}:  "0",
		{"-1", "0.2", "[-5,-3]", 2}:   "0",
		{"0.1", "0.2", "[0,0]", 1}:    "0",
		{"0.1", "0.2", "[pi,pi]", 1}:  "0",
		// An end whose sign no enclosure tells.
		{"0.2", "0.2", "[sin(pi),1]", 1}:  "0",
		{"-2", "-2", "(-inf,sin(pi)]", 4}: "0",
		// On the whole line every layer changes the ratio of the tails.
		{"0.1", "0.2", "(-inf,inf)", 3}: "inf",
		{"0.1", "0.1", "(-inf,inf)", 2}: "inf",
		{"0.1", "0.1", "(-inf,inf)", 3}: "0",
		{"0.1", "1", "(-inf,inf)", 1}:   "inf",
		{"1", "1", "(-inf,inf)", 3}:     "0",
		{"-1", "1", "(-inf,inf)", 6}:    "inf",
	} {
		result := p.solve(t)
		assert.Equal(t, [2]string{want, want}, [2]string{result.Claim.Lower, result.Claim.Upper}, "%v", p)
	}
}

func TestRandomProblems(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 2))
	for i := range 150 {
		p := randomProblem(random, 1+i%4)
		request := p.request(t)
		if request.Slope.Sign() < 0 && p.depth > 1 {
			continue
		}
		bounded := p.solve(t)
		require.Empty(t, bounded.Reason, "%v", p)
		require.True(t, bounded.Exact() || p.depth > 1, "%v", p)
		require.Equal(t, p.depth, bounded.Network.Depth())

		target, err := expr.ParseTarget("leakyrelu:"+p.target, 1)
		require.NoError(t, err)
		if answer, ok := exact.Sup(t.Context(), bounded.Network, target, request.Domain, nil); ok {
			require.Equal(t, bounded.Claim.Upper, answer.Sup.RatString(), "%v", p)
		}

		request.Domain.Sides[0] = []expr.Side{{Lo: request.Domain.Sides[0].Lo}, {Hi: request.Domain.Sides[0].Hi}}[random.IntN(2)]
		half, err := lemmas.Lemma15(t.Context(), request)
		require.NoError(t, err)
		require.True(t, half.Exact(), "%v on %v", p, request.Domain)
		require.True(t, half.Upper == nil || half.Upper.Cmp(*bounded.Lower) >= 0, "%v on %v", p, request.Domain)
	}
}

// No nudge to the best network may bring it below the lower bound.
func TestNoNearbyNetworkIsCloser(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 3))
	for i := range 36 {
		p := randomProblem(random, []int{1, 2, 4}[i%3])
		result := p.solve(t)
		for range 20 {
			var layers []fit.Layer
			for _, layer := range result.Layers {
				nudge := func() fit.Surd { return fit.Rat(big.NewRat(random.Int64N(3)-1, 10<<random.IntN(8))) }
				layers = append(layers, fit.Layer{Weight: layer.Weight.Add(nudge()), Bias: layer.Bias.Add(nudge())})
			}
			distance, _, err := result.Problem.Distance(t.Context(), layers)
			require.NoError(t, err)
			require.GreaterOrEqual(t, distance.Cmp(*result.Lower), 0, "%v", p)
		}
	}
}

func TestExtremeScales(t *testing.T) {
	for _, p := range []problem{
		{"1e-30", "1e20", "[-1,1]", 2},
		{"0.999999999999", "0.2", "[-1,1]", 3},
		{"0.1", "0.1000000000000000001", "[-1,1]", 1},
		{"0.1", "0.2", "[-1e-40,1e40]", 2},
		{"0.1", "0.3", "[-pi,sqrt(2)]", 1},
	} {
		result := p.solve(t)
		assert.Equal(t, supnorm.Proved, result.Verdict, "%v", p)
		assert.Empty(t, result.Reason, "%v", p)
	}
}

func TestPeaksSurviveRounding(t *testing.T) {
	assert.Len(t, problem{"0.1", "0.2", "[-pi,pi]", 1}.solve(t).Alternation(), 4, "as on [-1,1]")
}

func TestFoldsOnAHalfLine(t *testing.T) {
	for _, p := range []problem{{"-0.3", "0.1", "[-1,inf)", 2}, {"-0.3", "10", "(-inf,1]", 2}} {
		deep := p.solve(t)
		p.depth = 1
		assert.Negative(t, deep.Upper.Cmp(*p.solve(t).Upper), "%v", p)
	}
}

func TestCasesAreReadable(t *testing.T) {
	identity := problem{"1", "0.2", "[-1,1]", 1}.solve(t).Cases()
	require.Len(t, identity, 2)
	for _, c := range identity {
		assert.Contains(t, c.Name, "either sign")
	}
	assert.Equal(t, "~0.314159265359-~0.157079632679s", problem{"0.1", "0.2", "[-pi,pi]", 1}.solve(t).Cases()[0].Lines[0].Bound)
}

func TestStoppedEarly(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := lemmas.Lemma15(ctx, lemmas.PaperRequest())
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	assert.Equal(t, "interrupted", string(result.Reason))
	assert.NoError(t, fit.Check(t.Context(), result.Claim, result.Proof))
}
