package defined_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

// parse reads "TARGET on DOMAIN".
func parse(t testing.TB, problem string) (*expr.Program, *expr.Domain) {
	t.Helper()
	targetText, domainText, _ := strings.Cut(problem, " on ")
	domain, err := expr.ParseDomain(domainText)
	require.NoError(t, err)
	target, err := expr.ParseTarget(targetText, len(domain.Sides))
	require.NoError(t, err)
	return target, domain
}

func check(t *testing.T, problem string) error {
	t.Helper()
	target, domain := parse(t, problem)
	return defined.Check(t.Context(), target, domain)
}

func TestProved(t *testing.T) {
	for _, problem := range []string{
		"sin(x)/3+x^2 on -inf,inf", "rot:2 on disk",
		"sqrt(x^2+y^2) on [-1,1]^2", "sqrt(x*x+y*y) on disk", "sqrt(abs(x)) on [-1,1]", "sqrt(x^2) on -inf,inf",
		"sqrt(1-x^2) on [-1,1]", "sqrt(x-0.1) on [0.1,1]", "sqrt(x-x^2) on [0,1]", "sqrt(x*(1-x)) on [0,1]",
		"sqrt(0.01-x^2) on [-0.1,0.1]", "sqrt((x-0.1)*(0.7-x)) on [0.1,0.7]", "sqrt((x-0.1)*(y-1/3)) on [0.1,1]x[1/3,1]",
		"sqrt(x^2-2*x+1) on [-5,5]", "sqrt(x^2-0.2*x+0.01) on -inf,inf", "sqrt(x^4-4*x^2+4) on [0,2]",
		"sqrt(x^2-2*x*y+y^2) on [-1,1]^2", "sqrt(x^2+x*y+y^2) on [-1,1]^2", "sqrt(x^3-3*x+2) on [0,3]",
		"x^0.5 on [0,1]", "x^(1/3) on [0,1]", "(x-0.1)^1.5 on [0.1,1]", "x^y on [0,1]x[0.1,1]", "x^x on [0.01,1]", "2^x on -inf,inf",
		"abs(x)^(1/3) on [-1,1]", "x^(1-x) on [0,2]", "sqrt(0.1-abs(x)) on [-0.1,0.1]", "sqrt(relu(x)-x) on [-1,1]",
		"sqrt(1-x^2-y^2) on disk", "log(1.5-x^2-y^2) on disk", "sqrt(1-sqrt(x^2+y^2)) on disk", "sqrt(2-2*(x*x+y*y)) on disk",
		"log(1.000001-x^2-y^2) on disk", "1/(1.5-x-y) on disk", "sqrt(1-x^2-y^2-z^2) on [-1,1]^3 where x^2+y^2+z^2<=1",
		"sqrt(x+y) on [-1,1]^2 where x+y>=0", "sqrt(x+2*y) on [-1,1]^2 where x>=0, y>=0", "sqrt(x*y) on [-1,1]^2 where x>=0, y>=0",
		"1/(x^2+y^2) on [-1,1]^2 where x^2+y^2>=1/4", "log(x^2+y^2) on disk where x^2+y^2>=1/4",
		"x/sqrt(x^2+y^2) on [-1,1]^2 where x^2+y^2>=1/4", "1/x on [-1,1] where abs(x)>=0.1", "log(x) on [0,1] where x>0",
		"x on [-1,1] where x>=0, sqrt(x)<=1/2", "log(x) on [-1,1] where x>=2",
		"sqrt(sin(x)) on [-1,1] where x>=0", "sqrt(sin(0.3-x)) on [-1,1] where 2*x<=0.6", "sqrt(0.01-leakyrelu(x,0.1)) on [-1,0.01]",
		"sqrt(elu(x)-x) on [-3,3]", "sqrt(x-leakyrelu(x,2)) on [-3,3]", "sqrt(sin(x)^2+cos(x)^2-1) on [0,1]",
		"1/(1+x^2) on -inf,inf", "log(1+exp(x)) on -inf,inf", "sqrt(1+x^2) on -inf,inf", "1/(x^2-x+1) on -inf,inf",
		"1/(x^4-x^3+1) on -inf,inf", "log(x+sqrt(x^2+1)) on [-100,100]", "log(exp(x)) on -inf,inf", "log(sigmoid(x)) on -inf,inf",
		"1/(exp(x)+exp(-x)) on -inf,inf", "log(exp(x)+exp(-x)) on -inf,inf", "1/(exp(x)-x) on -inf,inf", "x/(1+abs(x)) on -inf,inf",
		"1/x on [1,inf)", "log(x) on [1,inf)", "log(1/x) on [1,inf)", "sqrt(log(x)) on [1,inf)", "sqrt(x^2-x) on [1,inf)",
		"sqrt(1-cos(x)) on -inf,inf", "sqrt(pi-x) on [0,pi]", "sqrt(sin(x)) on [0,pi]", "sqrt(cos(x)) on [-pi/2,pi/2]",
		"sqrt(2-x^2) on [-sqrt(2),sqrt(2)]", "sqrt(log(x)-1) on [e,3]", "sqrt(x-sin(x)) on [0,5]", "sqrt(exp(x)-1-x) on [-1,1]",
		"tan(x) on [-1.5,1.5]", "tan(x) on [0,1.5707963267]", "log1p(x) on [-0.999,1]", "1/x on [1e-300,1]",
		"sqrt(x*y-0.01) on [0.1,0.1]x[0.1,1]", "sqrt((x-0.3)^2+1e-30) on [0,1]", "1/(2+sin(9*x)*cos(7*y)-x*y*0.9) on [-1,1]^2",
		"asin(x) on [-1,1]", "acos(sin(x)) on -inf,inf", "asin(10*x) on [-0.1,0.1]", "acos(x/hypot(x,y)) on [1,2]x[-1,1]",
		"acosh(cosh(x)) on -inf,inf", "atanh(x) on [-1,1] where abs(x)<1", "sqrt(log10(x)-1) on [10,20]", "cbrt(x) on [-1,1]",
		"sqrt(sinh(x)-x) on [0,2]", "1/erfc(x) on -inf,inf", "sqrt(acos(x)) on [-1,1]", "asin(hypot(x,y)) on disk",
		"sqrt(x*silu(x)) on [-9,9]", "atan2(y,x) on [-1,1]^2 where x^2+y^2>=0.1",
		"1/atan2(x,-1) on [-1,1]",
	} {
		t.Run(problem, func(t *testing.T) { assert.NoError(t, check(t, problem)) })
	}
}

