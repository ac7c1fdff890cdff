package supnorm_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/nettest/chaintest"
	"github.com/minwidth/minwidth/supnorm"
)

func TestConvexityAgreesWithTheGeneralSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 25 {
		net, target, domain := chaintest.Random(r, 1+r.IntN(8))
		enclose := func(method string, options supnorm.Options, where ...string) *supnorm.Result {
			p := supnorm.Problem{Network: net, Target: nettest.Target(t, target, 1)}
			p.Domain, options.Tol = nettest.Domain(t, strings.Replace(domain, "inf", "1", 1), where...), nettest.Rat("1e-9")
			result, err := supnorm.Certify(t.Context(), p, options)
			require.NoError(t, err)
			require.Contains(t, result.Method, method, "problem %d", i)
			require.Equal(t, supnorm.Enclosed, result.Verdict, "problem %d", i)
			return result
		}
		// A constraint that always holds keeps the problem from the convexity route.
		convex, general := enclose("convexity", supnorm.Options{}), enclose("Taylor", supnorm.Options{BigOnly: true}, "x <= 1000")
		require.GreaterOrEqual(t, convex.Upper.Cmp(general.Lower), 0, "problem %d", i)
		require.LessOrEqual(t, convex.Lower.Cmp(general.Upper), 0, "problem %d", i)
	}
}
