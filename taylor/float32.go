package taylor

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// What a float32 runtime is assumed to do.
//
// Each operation errs by at most v = 2^-24 times its result, plus 2^-126 if subnormals are
// rounded or flushed. A neuron adds its k non-zero terms, bias included, in any order. Every
// partial sum is at most the sum of the terms of one sign, peak = (Σ|terms| + |z|)/2, and the
// last is z. So if the terms themselves are off by E₀ in all, the error E of the sum obeys
//
//	E ≤ E₀ + v·((k-2)·peak + |z|) + (k-1)·v·E.
//
// Fusing a multiplication into an addition only leaves a rounding out.
const (
	singleUnit  = -24  // the exponents of v,
	singleFloor = -126 // of the least normal number,
	singleLimit = 127  // and of a number that surely does not overflow

	// An irrational constant may be computed in float32, as BatchNormalization's scale is.
	irrationalRoundings = 5
	// parameterRange bounds the binary exponents of the parameters that the allowances cover.
	parameterRange = 60
	// snapRange exceeds the relative distance, 1.3e-5, from which onnxruntime moves a constant of
	// an Erf subgraph to that of the true GELU.
	snapRange = 0x1p-15
)

// Margin chooses the table of the activations' errors.
type Margin bool

const (
	// FullMargin allows at least twice the largest error that was measured.
	FullMargin Margin = false
	// ThinMargin is the table on which the first release's certificates rest, less its entry for
	// GELU, which PyTorch exceeds. The others hold in every measurement, but not twice over.
	ThinMargin Margin = true
)

// singleLayer holds the constants of a layer's rounding error.
type singleLayer[T any] struct {
	// products times |y|, plus fixed, bounds E₀. The vectors have a lane for each neuron.
	products           matrix[T]
	fixed, bias        []T
	partial, last, pad []T // (k-2)·v/2, v if k > 1, and 1/(1-kv)
	// folds says that the layer only scales and shifts the sums of the one before, so that a
	// runtime may merge the two. Its terms are then those of that layer.
	folds bool
	terms []int // k
	// merges says that the layer before has no activation, and that one of the two only scales
	// and shifts. enlarged has max(|w|, 1) for each weight w ≠ 0, if the layer can take part in that.
	diagonal, merges bool
	enlarged         matrix[T]
}

// roundings counts those that turn a constant into a float32. It is +Inf for one that overflows.
func roundings(c expr.Const) float64 {
	mid, rad := c.Float64()
	switch {
	case !(math.Abs(mid) <= math.MaxFloat32):
		return math.Inf(1)
	case rad == 0 && float64(float32(mid)) == mid:
		return 0
	}
	if c.IsRational() {
		return 1
	}
	return irrationalRoundings
}

func isPowerOfTwo(c expr.Const) bool {
	mid, rad := c.Float64()
	fraction, _ := math.Frexp(math.Abs(mid))
	return rad == 0 && fraction == 0.5
}

// numbers returns the values, exactly and padded to whole blocks. An infinite one is lost.
func (m *machine[T]) numbers(values []float64) []T {
	lanes := m.copyTo(make([]T, m.padded(len(values))), m.zero)
	var rad T
	for i, value := range values {
		if math.IsInf(value, 0) {
			m.arithmetic.Set(&lanes[i], &m.lost[0])
		} else {
			m.arithmetic.Constant(&lanes[i], &rad, expr.FromFloat64(value))
		}
	}
	return lanes
}

// spellsOutGELU reports whether the last layer may stand for part of an Erf subgraph. That is read
// as an irrational scaling with the activation GELU, another scaling, and perhaps one by about 1/2.
func spellsOutGELU(layers []network.Layer) bool {
	const longest = 3
	for _, l := range slices.Backward(layers[max(len(layers)-longest, 0):]) {
		if _, diagonal := l.Diagonal(); !diagonal {
			return false
		}
		if l.Activation(0).Kind() == activation.GELU && !l.Weights[0].IsRational() {
			return true
		}
	}
	return false
}

// snapping bounds, in roundings, how far a weight of an Erf subgraph moves if a runtime puts the
// true GELU in the subgraph's place. The weights of that one are 1, 2 and 1/2.
func snapping(w expr.Const) float64 {
	mid, rad := w.Float64()
	for _, target := range []float64{1, 2, 0.5} {
		if distance := math.Abs(mid - target); distance <= snapRange*target {
			// The last factor covers the errors of this line.
			return math.Ceil(math.Ldexp((distance+rad)/(mid-rad), -singleUnit) * (1 + 0x1p-24))
		}
	}
	return 0
}

// hasSubnormalInverse reports whether a scaling by w may be a division by a subnormal number.
// Flushing makes that a division by zero.
func hasSubnormalInverse(w expr.Const) bool {
	mid, rad := w.Float64()
	return math.Abs(mid)+rad > math.Ldexp(1, -singleFloor)
}