func TestRefusedAtAPoint(t *testing.T) {
	for problem, want := range map[string]string{
		"log(x) on [0,1]":                         "at x = 0, where log(x) needs a positive argument",
		"asin(2*x) on [0,1]":                      "where asin(2*x) needs an argument from -1 to 1",
		"acos(x/y) on [1,2]x[1,1.9]":              "where acos(x/y)",
		"acosh(x) on [0.999,2]":                   "at x = 0.999,",
		"atanh(x) on [0,1]":                       "at x = 1,",
		"log2(x) on [0,1]":                        "at x = 0,",
		"atan2(y,x) on [-1,1]^2":                  "at x = 0, y = 0,",
		"log(x) on [-1,1]":                        "at x = 0, where log(x)",
		"1/x on [-1,2]":                           "at x = 0, where 1/x needs a divisor that is not zero",
		"1/x on -inf,inf":                         "at x = 0",
		"x^-2 on [-1,1]":                          "at x = 0, where x^-2",
		"0*log(x) on [0,1]":                       "log(x)",
		"log(x)^0 on [0,1]":                       "log(x)",
		"x/x on [-1,1]":                           "at x = 0, where x/x",
		"x;1/(x-x) on [1,2]":                      "1/(x-x)",
		"x/0 on [1,inf)":                          "at x = 1, where x/0",
		"1/(x-1/3) on [0,1]":                      "at x = 1/3,",
		"1/(x-0.123456789)^2 on [0,1]":            "at x = 0.123456789,",
		"1/(x^2-0.246*x+0.015129) on [0,1]":       "at x = 0.123,",
		"1/(x^2+y^2) on disk":                     "at x = 0, y = 0,",
		"1/((x-0.37)^2+(y+1/7)^2) on [-1,1]^2":    "at x = 0.37, y = -1/7,",
		"sqrt(x) on [-1e-30,1]":                   "at x = -1e-30,",
		"sqrt((x-0.3)^2-1e-30) on [0,1]":          "at x = 0.3,",
		"sqrt((x^2-2)^2-1e-30) on [0,2]":          "sqrt(",
		"sqrt(1-x^2-y^2) on [-1,1]^2":             "sqrt(1-x^2-y^2)",
		"sqrt(0.999999-x^2-y^2) on disk":          "sqrt(",
		"log(1-x^2-y^2) on disk":                  "log(1-x^2-y^2)",
		"log(x+y) on [-1,1]^2 where x+y>=0":       "log(x+y)",
		"x^(1/3) on [-1,1]":                       "at x = -1,",
		"x^x on [0,1]":                            "at x = 0,",
		"log1p(x) on [-1,1]":                      "at x = -1,",
		"sqrt(x-0.3) on [0,1] where x>=0.2":       "at x = 0.2,",
		"sqrt(0.3-x) on [0,1] where x<=0.4":       "sqrt(0.3-x)",
		"log(1e6-x) on [0,inf)":                   "log(",
		"sqrt(y) on [0,1]x[-1,-1]":                "at x = 0, y = -1,",
		"log(x700) on [0,1]^784":                  "at x700 = 0, ...,",
		"sqrt(sin(x)) on [0,3.14159265358979324]": "sqrt(sin(x))",
	} {
		t.Run(problem, func(t *testing.T) {
			target, domain := parse(t, problem)
			var undefined *defined.UndefinedError
			require.ErrorAs(t, defined.Check(t.Context(), target, domain), &undefined)
			assert.ErrorContains(t, undefined, want)
			assert.False(t, undefined.Approximate)
			assert.True(t, domain.Contains(undefined.Point))
			values := target.At(undefined.Point, 256)
			assert.False(t, values[len(values)-1].Enclosure.Defined())
		})
	}
}

