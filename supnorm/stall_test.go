package supnorm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/supnorm"
)

// Each of these defeats a plain bisection by Taylor models. The limit on boxes stands in for time.
func TestProblemsThatCouldStall(t *testing.T) {
	const zero, zero2, zero3 = "identity 0,0", "identity 0,0,0", "identity 0,0,0,0"
	const twoOutputs = "relu 1,1,0 1,-1,0 | identity 1,2,0 2,-1,0"
	for name, c := range map[string]struct {
		net, target, domain, eps, tol, sup string
		verdict                            supnorm.Verdict
	}{
		"a variable that needs no halving": {
			zero2, "sin(x)-cos(y)-sin(x)*cos(x)", "[-5,5]^2", "", "1e-20", "1+3*sqrt(3)/4", supnorm.Enclosed,
		},
		"a ridge":             {zero3, "2+cos(4*pi*(x+y+z))", "[0,0.125]x[0.125,0.25]x[0,0.25]", "", "1e-9", "3", supnorm.Enclosed},
		"a tie at a corner":   {twoOutputs, "0;0", "[-1,1]^2", "4", "", "4", supnorm.Proved},
		"a tie along a kink":  {zero2, "max(0,0.1-abs(x-3*y))", "[-1,1]^2", "0.1", "", "0.1", supnorm.Proved},
		"a tie on a boundary": {zero2, "x+y", "[0,1]^2 where x+y<=0.7", "0.7", "", "0.7", supnorm.Proved},
		"a near tie":          {zero, "x^1.7", "0,2.5", "4.74786120582733671693", "", "2.5^1.7", supnorm.Refuted},
		"overflow":            {zero, "exp(x^2)", "0,1e5", "5", "", "", supnorm.Refuted},
		"underflow":           {zero, "exp(x)", "-1e200,-500", "", "", "exp(-500)", supnorm.Enclosed},
		"a linear equation":   {zero2, "x-y", "[0,1]^2 where x+3*y=1", "", "", "1", supnorm.Enclosed},
		"a curved equation":   {"identity 1,2,0", "0", "[-2,2]^2 where x^2+y^2=3", "", "", "sqrt(15)", supnorm.Enclosed},
	} {
		t.Run(name, func(t *testing.T) {
			options := supnorm.Options{Eps: rat(t, c.eps), Tol: rat(t, c.tol), Threads: 1, Record: &supnorm.Recording{}}
			result, err := supnorm.Certify(t.Context(), problem(t, c.net, c.target, c.domain), options)
			require.NoError(t, err)
			require.Equal(t, c.verdict, result.Verdict, result.Reason)
			assert.Less(t, result.Boxes, int64(50_000))
			if c.sup != "" {
				requireEncloses(t, result, c.sup)
			}
			assert.Equal(t, c.verdict, checked(t, result.Certificate).Verdict())
		})
	}
}

func TestStrictConstraintsCanEmptyTheDomain(t *testing.T) {
	for _, where := range []string{"x<0", "x^2+y^2<0", "x<y, y<x", "x+y>2"} {
		_, err := supnorm.Certify(t.Context(), problem(t, "identity 0,0,0", "x+y", "[0,1]^2 where "+where), supnorm.Options{})
		assert.ErrorIs(t, err, supnorm.ErrEmptyDomain, where)
	}
}

func TestAWitnessOnAnEquationNeedsItsChangeOfSign(t *testing.T) {
	p := problem(t, "identity 1,2,0", "0", "[-2,2]^2 where x^2+y^2=3, x>=0")
	result, err := supnorm.Certify(t.Context(), p, supnorm.Options{Threads: 1, Record: &supnorm.Recording{}})
	require.NoError(t, err)
	checked(t, result.Certificate)
	for name, ends := range map[string][2][]string{
		"both inside the circle":  {{"0.7745", "1.5491"}, {"0.7745", "1.54911"}},
		"another constraint":      {{"-0.7745966", "-1.549193"}, {"-0.7745966", "-1.549194"}},
		"too long to show enough": {{"0.1", "0.1"}, {"0.8", "1.6"}},
		"outside the box":         {{"0.7745966", "1.549193"}, {"2.1", "2"}},
	} {
		c := *result.Certificate
		c.Claim.Witness, c.Claim.WitnessEnd = ends[0], ends[1]
		_, err := c.Check(t.Context(), certificate.Options{})
		assert.ErrorContains(t, err, "witness", name)
	}
}
