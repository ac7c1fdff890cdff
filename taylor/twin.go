package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// Limits on the symbols that a [Twin] keeps.
const (
	rememberedLayers = 64
	mostSymbols      = 2048
	mostCoefficients = 1 << 22
)

// longestRun keeps an activation's intermediate vectors in the cache.
const longestRun = 128

// Twin bounds how far a network is from a twin of the same shape, layer by layer. The twin
// has other constants, or is the network itself as float32 runs it. It serves one goroutine.
type Twin[T any] struct {
	machine *machine[T]
	box     box[T]
	layers  []twinLayer[T]
	// single says that the twin is the float32 one, which has these constants.
	single                         bool
	singleUnit, singleFloor, limit []T

	// y is the network's values, and the twin's are y + shared + own. The symbols of shared
	// are those of y; the float32 twin has no such part.
	y, shared, own form[T]
	// Plain intervals for the two networks' values. They are exact for one neuron, and keep
	// the forms from outgrowing the activations' ranges.
	values, twinValues ball[T]
	// terms bounds Σ|terms| for each float32 sum of the last layer.
	terms []T
	// enlargedSums bounds whatever arises if the last layers are merged.
	enlargedSums []T

	// substitutionWork is 0 unless the twin substitutes. Then it keeps the cell's inputs, its
	// layers so far, and one more bound on |d|.
	substitutionWork    int
	inputs              ball[T]
	relaxed             []relaxedLayer[T]
	substitutedDistance []T
}

type twinLayer[T any] struct {
	weights, twinWeights linearMap[T]
	bias, twinBias       ball[T]
	runs                 []twinRun[T]
	keep                 memory
	substitutes          bool

	// The twin's constants less the network's,
	weightChange linearMap[T]
	biasChange   ball[T]
	// or else its float32 arithmetic, and the largest sum that cannot overflow.
	single *singleLayer[T]
	reach  []T
}

// twinRun is a stretch of neurons in which neither network changes its activation.
type twinRun[T any] struct {
	first, neurons         int
	function, twin         function[T]
	slopes                 slopes[T]
	monotone, twinMonotone bool
	gap                    gap[T]
	leftSlope              ball[T]
}

// NewTwin compares two networks whose layers have the same sizes, on a bounded box.
func NewTwin[T any](arithmetic Arithmetic[T], net, twin *network.Network, sides []expr.Side) *Twin[T] {
	if !slices.EqualFunc(net.Layers, twin.Layers, func(a, b network.Layer) bool { return a.Inputs == b.Inputs && a.Outputs == b.Outputs }) {
		panic("taylor: twins differ in shape")
	}
	t := newTwin(arithmetic, net, twin, sides, func(m *machine[T], i int, l *twinLayer[T], own constants[T]) {
		other := m.constantsOf(&twin.Layers[i], own.shape)
		l.twinWeights, l.twinBias = m.linearMap(other.weights, own.shape), m.addend(other.bias)
		l.weightChange = m.linearMap(m.lastingBall(m.ballSub(other.weights, own.weights)), own.shape)
		l.biasChange = m.addend(m.ballSub(other.bias, own.bias))
		l.runs = m.twinRuns(&net.Layers[i], &twin.Layers[i], m.gapBetween)
	})
	t.planSubstitution(net, twin)
	return t
}

// NewFloat32Twin compares a network with itself as float32 runs it, on a bounded box.
func NewFloat32Twin[T any](arithmetic Arithmetic[T], net *network.Network, sides []expr.Side, margin Margin) *Twin[T] {
	var plain *singleLayer[T]
	t := newTwin(arithmetic, net, net, sides, func(m *machine[T], i int, l *twinLayer[T], own constants[T]) {
		source := &net.Layers[i]
		l.twinWeights, l.twinBias = l.weights, l.bias
		l.single, l.reach = m.singleLayer(net.Layers[:i+1], own, plain), m.singleReach(source)
		l.runs = m.twinRuns(source, source, func(a, _ activation.Activation) gap[T] { return m.singleGap(a, margin) })
		if plain = nil; source.IsAffine() {
			plain = l.single
		}
	})
	m := t.machine
	t.single, t.singleUnit, t.singleFloor, t.limit = true, m.dyadic(1, singleUnit), m.dyadic(2, singleFloor), m.dyadic(1, singleLimit)
	return t
}

