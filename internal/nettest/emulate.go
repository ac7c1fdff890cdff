package nettest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Emulator is one way to run a graph, sharing no code with the enclosures. The zero value runs it in
// float32, and adds the terms of a sum in order.
type Emulator struct {
	// Double computes in float64, as a reference.
	Double bool
	// Order, if set, rearranges the terms of each sum.
	Order                  func(terms []float64)
	Pairwise, Fused, Flush bool
}

// Emulators lists ways to run a graph in float32.
func Emulators(rng *rand.Rand) (all []Emulator) {
	shuffle := func(terms []float64) {
		rng.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	}
	for _, order := range []func([]float64){nil, slices.Reverse[[]float64], slices.Sort[[]float64], shuffle} {
		all = append(all, Emulator{Order: order}, Emulator{Order: order, Fused: true, Flush: true}, Emulator{Order: order, Pairwise: true})
	}
	return all
}

// Run returns the outputs at a point.
func (e Emulator) Run(g *graph.Graph, x []float64) []float64 {
	inputs := make([]float64, len(x))
	for i := range x {
		inputs[i] = e.round(x[i])
	}
	outputs, _ := graph.Walk(g, emulation{e}, inputs) // never fails
	return outputs
}

func (e Emulator) round(x float64) float64 {
	switch {
	case e.Double:
		return x
	case e.Flush && math.Abs(x) < 0x1p-126:
		return 0
	}
	return float64(float32(x))
}

func (e Emulator) sum(terms []float64) float64 {
	if len(terms) == 1 {
		return e.round(terms[0])
	}
	if half := len(terms) / 2; e.Pairwise {
		return e.round(e.sum(terms[:half]) + e.sum(terms[half:]))
	}
	last := terms[len(terms)-1]
	if !e.Fused {
		last = e.round(last)
	}
	return e.round(e.sum(terms[:len(terms)-1]) + last)
}

func (e Emulator) activate(a activation.Activation, z float64) float64 {
	if a.Kind() == activation.ELU && z < 0 && !e.Double {
		scale, _ := a.Params()[0].Float64()
		return e.round(scale) * e.round(e.round(math.Exp(z))-1)
	}
	return Formula(a)(z)
}

// emulation is the [graph.Algebra] of an emulator.
type emulation struct{ Emulator }

func (e emulation) Err() error { return nil }

func (e emulation) Constant(c expr.Const) float64 { return e.round(Float(c)) }

func (e emulation) Sum(row graph.Row, bias expr.Const, x []float64) float64 {
	terms := []float64{e.Constant(bias)}
	for k, w := range row.Weights {
		if !w.IsZero() {
			terms = append(terms, e.Constant(w)*x[row.Column(k)])
		}
	}
	if e.Order != nil {
		e.Order(terms)
	}
	return e.sum(terms)
}

func (e emulation) Operate(operation expr.Node, a, b float64) float64 {
	if operation.Op == expr.OpActivate {
		return e.round(e.activate(operation.Act, a))
	}
	result, known := map[expr.Op]float64{
		expr.OpAdd: a + b, expr.OpSub: a - b, expr.OpMul: a * b, expr.OpDiv: a / b, expr.OpNeg: -a,
		expr.OpMin: min(a, b), expr.OpMax: max(a, b),
		expr.OpPow: math.Pow(a, b), expr.OpPowInt: math.Pow(a, float64(operation.N)),
	}[operation.Op]
	if !known {
		panic("nettest: no emulation of " + operation.Op.String())
	}
	return e.round(result)
}

func (e emulation) Choose(test, then, otherwise float64) float64 {
	if test >= 0 {
		return then
	}
	return otherwise
}
