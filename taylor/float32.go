package taylor

import (
	"math"
	"math/big"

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

// singleLayer is given the layer before only if that has no activation.
func (m *machine[T]) singleLayer(l *network.Layer, c constants[T], before *singleLayer[T]) *singleLayer[T] {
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

// singleGap is the allowance for an activation's kernel and for rounding its parameters.
// Each is about twice what onnxruntime's kernels reach, or more. Those compute an ELU as
// scale·(exp(z)-1), whose error does not shrink with z.
func (m *machine[T]) singleGap(a activation.Activation) gap[T] {
	units := func(n int64, factors ...*big.Rat) []T {
		return m.atLeast(append(factors, big.NewRat(n, 1<<-singleUnit))...)
	}
	var g gap[T]
	if low, high, ok := a.Clamp(); ok {
		g.always = m.zero
		for _, end := range []*big.Rat{low, high} {
			if end != nil && roundings(expr.FromRat(end)) > 0 {
				g.always = m.max(g.always, units(1, end))
			}
		}
		return m.flushed(g)
	}
	params := a.Params()
	for _, p := range params {
		if exponent := p.Num().BitLen() - p.Denom().BitLen(); max(exponent, -exponent) >= parameterRange {
			return gap[T]{always: m.lost}
		}
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		g.below = m.lasting(m.mulUp(units(2, params[0]), m.dyadic(1<<20+1, -20)))
	case activation.ELU:
		g.negative = units(4, params[0])
	case activation.CELU:
		g.negative = units(5, params[0])
	case activation.SELU:
		g.negative, g.above = units(6, params[0], params[1]), units(3, params[0])
	case activation.Softplus:
		g.always, g.above = units(8, new(big.Rat).Inv(params[0])), units(6)
	case activation.Tanh:
		g.always = units(10)
	case activation.Sigmoid:
		g.always = units(6)
	case activation.GELU:
		g.below, g.above = units(6), units(6)
	case activation.GELUTanh:
		g.below, g.above = units(8), units(8)
	default:
		panic("taylor: no float32 allowance for " + a.String())
	}
	return m.flushed(g)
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
