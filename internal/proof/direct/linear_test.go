package direct_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/direct"
)

func randomFormula(rng *rand.Rand, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("(%d*x+(%d)*y+(%d)/2)", rng.IntN(5)-2, rng.IntN(5)-2, rng.IntN(5)-2)
	}
	format := nettest.Pick(rng, "max(%s,%s)", "min(%s,%s)", "(relu(%s)-%s)", "(abs(%s)/3+%s)", "(hardtanh(%s)-2*%s)")
	return fmt.Sprintf(format, randomFormula(rng, depth-1), randomFormula(rng, rng.IntN(depth)))
}

// The bound must cover a grid, and be attained at its peak.
func TestTheExactBoundIsTheSup(t *testing.T) {
	rng, ctx := rand.New(rand.NewPCG(1, 2)), t.Context()
	whole := []*big.Float{new(big.Float), new(big.Float), big.NewFloat(1), big.NewFloat(1)}
	always := func(direct.Excess) bool { return true }
	const trials = 60
	declined := 0
	for range trials {
		text := randomFormula(rng, 2) + ";" + randomFormula(rng, 1)
		domain, err := expr.ParseDomain("[-1,1]^2 where " + randomFormula(rng, 1) + nettest.Pick(rng, "<0", "<=0", "=0"))
		require.NoError(t, err)
		p := graph.Greatest(graph.FromProgram(nettest.Target(t, text, 2)), domain)
		atoms := []graph.Condition{{Strict: rng.IntN(2) == 0}, {Output: 1, Negated: true, Strict: rng.IntN(2) == 0}}
		if p.Goal = graph.AllOf(atoms...); rng.IntN(2) == 0 {
			p.Goal = graph.AnyOf(atoms...)
		}
		prover := direct.New(p)
		bound, ok := prover.Exactly(ctx, direct.Cell{Sides: p.Sides, Place: whole})
		if !ok {
			declined++
			continue
		}
		for i := range int64(81) {
			point := []expr.Const{expr.FromRat(big.NewRat(i/9-4, 4)), expr.FromRat(big.NewRat(i%9-4, 4))}
			if domain.Contains(point) {
				e := prover.At(ctx, point, 64, always)
				require.False(t, bound.Outside, text)
				require.LessOrEqual(t, e.Exact.Cmp(bound.Exact), 0, text)
				require.False(t, bound.Holds && e.Fails, text)
			}
		}
		if !bound.Outside {
			assert.Zero(t, prover.At(ctx, bound.Peak, 64, always).Exact.Cmp(bound.Exact), text)
		}
		if !bound.Holds {
			assert.True(t, domain.Contains(bound.Counterexample), text)
			assert.True(t, prover.At(ctx, bound.Counterexample, 64, always).Fails, text)
		}
	}
	assert.Less(t, declined, trials/10)
}
