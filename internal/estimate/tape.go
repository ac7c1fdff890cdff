package estimate

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Program returns p in float64.
func Program(p *expr.Program) Map { return Network(graph.FromProgram(p)) }

// Network returns f in float64.
func Network(f graph.Function) Map {
	g := f.Graph()
	t, inputs := &tape{values: make([]float64, g.Inputs())}, make([]slot, g.Inputs())
	for i := range inputs {
		inputs[i] = slot(i)
	}
	results, _ := graph.Walk[slot](g, t, inputs) // a tape never fails
	return func(x []float64) []float64 {
		copy(t.values, x[:len(inputs)])
		for _, s := range t.steps {
			t.values[s.result] = s.compute(t.values)
		}
		y := make([]float64, len(results))
		for k, result := range results {
			y[k] = t.values[result]
		}
		return y
	}
}

// slot is the place of a value on a tape.
type slot int32

// tape is the [graph.Algebra] that records what to compute, so that constants are rounded only once.
type tape struct {
	values []float64
	steps  []step
}

type step struct {
	result  slot
	compute func(values []float64) float64
}

func (t *tape) record(compute func([]float64) float64) slot {
	result := t.Constant(expr.Const{})
	t.steps = append(t.steps, step{result, compute})
	return result
}

func (t *tape) Constant(c expr.Const) slot {
	x, _ := c.Float64()
	t.values = append(t.values, x)
	return slot(len(t.values) - 1)
}

func (t *tape) Sum(row graph.Row, bias expr.Const, x []slot) slot {
	type term struct {
		weight float64
		slot   slot
	}
	terms := make([]term, 0, len(row.Weights))
	for k, w := range row.Weights {
		if !w.IsZero() {
			weight, _ := w.Float64()
			terms = append(terms, term{weight, x[row.Column(k)]})
		}
	}
	shift, _ := bias.Float64()
	return t.record(func(values []float64) float64 {
		sum := 0.0
		for _, t := range terms {
			sum += t.weight * values[t.slot]
		}
		return sum + shift
	})
}

func (t *tape) Operate(operation expr.Node, a, b slot) slot {
	f := Operation(&operation)
	return t.record(func(values []float64) float64 { return f(values[a], values[b]) })
}

func (t *tape) Choose(test, then, otherwise slot) slot {
	return t.record(func(values []float64) float64 { return Choice(values[test], values[then], values[otherwise]) })
}

func (t *tape) Err() error { return nil }

// Choice is then where test ≥ 0, otherwise where it is negative, and NaN if the test is.
func Choice(test, then, otherwise float64) float64 {
	switch {
	case test >= 0:
		return then
	case test < 0:
		return otherwise
	}
	return test
}
