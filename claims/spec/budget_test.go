package spec_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestABudgetBindsOnBothSidesOfTheTarget(t *testing.T) {
	source := &spec.Source{
		Language: spec.Flags, Domain: "[-9,9]", Budget: &spec.Budget{Target: "-4", Eps: []string{"1"}, Rel: []string{"1/4"}},
		Networks: map[string]graph.Function{spec.Net: nettest.Parse(t, "identity 1,0")},
	}
	s, err := source.Compile(t.Context(), nil)
	require.NoError(t, err)
	for x, want := range map[string]bool{"-6.1": false, "-6": true, "-2": true, "-1.9": false} {
		holds, certain := s.Claims[0].Holds.Holds(outputsAt(t, s, x))
		assert.True(t, certain && holds == want, x)
	}
}

func TestAnAllowanceIsAskedOnAllOfACallsArguments(t *testing.T) {
	source := &spec.Source{
		Language: spec.File, Networks: map[string]graph.Function{"f": nettest.Parse(t, "tanh 1,0")},
		Text: "input x in [-1,2]\nnetwork f = \"f\"\nrange f(x/3)",
	}
	exact, err := source.Compile(t.Context(), nil)
	require.NoError(t, err)
	var asked expr.Side
	_, err = source.CompileRounded(t.Context(), exact, func(_ graph.Function, box *expr.Domain) (*big.Rat, error) {
		asked = box.Sides[0]
		return big.NewRat(1, 1000), nil
	})
	require.NoError(t, err)
	require.NotNil(t, asked.Lo)
	assert.True(t, asked.Contains(expr.FromRat(big.NewRat(-1, 3))) && asked.Contains(expr.FromRat(big.NewRat(2, 3))), asked)
}
