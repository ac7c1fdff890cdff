package activation

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// The tests in this file check all that a descriptor says, for every kind in the table.

// everyFunction has each kind with its example parameters, the awkward ones, and all derivatives.
func everyFunction(t *testing.T) []Activation {
	names := []string{"leakyrelu:-1/3", "leakyrelu:1", "elu:2.3", "celu:0.3", "softplus:2.7", "clip:-1/3,0.7", "clip:2,2"}
	for _, d := range descriptors {
		if d.params == 0 {
			names = append(names, d.name)
		} else {
			names = append(names, d.name+":"+d.example)
		}
	}
	var all []Activation
	for _, name := range names {
		for a, ok := function(t, name), true; ok; a, ok = a.Derivative() {
			all = append(all, a)
		}
	}
	return all
}

func function(t *testing.T, name string) Activation {
	a, err := ParseFunction(name)
	require.NoError(t, err)
	return a
}

func forEveryFunction(t *testing.T, test func(t *testing.T, a Activation, random *rand.Rand)) {
	for _, a := range everyFunction(t) {
		t.Run(a.String(), func(t *testing.T) { test(t, a, rand.New(rand.NewPCG(5, 6))) })
	}
}

const testPrec = 200

func precisely(x float64) *interval.Interval { return interval.New(testPrec).SetFloat64(x) }

func valueAt(a Activation, x float64) *interval.Interval {
	return a.Enclose(interval.New(testPrec), precisely(x))
}

func roughly(x *interval.Interval) float64 {
	f, _ := x.Lo().Float64()
	return f
}

func meet(x, y *interval.Interval) bool { return !interval.New(testPrec).Intersect(x, y).IsEmpty() }

// somewhere draws a point, often one at which something happens.
func somewhere(random *rand.Rand) float64 {
	if random.IntN(4) == 0 {
		return []float64{0, 0, 1, -1, 3, -3, 6}[random.IntN(7)]
	}
	return random.NormFloat64() * []float64{0.5, 2, 5}[random.IntN(3)]
}

func TestEveryFunctionReadsBack(t *testing.T) {
	all := everyFunction(t)
	for _, a := range all {
		assert.True(t, a.Equal(function(t, a.String())), a.String())
		_, err := Parse(a.String())
		assert.Equal(t, a.IsElementary(), err != nil, a.String())
		if _, measured := a.Float32Error(); !a.IsElementary() {
			assert.True(t, measured, a.String())
		}
	}
	for _, text := range []string{"relu''", "tanh'''", "elu:2''", "hardswish''"} {
		_, err := ParseFunction(text)
		assert.ErrorContains(t, err, "cannot be differentiated again", text)
	}
}

func TestIntervalsHoldTheirPointsAndSlopes(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, random *rand.Rand) {
		whole := a.Range(53)
		for range 25 {
			s, u := somewhere(random), somewhere(random)
			lo, hi := min(s, u), max(s, u)
			if random.IntN(3) == 0 {
				hi = lo + 1e-3
			}
			x := between([]float64{lo, lo, math.Inf(-1)}[random.IntN(3)], []float64{hi, hi, math.Inf(1)}[random.IntN(3)])
			values, slopes := a.Enclose(interval.New(53), x), a.Slopes(interval.New(53), x)
			start := valueAt(a, lo)
			for _, p := range []float64{lo, hi, lo + (hi-lo)*random.Float64(), lo + (hi-lo)*random.Float64()} {
				y := valueAt(a, p)
				if !y.Defined() {
					require.False(t, values.Defined(), "at %v", p)
					continue
				}
				require.True(t, meet(values, y) && meet(whole, y), "at %v in [%v, %v]", p, lo, hi)
				if start.Defined() && p != lo {
					chord := y.Quo(y.Sub(y, start), interval.New(testPrec).Sub(precisely(p), precisely(lo)))
					require.True(t, meet(slopes, chord), "from %v to %v", lo, p)
				}
			}
		}
	})
}

