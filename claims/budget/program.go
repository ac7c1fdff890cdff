package budget

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Programs returns the target and the domain as straight-line code, for fits and pictures. Those of typed
// formulas are exact. Any others may round a constant or blur a switch, and no proof may rest on them.
func (b *Budget) Programs() (*expr.Program, *expr.Domain, error) {
	if formula := b.source.Budget.Target; formula != "" {
		domain, err := expr.ParseDomain(b.source.Domain, b.source.Where...)
		if err != nil {
			return nil, nil, err
		}
		target, err := expr.ParseFormula(formula, len(domain.Sides))
		return target, domain, err
	}
	target, domain := programsOf(b.target)
	return target, domain, nil
}

func programsOf(s *spec.Spec) (*expr.Program, *expr.Domain) {
	w := &programWriter{expr.Program{Inputs: len(s.Sides)}}
	inputs := make([]int, len(s.Sides))
	for i := range inputs {
		inputs[i] = w.add(expr.Node{Op: expr.OpVar, N: int64(i)})
	}
	outputs, _ := graph.Walk[int](s.Graph, w, inputs) // writing never fails

	var targets, excesses []int
	for _, output := range s.Target {
		targets = append(targets, outputs[output])
	}
	atom := func(c graph.Condition) int {
		if c.Negated {
			return w.add(expr.Node{Op: expr.OpNeg, A: outputs[c.Output]})
		}
		return outputs[c.Output]
	}
	for _, where := range s.Where {
		excesses = append(excesses, graph.Fold(where, atom, w.binary(expr.OpMax), w.binary(expr.OpMin)))
	}
	domain := &expr.Domain{Sides: s.Sides}
	if excesses != nil {
		domain.Where, domain.Strict = w.Select(excesses...), make([]bool, len(excesses))
	}
	return w.Select(targets...), domain
}

// programWriter is the [graph.Algebra] whose values are the nodes of a program.
type programWriter struct{ expr.Program }

func (w *programWriter) add(node expr.Node) int {
	w.Nodes = append(w.Nodes, node)
	return len(w.Nodes) - 1
}

func (w *programWriter) binary(op expr.Op) func(a, b int) int {
	return func(a, b int) int { return w.add(expr.Node{Op: op, A: a, B: b}) }
}

func (w *programWriter) Constant(c expr.Const) int {
	value, isRational := c.Rat()
	if !isRational {
		x, _ := c.Float64()
		value = new(big.Rat).SetFloat64(min(max(x, -math.MaxFloat64), math.MaxFloat64))
	}
	return w.add(expr.Node{Op: expr.OpNumber, Value: value})
}

func (w *programWriter) Sum(row graph.Row, bias expr.Const, x []int) int {
	add, multiply := w.binary(expr.OpAdd), w.binary(expr.OpMul)
	sum := w.Constant(bias)
	for k, weight := range row.Weights {
		if !weight.IsZero() {
			sum = add(sum, multiply(w.Constant(weight), x[row.Column(k)]))
		}
	}
	return sum
}

func (w *programWriter) Operate(operation expr.Node, a, b int) int {
	if operation.A, operation.B = a, b; operation.Op.Arity() == 1 {
		operation.B = 0
	}
	return w.add(operation)
}

// Choose mixes the branches by a ramp that is too steep for any sample to meet, as a program has no switch.
func (w *programWriter) Choose(test, then, otherwise int) int {
	add, multiply := w.binary(expr.OpAdd), w.binary(expr.OpMul)
	zero, one := w.Constant(expr.Const{}), w.Constant(expr.FromInt(1))
	ramp := multiply(w.Constant(expr.FromFloat64(-0x1p200)), test)
	below := w.binary(expr.OpMin)(w.binary(expr.OpMax)(ramp, zero), one)
	return add(multiply(below, otherwise), multiply(w.binary(expr.OpSub)(one, below), then))
}

func (w *programWriter) Err() error { return nil }
