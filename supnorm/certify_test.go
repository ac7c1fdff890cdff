package supnorm_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	zero1  = "identity 0,0"
	zero2  = "identity 0,0,0"
	sum    = "identity 1,1,0"
	spike1 = "relu 1e12,-299999999999 1e12,-3e11 1e12,-300000000001 | identity 1,-2,1,0"
)

// Each sup is worked out by hand.
func TestEnclosesKnownSups(t *testing.T) {
	for _, c := range []struct{ name, net, target, domain, tol, sup string }{
		{"smooth peak", zero1, "x*exp(-x)", "0,5", "1e-9", "1/e"},
		{"300 digits", zero1, "sin(x)", "0,3", "1e-300", "1"},
		{"two inputs beyond float64", zero2, "sin(x)*cos(y-1)", "[0,3]^2", "1e-30", "1"},
		{"second output", "identity 0,0 1,0", "x/10;x^3", "0,1", "1e-12", "2/sqrt(27)"},
		{"kink in the network", "relu 1,1,0 | identity 1,0", "(x+y)^2/4+(x+y)/2+1", "[-1,1]^2", "1e-6", "1"},
		{"spike in the network", spike1, "sin(x)/10", "0,1", "", "1-sin(0.3)/10"},
		{"smooth spike", "tanh 1e12,-299999999999 1e12,-300000000001 | identity 1,-1,0", "0", "-1,1", "", "2*tanh(1)"},
		{"spike in the target", zero2, "exp(-1e24*((x-0.3)^2+(y-0.1)^2))", "[-1,1]^2", "", "1"},
		{"pyramid", zero2, "max(0,1-1e12*(abs(x-0.3)+abs(y-0.7)))", "[-1,1]^2", "", "1"},
		{"overflow", "elu 1e308,0 | tanh 1e308,0 | identity 1,0", "x", "-1,1", "", "1"},
		{"underflow", "tanh 1,2,0 | identity 1e-320,0", "0", "[-1,1]^2", "", "1e-320*tanh(3)"},
		{"cancellation", "elu 1,1e20 | identity 1,-1e20", "sin(x)", "-1,1", "", "1-sin(1)"},
		{"tiny error", "tanh 1,0 | identity 1,0", "tanh(x)+1e-30*sin(x)", "-2,2", "", "1e-30"},
		{"far from the origin", zero1, "sin(x)", "[1e30,1e30+10]", "", "1"},
		{"vast interval", zero1, "atan(x)-erf(x)", "0,1e300", "", "atan(1e300)-1"},
		{"disk", sum, "0", "disk", "1e-20", "sqrt(2)"},
		{"cone's rim", zero2, "sqrt(x^2+y^2)", "disk", "1e-6", "1"},
		{"cone's tip", zero2, "1-sqrt(x^2+y^2)", "disk", "1e-9", "1"},
		{"hemisphere's top", zero2, "sqrt(1-x^2-y^2)", "disk", "", "1"},
		{"hemisphere's rim", zero2, "1-sqrt(1-x^2-y^2)", "disk", "", "1"},
		{"rotation", "identity 1,0,0 0,1,0", "rot:2", "disk", "", "2"},
		{"corner of two constraints", sum, "0", "[0,1]^2 where x+2*y<=1, 2*x+y<=1", "1e-9", "2/3"},
		{"tiny domain", sum, "0", "[-1,1]^2 where (x-0.3)^2+(y-0.1)^2<=1e-20", "1e-12", "0.4+sqrt(2)*1e-10"},
		{"ball", "identity 0,0,0,0", "x*y*z", "[-1,1]^3 where x^2+y^2+z^2<=1", "1e-6", "1/sqrt(27)"},
		{"many inputs", "tanh " + strings.Repeat("0.1,", 30) + "0 | identity 1,0", "0", "[-1,1]^30", "", "tanh(3)"},
		{"constraint that overflows", zero1, "x", "-1,1 where exp(1000*x)<=2, x>=-0.1", "", "0.1"},
		{"overflow on a tiny domain", zero2, "exp(1000*x)", "[-1,1]^2 where (x-0.9)^2+(y-0.3)^2<=1e-6", "", "exp(901)"},
		{"domain that starts far out", "tanh 1,0 | identity 1,0", "1/x", "1,inf where x>=100", "", "1"},
		{"flat side", sum, "sin(x)", "[0.3,0.3]x[-pi,pi]", "1e-20", "0.3+pi-sin(0.3)"},
		{"single point", sum, "sin(x)", "[pi,pi]x[1,1]", "1e-40", "pi+1"},
		{"root at an end", zero1, "x^(1/3)-x", "0,1", "1e-9", "2/sqrt(27)"},
		{"whole line", "softplus 1,0 | identity 1,0", "relu", "-inf,inf", "1e-30", "log(2)"},
		{"sup at infinity", zero1, "x^2/(1+x^2)", "0,inf", "1e-12", "1"},
		{"peak far out", zero1, "exp(-(x-1e6)^2)", "0,inf", "", "1"},
		{"end cut off", "identity 1,0", "sin(x)", "0,inf where x<=1000", "", "1000-sin(1000)"},
		{"tent map too deep to be exact", strings.Repeat("relu 2,0 4,-2 | identity 1,-1,0 | ", 40) + "identity 1,0", "0", "0,2^-38", "", "1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := certify(t, problem(t, c.net, c.target, c.domain), supnorm.Options{Tol: rat(t, c.tol)})
			assert.Equal(t, supnorm.Enclosed, result.Verdict, result.Reason)
			requireEncloses(t, result, c.sup)
		})
	}
}

