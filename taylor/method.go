package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// Bounder bounds the excess of one problem on cells of one box. It serves one goroutine. A search
// and the checker of its tree both work through it.
type Bounder[T any] interface {
	// Bound bounds a batch of cells, and frees all that it returned before. Of the hints, only
	// Blame is needed. Unless states is nil it has, for each lane, the State of a cell that
	// contains the lane's.
	Bound(cells Cells[T], states [][]T) Bounds[T]
	// State returns a copy of what a lane of the latest batch hands to its parts, or nil if the
	// method has no state.
	State(lane int) []T
}

// Evaluator bounds the excess at points. A [Bounder] may be one, and an [Encloser] of order 0 is.
type Evaluator[T any] interface {
	Evaluate(points Cells[T]) Values[T]
}

// Method is a way to bound cells, in one arithmetic.
type Method[T any] struct {
	// Name is what a certificate calls it, and is empty for plain Taylor models.
	Name string
	// New may be called from several goroutines.
	New func(arithmetic Arithmetic[T], sides []expr.Side) Bounder[T]
	// Refines says that each cell makes a state of its own from that of its parent. Otherwise a
	// state comes from a cell that was bounded without one, and serves all the parts of that cell.
	Refines bool
	// Lanes is the best size of a batch, a multiple of the arithmetic's block and at least 2. Cost
	// is about how many nanoseconds a cell takes. Both are hints.
	Lanes int
	Cost  float64
}

// modelBounder is the [Bounder] of Taylor models. A state is the cell on which the models were
// made, and then for each output the remainder and the coefficients up to the order. Last come the
// ends of the outputs' ranges, if they have any.
type modelBounder[T any] struct {
	*Encloser[T]
	cells  Cells[T]
	models Models[T]
	// rows and parts outlast the encloser's memory.
	rows, parts []T
	inherited   Models[T]
}

// NewBounder returns a bounder by Taylor models of an order from 1 to [MaxOrder].
func NewBounder[T any](arithmetic Arithmetic[T], problem *Problem[T], sides []expr.Side, order int) Bounder[T] {
	return &modelBounder[T]{Encloser: NewEncloser(arithmetic, problem, sides, order)}
}

// ParabolasName is what a certificate calls Taylor models that fit a closer parabola to the knee of an
// ELU, CELU or SELU, with the kink included.
const ParabolasName = "parabolas"

// ModelMethod bounds cells by Taylor models. The name is empty or [ParabolasName].
func ModelMethod[T any](name string, problem func() *Problem[T], order int) Method[T] {
	return Method[T]{Name: name, New: func(arithmetic Arithmetic[T], sides []expr.Side) Bounder[T] {
		e := NewEncloser(arithmetic, problem(), sides, order)
		e.machine.fitsKnees = name == ParabolasName
		return &modelBounder[T]{Encloser: e}
	}}
}

func (b *modelBounder[T]) Bound(cells Cells[T], states [][]T) Bounds[T] {
	b.cells = cells
	if states == nil {
		b.models = b.Enclose(cells)
	} else {
		b.models = b.restricted(cells, states)
	}
	return b.Encloser.Bound(b.models)
}

func (b *modelBounder[T]) State(lane int) []T {
	m, lanes := b.machine, b.cells.Lanes
	n, terms := m.basis.variables, m.basis.size(m.basis.order)
	length := 2*n + len(b.models.Outputs)*(1+terms)
	state := make([]T, length+2*len(b.models.ranges))
	for k, values := range b.models.ranges {
		m.arithmetic.Set(&state[length+2*k], &values.low[lane])
		m.arithmetic.Set(&state[length+2*k+1], &values.high[lane])
	}
	m.strided(state, 1, b.cells.Center[lane:], lanes, n)
	m.strided(state[n:], 1, b.cells.Radius[lane:], lanes, n)
	for k, p := range b.models.Outputs {
		model := state[2*n+k*(1+terms):]
		m.arithmetic.Set(&model[0], &p.Rem[lane])
		m.strided(model[1:], 1, p.Coef[lane:], lanes, len(p.Coef)/lanes)
	}
	return state
}

// restricted re-expands each lane's inherited models on its cell.
func (b *modelBounder[T]) restricted(cells Cells[T], states [][]T) Models[T] {
	m, lanes, length := b.machine, cells.Lanes, len(states[0])
	b.rows = slices.Grow(b.rows[:0], length*lanes)[:length*lanes]
	m.interleave(b.rows, states)
	// Cells come from halving [-1,1] and fit the precision, so a cell's place in its ancestor is exact.
	n := m.basis.variables * lanes
	center, radius := b.rows[:n], b.rows[n:2*n]
	b.parts = slices.Grow(b.parts[:0], 2*n)[:2*n]
	parts := Cells[T]{Lanes: lanes, Center: b.parts[:n], Radius: b.parts[n:]}
	m.arithmetic.Sub(parts.Center, cells.Center, center)
	m.arithmetic.Div(parts.Center, parts.Center, radius)
	m.arithmetic.Div(parts.Radius, cells.Radius, radius)

	b.inherited = Models[T]{Outputs: b.inherited.Outputs[:0], ranges: b.inherited.ranges[:0]}
	rest, size := b.rows[2*n:], (1+m.basis.size(m.basis.order))*lanes
	for range b.problem.results {
		p := Model[T]{Degree: m.basis.order, Rem: rest[:lanes], Coef: rest[lanes:size]}
		b.inherited.Outputs, rest = append(b.inherited.Outputs, p), rest[size:]
	}
	for ends := range slices.Chunk(rest, 2*lanes) {
		b.inherited.ranges = append(b.inherited.ranges, span[T]{ends[:lanes], ends[lanes:]})
	}
	return b.Restrict(b.inherited, parts)
}

// interleave makes each column a lane of rows.
func (m *machine[T]) interleave(rows []T, columns [][]T) {
	lanes, done := len(columns), 0
	if to, ok := any(&rows).(*[]float64); ok {
		// Four columns at a time spare most of the stores' misses.
		for from := *any(&columns).(*[][]float64); done+4 <= lanes; done += 4 {
			a, to := from[done], (*to)[done:]
			b, c, d := from[done+1][:len(a)], from[done+2][:len(a)], from[done+3][:len(a)]
			for i := range a {
				four := (*[4]float64)(to[i*lanes:])
				four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
			}
		}
	}
	for ; done < lanes; done++ {
		m.strided(rows[done:], lanes, columns[done], 1, len(columns[done]))
	}
}

// strided copies n lanes, stepping through each slice by its stride.
func (m *machine[T]) strided(dst []T, dstStride int, src []T, srcStride, n int) {
	if to, ok := any(&dst).(*[]float64); ok {
		to, from := *to, *any(&src).(*[]float64)
		for i := range n {
			to[i*dstStride] = from[i*srcStride]
		}
		return
	}
	for i := range n {
		m.arithmetic.Set(&dst[i*dstStride], &src[i*srcStride])
	}
}
