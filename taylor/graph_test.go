package taylor_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// condition draws a condition on that many outputs.
func (r *rig[T]) condition(outputs, depth int) graph.Condition {
	if depth == 0 || r.IntN(4) == 0 {
		return graph.Condition{Output: r.IntN(outputs), Negated: r.IntN(2) == 0}
	}
	terms := []graph.Condition{r.condition(outputs, depth-1), r.condition(outputs, depth-1)}
	return []graph.Condition{graph.AllOf(terms...), graph.AnyOf(terms...)}[r.IntN(2)]
}

// checkGraph compares a problem on [-1,1]ⁿ with plain intervals at points of random cells.
func (r *rig[T]) checkGraph(p *graph.Problem, order int) {
	variables := p.Graph.Inputs()
	sides := slices.Repeat([]expr.Side{{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))}}, variables)
	compiled := taylor.Compile(r.a, p)
	e := taylor.NewEncloser(r.a, compiled, sides, order)
	e.Enclose(r.cells(variables, r.lanes())) // leaves stale numbers in the pool
	if r.IntN(2) == 0 {
		taylor.Release(e)
	}
	cells := r.cells(variables, r.lanes())
	models := e.Enclose(cells)
	bounds := e.Bound(models)
	values := taylor.NewEncloser(r.a, compiled, sides, 0).Evaluate(taylor.Cells[T]{Lanes: cells.Lanes, Center: cells.Center})
	at := func(lane int, t []float64) []expr.Value {
		outputs, err := p.Graph.ValuesOn(context.Background(), r.place(cells, lane, t), r.prec)
		require.NoError(r, err)
		return outputs
	}
	for lane := range cells.Lanes {
		t := r.point(variables)
		truth := at(lane, t)
		for k, f := range models.Outputs {
			r.within(truth[k].Enclosure, r.polynomial(f, lane, r.intervals(t)), &f.Rem[lane], order, lane)
		}
		if inside, _ := p.Constraints[0].Holds(truth); inside {
			r.atMost(p.Goal.Excess(truth).Enclosure, r.value(&bounds.Upper[lane]), "upper")
			r.atMost(r.value(&bounds.Excess[lane]), r.exactly(0), "excess")
		}
		truth = at(lane, make([]float64, variables))
		r.atMost(r.value(&values.Lower[lane]), p.Goal.Excess(truth).Enclosure, "lower")
		r.atMost(p.Constraints[0].Excess(truth).Enclosure, r.value(&values.Outside[lane]), "outside")
		r.atMost(p.Constraints[0].Not().Excess(truth).Enclosure, r.value(&values.Inside[lane]), "inside")
	}
}

func graphsHold[T any](r *rig[T]) {
	for range 16 + 5*r.a.Block() {
		g := nettest.RandomGraph(r.Rand, 1+r.IntN(3), 3, 1+r.IntN(12), true)
		require.NoError(r, g.Validate())
		r.checkGraph(&graph.Problem{Graph: g, Goal: r.condition(3, 2), Constraints: []graph.Condition{r.condition(3, 2)}}, 1+r.IntN(4))
	}
}

func TestGraphsHold(t *testing.T) { inEveryArithmetic(t, graphsHold[float64], graphsHold[big.Float]) }

// remainder is that of a graph's first output on a cell of [-1,1].
func (r *rig[T]) remainder(g *graph.Graph, order int, center, radius float64) *interval.Interval {
	domain, err := expr.ParseDomain("[-1,1]")
	require.NoError(r, err)
	e := taylor.NewEncloser(r.a, taylor.Compile(r.a, graph.Greatest(g, domain)), domain.Sides, order)
	return r.value(&e.Enclose(r.copies(center, radius)).Outputs[0].Rem[0])
}

// A kink's error reaches the output along two paths with opposite signs, and only the sweep sees that.
func errorsCancelAcrossBranches[T any](r *rig[T]) {
	b := graph.NewBuilder(1)
	kinks := b.Gather(b.Call(nettest.Parse(r, "relu 1,0 2,0").Graph(), b.Input())...)
	twice := b.Arithmetic(expr.OpAdd, kinks, kinks)
	nothing := b.Arithmetic(expr.OpSub, b.Arithmetic(expr.OpSub, twice, kinks), kinks)
	r.atMost(r.remainder(b.Finish(b.Entries(nothing)...), 2, 0, 1), r.exactly(1e-12))
}

func TestErrorsCancelAcrossBranches(t *testing.T) {
	inRealArithmetics(t, errorsCancelAcrossBranches[float64], errorsCancelAcrossBranches[big.Float])
}

// The branch that is not taken is undefined.
func choicesIgnoreTheOtherBranch[T any](r *rig[T]) {
	b := graph.NewBuilder(1)
	branches := b.Program(nettest.Target(r, "log(x); x^2", 1), b.Input())
	g := b.Finish(graph.Entry{Node: b.Choose(b.Input(), branches[0].Node, branches[1].Node)})
	r.atMost(r.remainder(g, 2, -0.5, 0.25), r.exactly(1e-12))
	values, err := g.ValuesOn(context.Background(), []*interval.Interval{r.exactly(-0.5)}, r.prec)
	require.NoError(r, err)
	require.Equal(r, "true 0.25", fmt.Sprint(values[0].Enclosure.Defined(), values[0].Enclosure.Hi()))
}

func TestChoicesIgnoreTheOtherBranch(t *testing.T) {
	inRealArithmetics(t, choicesIgnoreTheOtherBranch[float64], choicesIgnoreTheOtherBranch[big.Float])
}

// The factor and its product with the input are both rounded, and the input is exact.
func multiplesHold[T any](r *rig[T]) {
	for n := range 40 {
		g := graph.FromProgram(nettest.Target(r, fmt.Sprintf("x*(%d/97)", 50+n), 1))
		e := &graph.Problem{Graph: g}
		x := r.constants(0, 0.5+r.Float64()/2, 0)
		y := taylor.LastStep(r.a, e, x)
		truth := g.Enclose([]*interval.Interval{r.value(&x.Coef[0])}, r.prec)[0]
		r.within(truth, r.value(&y.Coef[0]), &y.Rem[0], n)
	}
}

func TestRoundingOfMultiples(t *testing.T) {
	inEveryArithmetic(t, multiplesHold[float64], multiplesHold[big.Float])
}
