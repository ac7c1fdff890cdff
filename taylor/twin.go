package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Limits on the symbols that a [Twin] keeps.
const (
	rememberedLayers = 64
	mostSymbols      = 2048
	mostCoefficients = 1 << 22
)

// longestRun keeps an activation's intermediate vectors in the cache.
const longestRun = 128

// Twin bounds how far a graph is from a twin of the same shape, step by step. The twin has other
// constants and functions, or is the graph itself as float32 runs it. It serves one goroutine.
type Twin[T any] struct {
	machine *machine[T]
	box     box[T]
	steps   []twinStep[T]
	// single is nil unless the twin is the float32 one.
	single *singleModel[T]

	// vectors has each step's, until it has been read for the last time. Then it is spare.
	vectors, spare []*twinVector[T]
	symbols        []int

	// substitutionWork is 0 unless the twin substitutes. Then it keeps the cell's inputs, its
	// layers so far, and one more bound on |d|.
	substitutionWork    int
	inputs              ball[T]
	relaxed             []relaxedLayer[T]
	substitutedDistance []T
}

// twinStep is an exactStep, rounded.
type twinStep[T any] struct {
	kind     exactKind
	size     int
	operands []int
	slices   []slice
	// lastUse is the last step that reads this one, and firstFresh the symbol of its first entry.
	lastUse, firstFresh int
	keep                memory

	layer                        *twinLayer[T]
	roundings, varianceRoundings int // of a product
}

type twinLayer[T any] struct {
	weights, twinWeights linearMap[T]
	bias, twinBias       ball[T]
	runs                 []twinRun[T]
	keep                 memory
	// keepsApart says that each fresh symbol of the operand reaches one neuron, and so needs no row.
	keepsApart, substitutes bool

	// The twin's constants less the network's,
	weightChange linearMap[T]
	biasChange   ball[T]
	// or else its float32 arithmetic, which is nil for exact sums, and the largest sum that cannot overflow.
	single *singleLayer[T]
	kernel kernelError
	reach  []T
}

// twinRun is a stretch of neurons in which neither network changes its activation.
type twinRun[T any] struct {
	first, neurons     int
	function, twin     function[T]
	values, twinValues ranger[T]
	slopes             slopes[T]
	gap                gap[T]
	leftSlope          ball[T]
}

// NewTwin compares two graphs that are [Alike], on a bounded box. Its bound is +Inf unless it also
// shows that both are defined.
func NewTwin[T any](arithmetic Arithmetic[T], net, twin *graph.Graph, sides []expr.Side) *Twin[T] {
	own, other := spelled(net, nil), spelled(twin, nil)
	if !slices.EqualFunc(own, other, sameShape) {
		panic("taylor: twins differ in shape")
	}
	t := newTwin(arithmetic, own, other, sides)
	m := t.machine
	for i := range own {
		if own[i].kind != layerOp {
			continue
		}
		before, shape := m.mark(), commonLayout(own[i].matrix, other[i].matrix)
		a, b, l := m.constantsOf(&own[i], shape), m.constantsOf(&other[i], shape), t.steps[i].layer
		l.weights, l.bias = m.linearMap(a.weights, shape), m.addend(a.bias)
		l.twinWeights, l.twinBias = m.linearMap(b.weights, shape), m.addend(b.bias)
		l.weightChange = m.linearMap(m.lastingBall(m.ballSub(b.weights, a.weights)), shape)
		l.biasChange = m.addend(m.ballSub(b.bias, a.bias))
		l.runs = m.twinRuns(&own[i], &other[i], m.gapBetween)
		m.release(before)
	}
	t.planSubstitution(own, other)
	return t
}

// NewFloat32Twin compares a graph with itself as float32 runs it, on a bounded box. Its bound is +Inf
// unless it also shows that both are defined, and that nothing overflows.
func NewFloat32Twin[T any](arithmetic Arithmetic[T], net *graph.Graph, sides []expr.Side, runtime Runtime) *Twin[T] {
	runtime.ConstantRoundings = max(runtime.ConstantRoundings, net.Source.Roundings)
	var fusions []fusion
	if !runtime.Literal {
		fusions = fusionsOf(net)
	}
	steps := spelled(net, fusions)
	t := newTwin(arithmetic, steps, steps, sides)
	m := t.machine
	t.single = &singleModel[T]{
		Runtime: runtime, unit: m.dyadic(1, singleUnit), rounding: m.singleRounding(),
		floor: m.dyadic(2, singleFloor), limit: m.dyadic(1, singleLimit),
	}
	sums := make([]*mergeable, len(steps))
	for i := range steps {
		source := &steps[i]
		if source.kind == gatherOp {
			sums[i] = mergeableOf(source, sums)
		}
		if source.kind != layerOp {
			continue
		}
		before, l := m.mark(), t.steps[i].layer
		c := m.constantsOf(source, commonLayout(source.matrix, source.matrix))
		l.weights, l.bias = m.linearMap(c.weights, c.layout), m.addend(c.bias)
		l.twinWeights, l.twinBias = l.weights, l.bias
		l.kernel, l.reach = source.rounding.kernel, m.singleReach(source)
		if !source.rounding.exactSums {
			l.single, sums[i] = t.singleLayer(steps, i, c, sums[source.operands[0]])
		}
		l.runs = m.twinRuns(source, source, func(a, _ activation.Activation) gap[T] {
			if source.rounding.exactFunction {
				return gap[T]{}
			}
			return m.singleGap(a, runtime)
		})
		m.release(before)
	}
	return t
}

