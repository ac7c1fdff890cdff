package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Linear relaxation, for graphs that are piecewise linear.
//
// On a cell, every value is an affine form in symbols that lie in [-1,1]: the cell's variables, and
// one more for each neuron that may change sign. With z that neuron's sum, and its chord
// 0 ≤ ReLU(z) - share·z ≤ 2h, the symbol ε is defined by ReLU(z) - share·z = h·(1+ε). Taking the
// symbols as independent gives a zonotope. But ReLU(z) ≥ αz for every α in [0,1], and so
//
//	1 + ε - κz ≥ 0 for every κ between -share/h and (1-share)/h.
//
// Adding any multiple a ≥ 0 of that to a form keeps it an upper bound. The multiple that cancels a
// negative coefficient of ε puts z's own form in its place, which is backward substitution. Which
// κ and a are taken is a heuristic; see substitution.go. The sums of neurons that the zonotope
// leaves in doubt are bounded in this way too, which shortens their chords.

// Relaxation is a piecewise-linear [graph.Problem] rounded to one arithmetic. It is immutable, and
// may be shared by relaxers on different goroutines.
type Relaxation[T any] struct {
	stages []stage[T]
	// linear is the problem with a linear upper bound in place of each lane of the last stage. Its
	// goal is nowhere less than the true one, and its constraints are nowhere greater.
	linear *Problem[T]
}

// Relax rounds a problem. It returns false unless that has a kink, is of moderate size, and is
// piecewise linear, except perhaps for a smooth function at its end.
func Relax[T any](arithmetic Arithmetic[T], problem *graph.Problem) (*Relaxation[T], bool) {
	var atoms []graph.Condition
	lanes := map[[2]int]int{}
	var relaxed func(c graph.Condition) graph.Condition
	relaxed = func(c graph.Condition) graph.Condition {
		if c.Connective != graph.Atom {
			terms := make([]graph.Condition, len(c.Terms))
			for i, term := range c.Terms {
				terms[i] = relaxed(term)
			}
			return graph.Condition{Connective: c.Connective, Terms: terms}
		}
		key := [2]int{c.Output, 0}
		if c.Negated {
			key[1] = 1
		}
		if _, seen := lanes[key]; !seen {
			lanes[key], atoms = len(atoms), append(atoms, c)
		}
		return graph.Condition{Output: lanes[key]}
	}
	linear := &Problem[T]{goal: relaxed(problem.Goal)}
	if len(problem.Constraints) > 0 {
		linear.outside = new(relaxed(graph.AllOf(problem.Constraints...).Not()))
		linear.region = new(linear.outside.Not())
	}
	stages, ok := newMachine(arithmetic, 0, 1).stagesOf(problem.Graph, atoms)
	return &Relaxation[T]{stages, linear}, ok
}

// RelaxationName is what a certificate calls the method.
const RelaxationName = "relaxation"

// The speed of a relaxer in float64, for its count of work.
const productsPerNanosecond, stageNanoseconds = 12, 2000

// Method returns the relaxation as a way to bound cells, in batches of that many.
func (x *Relaxation[T]) Method(lanes int) Method[T] {
	weights := 0
	for _, s := range x.stages {
		for _, t := range s.terms {
			weights += len(t.weights)
		}
	}
	return Method[T]{
		Name: RelaxationName, Lanes: lanes, Cost: float64(2*weights + stageNanoseconds*len(x.stages)),
		New: func(arithmetic Arithmetic[T], sides []expr.Side) Bounder[T] { return NewRelaxer(arithmetic, x, sides) },
	}
}

// Relaxer bounds one problem on the cells of one box. It serves one goroutine.
type Relaxer[T any] struct {
	*machine[T]
	encloser *Encloser[T]
	stages   []stage[T]
	indices  arena[int32]
	// plusMinus has 1 and -1.
	plusMinus [2]T
	// products counts about how many multiplications the batch has taken.
	products int

	// The state of the cell at hand: the forms of each source, and the neurons that have symbols.
	sources []forms[T]
	unstable[T]
}

