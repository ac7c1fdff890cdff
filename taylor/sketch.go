package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Sketch evaluates a graph and its gradient at a batch of points, by an encloser's forward pass and
// backward sweep. All that it returns is a hint. It serves one goroutine.
type Sketch[T any] struct {
	encloser *Encloser[T]
	lanes    int
}

// NewSketch returns a sketch for batches of that many points, a multiple of the block.
func NewSketch[T any](arithmetic Arithmetic[T], f graph.Function, points int) *Sketch[T] {
	problem := Compile(arithmetic, &graph.Problem{Graph: f.Graph()})
	// On this box a cell's coordinates are the inputs themselves, inside it or not.
	sides := slices.Repeat([]expr.Side{{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))}}, f.Inputs())
	e := NewEncloser(arithmetic, problem, sides, 0)
	e.traces, e.adjoints = make([]trace[T], len(problem.steps)), make([][]T, len(problem.steps))
	return &Sketch[T]{e, points}
}

// At maps a row of points for each input to one for each output. It frees all that the sketch
// returned before.
func (k *Sketch[T]) At(points []T) []T {
	e, m := k.encloser, k.encloser.machine
	m.release(mark{})
	x := e.inputs(Cells[T]{Lanes: k.lanes, Center: points})
	e.forward(x)
	results := make([]slice, len(e.problem.results))
	for i, result := range e.problem.results {
		results[i] = slice{step: int(result.Node), from: result.Index, to: i, count: 1}
	}
	return e.gathered(results, len(results), x).Coef
}

// Gradient returns that of the outputs' sum with the given weights, at the last points. It has a
// row for each input.
func (k *Sketch[T]) Gradient(weights []T) []T {
	e, m := k.encloser, k.encloser.machine
	for i, result := range e.problem.results {
		seed := row(e.adjoint(int(result.Node), k.lanes), result.Index, k.lanes)
		m.arithmetic.Add(seed, seed, row(weights, i, k.lanes))
	}
	gradient := m.take(e.box.inputs * k.lanes)
	for i := len(e.adjoints) - 1; i >= 0; i-- {
		before := m.mark()
		if i == 0 {
			m.copyTo(gradient, e.adjoint(0, k.lanes))
		} else if e.adjoints[i] != nil {
			e.pullBack(&e.problem.steps[i], &e.traces[i], e.adjoints[i], k.lanes)
		}
		e.pool.put(e.adjoints[i])
		e.adjoints[i] = nil
		m.release(before)
	}
	return gradient
}