func TestValuesAgreeAtPoints(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, random *rand.Rand) {
		estimate := a.Estimate()
		for range 30 {
			x := somewhere(random)
			y, rational := valueAt(a, x), new(big.Rat).SetFloat64(x)
			exact, isExact := a.At(rational)
			if !y.Defined() {
				require.False(t, isExact, "at %v", x)
				continue
			}
			require.True(t, !isExact || y.ContainsRat(exact), "at %v", x)
			require.InDelta(t, roughly(y), estimate(x), 1e-11*max(1, math.Abs(roughly(y))), "at %v", x)
			for _, piece := range a.form().pieces {
				if _, inside := piece.Intersect(piecewise.Span{Lo: rational, Hi: rational}); inside {
					require.True(t, meet(y, piece.Formula.enclose(precisely(x), testPrec)), "a piece at %v", x)
				}
			}
			s := a.Standard()
			scaled := s.Base.Enclose(interval.New(testPrec), intervals(testPrec).Affine(precisely(x), s.In, zero))
			require.True(t, meet(y, intervals(testPrec).Affine(scaled, s.Out, s.Shift)), "scaled at %v", x)
		}
	})
}

func TestSlopeIsTheLimitOfChords(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, random *rand.Rand) {
		const halvings = 60
		for range 12 {
			x := 2 * random.NormFloat64()
			if slope := valueAt(a.Slope(), x); slope.Defined() {
				ahead := interval.New(testPrec).Add(precisely(x), precisely(math.Ldexp(1, -halvings)))
				chord := ahead.Scale2(ahead.Sub(a.Enclose(ahead, ahead), valueAt(a, x)), halvings)
				require.InDelta(t, roughly(chord), roughly(slope), 1e-12*max(1, math.Abs(roughly(chord))), "at %v", x)
			}
		}
	})
}

// This proves that the slope changes sign across each turn, and has no other zero within ±10 that is
// as much as 1e-9 away. The descriptors argue for the rest of the line.
func TestTurnsAreComplete(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, _ *rand.Rand) {
		turns, known := a.Turns()
		if !known || !a.Smooth() || a.Monotone() || a.Domain().Partial() {
			return
		}
		slope, _ := a.Slope().Formula()
		var hasOneSign func(lo, hi float64) bool
		hasOneSign = func(lo, hi float64) bool {
			// Far out the slope is a tiny difference, which takes more bits to see.
			prec := 64 + uint(3*max(lo*lo, hi*hi))
			return !slope.enclose(between(lo, hi), prec).ContainsZero() ||
				hi-lo > 1e-13 && hasOneSign(lo, (lo+hi)/2) && hasOneSign((lo+hi)/2, hi)
		}
		from := -10.0
		for _, turn := range turns {
			require.True(t, hasOneSign(from, nearest(turn.Lo)-1e-9), "before %v", nearest(turn.Lo))
			from = nearest(turn.Hi) + 1e-9
			signs := slope.enclose(interval.New(400).SetRat(turn.Lo), 400)
			signs = intervals(400).Mul(signs, slope.enclose(interval.New(400).SetRat(turn.Hi), 400))
			if turn.Lo == turn.Hi {
				require.True(t, signs.ContainsZero() && signs.Mag().Cmp(big.NewFloat(1e-200)) < 0, "at %v", from)
			} else {
				require.Negative(t, signs.Hi().Sign(), "at %v", from)
			}
		}
		require.True(t, hasOneSign(from, 10))
	})
}

func TestTailsHold(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, _ *rand.Rand) {
		for _, direction := range []int{-1, 1} {
			tail, ok := a.Tail(direction)
			for d := -4.0; ok && d < 40; d += 0.25 + math.Abs(d)/8 {
				if tail.From != nil && d < nearest(tail.From) {
					continue
				}
				x, allowed := float64(direction)*d, precisely(0)
				gap := valueAt(a, x)
				gap.Sub(gap, intervals(testPrec).Affine(precisely(x), tail.Slope, tail.Intercept))
				if !tail.Straight() {
					allowed.Hull(constant(allowed, tail.Low), constant(allowed, tail.High))
					allowed.Mul(allowed, tail.Decay().enclose(precisely(d), testPrec))
				}
				require.True(t, meet(gap, allowed), "at %v towards %d", x, direction)
			}
			if ok {
				far := between(1e20, math.Inf(1))
				far.Mul(far, precisely(float64(direction)))
				require.Negative(t, a.Residual(far, far, direction).Mag().Cmp(big.NewFloat(1e-19)))
			}
		}
	})
}