// newTwin lays out the steps, and leaves their constants to the caller.
func newTwin[T any](arithmetic Arithmetic[T], steps, twin []exactStep, sides []expr.Side) *Twin[T] {
	const wide = 128
	m := newMachine(arithmetic, 0, 1)
	t := &Twin[T]{machine: m, box: m.box(sides), steps: make([]twinStep[T], len(steps)), vectors: make([]*twinVector[T], len(steps))}
	width, readers := 0, make([]int, len(steps))
	for i, s := range steps[1:] {
		width = max(width, s.size)
		for _, operand := range s.operands {
			t.steps[operand].lastUse = i + 1
			readers[operand]++
		}
	}
	window, chain, symbols := min(rememberedLayers*width, mostSymbols), isChain(steps), 0
	for i, s := range steps {
		step := &t.steps[i]
		step.kind, step.size, step.operands, step.slices = s.kind, s.size, s.operands, s.slices
		step.roundings, step.varianceRoundings = s.rounding.roundings, s.rounding.varianceRoundings
		if step.firstFresh = symbols; s.kind == gatherOp {
			step.firstFresh = anonymous
		}
		symbols += s.size
		step.keep = memory{first: len(sides), most: min(len(sides)+window, mostCoefficients/s.size)}
		if s.kind != layerOp {
			continue
		}
		if chain && s.matrix.Cols == 1 && s.size == 1 {
			step.keep.most = len(sides) // a lone neuron's errors merge without loss
		}
		// Chains give rows even to those symbols, unless they are many: released certificates rest on that.
		apart := s.entrywise && twin[i].entrywise && readers[s.operands[0]] == 1 && (s.size >= wide || !chain)
		step.layer = &twinLayer[T]{keep: step.keep, keepsApart: apart}
	}
	return t
}

// isChain reports whether each step is a layer that reads the one before.
func isChain(steps []exactStep) bool {
	for i := 1; i < len(steps); i++ {
		if steps[i].kind != layerOp || steps[i].operands[0] != i-1 {
			return false
		}
	}
	return true
}

// commonLayout has a place for each weight that is not zero in one of two matrices.
func commonLayout(a, b *graph.Matrix) *layout {
	if sparseCost*max(a.NonZeros(), a.Rows) > a.Rows*a.Cols {
		return &layout{rows: a.Rows, cols: a.Cols, longest: a.Cols}
	}
	places := &graph.Matrix{Rows: a.Rows, Cols: a.Cols}
	for i := range a.Rows {
		var columns []int32
		for _, row := range []graph.Row{a.Row(i), b.Row(i)} {
			for k, w := range row.Weights {
				if !w.IsZero() {
					columns = append(columns, int32(row.Column(k)))
				}
			}
		}
		slices.Sort(columns)
		places.Columns = append(places.Columns, slices.Compact(columns)...)
		places.Ends = append(places.Ends, int32(len(places.Columns)))
	}
	places.Weights = multiples(len(places.Columns), 1)
	l, _ := layoutOf(places)
	return l
}

// constants are a layer's weights, as a layout lists them, and its bias.
type constants[T any] struct {
	*layout
	exact         []expr.Const
	weights, bias ball[T]
}

func (m *machine[T]) constantsOf(s *exactStep, l *layout) constants[T] {
	var exact []expr.Const
	if l.isDense() {
		exact = s.matrix.AsDense().Weights
	} else {
		current, k := -1, 0
		l.eachWeight(func(_, i, j int) {
			row := s.matrix.Row(i)
			if i != current {
				current, k = i, 0
			}
			for k < len(row.Weights) && row.Column(k) < j {
				k++
			}
			if exact = append(exact, expr.Const{}); k < len(row.Weights) && row.Column(k) == j {
				exact[len(exact)-1] = row.Weights[k]
			}
		})
	}
	return constants[T]{l, exact, m.encloseAll(exact), m.encloseAll(s.bias)}
}

// addend returns a lasting ball whose radius also covers its part in rounding an addition.
func (m *machine[T]) addend(b ball[T]) ball[T] { return m.lastingBall(m.rounded(b.mid, b.rad)) }

func (m *machine[T]) twinRuns(s, twin *exactStep, gapOf func(a, b activation.Activation) gap[T]) (runs []twinRun[T]) {
	for i := range s.size {
		a, b := s.function(i), twin.function(i)
		if i%longestRun == 0 || !a.Equal(s.function(i-1)) || !b.Equal(twin.function(i-1)) {
			r := twinRun[T]{first: i, function: m.activation(a), values: m.ranger(a), slopes: m.slopes(a)}
			r.gap, r.leftSlope = gapOf(a, b), m.leftSlope(a)
			if r.twin, r.twinValues = r.function, r.values; !a.Equal(b) {
				r.twin, r.twinValues = m.activation(b), m.ranger(b)
			}
			runs = append(runs, r)
		}
		runs[len(runs)-1].neurons++
	}
	return runs
}

// Cost is a hint: about how many multiplications a cell takes, and how many lanes it holds.
func (t *Twin[T]) Cost() (work, lanes int) {
	const perNeuron, perCoefficient = 600, 8
	symbols := make([]int, len(t.steps))
	for i, step := range t.steps {
		old, fresh := 0, 0
		for _, operand := range step.operands {
			old = max(old, symbols[operand])
			if t.steps[operand].firstFresh != anonymous {
				fresh += t.steps[operand].size
			}
		}
		if l := step.layer; l == nil {
			work += step.size * 2 * (old + fresh + 4) * perCoefficient * len(step.operands)
		} else if work += step.size * (2*(old+4)*(l.weights.mid.longest+perCoefficient) + perNeuron); l.keepsApart {
			fresh = 0
		}
		symbols[i] = min(old+fresh, step.keep.most)
		lanes = max(lanes, step.size*(symbols[i]+1))
	}
	if t.single == nil {
		work *= 2
	}
	return work + t.substitutionWork, lanes
}
