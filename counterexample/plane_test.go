package counterexample_test

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
)

const complexSquare = "x^2-y^2;2*x*y"

func planeMargin(
	ctx context.Context, t *testing.T, target, domain string, o counterexample.Options,
) *counterexample.Obstruction {
	t.Helper()
	d, err := expr.ParseDomain(domain)
	require.NoError(t, err)
	f, err := expr.ParseTarget(target, len(d.Sides))
	require.NoError(t, err)
	found, err := counterexample.MarginFor(ctx, f, d, o)
	require.NoError(t, err)
	return found
}

// The upper ends are derived by hand. No curve in the unit disk keeps more than 1/√2 from a point inside
// it, docs/proofs/plane.md attains √2/4, and the rest are the errors of maps that ignore x or are zero.
func TestMarginsOfPlaneMaps(t *testing.T) {
	const root2 = math.Sqrt2
	for _, c := range []struct {
		target, domain string
		width          int
		least, most    float64
		method         crossing.Method
	}{
		{"rot:2", "disk", 2, 0.706, 1 / root2, crossing.ByLoops},
		{"rot:-3", "disk", 1, 0.706, 1, crossing.ByLoops},
		{complexSquare, "disk", 0, 0.706, 1 / root2, crossing.ByLoops},
		{"x^2;y", "[-1,1]^2", 2, 0.4, 0.5, crossing.ByLoops},
		{"exp(x)*cos(y);exp(x)*sin(y)", "[-1,1]x[-4,4]", 2, 0.45, math.E, crossing.ByLoops},
		{complexSquare, "disk", 3, 0.35, root2 / 4, crossing.ByChords},
		{"rot:4", "disk", 3, 0.28, root2 / 4, crossing.ByChords},
		{complexSquare, "disk where x^2+y^2>=1/4", 3, 0.26, root2 / 4, crossing.ByChords},
		{"(x/10-3)^2-y^2;2*(x/10-3)*y", "[20,40]x[-1,1]", 3, 0.35, 1, crossing.ByChords},
		// The disk of radius 0.7 round the branch point has the margin 0.49·√2/4 = 0.1732.
		{"(x-0.3)^2-(y+0.2)^2;2*(x-0.3)*(y+0.2)", "[-1,1]^2", 3, 0.17, 3.2, crossing.ByChords},
	} {
		t.Run(fmt.Sprint(c.target, " at ", c.width), func(t *testing.T) {
			t.Parallel()
			found := planeMargin(t.Context(), t, c.target, c.domain, counterexample.Options{Width: c.width})
			require.NotNil(t, found.Margin, found.Reason)
			margin, _ := found.Margin.Float64()
			assert.True(t, c.least <= margin && margin <= c.most, margin)
			assert.Equal(t, c.method, found.Proof.Method)
			assert.Equal(t, max(c.width, 2), found.Claim.Width)
		})
	}
}

func TestMapsThatLiftHaveNoMargin(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	wave := func(v string) string {
		height, rate, phase := random.NormFloat64(), 3*random.NormFloat64(), random.NormFloat64()
		return fmt.Sprintf("(%.2f)*sin((%.2f)*%s+(%.2f))", height, rate, v, phase)
	}
	lifts := map[int][]string{
		2: {"x;y", "x;x", "1;2", "x^3;y", "relu(x);y"},
		3: {"x^2;y", "x^3-x*y;y", "abs(x);abs(y)", "exp(x)*cos(4*y);exp(x)*sin(4*y)"},
		4: {complexSquare},
	}
	for range 3 {
		// Two shears are injective, and a map that keeps one sheared coordinate lifts by the other.
		u := "(x+" + wave("y") + ")"
		lifts[2] = append(lifts[2], u+";y+"+wave(u))
		lifts[3] = append(lifts[3], u+";"+wave("x")+"*"+wave("y"))
	}
	for width, targets := range lifts {
		for _, target := range targets {
			found := planeMargin(t.Context(), t, target, "[-1,1]^2", counterexample.Options{Width: width})
			assert.Nil(t, found.Margin, "%s at width %d", target, width)
			assert.NotEmpty(t, found.Reason)
		}
	}
}

func TestAMarginToBeat(t *testing.T) {
	above := func(eps *big.Rat) *big.Rat {
		options := counterexample.Options{Width: 3, Above: eps}
		return planeMargin(t.Context(), t, complexSquare, "[-1,1]^2", options).Margin
	}
	margin := above(big.NewRat(353, 1000)) // more than is proved unasked
	require.NotNil(t, margin)
	assert.Positive(t, margin.Cmp(big.NewRat(353, 1000)))
	assert.Nil(t, above(big.NewRat(1, 2)))
}

func TestPlaneSearchesEndCleanly(t *testing.T) {
	for _, domain := range []string{
		"[-1,1]x[0,0]", "[-1e400,1e400]^2", "[0,1e-400]^2", "disk where x>=2", "disk where x=y",
	} {
		assert.Nil(t, planeMargin(t.Context(), t, "x;y", domain, counterexample.Options{}).Margin, domain)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Nil(t, planeMargin(ctx, t, complexSquare, "disk", counterexample.Options{Width: 3}).Margin)
}
