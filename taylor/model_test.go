package taylor_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

func operationsHold[T any](r *rig[T]) {
	nodes := []expr.Node{{Op: expr.OpPowInt, N: 2}, {Op: expr.OpPowInt, N: 5}, {Op: expr.OpPowInt, N: -3}, {Op: expr.OpPowInt}}
	for _, op := range []expr.Op{expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpNeg, expr.OpPow, expr.OpAtan2, expr.OpMin, expr.OpMax} {
		nodes = append(nodes, expr.Node{Op: op})
	}
	for _, turns := range []int64{0, 1, 2, -3} {
		nodes = append(nodes, expr.Node{Op: expr.OpRotX, N: turns}, expr.Node{Op: expr.OpRotY, N: turns})
	}
	for _, text := range append([]string{"relu", "elu"}, elementary...) {
		nodes = append(nodes, lastNode(nettest.Target(r, text, 1)))
	}
	for _, node := range nodes {
		node.A, node.B = 0, 1
		f := expr.Program{Inputs: 2, Nodes: []expr.Node{{Op: expr.OpVar}, {Op: expr.OpVar, N: 1}, node}, Outputs: []int{2}}
		for range 3 {
			variables, order, lanes := 1+r.IntN(2), 1+r.IntN(4), r.lanes()
			p, q := r.randomModel(variables, r.IntN(order+1), lanes), r.randomModel(variables, r.IntN(order+1), lanes)
			result := taylor.Operate(r.a, variables, order, node, p, q)
			for i := range 2 * lanes {
				lane, t := i%lanes, r.intervals(r.point(variables))
				truth := f.Enclose([]*interval.Interval{r.member(p, lane, t), r.member(q, lane, t)}, r.prec)[0]
				r.within(truth, r.polynomial(result, lane, t), &result.Rem[lane], node.Op, node.N, order, lane)
			}
		}
	}
}

func TestOperationsHold(t *testing.T) {
	inEveryArithmetic(t, operationsHold[float64], operationsHold[big.Float])
}

// blank returns an encloser for models that a test makes itself. The first are errors, and any
// others constraints.
func (r *rig[T]) blank(variables, order, errors, constraints int) *taylor.Encloser[T] {
	b, p := graph.NewBuilder(1), new(graph.Problem)
	var atoms []graph.Condition
	for k := range errors {
		atoms = append(atoms, graph.Condition{Output: k}, graph.Condition{Output: k, Negated: true})
	}
	for k := range constraints {
		p.Constraints = append(p.Constraints, graph.Condition{Output: errors + k})
	}
	p.Graph, p.Goal = b.Finish(make([]graph.Entry, errors+constraints)...), graph.AllOf(atoms...)
	problem := taylor.Compile(r.a, p)
	low, high := expr.FromInt(-1), expr.FromInt(1)
	sides := make([]expr.Side, variables)
	for i := range sides {
		sides[i] = expr.Side{Lo: &low, Hi: &high}
	}
	return taylor.NewEncloser(r.a, problem, sides, order)
}

func restrictionsHold[T any](r *rig[T]) {
	for order := 1; order <= 12; order++ {
		variables, lanes := 1+r.IntN(min(3, 1+6/order)), r.lanes()
		p, parts := r.randomModel(variables, order, lanes), r.cells(variables, lanes)
		models := taylor.Models[T]{Outputs: []taylor.Model[T]{p, p}}
		restricted := r.blank(variables, order, 1, 1).Restrict(models, parts)
		for i := range 4 * lanes {
			lane, t := i%lanes, r.point(variables)
			truth := r.member(p, lane, r.place(parts, lane, t))
			for _, q := range restricted.Outputs {
				r.within(truth, r.polynomial(q, lane, r.intervals(t)), &q.Rem[lane], order, lane)
			}
		}
	}
}

func TestRestrictionsHold(t *testing.T) {
	inEveryArithmetic(t, restrictionsHold[float64], restrictionsHold[big.Float])
}

func boundsHold[T any](r *rig[T]) {
	excluded := 0
	for range 40 {
		variables, lanes := 1+r.IntN(3), r.lanes()
		var errors, constraints []taylor.Model[T]
		for range 1 + r.IntN(2) {
			errors = append(errors, r.randomModel(variables, r.IntN(4), lanes))
		}
		for range r.IntN(3) {
			g := r.randomModel(variables, r.IntN(3), lanes)
			if g.Degree > 0 && r.IntN(3) > 0 {
				r.a.Copy(g.Coef[:lanes], r.vector(make([]float64, lanes))) // the boundary crosses the centre
			}
			constraints = append(constraints, g)
		}
		models := taylor.Models[T]{Outputs: slices.Concat(errors, constraints)}
		bounds := r.blank(variables, 3, len(errors), len(constraints)).Bound(models)
		for i := range 4 * lanes {
			lane, t := i%lanes, r.point(variables)
			for v := range t {
				if i < lanes {
					t[v] = r.float(&bounds.Peak[v*lanes+lane])
				}
			}
			at, inside := r.intervals(t), true
			for _, g := range constraints {
				inside = inside && r.member(g, lane, at).Hi().Sign() <= 0
			}
			if bounds.Excess != nil && r.float(&bounds.Excess[lane]) > 0 {
				excluded++
				if inside {
					r.Fatalf("a cell with the point %v of the domain is excluded", t)
				}
			}
			for _, p := range errors {
				if value := r.member(p, lane, at); inside {
					r.atMost(value.Abs(value), r.value(&bounds.Upper[lane]), t, lane)
				}
			}
		}
	}
	r.atMost(r.exactly(1), r.exactly(float64(excluded)), "cells excluded")
}

func TestBoundsHold(t *testing.T) { inEveryArithmetic(t, boundsHold[float64], boundsHold[big.Float]) }

func lostModelsStayLost[T any](r *rig[T]) {
	lanes := r.a.Block()
	for _, lost := range r.vector([]float64{math.Inf(1), math.Inf(-1)}) {
		// Rows 0 to 3 are the coefficients, and row 4 the remainder.
		for row := range 5 {
			whole, broken := r.randomModel(1, 3, lanes), r.randomModel(1, 3, lanes)
			if row < 4 {
				r.a.Set(&broken.Coef[row*lanes], &lost)
			} else {
				r.a.Set(&broken.Rem[0], &lost)
			}
			e, list := r.blank(1, 3, 3, 1), []taylor.Model[T]{whole, broken, whole, broken}
			models := taylor.Models[T]{Outputs: list}
			for _, bounds := range []func() taylor.Bounds[T]{
				func() taylor.Bounds[T] { return e.Bound(models) },
				func() taylor.Bounds[T] { return e.Bound(e.Restrict(models, r.cells(1, lanes))) },
			} {
				b := bounds()
				if r.a.Big(&b.Upper[0]) != nil {
					r.Fatalf("row %d is lost, but the bound is %g", row, r.float(&b.Upper[0]))
				}
				r.atMost(r.exactly(math.Min(r.float(&b.Excess[0]), 1)), r.exactly(0), "excess", row)
			}
		}
	}
}

func TestLostModelsStayLost(t *testing.T) {
	inRealArithmetics(t, lostModelsStayLost[float64], lostModelsStayLost[big.Float])
}
