package asymptote

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
)

// randomFormula is defined on the whole line.
func randomFormula(rng *rand.Rand, depth int) string {
	if depth == 0 {
		return nettest.Pick(rng, "x", "x", "x", "(-x)", "(x/3)", "(x-2)", "(1/(1+abs(x)))", "exp(-x)", "1", "(-2)", "pi")
	}
	shape := nettest.Pick(rng, "A+B", "A-B", "A*B", "A*B", "A/(1+B^2)", "A/(2+sin(B))", "A/exp(B)", "max(A,B)", "min(A,B)", "abs(A)",
		"A^2", "A^3", "A^10", "sqrt(1+A^2)", "sqrt(abs(A))", "(1+abs(A))^(-1/3)", "(1+A^2)^B", "exp(A)", "expm1(A)", "log(2+abs(A))",
		"log1p(exp(A))", "sin(A)", "cos(A)", "atan(A)", "tanh(A)", "erf(A)", "sigmoid(A)", "softplus(A,2)", "gelu(A)", "celu(A,2)",
		"relu6(A)", "leakyrelu(A,-2)", "silu(A)", "mish(A)", "hardswish(A)", "softsign(A)", "sinh(A)", "cosh(A)",
		"asinh(A)", "acosh(1+A^2)", "asin(softsign(A))", "acos(1/(1+A^2))", "log2(2+abs(A))", "cbrt(A)", "erfc(A)", "sinc(A)",
		"atan2(A,1+B^2)", "atan2(1+A^2,B)", "tan(1/(1+A^2))")
	return "(" + strings.NewReplacer("A", randomFormula(rng, depth-1), "B", randomFormula(rng, rng.IntN(depth))).Replace(shape) + ")"
}

// An expansion claims more than a bound: at each t it holds the function's value, however
// fast that grows or decays.
func TestExpansionsHoldTheirFunctions(t *testing.T) {
	const prec = 300
	rng := rand.New(rand.NewPCG(8, 8))
	for range 1500 {
		formula := randomFormula(rng, 1+rng.IntN(4))
		target, err := expr.ParseFormula(formula, 1)
		if err != nil {
			require.ErrorContains(t, err, "constant") // a tower of exponentials is past the parser's range
			continue
		}
		direction := 2*rng.IntN(2) - 1
		start := big.NewRat(int64(direction)*[]int64{-7, 0, 7, 25, 200}[rng.IntN(5)], 2)
		h, x := newHalfLine(start, direction, 64)
		f := h.outputs(graph.FromProgram(target), x)[0]
		whole := h.values(f)
		for _, step := range []int64{0, 1, 9, 1000} {
			at := interval.New(prec).SetRat(addRats(h.start, big.NewRat(step, 1)))
			value := target.Enclose([]*interval.Interval{evaluate(x, at)}, prec)[0]
			note := fmt.Sprintf("%s from %s towards %d, %d further", formula, start, direction, step)
			require.False(t, interval.New(prec).Intersect(value, evaluate(f, at)).IsEmpty(), note)
			require.False(t, interval.New(prec).Intersect(value, whole).IsEmpty(), note)
		}
	}
}

func evaluate(f expansion, t *interval.Interval) *interval.Interval {
	fresh := func() *interval.Interval { return interval.New(t.Prec()) }
	sum := fresh()
	for _, term := range f {
		z := fresh().SetRat(term.coefficient.exact)
		if term.coefficient.rest != nil {
			z.Add(z, term.coefficient.rest)
		}
		z.Mul(z, fresh().Exp(fresh().Mul(fresh().SetRat(term.order.rate), t)))
		z.Mul(z, fresh().Pow(t, fresh().SetRat(term.order.power)))
		z.Mul(z, fresh().Pow(fresh().Log(t), fresh().SetRat(term.order.log)))
		sum.Add(sum, z)
	}
	return sum
}
