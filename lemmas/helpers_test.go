package lemmas_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/number"
)

type problem struct {
	slope, target, interval string
	depth                   int
}

func rat(t testing.TB, text string) *big.Rat {
	r, err := number.ParseRat(text)
	require.NoError(t, err)
	return r
}

func (p problem) request(t testing.TB) lemmas.Request {
	domain, err := expr.ParseDomain(p.interval)
	require.NoError(t, err)
	return lemmas.Request{Slope: rat(t, p.slope), TargetSlope: rat(t, p.target), Domain: domain, Depth: p.depth}
}

func (p problem) solve(t testing.TB) *lemmas.Result {
	result, err := lemmas.Lemma15(t.Context(), p.request(t))
	require.NoError(t, err, "%v", p)
	return result
}

// randomProblem draws slopes of either sign and any size, and a bounded interval round 0.
func randomProblem(random *rand.Rand, depth int) problem {
	slope := func() string { return fmt.Sprintf("%d/%d", random.IntN(13)-3, 1+random.IntN(7)) }
	return problem{slope(), slope(), fmt.Sprintf("[-%d/2,%d/3]", 1+random.IntN(6), 1+random.IntN(9)), depth}
}