// newTwin rounds the network, and lets complete add the twin to each layer.
func newTwin[T any](arithmetic Arithmetic[T], net, twin *network.Network, sides []expr.Side,
	complete func(m *machine[T], i int, l *twinLayer[T], own constants[T]),
) *Twin[T] {
	m := newMachine(arithmetic, 0, 1)
	t := &Twin[T]{machine: m, box: m.box(sides), layers: make([]twinLayer[T], len(net.Layers))}
	window := min(rememberedLayers*net.Width(), mostSymbols)
	for i := range net.Layers {
		before, source, l := m.mark(), &net.Layers[i], &t.layers[i]
		own := m.constantsOf(source, shape{source.Outputs, source.Inputs, isWideDiagonal(source) && isWideDiagonal(&twin.Layers[i])})
		l.weights, l.bias = m.linearMap(own.weights, own.shape), m.addend(own.bias)
		l.keep = memory{first: len(sides), most: min(len(sides)+window, mostCoefficients/source.Outputs)}
		if source.Inputs == 1 && source.Outputs == 1 {
			l.keep.most = len(sides) // a lone neuron's errors merge without loss
		}
		complete(m, i, l, own)
		m.release(before)
	}
	return t
}

// constants are a layer's weights, as a matrix of some shape lists them, and its bias.
type constants[T any] struct {
	shape
	exact         []expr.Const
	weights, bias ball[T]
}

func (m *machine[T]) constantsOf(l *network.Layer, size shape) constants[T] {
	exact := l.Weights
	if size.diagonal {
		exact, _ = l.Diagonal()
	}
	return constants[T]{size, exact, m.encloseAll(exact), m.encloseAll(l.Bias)}
}

func isWideDiagonal(l *network.Layer) bool {
	const wide = 128
	_, diagonal := l.Diagonal()
	return diagonal && l.Outputs >= wide
}

// addend returns a lasting ball whose radius also covers its part in rounding an addition.
func (m *machine[T]) addend(b ball[T]) ball[T] { return m.lastingBall(m.rounded(b.mid, b.rad)) }

func (m *machine[T]) twinRuns(l, twin *network.Layer, gapOf func(a, b activation.Activation) gap[T]) (runs []twinRun[T]) {
	for i := range l.Outputs {
		a, b := l.Activation(i), twin.Activation(i)
		if i%longestRun == 0 || !a.Equal(l.Activation(i-1)) || !b.Equal(twin.Activation(i-1)) {
			r := twinRun[T]{first: i, function: m.activation(a), slopes: m.slopes(a), gap: gapOf(a, b), leftSlope: m.leftSlope(a)}
			r.monotone, r.twinMonotone = a.Monotone(), b.Monotone()
			if r.twin = r.function; !a.Equal(b) {
				r.twin = m.activation(b)
			}
			runs = append(runs, r)
		}
		runs[len(runs)-1].neurons++
	}
	return runs
}

// Cost is a hint: about how many multiplications a cell takes, and how many lanes it holds.
func (t *Twin[T]) Cost() (work, lanes int) {
	const perNeuron = 600
	symbols := 0
	for _, l := range t.layers {
		w := l.weights.mid
		work += w.rows * (2*(symbols+4)*(w.rowLength()+8) + perNeuron)
		symbols = min(symbols+w.cols, l.keep.most)
		lanes = max(lanes, w.rows*(symbols+1), w.cols)
	}
	if !t.single {
		work *= 2
	}
	return work + t.substitutionWork, lanes
}
