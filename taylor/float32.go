package taylor

import (
	"math"
	"math/bits"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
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

// singleLayer holds the constants of a layer's rounding error.
type singleLayer[T any] struct {
	// products times |y|, plus fixed, bounds E₀. The vectors have a lane for each neuron.
	products           matrix[T]
	fixed, bias        []T
	partial, last, pad []T // (k-2)·v/2, v if k > 1, and 1/(1-kv)
	// folds says that the layer only scales, shifts and adds the sums of earlier ones, so that a
	// runtime may merge them. Its terms are then those of the earlier layers.
	folds bool
	// merges says that the operand is made of sums, and that they or this layer are entrywise.
	// enlarged has max(|w|, 1) for each weight w ≠ 0, if the layer can take part in that.
	merges   bool
	enlarged matrix[T]
	// collect adds up the operand, and spread hands that to each neuron. They are set if a runtime may
	// multiply by a zero that the layout leaves out, since 0·Inf and 0·NaN are NaN.
	collect, spread matrix[T]
}

// mergeable describes a vector of sums to which no function has been applied. A runtime may merge
// them into the layer that reads them.
type mergeable struct {
	terms     []int // k
	entrywise bool
}

// mergeableOf returns that of a gather, or nil if none of its sources has one.
func mergeableOf(gather *exactStep, sources []*mergeable) *mergeable {
	if !slices.ContainsFunc(gather.operands, func(operand int) bool { return sources[operand] != nil }) {
		return nil
	}
	all := &mergeable{terms: slices.Repeat([]int{1}, gather.size)}
	for _, part := range gather.slices {
		if source := sources[part.step]; source != nil {
			copy(all.terms[part.to:], source.terms[part.from:][:part.count])
			all.entrywise = all.entrywise || source.entrywise
		}
	}
	return all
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

func (m *machine[T]) matrixOfOnes(rows, cols int) matrix[T] {
	return m.matrix(m.numbers(slices.Repeat([]float64{1}, rows*cols)), &layout{rows: rows, cols: cols, longest: cols})
}

// spellsOutGELU reports whether a layer may stand for part of an Erf subgraph. That is read
// as an irrational scaling with the activation GELU, another scaling, and perhaps one by about 1/2.
func spellsOutGELU(steps []exactStep, index int) bool {
	const longest = 3
	for range longest {
		s := &steps[index]
		if !s.entrywise {
			return false
		}
		if first := s.matrix.Row(0).Weights; s.function(0).Kind() == activation.GELU && len(first) > 0 && !first[0].IsRational() {
			return true
		}
		index = s.operands[0]
	}
	return false
}

var (
	// geluWeights are those of the true GELU, as an Erf subgraph is read.
	geluWeights = []float64{1, 2, 0.5}
	// geluConstants are those of either GELU, spelled out.
	geluConstants = []float64{1, 0.5, 3, math.Sqrt2, 1 / math.Sqrt2, 0.044715, math.Sqrt2 / math.SqrtPi, 0.044715 * math.Sqrt2 / math.SqrtPi}
)

// snapping bounds, in roundings, how far a constant moves if a runtime takes it for a target.
func snapping(w expr.Const, targets []float64) float64 {
	for _, target := range targets {
		mid, rad := w.Float64()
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

// constantRoundings is like roundings, for a constant that the runtime may compute or snap.
func (t *Twin[T]) constantRoundings(c expr.Const, snapTargets []float64) float64 {
	count := roundings(c)
	if count > 0 {
		count = max(count, float64(t.single.ConstantRoundings))
	}
	return count + snapping(c, snapTargets)
}

// singleLayer describes a layer whose operand is the sums before, unless that is nil.
func (t *Twin[T]) singleLayer(steps []exactStep, index int, c constants[T], before *mergeable) (*singleLayer[T], *mergeable) {
	m, source := t.machine, &steps[index]
	l := &singleLayer[T]{folds: before != nil && source.entrywise}
	l.merges = before != nil && (source.entrywise || before.entrywise)
	canMerge := source.isAffine() && !t.single.Literal
	if l.merges || canMerge {
		size := m.magnitude(c.weights)
		l.enlarged = m.matrix(m.lasting(m.pick(m.abs(c.weights.mid), m.zero, size, m.max(size, m.one))), c.layout)
	}
	if w := source.matrix; source.rounding.isMatrix || w.NonZeros() < w.Cols {
		l.collect, l.spread = m.matrixOfOnes(1, w.Cols), m.matrixOfOnes(w.Rows, 1)
	}
	var weightTargets, biasTargets []float64
	if source.rounding.snaps {
		weightTargets, biasTargets = geluConstants, geluConstants
	}
	if !t.single.Literal && spellsOutGELU(steps, index) {
		weightTargets = slices.Concat(weightTargets, geluWeights)
	}

	own := &mergeable{terms: make([]int, source.size), entrywise: source.entrywise}
	perWeight := make([]float64, len(c.exact))
	c.eachWeight(func(k, i, _ int) {
		w := c.exact[k]
		if w.IsZero() {
			return
		}
		own.terms[i]++
		perWeight[k] = t.constantRoundings(w, weightTargets) + float64(source.rounding.roundings)
		if !isPowerOfTwo(w) {
			perWeight[k]++ // the product
		}
		if before != nil {
			perWeight[k]++ // a runtime may merge a scaling into the weights, or move it past them
		}
		if divisors := source.rounding.divisors; divisors != nil {
			perWeight[k] += t.constantRoundings(divisors[i], nil)
		}
		if source.entrywise && hasSubnormalInverse(w) {
			perWeight[k] = math.Inf(1)
		}
	})
	perBias := make([]float64, source.size)
	for i, b := range source.bias {
		if l.folds {
			own.terms[i] = 0
			for j := i; j < len(before.terms); j += source.size {
				own.terms[i] += before.terms[j]
			}
			// Sums that are read twice double their terms. Past this many, pad is lost anyway.
			own.terms[i] = min(own.terms[i], 1<<-singleUnit)
		}
		if !b.IsZero() {
			own.terms[i]++
		}
		perBias[i] = t.constantRoundings(b, biasTargets)
	}
	l.count(m, c, own.terms, perWeight, perBias)
	if !canMerge {
		return l, nil
	}
	return l, own
}

// singleRounding bounds the error of one of a few roundings in a row: v·(1 + 2^-20).
func (m *machine[T]) singleRounding() []T { return m.dyadic(1<<20+1, singleUnit-20) }

// count turns numbers of terms and of roundings into the layer's constants.
func (l *singleLayer[T]) count(m *machine[T], c constants[T], terms []int, perWeight, perBias []float64) {
	inUnits := func(f func(k float64) float64) []T {
		values := make([]float64, len(terms))
		for i, k := range terms {
			values[i] = f(float64(k))
		}
		return m.numbers(values)
	}
	v, floor := m.singleRounding(), m.dyadic(1, singleFloor)
	l.products = m.matrix(m.lasting(m.mulAddUp(m.mulUp(m.numbers(perWeight), v), m.magnitude(c.weights), floor)), c.layout)
	operations := inUnits(func(k float64) float64 { return k + 1 })
	l.bias = m.lasting(m.magnitude(c.bias))
	l.fixed = m.lasting(m.mulAddUp(m.mulUp(m.numbers(perBias), v), l.bias, m.mulUp(operations, m.dyadic(3, singleFloor))))
	l.partial = m.lasting(m.mulUp(inUnits(func(k float64) float64 { return max(k-2, 0) / 2 }), v))
	l.last = m.lasting(m.mulUp(inUnits(func(k float64) float64 { return min(max(k-1, 0), 1) }), v))
	l.pad = m.lasting(m.divUp(m.one, m.positive(m.subDown(m.one, m.mulUp(operations, v)))))
}

// singleReach is the largest sum that a layer can take without an overflow. Softplus first
// multiplies by its parameter, and a mean may divide last.
func (m *machine[T]) singleReach(s *exactStep) []T {
	exponent := singleLimit
	if s.applies(activation.Softplus) {
		exponent -= parameterRange
	} else if s.rounding.averages {
		exponent -= bits.Len(uint(s.matrix.Cols))
	}
	return m.dyadic(1, exponent)
}