// singleLayer describes the last of the layers. It is given the one before only if that has no
// activation.
func (m *machine[T]) singleLayer(layers []network.Layer, c constants[T], before *singleLayer[T]) *singleLayer[T] {
	l, snaps := &layers[len(layers)-1], spellsOutGELU(layers)
	_, diagonal := l.Diagonal()
	s := &singleLayer[T]{folds: before != nil && diagonal, terms: make([]int, l.Outputs), diagonal: diagonal}
	s.merges = before != nil && (diagonal || before.diagonal)
	if s.merges || l.IsAffine() {
		size := m.magnitude(c.weights)
		s.enlarged = m.matrix(m.lasting(m.pick(m.abs(c.weights.mid), m.zero, size, m.max(size, m.one))), c.shape)
	}
	perWeight := make([]float64, len(c.exact))
	for i, w := range c.exact {
		if w.IsZero() {
			continue
		}
		s.terms[i/c.rowLength()]++
		perWeight[i] = roundings(w)
		if !isPowerOfTwo(w) {
			perWeight[i]++ // the product
		}
		if before != nil {
			perWeight[i]++ // a runtime may merge a scaling into the weights, or move it past them
		}
		if snaps {
			perWeight[i] += snapping(w)
		}
		if diagonal && hasSubnormalInverse(w) {
			perWeight[i] = math.Inf(1)
		}
	}
	perBias, partial, last, count := make([]float64, l.Outputs), make([]float64, l.Outputs), make([]float64, l.Outputs), make([]float64, l.Outputs)
	for i, b := range l.Bias {
		if s.folds {
			s.terms[i] = before.terms[i]
		}
		if !b.IsZero() {
			s.terms[i]++
		}
		k := float64(s.terms[i])
		perBias[i], partial[i], last[i], count[i] = roundings(b), max(k-2, 0)/2, min(max(k-1, 0), 1), k+1
	}
	// A few roundings in a row err by at most their number times v·(1 + 2^-20).
	v, floor := m.dyadic(1<<20+1, singleUnit-20), m.dyadic(1, singleFloor)
	s.products = m.matrix(m.lasting(m.mulAddUp(m.mulUp(m.numbers(perWeight), v), m.magnitude(c.weights), floor)), c.shape)
	k := m.numbers(count)
	s.bias = m.lasting(m.magnitude(c.bias))
	s.fixed = m.lasting(m.mulAddUp(m.mulUp(m.numbers(perBias), v), s.bias, m.mulUp(k, m.dyadic(3, singleFloor))))
	s.partial, s.last = m.lasting(m.mulUp(m.numbers(partial), v)), m.lasting(m.mulUp(m.numbers(last), v))
	s.pad = m.lasting(m.divUp(m.one, m.positive(m.subDown(m.one, m.mulUp(k, v)))))
	return s
}

// noise bounds the error of the layer's sums, given bounds on its inputs and on its exact
// sums. It also bounds Σ|terms|.
func (l *singleLayer[T]) noise(s sheet[T], weights matrix[T], y, z, limit []T) (noise, total []T) {
	each := func(values []T) []T { return s.perNeuron(values, weights.rows) }
	total = s.addUp(s.multiplyUp(weights, y), each(l.bias))
	noise = s.addUp(s.multiplyUp(l.products, y), each(l.fixed))
	noise = s.mulUp(s.mulAddUp(s.addUp(total, z), each(l.partial), s.mulAddUp(z, each(l.last), noise)), each(l.pad))
	return s.pick(s.addUp(total, noise), limit, noise, s.lost), total
}

// mergingNoise adds to the noise of a layer, whose inputs are at most y, what merging risks.
//
// A runtime that moves scalings past a matrix, or multiplies them into it, meets numbers that
// the layers never show. With every input and factor raised to at least 1, the sums bound all
// of those numbers, and also how much an underflow among them can grow.
func (t *Twin[T]) mergingNoise(s sheet[T], l *singleLayer[T], y, noise []T) []T {
	if l.enlarged.rows == 0 {
		return noise
	}
	if y = s.max(y, s.one); l.merges {
		y = s.max(y, t.enlargedSums)
	}
	t.enlargedSums = s.hold(t.enlargedSums, s.multiplyUp(l.enlarged, y))
	if !l.merges {
		return noise
	}
	return s.pick(t.enlargedSums, t.limit, s.mulAddUp(t.enlargedSums, t.singleFloor, noise), s.lost)
}

// singleGap is the allowance for a function's kernel and for rounding its parameters. It is lost for
// a function whose kernels have not been measured.
func (m *machine[T]) singleGap(a activation.Activation, margin Margin) gap[T] {
	units := func(n *big.Rat) []T {
		if n == nil {
			return nil
		}
		return m.atLeast(n, big.NewRat(1, 1<<-singleUnit))
	}
	if low, high, ok := a.Clamp(); ok {
		always := m.zero
		for _, end := range []*big.Rat{low, high} {
			if end != nil && roundings(expr.FromRat(end)) > 0 {
				always = m.max(always, units(end))
			}
		}
		return m.flushed(gap[T]{always: always})
	}
	e, measured := a.Float32Error()
	if margin == ThinMargin {
		e, measured = a.ThinFloat32Error()
	}
	if !measured || slices.ContainsFunc(a.Params(), isExtreme) {
		return gap[T]{always: m.lost}
	}
	g := gap[T]{always: units(e.Always), negative: units(e.Negative), below: units(e.Below), above: units(e.Above)}
	if e.Relative != nil {
		g.relative, g.values, g.limit = units(e.Relative), m.imageOf(a), m.dyadic(1, singleLimit)
	}
	sizes := m.spanBetween(e.Smallest, e.Largest)
	g.smallest, g.largest = sizes.low, sizes.high
	return m.flushed(g)
}

func isExtreme(parameter *big.Rat) bool {
	exponent := parameter.Num().BitLen() - parameter.Denom().BitLen()
	return max(exponent, -exponent) >= parameterRange
}

// flushed adds what a subnormal result may lose.
func (m *machine[T]) flushed(g gap[T]) gap[T] {
	if g.always == nil {
		g.always = m.zero
	}
	g.always = m.lasting(m.addUp(g.always, m.dyadic(2, singleFloor)))
	return g
}

// singleReach is the largest sum that a layer can take without an overflow. Softplus first
// multiplies by its parameter.
func (m *machine[T]) singleReach(l *network.Layer) []T {
	for _, a := range l.Activations {
		if a.Kind() == activation.Softplus {
			return m.dyadic(1, singleLimit-parameterRange)
		}
	}
	return m.dyadic(1, singleLimit)
}