func TestDecidesClaims(t *testing.T) {
	const elu = "elu:0.5 1,0 0,0 | identity 1,0,0"
	for _, c := range []struct {
		name, net, target, domain, eps string
		want                           supnorm.Verdict
	}{
		{"just true", zero1, "x*exp(-x)", "0,5", "0.367879441171442321595523770162", supnorm.Proved},
		{"just false", zero1, "x*exp(-x)", "0,5", "0.367879441171442321595523770161", supnorm.Refuted},
		{"exact tie", "leakyrelu:0.1 1,1/9 | identity 1,-1/15", "leakyrelu:0.2", "-1,1", "2/45", supnorm.Proved},
		{"tie at infinity", elu, "relu", "-inf,inf", "0.5", supnorm.Proved},
		{"constant tie", "tanh 1,1,0 | identity 1,0.1", "tanh(x+y)", "disk", "0.1", supnorm.Proved},
		{"exactly zero", "sigmoid 2,0 | identity 2,-1", "tanh", "-inf,inf", "0", supnorm.Proved},
		{"end that is hard to enclose", "tanh 1,0", "1+1/(1+x^2)", "[1e30*(sqrt(3)^2-3)+1000,inf)", "0.001", supnorm.Proved},
		{"unbounded", "tanh 1,0 | identity 1,0", "x", "0,inf", "1e6", supnorm.Refuted},
		{"unbounded oscillation", zero1, "x*sin(x)", "0,inf", "1000", supnorm.Refuted},
		{"overflowing difference", "relu 1e308,1,0 1e308,0,0 | identity 1e308,-1e308,0", "0", "[0,1]^2", "1", supnorm.Refuted},
		{"thin diagonal ridge", "relu 1e12,1e12,-299999999999 1e12,1e12,-3e11 1e12,1e12,-300000000001 | identity 1,-2,1,0", "x*y/10", "[0,1]^2", "0.5", supnorm.Refuted},
		{"perhaps undefined", zero1, "1e-9/(x^4-4*x^2+4)^(1/1000)", "0,2", "1", supnorm.Undecided},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := certify(t, problem(t, c.net, c.target, c.domain), supnorm.Options{Eps: rat(t, c.eps)})
			assert.Equal(t, c.want, result.Verdict, result.Reason)
		})
	}
}

func TestHopelessGoalsEndWithTrueBounds(t *testing.T) {
	for _, c := range []struct{ name, net, target, domain, eps, sup string }{
		{"zero that algebra misses", "tanh 1,0 | identity 1,0", "(exp(2*x)-1)/(exp(2*x)+1)", "-5,5", "", "0"},
		{"zero across a kink", "relu 1,1,0 | identity 1,0", "(sqrt((x+y)^2)+x+y)/2", "[-1,1]^2", "", "0"},
		{"loose tail", zero1, "sin(x)*cos(x)", "0,inf", "", "1/2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := certify(t, problem(t, c.net, c.target, c.domain), supnorm.Options{Eps: rat(t, c.eps), Threads: 1})
			assert.Equal(t, supnorm.Undecided, result.Verdict)
			assert.NotEmpty(t, result.Reason)
			assert.False(t, result.Upper.IsInf())
			requireEncloses(t, result, c.sup)
		})
	}
}