func TestRefusedAtAnIrrationalPoint(t *testing.T) {
	for problem, want := range map[string]string{
		"tan(x) on [0,pi/2]":       "at x = pi/2,",
		"log(pi-x) on [0,pi]":      "at x = pi,",
		"1/sin(x) on [3,4]":        "at x = pi,",
		"1/(1+cos(x)) on [0,4]":    "at x = pi,",
		"1/(x^2-2) on [0,sqrt(2)]": "at x = sqrt(2),",
	} {
		t.Run(problem, func(t *testing.T) {
			var undefined *defined.UndefinedError
			require.ErrorAs(t, check(t, problem), &undefined)
			assert.ErrorContains(t, undefined, want)
		})
	}
}

func TestRefusedByAChangeOfSign(t *testing.T) {
	for problem, root := range map[string]float64{
		"1/(x^2-2) on [0,2]":            math.Sqrt2,
		"1/(x^2-2)^2 on [0,inf)":        math.Sqrt2,
		"log(abs(x^2-2)) on [0,2]":      math.Sqrt2,
		"tan(x^2) on [0,2]":             math.Sqrt(math.Pi / 2),
		"tan(x) on [0,2]":               math.Pi / 2,
		"1/(exp(x)-2) on -inf,inf":      math.Ln2,
		"1/(x^2-2e-40) on [0,1]":        math.Sqrt2 * 1e-20,
		"1/(x^2-2e40) on [0,1e30]":      math.Sqrt2 * 1e20,
		"1/(x^2-2) on [0,1e9999]":       math.Sqrt2,
		"y/(x^2-1/2) on disk where x>0": math.Sqrt2 / 2,
	} {
		t.Run(problem, func(t *testing.T) {
			target, domain := parse(t, problem)
			var undefined *defined.UndefinedError
			require.ErrorAs(t, defined.Check(t.Context(), target, domain), &undefined)
			assert.True(t, undefined.Approximate)
			assert.True(t, domain.Contains(undefined.Point))
			x, _ := undefined.Point[0].Float64()
			assert.InEpsilon(t, root, x, 1e-15)
		})
	}
}

func TestChangeOfSignAcrossAGapIsNoRoot(t *testing.T) {
	assert.NoError(t, check(t, "1/(x^2-2) on [0,2] where abs(x^2-2)>=1e-25"))
}

func TestChangeOfSignByAJumpIsNoRoot(t *testing.T) {
	var undefined *defined.UndefinedError
	assert.NotErrorAs(t, check(t, "1/(atan2(x-1/7,-1)-1) on [-1,1]"), &undefined)
}

func TestADerivativeIsPartialOnlyWhereItIsInfinite(t *testing.T) {
	for name, defines := range map[string]bool{"relu'": true, "elu:1''": true, "sqrt'": false, "cbrt'": false} {
		target, domain := parse(t, "relu(x) on [0,1]")
		var err error
		target.Nodes[target.Outputs[0]].Act, err = activation.ParseFunction(name)
		require.NoError(t, err)
		assert.Equal(t, defines, defined.Check(t.Context(), target, domain) == nil, name)
	}
}

func TestUndefinedConstraint(t *testing.T) {
	var undefined *defined.UndefinedError
	require.ErrorAs(t, check(t, "x on [-1,1] where sqrt(x)<=1/2, x>=0"), &undefined)
	assert.True(t, undefined.InConstraint)
	assert.ErrorContains(t, undefined, "a constraint is undefined at x = -1, where sqrt(x)")
}

func TestUnknownNamesThePlace(t *testing.T) {
	var unknown *defined.UnknownError
	require.ErrorAs(t, check(t, "1/(x^4-4*x^2+4) on [0,2]"), &unknown)
	assert.ErrorContains(t, unknown, "near x = 1.41421356237,")
}

func TestContextEndsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	target, domain := parse(t, "sqrt(sin(x)^2+cos(x)^2-1) on [0,1]")
	err := defined.Check(ctx, target, domain)
	var unknown *defined.UnknownError
	assert.ErrorAs(t, err, &unknown)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSizesMustAgree(t *testing.T) {
	target, _ := parse(t, "x on [0,1]")
	_, domain := parse(t, "x on disk")
	assert.ErrorContains(t, defined.Check(t.Context(), target, domain), "1 inputs but the domain has 2")
}

func BenchmarkCheck(b *testing.B) {
	for _, problem := range []string{"x*y+sin(x)/2 on disk", "sqrt(x^2+y^2) on disk", "sqrt(1-x^2-y^2) on disk", "sqrt(sin(x)) on [0,pi]"} {
		b.Run(problem, func(b *testing.B) {
			target, domain := parse(b, problem)
			for b.Loop() {
				require.NoError(b, defined.Check(b.Context(), target, domain))
			}
		})
	}
}
