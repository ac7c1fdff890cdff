package taylor_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

// lookups returns a table of some formulas in two inputs, and its two derivatives.
func (r *rig[T]) lookups(table *expr.Table, formulas string) *graph.Graph {
	b := graph.NewBuilder(2)
	var arguments []graph.ID
	for _, e := range b.Program(nettest.Target(r, formulas, 2), b.Input())[:table.Arguments()] {
		arguments = append(arguments, b.Gather(e))
	}
	results := b.Entries(b.Lookup(table, arguments...))
	for input := range 2 {
		slope, err := b.Derivative(input, results[0])
		require.NoError(r, err)
		results = append(results, slope...)
	}
	return b.Finish(results...)
}

func tablesHold[T any](r *rig[T]) {
	for range 20 + 4*r.a.Block() {
		table := nettest.RandomTable(r, r.Rand, 2+r.IntN(12), 1+r.IntN(6))
		g := r.lookups(table, []string{"x;y", "x*y;sin(3*x)", "abs(x)-y^2;y"}[r.IntN(3)])
		p := &graph.Problem{Graph: g, Goal: r.condition(3, 1), Constraints: []graph.Condition{r.condition(3, 0)}}
		r.checkGraph(p, 1+r.IntN(3))
	}
}

func TestTablesHold(t *testing.T) { inEveryArithmetic(t, tablesHold[float64], tablesHold[big.Float]) }

func tablesAreTight[T any](r *rig[T]) {
	number := func(n int64) *big.Rat { return big.NewRat(n, 1) }
	grid := []*big.Rat{number(-1), number(0), number(1)}
	// This is |x|·(2 + y).
	table, err := expr.NewTable("", grid, []*big.Rat{number(-1), number(1)},
		[]*big.Rat{number(1), number(3), number(0), number(0), number(1), number(3)})
	require.NoError(r, err)
	along := func(y graph.ID) *graph.Graph {
		b := graph.NewBuilder(1)
		b.Constant(expr.Const{})
		return b.Finish(graph.Entry{Node: b.Lookup(table, b.Input(), y)})
	}
	r.atMost(r.remainder(along(0), 2, 0.5, 0.25), r.exactly(1e-12))
	// The best line is within 1/4 of 2|x| on [-1/4, 1/4].
	r.atMost(r.remainder(along(1), 2, 0, 0.25), r.exactly(0.25+1e-12))
}

func TestTablesAreTight(t *testing.T) {
	inRealArithmetics(t, tablesAreTight[float64], tablesAreTight[big.Float])
}
