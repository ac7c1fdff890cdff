package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// MaxOrder is the highest degree of a model.
const MaxOrder = 40

// The ellipsoid costs the cube of the width, and pays for itself only in deep networks.
const (
	ellipsoidMinLayers = 5
	ellipsoidMaxWidth  = 64
)

// Problem is a network, a target and constraints, rounded to one arithmetic. It is
// immutable, and may be shared by enclosers on different goroutines.
type Problem[T any] struct {
	layers []layer[T]
	// width is the largest number of outputs of a layer.
	width, outputs int
	// linear reports that every activation is piecewise linear, and deep that the errors of
	// inner layers are held in an ellipsoid.
	linear, deep  bool
	target, where program[T]
}

// Compile rounds a problem. The target has the network's inputs and outputs. The outputs of
// where, which may be nil, are at most zero on the domain.
func Compile[T any](arithmetic Arithmetic[T], net *network.Network, target, where *expr.Program) *Problem[T] {
	m := newMachine(arithmetic, 0, 1)
	p := &Problem[T]{
		layers: make([]layer[T], len(net.Layers)), outputs: net.Outputs(), linear: true,
		target: m.program(target), where: m.program(where),
	}
	for i := range net.Layers {
		source := &net.Layers[i]
		p.layers[i] = m.layer(source)
		p.width = max(p.width, source.Outputs)
		for _, a := range source.Activations {
			if p.linear {
				_, p.linear = a.Linear()
			}
		}
	}
	p.deep = len(p.layers) >= ellipsoidMinLayers && p.width <= ellipsoidMaxWidth
	return p
}

// Encloser makes models of one problem on the cells of one box. It serves one goroutine.
type Encloser[T any] struct {
	machine *machine[T]
	problem *Problem[T]
	box     box[T]

	// kept holds the traces and the exposure from the forward pass to the backward ones.
	kept     arena[T]
	traces   []trace[T]
	exposure []T
	shape    ellipsoid[T]
	values   []Model[T]
}

// NewEncloser returns an encloser for cells of the bounded box with the given sides, whose
// models have a degree of at most order ≤ MaxOrder. Order 0 is for cells that are points.
func NewEncloser[T any](arithmetic Arithmetic[T], problem *Problem[T], sides []expr.Side, order int) *Encloser[T] {
	variables := len(Varying(sides))
	if order == 0 {
		variables = 0
	}
	m := newMachine(arithmetic, variables, min(max(order, 1), MaxOrder))
	return &Encloser[T]{machine: m, problem: problem, box: m.box(sides)}
}

// Models describes a problem on a batch of cells, one in each lane.
type Models[T any] struct {
	// Errors has network minus target for each output, and Constraints the functions that are
	// at most zero on the domain.
	Errors, Constraints []Model[T]
	// Blame is a hint, or nil. For each variable it has its part in the remainders.
	Blame []T
}

// Enclose models the problem on the cells. It frees all that the encloser returned before.
func (e *Encloser[T]) Enclose(cells Cells[T]) Models[T] {
	m, lanes := e.machine, cells.Lanes
	m.release(mark{})
	if m.basis.variables == 0 && len(cells.Radius) > 0 {
		panic("taylor: order 0 encloses only points")
	}
	x := e.inputs(cells)
	var models Models[T]
	if m.basis.variables > 1 {
		models.Blame = m.copyTo(m.take(m.basis.variables*lanes), m.zero)
	}
	y := e.forward(x)
	models.Constraints = e.evaluate(&e.problem.where, x, models.Blame)
	for output, target := range e.evaluate(&e.problem.target, x, models.Blame) {
		rows := m.basis.size(y.Degree)
		p := Model[T]{y.Degree, m.take(rows * lanes), row(y.Rem, output, lanes)}
		for i := range rows {
			m.copyTo(row(p.Coef, i, lanes), row(y.Coef, i*e.problem.outputs+output, lanes))
		}
		if len(e.traces) > 0 {
			before := m.mark()
			m.copyTo(p.Rem, m.tighter(e.backward(output, x, models.Blame), p.Rem))
			m.release(before)
		}
		models.Errors = append(models.Errors, m.minus(p, target))
	}
	return models
}
