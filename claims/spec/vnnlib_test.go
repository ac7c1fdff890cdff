package spec_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// drawn is a text with its meaning in Go, at values of X_0, X_1, Y_0 and Y_1. On the small
// integers and halves that are drawn, float64 is exact.
type drawn[V any] struct {
	text string
	at   func(values []float64) V
}

func combined[A, V any](operator string, a, b drawn[A], f func(a, b A) V) drawn[V] {
	text := fmt.Sprintf("(%s %s %s)", operator, a.text, b.text)
	return drawn[V]{text, func(values []float64) V { return f(a.at(values), b.at(values)) }}
}

func drawTerm(random *rand.Rand, depth int) drawn[float64] {
	if depth == 0 && random.IntN(2) == 0 {
		x := float64(random.IntN(9)-4) / 2
		return drawn[float64]{fmt.Sprint(x), func([]float64) float64 { return x }}
	} else if depth == 0 {
		i := random.IntN(6) % 4
		return drawn[float64]{[]string{"X_0", "X_1", "Y_0", "Y_1"}[i], func(values []float64) float64 { return values[i] }}
	}
	i := random.IntN(3)
	return combined("+-*"[i:i+1], drawTerm(random, random.IntN(depth)), drawTerm(random, random.IntN(depth)),
		func(a, b float64) float64 { return []float64{a + b, a - b, a * b}[i] })
}

func drawFormula(random *rand.Rand, depth int) drawn[bool] {
	if depth == 0 {
		i := random.IntN(10) % 6
		return combined([]string{"<=", ">=", "<", ">", "=", "!="}[i],
			drawTerm(random, random.IntN(3)), drawTerm(random, 0),
			func(a, b float64) bool { return []bool{a <= b, a >= b, a < b, a > b, a == b, a != b}[i] })
	}
	a, i := drawFormula(random, depth-1), random.IntN(6)%4
	if i == 3 {
		return drawn[bool]{"(not " + a.text + ")", func(values []float64) bool { return !a.at(values) }}
	}
	return combined([]string{"and", "or", "=>"}[i], a, drawFormula(random, random.IntN(depth)),
		func(a, b bool) bool { return []bool{a && b, a || b, !a || b}[i] })
}

// holdsAt evaluates conditions exactly.
func holdsAt(t *testing.T, g *graph.Graph, conditions []graph.Condition, point []expr.Const) bool {
	values, err := g.ValuesAt(t.Context(), point, 64)
	require.NoError(t, err)
	return !slices.ContainsFunc(conditions, func(c graph.Condition) bool {
		holds, certain := c.Holds(values)
		require.True(t, certain)
		return !holds
	})
}

func TestAnInputIsUnsafeJustIfSomeClaimOfItsPropertyFails(t *testing.T) {
	const header = `(declare-const X_0 Real) (declare-const X_1 Real) (declare-const Y_0 Real) (declare-const Y_1 Real)
		(assert (<= -1.5 X_0 1.5)) (assert (<= -1 X_1 2))`
	b := graph.NewBuilder(2)
	weights := []expr.Const{expr.FromInt(1), expr.FromInt(-1), expr.FromInt(2), expr.FromInt(1)}
	net := b.Finish(b.Entries(b.Affine(b.Input(), graph.Dense(2, 2, weights), nil))...)
	random, divided := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		first, second := drawFormula(random, random.IntN(5)), drawFormula(random, random.IntN(3))
		text := fmt.Sprintf("%s (assert %s) (assert %s)", header, first.text, second.text)
		source := spec.Source{Language: spec.VNNLIB, Text: text, Networks: map[string]graph.Function{spec.Net: net}}
		s, err := source.Compile(t.Context(), nil)
		if errors.Is(err, spec.ErrVacuous) {
			s, err = new(spec.Spec), nil
		}
		require.NoError(t, err, text)
		var problems []*graph.Problem
		for i := range s.Claims {
			problems, divided = append(problems, s.ClaimProblem(i)), divided+min(i, 1)
		}
		for place := range 81 {
			x, y := float64(place/9-4)/2, float64(place%9-4)/2
			values, point := []float64{x, y, x - y, 2*x + y}, []expr.Const{expr.FromFloat64(x), expr.FromFloat64(y)}
			unsafe := -1.5 <= x && x <= 1.5 && -1 <= y && first.at(values) && second.at(values)
			fails := slices.ContainsFunc(problems, func(p *graph.Problem) bool {
				return slices.EqualFunc(p.Sides, point, expr.Side.Contains) && holdsAt(t, p.Graph, p.Constraints, point) &&
					!holdsAt(t, p.Graph, []graph.Condition{p.Goal}, point)
			})
			require.Equal(t, unsafe, fails, "%s at %v", text, values)
			if unsafe {
				require.True(t, slices.EqualFunc(s.Sides, point, expr.Side.Contains) && holdsAt(t, s.Graph, s.Where, point), text)
			}
		}
	}
	require.Greater(t, divided, 20)
}