func TestRefusesIllPosedProblems(t *testing.T) {
	refusal := func(p supnorm.Problem) error {
		_, err := supnorm.Certify(t.Context(), p, supnorm.Options{})
		return err
	}
	var undefined *defined.UndefinedError
	require.ErrorAs(t, refusal(problem(t, zero1, "1/(x-1/3)", "0,1")), &undefined)
	assert.Equal(t, "1/3", undefined.Point[0].String())
	assert.ErrorIs(t, refusal(problem(t, sum, "0", "[0,1]^2 where x+y>=3")), supnorm.ErrEmptyDomain)
	assert.ErrorIs(t, refusal(problem(t, "tanh 1,0", "100*x", "-1,1 where x<=-0.5, x>=0.5")), supnorm.ErrEmptyDomain)
	assert.ErrorIs(t, refusal(problem(t, "tanh 1,0", "x", "[pi,pi] where x<=3")), supnorm.ErrEmptyDomain)
	assert.ErrorContains(t, refusal(problem(t, sum, "0", "[0,1]^3")), "dimension 3")
	assert.ErrorContains(t, refusal(problem(t, sum, "x;y", "[0,1]^2")), "dimension 2")
}

func TestNothingIsProvedWithoutAPointOfTheDomain(t *testing.T) {
	result, err := supnorm.Certify(t.Context(), problem(t, "tanh 1,0", "0", "[sqrt(2),sqrt(2)] where x^2<=2"), supnorm.Options{Eps: rat(t, "2")})
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	requireEncloses(t, result, "tanh(sqrt(2))")
}

func TestCancellationLeavesTrueBounds(t *testing.T) {
	// The error is greatest along a whole circle, so this tolerance is out of reach.
	p := problem(t, zero2, "(x^2+y^2)*exp(-x^2-y^2)", "[-2,2]^2")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen supnorm.Progress
	result, err := supnorm.Certify(ctx, p, supnorm.Options{Tol: rat(t, "1e-40"), Progress: func(progress supnorm.Progress) {
		if seen = progress; seen.Boxes > 0 {
			cancel()
		}
	}})
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	assert.Contains(t, result.Reason, "interrupted")
	requireEncloses(t, result, "1/e")
	requireEncloses(t, &supnorm.Result{Lower: seen.Lower, Upper: seen.Upper}, "1/e")

	result, err = supnorm.Certify(ctx, p, supnorm.Options{})
	require.NoError(t, err)
	requireEncloses(t, result, "1/e")
}

func TestRandomProblemsContainSampledErrors(t *testing.T) {
	activations := strings.Fields("relu leakyrelu:0.3 elu:2 celu:0.5 selu softplus:3 hardtanh relu6 tanh sigmoid gelu gelu:tanh")
	for seed := range uint64(120) {
		rng := rand.New(rand.NewPCG(seed, 1))
		inputs := 1 + rng.IntN(3)
		net, _ := nettest.Random(rng, inputs, activations...)
		x := func() string { return fmt.Sprintf("x%d", 1+rng.IntN(inputs)) }
		target := fmt.Sprintf("%s(%s*%s-0.1)+%s^2/3", nettest.Pick(rng, "sin", "atan", "erf", "abs", "exp", "gelu"), x(), x(), x())
		domain := fmt.Sprintf("[-1,1.5]^%d", inputs) + nettest.Pick(rng, "", "", " where "+x()+"^2+"+x()+"<=1")
		p := problem(t, net, target, domain)
		result := certify(t, p, supnorm.Options{BigOnly: inputs == 1 && seed%2 == 0})
		require.Equal(t, supnorm.Enclosed, result.Verdict, "seed %d: %s", seed, result.Reason)
		for range 10 {
			point := make([]expr.Const, inputs)
			for i := range point {
				point[i] = expr.FromRat(big.NewRat(min(max(rng.Int64N(300)-125, -100), 150), 100))
			}
			if p.Domain.Contains(point) {
				require.LessOrEqual(t, errorAt(p, point).Lo().Cmp(result.Upper), 0, "seed %d at %v", seed, point)
			}
		}
	}
}

// A second, idle input keeps a problem from the exact solver, which then is the oracle.
func TestSearchAgreesWithExactAnswers(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 2))
		net, formula := nettest.Random(rng, 1, "relu", "leakyrelu:0.3", "hardtanh")
		want := certify(t, problem(t, net, "abs(x-1/3)", "-2,3"), supnorm.Options{})
		require.NotNil(t, want.Exact)
		got := certify(t, problem(t, zero2, formula+"-abs(x1-1/3)", "[-2,3]x[0,0]"), supnorm.Options{Tol: rat(t, "1e-5")})
		requireEncloses(t, got, want.Exact.RatString())
	}
}
