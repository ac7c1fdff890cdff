package taylor_test

import (
	"context"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/taylor"
)

// normalized applies a formula to two entries of 3v/(1+Σv), where v is a function of a network's outputs.
func (r *rig[T]) normalized(scale float64, inner, formula string) *graph.Graph {
	b := graph.NewBuilder(2)
	net := r.network([]int{2, 3}, func(int) float64 { return scale }, "identity")
	v := b.Gather(b.Call(net.Graph(), b.Input())...)
	if inner == "square" {
		v = b.Arithmetic(expr.OpMul, v, v)
	} else {
		v = b.Apply(v, activation.Of(activation.Exp))
	}
	third := expr.FromRat(big.NewRat(1, 3))
	means := b.Affine(v, graph.Dense(3, 3, slices.Repeat([]expr.Const{third}, 9)), slices.Repeat([]expr.Const{third}, 3))
	shares := b.Entries(b.Arithmetic(expr.OpDiv, v, means))
	results := b.Program(nettest.Target(r, formula, 2), b.Gather(shares[2], shares[0]))
	return b.Finish(append(results, graph.Entry{Node: means, Index: 1})...)
}

func rangesHold[T any](r *rig[T]) {
	for _, formula := range []string{"x-y", "-x+y", "x*y", "max(x,y)", "min(x,y)", "-(x^2)", "log(x+1)-sqrt(y)"} {
		for _, inner := range []string{"exp", "square"} {
			g := r.normalized(r.scale(-1, 1), inner, formula)
			sides := slices.Repeat([]expr.Side{{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))}}, 2)
			compiled := taylor.Compile(r.a, &graph.Problem{Graph: g, Goal: graph.Condition{}})
			e, cells := taylor.NewEncloser(r.a, compiled, sides, 1+r.IntN(3)), r.cells(2, r.lanes())
			models := e.Enclose(cells)
			for i := range 2 * cells.Lanes {
				lane, t := i%cells.Lanes, r.point(2)
				truth, err := g.ValuesOn(context.Background(), r.place(cells, lane, t), r.prec)
				require.NoError(r, err)
				for k, f := range models.Outputs {
					low, high := models.Range(k)
					r.atMost(r.value(&low[lane]), truth[k].Enclosure, formula, inner, k)
					r.atMost(truth[k].Enclosure, r.value(&high[lane]), formula, inner, k)
					r.within(truth[k].Enclosure, r.polynomial(f, lane, r.intervals(t)), &f.Rem[lane], formula, inner, k)
				}
			}
			r.checkGraph(&graph.Problem{Graph: g, Goal: r.condition(2, 2), Constraints: []graph.Condition{{Negated: true, Output: 1}}}, 2)
		}
	}
}

func TestRangesHold(t *testing.T) { inEveryArithmetic(t, rangesHold[float64], rangesHold[big.Float]) }

// On [-1,1], 1/(1+exp(9x-12)) runs from 1 down to 0.95257. A model alone overshoots both ends.
func saturatedQuotientsAreBounded[T any](r *rig[T]) {
	b := graph.NewBuilder(1)
	powers := b.Apply(b.Gather(b.Call(nettest.Parse(r, "identity 9,-12").Graph(), b.Input())...), activation.Of(activation.Exp))
	g := b.Finish(b.Program(nettest.Target(r, "1/(1+x)", 1), powers)...)
	for _, c := range []struct {
		negated   bool
		low, high float64
	}{{false, 0.9999, 1.0001}, {true, -0.9526, -0.9525}} {
		compiled := taylor.Compile(r.a, &graph.Problem{Graph: g, Goal: graph.Condition{Negated: c.negated}})
		bounder := taylor.NewBounder(r.a, compiled, nettest.Domain(r, "[-1,1]").Sides, 3)
		for _, inherits := range []bool{false, true} {
			var states [][]T
			if inherits {
				states = slices.Repeat([][]T{bounder.State(0)}, r.a.Block())
			}
			upper := r.float(&bounder.Bound(r.copies(0, 1), states).Upper[0])
			require.True(r, c.low < upper && upper < c.high, "%v, %v", c, upper)
			r.checked++
		}
	}
}

func TestSaturatedQuotientsAreBounded(t *testing.T) {
	inRealArithmetics(t, saturatedQuotientsAreBounded[float64], saturatedQuotientsAreBounded[big.Float])
}

// The sum of positive terms is rounded, and so are its weights and bias.
func sumsOfRangesHold[T any](r *rig[T]) {
	for _, neuron := range []string{"1/3,0", "1e-9,1/3"} {
		net, x := nettest.Parse(r, "identity "+neuron), r.constants(0, 0.7).Coef[:r.a.Block()]
		sum := taylor.AffineAt(r.a, net, x)
		r.within(net.Enclose(r.intervals([]float64{r.float(&x[0])}), r.prec)[0], r.value(&sum.Coef[0]), &sum.Rem[0], neuron)
	}
}

func TestRoundingOfSumsOfRanges(t *testing.T) {
	inEveryArithmetic(t, sumsOfRangesHold[float64], sumsOfRangesHold[big.Float])
}

func emptyRangesLeaveNoNegativeRemainder[T any](r *rig[T]) {
	end := func(x float64) []T { return r.vector(slices.Repeat([]float64{x}, r.a.Block())) }
	r.atMost(r.exactly(0), r.value(&taylor.RemainderOnRange(r.a, end(2), end(1))[0]))
}

func TestEmptyRangesLeaveNoNegativeRemainder(t *testing.T) {
	inRealArithmetics(t, emptyRangesLeaveNoNegativeRemainder[float64], emptyRangesLeaveNoNegativeRemainder[big.Float])
}
