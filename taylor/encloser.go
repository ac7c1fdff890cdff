package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// MaxOrder is the highest degree of a model.
const MaxOrder = 40

// Encloser makes models of one problem on the cells of one box. It serves one goroutine.
type Encloser[T any] struct {
	machine *machine[T]
	problem *Problem[T]
	box     box[T]

	// values has each step's models, in the pool, until they have been read for the last time.
	// A row of one has a part for each entry.
	values []Model[T]
	pool   pool[T]
	shape  ellipsoid[T]
	// ranges has those of the steps that have one, in keptRanges. It is nil if none has, and for points.
	ranges     []span[T]
	keptRanges arena[T]

	// traces is nil if errors cannot cancel and there is no variable to blame. Otherwise kept
	// holds the traces and the exposure from the forward pass to the backward sweeps.
	traces   []trace[T]
	kept     arena[T]
	exposure []T
	// causes is a hint: each variable's part in the own errors of the lone entries so far.
	causes   []T
	adjoints [][]T

	// splitter is nil unless the problem has a function that jumps.
	splitter *splitter[T]
	// offKinks stays set for as long as a pass is shown to meet no kink.
	offKinks bool
}

// NewEncloser returns an encloser for cells of the bounded box with the given sides, whose
// models have a degree of at most order ≤ MaxOrder. Order 0 is for cells that are points.
func NewEncloser[T any](arithmetic Arithmetic[T], problem *Problem[T], sides []expr.Side, order int) *Encloser[T] {
	e := newEncloser(arithmetic, problem, sides, order)
	jumps := slices.ContainsFunc(problem.steps, func(s step[T]) bool { return s.jumping != nil })
	if variables := e.machine.basis.variables; jumps && variables > 0 {
		inner := newEncloser(arithmetic, problem, sides, order)
		e.splitter = &splitter[T]{inner: inner, limit: min(variables+spareNeurons, maxSplitNeurons)}
		inner.splitter = e.splitter
	}
	return e
}

func newEncloser[T any](arithmetic Arithmetic[T], problem *Problem[T], sides []expr.Side, order int) *Encloser[T] {
	variables := len(Varying(sides))
	if order == 0 {
		variables = 0
	}
	m, steps := newMachine(arithmetic, variables, min(max(order, 1), MaxOrder)), len(problem.steps)
	e := &Encloser[T]{machine: m, problem: problem, box: m.box(sides), values: make([]Model[T], steps)}
	if variables > 0 && slices.ContainsFunc(problem.steps, func(s step[T]) bool { return s.hasRange }) {
		e.ranges = make([]span[T], steps)
	}
	if problem.width > 1 || variables > 1 {
		e.traces, e.adjoints = make([]trace[T], steps), make([][]T, steps)
	}
	return e
}

// Models describes a problem on a batch of cells, one in each lane.
type Models[T any] struct {
	// Outputs has a model of each output of the graph.
	Outputs []Model[T]
	// ranges is nil, or holds the values of each output.
	ranges []span[T]
	// Blame is a hint, or nil. For each variable it has its part in the remainders.
	Blame []T
}

// Enclose models the problem on the cells. It frees all that the encloser returned before.
func (e *Encloser[T]) Enclose(cells Cells[T]) Models[T] {
	if e.splitter == nil {
		return e.enclose(cells)
	}
	e.splitter.begin(cells.Lanes)
	models := e.enclose(cells)
	if len(cells.Radius) > 0 {
		e.splitter.tighten(e.machine, cells, models.Outputs)
	}
	return models
}

func (e *Encloser[T]) enclose(cells Cells[T]) Models[T] {
	m, lanes := e.machine, cells.Lanes
	m.release(mark{})
	if m.basis.variables == 0 && len(cells.Radius) > 0 {
		panic("taylor: order 0 encloses only points")
	}
	x := e.inputs(cells)
	models := Models[T]{Outputs: make([]Model[T], len(e.problem.results))}
	if m.basis.variables > 1 {
		models.Blame = m.copyTo(m.take(m.basis.variables*lanes), m.zero)
	}
	e.forward(x)
	for k, result := range e.problem.results {
		p := e.gathered([]slice{{step: int(result.Node), from: result.Index, count: 1}}, 1, x)
		if e.traces != nil {
			before := m.mark()
			m.copyTo(p.Rem, m.tighter(e.backward(result, x, models.Blame), p.Rem))
			m.release(before)
		}
		models.Outputs[k] = p
		if e.ranges != nil && e.problem.resultsHaveRanges {
			values := span[T]{m.full(m.lost, lanes), m.full(m.lost, lanes)}
			if e.problem.steps[result.Node].hasRange {
				values = e.ranges[result.Node].part(result.Index*lanes, lanes)
			}
			models.ranges = append(models.ranges, values)
		}
	}
	return models
}
