package supnorm_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

const oraclePrec = 1200

func problem(t testing.TB, net, target, domain string) supnorm.Problem {
	t.Helper()
	p := supnorm.Problem{Network: nettest.Parse(t, net)}
	p.Target = nettest.Target(t, target, p.Network.Inputs())
	var err error
	p.Domain, err = expr.ParseDomain(domain)
	require.NoError(t, err)
	return p
}

// rat returns nil for an empty text.
func rat(t testing.TB, text string) *big.Rat {
	t.Helper()
	if text == "" {
		return nil
	}
	r, err := number.ParseRat(text)
	require.NoError(t, err)
	return r
}

// errorAt encloses the error at a point by plain interval arithmetic.
func errorAt(p supnorm.Problem, point []expr.Const) *interval.Interval {
	box := make([]*interval.Interval, len(point))
	for i, c := range point {
		box[i] = c.Enclose(interval.New(oraclePrec))
	}
	worst, targets := interval.New(oraclePrec), p.Target.Enclose(box, oraclePrec)
	for k, output := range p.Network.Enclose(box, oraclePrec) {
		worst.Max(worst, output.Abs(output.Sub(output, targets[k])))
	}
	return worst
}

// certify also checks what every result promises: its witness, and that its bounds bear out
// its verdict.
func certify(t testing.TB, p supnorm.Problem, options supnorm.Options) *supnorm.Result {
	t.Helper()
	result, err := supnorm.Certify(t.Context(), p, options)
	require.NoError(t, err)
	require.True(t, p.Domain.Contains(result.Witness), "the witness %v is outside the domain", result.Witness)
	require.LessOrEqual(t, result.Lower.Cmp(errorAt(p, result.Witness).Hi()), 0, "the witness falls short")
	require.LessOrEqual(t, result.Lower.Cmp(result.Upper), 0)
	if result.Verdict == supnorm.Enclosed && !result.Unbounded {
		tol := big.NewRat(1, 1000)
		if options.Tol != nil {
			tol = options.Tol
		}
		lower, _ := result.Lower.Rat(nil)
		upper, _ := result.Upper.Rat(nil)
		require.LessOrEqual(t, lower.Sub(upper, lower).Cmp(upper.Mul(upper, tol)), 0, "the tolerance is not met")
	}
	return result
}

// requireEncloses checks the bounds against a constant expression.
func requireEncloses(t testing.TB, result *supnorm.Result, sup string) {
	t.Helper()
	c, err := expr.ParseConst(sup)
	require.NoError(t, err)
	value := c.Enclose(interval.New(oraclePrec))
	require.True(t, result.Lower.Cmp(value.Hi()) <= 0 && value.Lo().Cmp(result.Upper) <= 0,
		"[%.40g, %.40g] misses %s", result.Lower, result.Upper, sup)
}
