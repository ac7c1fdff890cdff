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

// The table is 3 + x on a grid of 4,001 lines, too many to visit, but for a dip to -7 at 1/2.
func wideCellsTakeTheExtremes[T any](r *rig[T]) {
	var grid, entries []*big.Rat
	for i := int64(-2000); i <= 2000; i++ {
		grid, entries = append(grid, big.NewRat(i, 2000)), append(entries, big.NewRat(6000+i, 2000))
	}
	entries[3000] = big.NewRat(-7, 1)
	table, err := expr.NewTable("", grid, nil, entries)
	require.NoError(r, err)
	b := graph.NewBuilder(1)
	value := graph.Entry{Node: b.Lookup(table, b.Input())}
	slope, err := b.Derivative(0, value)
	require.NoError(r, err)

	// The values span [-7, 4], and the slopes at the dip are about ±21,000.
	r.atMost(r.exactly(5.5), r.remainder(b.Finish(value), 2, 0, 1))
	r.atMost(r.remainder(b.Finish(value), 2, 0, 1), r.exactly(5.5+1e-9))
	r.atMost(r.exactly(21000), r.remainder(b.Finish(slope...), 2, 0, 1))
}

func largeTablesHold[T any](r *rig[T]) {
	for range 4 {
		g := r.lookups(nettest.RandomTable(r, r.Rand, 150, 2+r.IntN(100)), "x;x*y")
		p := &graph.Problem{Graph: g, Goal: r.condition(3, 1), Constraints: []graph.Condition{r.condition(3, 0)}}
		r.checkGraph(p, 2)
	}
}

func TestLargeTables(t *testing.T) {
	inRealArithmetics(t, wideCellsTakeTheExtremes[float64], wideCellsTakeTheExtremes[big.Float])
	t.Run("hold", func(t *testing.T) { inRealArithmetics(t, largeTablesHold[float64], largeTablesHold[big.Float]) })
}
