package search_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/search"
)

func TestADeepReLUNetworkIsRelaxedAndItsTreeChecks(t *testing.T) {
	random, b := rand.New(rand.NewPCG(5, 6)), graph.NewBuilder(2)
	numbers := func(n int) (values []expr.Const) {
		for range n {
			values = append(values, expr.FromFloat64(random.NormFloat64()/2))
		}
		return values
	}
	relu, err := activation.Parse("relu")
	require.NoError(t, err)
	x := b.Input()
	for _, rows := range []int{16, 16, 16, 16, 16, 16, 16, 16, 1} {
		cols := b.Node(x).Size
		if x = b.Affine(x, graph.Dense(rows, cols, numbers(rows*cols)), numbers(rows)); rows > 1 {
			x = b.Apply(x, relu)
		}
	}
	domain, err := expr.ParseDomain("[-1,1]^2")
	require.NoError(t, err)
	problem := graph.Greatest(b.Finish(b.Entries(x)...), domain)

	goal := search.Goal{Margin: func(*big.Float) *big.Float { return big.NewFloat(1e-3) }}
	s := search.New(problem, goal, search.Options{Threads: 1, Record: true})
	require.True(t, s.Run(t.Context(), search.Unlimited))
	bounds, proof := s.Snapshot()
	require.True(t, bounds.Relaxed)

	for range 200 {
		point := []expr.Const{expr.FromFloat64(2*random.Float64() - 1), expr.FromFloat64(2*random.Float64() - 1)}
		values, err := problem.Graph.At(t.Context(), point, 53)
		require.NoError(t, err)
		require.LessOrEqual(t, values[0].Enclosure.Lo().Cmp(bounds.Upper), 0)
	}
	check := func(bound *big.Float, change float64) error {
		atMost, _ := new(big.Float).Add(bound, big.NewFloat(change)).Rat(nil)
		replay := certificate.Replay{Problem: problem, AtMost: atMost, Settings: proof.Settings, Threads: 1}
		return replay.Check(t.Context(), domain.Sides, proof.Trees[0].Tree)
	}
	require.NoError(t, check(bounds.Upper, 1e-9))
	require.Error(t, check(bounds.Lower, -1e-6))
}