// NewRelaxer returns a relaxer for cells of the bounded box with the given sides.
func NewRelaxer[T any](arithmetic Arithmetic[T], relaxation *Relaxation[T], sides []expr.Side) *Relaxer[T] {
	e := NewEncloser(arithmetic, relaxation.linear, sides, 1)
	neurons := 0
	for _, s := range relaxation.stages {
		neurons += s.size
	}
	r := &Relaxer[T]{machine: e.machine, encloser: e, stages: relaxation.stages}
	r.rising, r.falling = make([]T, neurons), make([]T, neurons)
	r.wider, r.slack = make([]T, neurons), make([]T, neurons)
	arithmetic.Set(&r.plusMinus[0], &r.one[0])
	arithmetic.Set(&r.plusMinus[1], &r.neg(r.one)[0])
	return r
}

// State implements [Bounder]. A cell is bounded from scratch, so that each leaf of a proof stands alone.
func (r *Relaxer[T]) State(int) []T { return nil }

// distinct counts the lanes up to the last one that does not repeat the one before it.
func (r *Relaxer[T]) distinct(cells Cells[T]) int {
	last := int32(0)
	for _, rows := range [2][]T{cells.Center, cells.Radius} {
		for v := range len(rows) / cells.Lanes {
			values := row(rows, v, cells.Lanes)
			apart := r.abs(r.sub(values, r.spread(values[cells.Lanes-1:], cells.Lanes)))
			if differing := r.exceeding(apart, cells.Lanes); len(differing) > 0 {
				last = max(last, differing[len(differing)-1]+1)
			}
		}
	}
	return int(last) + 1
}

// Bound implements [Bounder].
func (r *Relaxer[T]) Bound(cells Cells[T], _ [][]T) Bounds[T] {
	r.release(mark{})
	r.indices.position, r.products = position{}, 0
	x, n, count := r.encloser.inputs(cells), r.basis.variables, r.distinct(cells)
	atoms := r.stages[len(r.stages)-1].size
	width := r.padded(atoms)
	// Each cell has these rows, with a lane for each atom.
	height := 2*n + 2
	results := r.take(count * height * width)
	for lane := range count {
		before := r.mark()
		r.boundCell(row(results, lane, height*width), x, lane)
		r.release(before)
	}

	r.indices.position = position{}
	starts := r.indices.take(cells.Lanes)
	for lane := range starts {
		starts[lane] = int32(min(lane, count-1) * height * width)
	}
	models, hints := Models[T]{Outputs: make([]Model[T], atoms)}, make([][]T, atoms)
	for k := range atoms {
		rows := r.take(height * cells.Lanes)
		r.arithmetic.Gather(rows, results[k:], starts, width)
		models.Outputs[k] = Model[T]{min(n, 1), rows[:(1+n)*cells.Lanes], r.full(r.zero, cells.Lanes)}
		hints[k] = rows[(1+n)*cells.Lanes:]
	}
	bounds := r.encloser.Bound(models)
	bounds.Cost = float64(r.products)/productsPerNanosecond + float64(count*len(r.stages)*stageNanoseconds)
	r.addRelaxationHints(&bounds, models.Outputs, hints)
	return bounds
}

// addRelaxationHints takes the looseness and the blame of the atom that sets the goal's bound.
func (r *Relaxer[T]) addRelaxationHints(bounds *Bounds[T], models []Model[T], hints [][]T) {
	type candidate struct{ upper, hints []T }
	lanes, rows := len(bounds.Upper), 1+r.basis.variables
	choose := func(a, b []T, then, otherwise candidate) candidate {
		hints := r.pick(r.tile(a, rows, lanes), r.tile(b, rows, lanes), then.hints, otherwise.hints)
		return candidate{r.pick(a, b, then.upper, otherwise.upper), hints}
	}
	worst := graph.Fold(r.encloser.problem.goal,
		func(atom graph.Condition) candidate {
			return candidate{r.greatest(models[atom.Output]), hints[atom.Output]}
		},
		func(a, b candidate) candidate { return choose(a.upper, b.upper, b, a) },
		func(a, b candidate) candidate { return choose(a.upper, b.upper, a, b) })
	if bounds.Rem = worst.hints[:lanes]; bounds.Blame != nil {
		bounds.Blame = worst.hints[lanes:]
	}
}
