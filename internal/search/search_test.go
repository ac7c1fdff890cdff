package search_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/search"
)

func greatest(t *testing.T, formula, box string) *graph.Problem {
	domain, err := expr.ParseDomain(box)
	require.NoError(t, err)
	return graph.Greatest(graph.FromProgram(nettest.Target(t, formula, len(domain.Sides))), domain)
}

func replay(t *testing.T, p *graph.Problem, s *search.Search, atMost *big.Rat) error {
	_, proof := s.Snapshot()
	r := certificate.Replay{Problem: p, AtMost: atMost, Settings: proof.Settings}
	return r.Check(t.Context(), p.Sides, proof.Trees[0].Tree)
}

func within(margin float64) search.Goal {
	return search.Goal{Margin: func(*big.Float) *big.Float { return big.NewFloat(margin) }}
}

func TestClaimsCountStrictness(t *testing.T) {
	for _, c := range []struct {
		formula, box  string
		strict, holds bool
	}{
		{"-relu(x)", "[0,1]", false, true},
		{"-relu(x)", "[0,1]", true, false},
		{"-abs(x-0.3)-abs(y-1/7)", "[0,1]^2", true, false},
		{"-(x-0.3)^2", "[0,1]", true, false},
		{"max(x,y)-relu(x-y)-y", "[-1,1]^2", false, true},
		{"x-y", "[0,1]^2 where x<y", true, true},
		{"sin(x)*cos(x)*y-0.51", "[0,1]^2", true, true},
		{"sin(x)*cos(x)*y-0.49", "[0,1]^2", false, false},
	} {
		p := greatest(t, c.formula, c.box)
		p.Goal.Strict = c.strict
		s := search.New(p, search.Goal{Holds: true}, search.Options{Record: true})
		require.True(t, s.Run(t.Context(), 1e9), c)
		assert.Equal(t, [2]bool{c.holds, !c.holds}, [2]bool{s.Bounds().Proved, s.Bounds().Refuted}, c)
		assert.Equal(t, c.holds, replay(t, p, s, nil) == nil, c)
		witness, err := s.Witness(t.Context())
		require.NoError(t, err)
		assert.Equal(t, !c.holds, witness.Fails, c)
	}
}

func TestANegativeSupIsEnclosedInTurnsAndTightened(t *testing.T) {
	for _, record := range []bool{false, true} {
		p := greatest(t, "sin(3*x)*cos(3*x)+cos(2*y)*sin(2*y)-3", "[-4,4]^2")
		s, turns := search.New(p, within(1e-2), search.Options{Record: record}), 0
		for _, margin := range []float64{1e-2, 1e-9} {
			for s.SetGoal(within(margin)); !s.Run(t.Context(), 1e4); {
				turns++
			}
			lower, _ := s.Bounds().Lower.Float64()
			upper, _ := s.Bounds().Upper.Float64()
			require.True(t, lower <= -2 && -2 <= upper && upper-lower <= 1.01*margin, "[%v, %v]", lower, upper)
		}
		assert.Greater(t, turns, 2)
		if record {
			upper, _ := s.Bounds().Upper.Rat(nil)
			require.NoError(t, replay(t, p, s, upper.Add(upper, big.NewRat(1, 1e12))))
			assert.Error(t, replay(t, p, s, big.NewRat(-2001, 1000)))
		}
	}
}

func TestGivingUpTakesTheSameWorkEachTime(t *testing.T) {
	goal := within(1e-12)
	goal.Hopeless = func(*big.Float) (cutoff.Reason, search.Work) { return cutoff.TooSmall, 1e7 }
	giveUp := func() search.Bounds {
		s := search.New(greatest(t, "sin(9*x*y*z)*cos(9*x*y*z)", "[0,1]^3"), goal, search.Options{Threads: 1})
		require.True(t, s.Run(t.Context(), search.Unlimited))
		return s.Bounds()
	}
	first := giveUp()
	assert.Equal(t, cutoff.TooSmall, first.Reason)
	assert.Equal(t, first.Cells, giveUp().Cells)
}