func TestShapesHold(t *testing.T) {
	forEveryFunction(t, func(t *testing.T, a Activation, _ *rand.Rand) {
		const step = 0.25
		for x := -5.0; x <= 5; x += step {
			before, here, after := valueAt(a, x-step), valueAt(a, x), valueAt(a, x+step)
			if !here.Defined() {
				continue
			}
			y, mirrored := roughly(here), roughly(valueAt(a, -x))
			want := map[Symmetry]float64{NoSymmetry: mirrored, Odd: -y, Even: y, Ramp: y - x}[a.Symmetry()]
			require.True(t, want == mirrored || math.Abs(want-mirrored) < 1e-14, "symmetry at %v", x)
			require.True(t, !a.Positive() || y > 0, "positive at %v", x)
			if root, ok := a.Root(); ok {
				require.Equal(t, compare(big.NewFloat(x), root), here.Lo().Sign(), "sign at %v", x)
			}
			if a.NearIdentity() && x != 0 && math.Abs(x) <= 0.5 {
				require.InDelta(t, 0.5, 3*(x-y)/(x*x*x), 0.5, "θ at %v", x)
			}
			if before.Defined() && after.Defined() {
				require.True(t, !a.Monotone() || y <= roughly(after), "monotone at %v", x)
				require.True(t, !a.Injective() || y < roughly(after), "injective at %v", x)
				require.True(t, !a.Convex() || 2*y <= roughly(before)+roughly(after)+1e-14, "convex at %v", x)
			}
		}
	})
}

func TestADerivativeDoesNotExistAtAKink(t *testing.T) {
	for name, c := range map[string]struct{ kink, left, right float64 }{
		"relu'": {0, 0, 1}, "abs'": {0, -1, 1}, "relu6'": {6, 1, 0}, "elu:2'": {0, 2, 1}, "elu:1''": {0, 1, 0},
		"hardswish'": {3, 1.5, 1}, "softsign''": {0, 2, -2},
	} {
		a := function(t, name)
		_, exact := a.At(new(big.Rat).SetFloat64(c.kink))
		assert.False(t, exact || a.Domain().Partial(), name)
		for _, radius := range []float64{0, 1e-9} {
			y := a.Enclose(interval.New(53), between(c.kink-radius, c.kink+radius))
			lo, hi := ends(y)
			assert.InDeltaSlice(t, []float64{min(c.left, c.right), max(c.left, c.right)}, []float64{lo, hi}, 1e-8, name)
			assert.False(t, y.Defined(), name)
		}
		lo, hi := ends(a.Enclose(interval.New(53), between(c.kink, c.kink+1e-9)))
		assert.InDeltaSlice(t, []float64{c.right, c.right}, []float64{lo, hi}, 1e-8, name)
	}
	for _, name := range []string{"elu:1'", "celu:3'", "softsign'", "leakyrelu:1'"} {
		slope, exact := function(t, name).At(zero)
		assert.True(t, exact && slope.Cmp(one) == 0 && valueAt(function(t, name), 0).Defined(), name)
	}
}

func TestEveryRangeIsBoundedWhereItShouldBe(t *testing.T) {
	inf := math.Inf(1)
	for name, want := range map[string][2]float64{
		"sin": {-1, 1}, "softsign": {-1, 1}, "hardswish": {-0.375, inf}, "exp": {0, inf}, "cosh": {1, inf}, "sqrt": {0, inf},
		"erfc": {0, 2}, "acosh": {0, inf}, "atanh": {-inf, inf}, "sinh": {-inf, inf}, "asinh": {-inf, inf},
		"tanh'": {0, 1}, "sigmoid'": {0, 0.25}, "relu'": {0, 1}, "softplus:1'": {0, 1}, "elu:1''": {0, 1},
	} {
		lo, hi := ends(function(t, name).Range(53))
		assert.Equal(t, want, [2]float64{lo, hi}, name)
	}
	for _, a := range everyFunction(t) {
		base, order := a.Base()
		if order > 0 && (!base.IsElementary() || slices.Contains([]Kind{Atan, Asinh, Erf, Sinc}, base.Kind())) {
			assert.Negative(t, a.Range(53).Mag().Cmp(big.NewFloat(4)), a.String())
		}
	}
}
