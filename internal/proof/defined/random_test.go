package defined_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

var problems = flag.Int("problems", 600, "how many random problems to check")

// randomExpression draws on few constants, so that ties and cancellations are common.
func randomExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return oneOf(random, "x", "x", "x", "y", "y", "1", "2", "0.1", "(x-0.1)", "x^2", "(x^2+y^2)")
	}
	form := oneOf(random,
		"(@+@)", "(@+@)", "(@-@)", "(@-@)", "(@-@)", "(@*@)", "(@*@)", "(@/@)", "(-@)", "(@)^2", "(@)^3", "(@)^(@)",
		"abs(@)", "min(@,@)", "max(@,@)", "sqrt(@)", "exp(@)", "log(@)", "log1p(@)", "expm1(@)", "sin(@)", "cos(@)", "tan(@)",
		"atan(@)", "tanh(@)", "erf(@)", "relu(@)", "elu(@)", "leakyrelu(@,-1)", "leakyrelu(@,2)", "selu(@)", "gelu(@)", "softplus(@)", "hardtanh(@)",
		"asin(@)", "acos(@)", "acosh(@)", "atanh(@)", "log2(@)", "cbrt(@)", "sinc(@)", "atan2(@,@)", "hardswish(@)", "softsign(@)")
	for strings.Contains(form, "@") {
		form = strings.Replace(form, "@", randomExpression(random, random.IntN(depth)), 1)
	}
	return form
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomProblem(random *rand.Rand) string {
	side := func() string { return oneOf(random, "[-1,1]", "[0,1]", "[0.1,1]", "[-1,0]", "[1,2]", "[0.1,0.1]") }
	operand := randomExpression(random, 3) + oneOf(random, "+", "-") + randomExpression(random, 2)
	where := oneOf(random, "", "", " where x^2+y^2<=1", " where x>y", " where 2*x<=1", " where x>=0.1, y>=0", " where x*y>=0.1")
	return fmt.Sprintf("%s(%s) on %sx%s%s", oneOf(random, "sqrt", "sqrt", "log", "1/"), operand, side(), side(), where)
}

// Plain evaluation at points, which shares nothing with the prover's rules, is the judge.
func TestVerdictsAgreeWithEvaluation(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var proved, refused int
	for range *problems {
		problem := randomProblem(random)
		targetText, domainText, _ := strings.Cut(problem, " on ")
		target, err := expr.ParseTarget(targetText, 2)
		if err != nil {
			continue // A constant part is undefined.
		}
		domain, err := expr.ParseDomain(domainText)
		require.NoError(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		err = defined.Check(ctx, target, domain)
		cancel()

		var undefined *defined.UndefinedError
		switch {
		case err == nil:
			proved++
			for _, point := range grid(domain) {
				require.False(t, target.At(point, 64)[0].Enclosure.IsEmpty(), "%s at %v", problem, point)
			}
		case errors.As(err, &undefined) && !undefined.Approximate:
			refused++
			require.True(t, domain.Contains(undefined.Point), "%s: %v", problem, err)
			require.False(t, target.At(undefined.Point, 512)[0].Enclosure.Defined(), "%s: %v", problem, err)
		}
	}
	assert.Greater(t, proved, *problems/5)
	assert.Greater(t, refused, *problems/5)
}

func TestWhatHoldsHoldsOnAGrid(t *testing.T) {
	random, shown := rand.New(rand.NewPCG(3, 4)), 0
	for range 200 {
		text := randomExpression(random, 2) + "-" + randomExpression(random, 1) + ";" + randomExpression(random, 1)
		_, domain := parse(t, "x on "+oneOf(random, "[0,1]^2", "[-1,1]^2", "[-1,2]x[0,1] where x>y"))
		target, err := expr.ParseTarget(text, 2)
		if err != nil || defined.Check(t.Context(), target, domain) != nil {
			continue
		}
		p := graph.Greatest(graph.FromProgram(target), domain)
		atom := func(output int) graph.Condition {
			return graph.Condition{Output: output, Negated: random.IntN(2) == 0, Strict: random.IntN(2) == 0}
		}
		p.Goal = []graph.Condition{atom(0), graph.AllOf(atom(0), atom(1)), graph.AnyOf(atom(0), atom(1))}[random.IntN(3)]
		if holds, _ := defined.Holds(t.Context(), p); !holds {
			continue
		}
		shown++
		for _, point := range grid(domain) {
			outputs, err := p.Graph.ValuesAt(t.Context(), point, 128)
			require.NoError(t, err)
			holds, certain := p.Goal.Holds(outputs)
			require.False(t, certain && !holds && domain.Contains(point), "%+v of %s fails at %v", p.Goal, text, point)
		}
	}
	assert.Greater(t, shown, 20)
}

func grid(domain *expr.Domain) [][]expr.Const {
	hundredths := []int64{-100, -71, -30, -1, 0, 1, 10, 11, 50, 60, 80, 99, 100, 101, 150, 200}
	var points [][]expr.Const
	for _, x := range hundredths {
		for _, y := range hundredths {
			if point := []expr.Const{expr.FromRat(big.NewRat(x, 100)), expr.FromRat(big.NewRat(y, 100))}; domain.Contains(point) {
				points = append(points, point)
			}
		}
	}
	return points
}
