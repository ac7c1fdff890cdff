package taylor_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// everyFunction has each function in the table, some with awkward parameters, and their derivatives.
func everyFunction(t testing.TB) (all []activation.Activation) {
	for _, name := range slices.Concat(activations, activation.ElementaryNames()) {
		a, err := activation.ParseFunction(name)
		require.NoError(t, err)
		for ok := true; ok; a, ok = a.Derivative() {
			all = append(all, a)
		}
	}
	return all
}

func applying(a activation.Activation) expr.Node { return expr.Node{Op: expr.OpActivate, Act: a} }

func (r *rig[T]) valueOf(a activation.Activation, x *interval.Interval) *interval.Interval {
	return a.Enclose(interval.New(r.prec), x)
}

// spans returns the ends of balls, which are often the very points where something happens.
func (r *rig[T]) spans(n int) (lows, highs []float64) {
	for range n {
		mid, rad := r.ball()
		if r.IntN(4) == 0 {
			mid, rad = float64(r.IntN(7)-3)+0.5, 0.5
		}
		lows, highs = append(lows, mid-rad), append(highs, mid+rad)
	}
	return lows, highs
}

func imagesAndSlopesHold[T any](r *rig[T]) {
	for _, a := range everyFunction(r) {
		lows, highs := r.spans(16)
		low, high := r.vector(lows), r.vector(highs)
		least, most := taylor.Image(r.a, a, low, high)
		slope, slack := taylor.Slopes(r.a, a, low, high)
		for i := range low {
			from, to := r.value(&low[i]), r.value(&high[i])
			width := interval.New(r.prec).Sub(to, from)
			inside := r.along(from, width, r.Float64())
			var values []*interval.Interval
			for _, x := range []*interval.Interval{from, inside, to} {
				y := r.valueOf(a, x)
				r.atMost(r.value(&least[i]), y, a, lows[i], highs[i])
				r.atMost(y, r.value(&most[i]), a, lows[i], highs[i])
				values = append(values, y)
			}
			chord := interval.New(r.prec).Sub(values[1], values[0])
			r.within(chord.Quo(chord, inside.Sub(inside, from)), r.value(&slope[i]), &slack[i], "slope", a, lows[i], highs[i])
		}
	}
}

func TestImagesAndSlopesHold(t *testing.T) {
	inEveryArithmetic(t, imagesAndSlopesHold[float64], imagesAndSlopesHold[big.Float])
}

func spansHold[T any](r *rig[T]) {
	var x, y [2][]T
	for _, ends := range []*[2][]T{&x, &y} {
		lows, highs := r.spans(partLanes)
		*ends = [2][]T{r.vector(lows), r.vector(highs)}
	}
	for formula, result := range taylor.NewParts(r.a, 1).Spans(x, y) {
		f := nettest.Target(r, formula, 2)
		for i := range 4 * partLanes {
			lane := i / 4
			truth := f.Enclose([]*interval.Interval{r.value(&x[i%2][lane]), r.value(&y[i/2%2][lane])}, r.prec)[0]
			r.atMost(r.value(&result[0][lane]), truth, formula, lane)
			r.atMost(truth, r.value(&result[1][lane]), formula, lane)
		}
	}
}

func TestSpansHold(t *testing.T) { inEveryArithmetic(t, spansHold[float64], spansHold[big.Float]) }

// The arguments are at the edges of what the kernels can take.
func TestFloat32AllowanceIsLostBeyondAKernelsReach(t *testing.T) {
	for layer, holds := range map[string]bool{
		"exp 0,88": true, "exp 0,88.5": false, "hardswish 0,1e37": true, "hardswish 0,1e38": false,
		"log 0,1e-30": true, "log 0,1e-38": false, "sinh 0,1": false,
	} {
		net, sides := nettest.Parse(t, layer), nettest.Domain(t, "[0,1]").Sides
		twin := taylor.NewFloat32Twin(floats(), net.Graph(), sides, taylor.Runtime{})
		bounds, err := twin.Bound(t.Context(), []taylor.Cell{{Center: []float64{0}, Radius: []float64{1}}})
		require.NoError(t, err)
		assert.Equal(t, holds, !bounds[0].IsInf(), layer)
	}
}

func floats() taylor.Arithmetic[float64] { return vector.New(vector.Best()) }

func block(x float64) []float64 { return slices.Repeat([]float64{x}, floats().Block()) }

// An image is the true range, up to rounding, and stays within the range on the whole line even if
// nothing is known of the argument. Those of sinc and tan are tight only on narrow spans.
func TestImagesAreTight(t *testing.T) {
	for _, a := range everyFunction(t) {
		if base, _ := a.Base(); base.Kind() == activation.Sinc || base.Kind() == activation.Tan {
			continue
		}
		for _, ends := range [][2]float64{{-0.9, -0.2}, {-0.5, 0.75}, {0, 0.5}, {1.25, 2.5}, {-4, -2}, {math.NaN(), math.NaN()}} {
			want, slack := a.Range(53), 0.0
			if !math.IsNaN(ends[0]) {
				want, slack = a.Enclose(want, want.SetBounds(big.NewFloat(ends[0]), big.NewFloat(ends[1]))), 1e-12
			}
			if want.IsBounded() {
				least, most := taylor.Image(floats(), a, block(ends[0]), block(ends[1]))
				low, _ := want.Lo().Float64()
				high, _ := want.Hi().Float64()
				assert.True(t, least[0] >= low-slack-1e-15 && most[0] <= high+slack+1e-15,
					"%s on %v: [%v, %v] for [%v, %v]", a, ends, least[0], most[0], low, high)
			}
		}
	}
}

func TestImagesHaveTheExactEndsOfTheRange(t *testing.T) {
	for name, want := range map[string][2]float64{
		"relu": {0, 100}, "abs": {0, 100}, "relu6": {0, 6}, "sin": {-1, 1}, "tanh": {-1, 1}, "sigmoid": {0, 1},
		"relu'": {0, 1}, "tanh'": {0, 1}, "elu:1": {-1, math.NaN()}, "sqrt": {0, math.NaN()}, "hardswish": {-0.375, math.NaN()},
	} {
		a, err := activation.ParseFunction(name)
		require.NoError(t, err)
		least, most := taylor.Image(floats(), a, block(-100), block(100))
		assert.Equal(t, want[0], least[0], name)
		assert.True(t, math.IsNaN(want[1]) || want[1] == most[0], "%s: %v", name, most[0])
	}
}

// Halving a ball on which a function is smooth divides the error by about 2^(order+1).
func TestApproximantsHaveFullOrder(t *testing.T) {
	const order = 4
	for _, a := range everyFunction(t) {
		for _, mid := range []float64{-1.7, 0.3, 2.2} {
			if x := interval.New(53).SetFloat64(mid); !a.Enclose(x, x).Defined() {
				continue
			}
			_, wide := taylor.Approximate(floats(), order, applying(a), block(mid), block(1.0/64))
			_, narrow := taylor.Approximate(floats(), order, applying(a), block(mid), block(1.0/128))
			assert.LessOrEqual(t, narrow[0], wide[0]/28+1e-13, "%s at %v", a, mid)
			if !a.IsElementary() {
				assert.Less(t, wide[0], 2*math.Pow(1.0/64, order+1), "%s at %v", a, mid)
			}
		}
	}
}

// The error at an end of the domain, where the slope is infinite, still goes to 0 with the ball.
func TestApproximantsConvergeWhereTheSlopeIsInfinite(t *testing.T) {
	for name, end := range map[string]float64{"asin": 1, "acos": -1, "acosh": 1, "cbrt": 0, "sqrt": 0} {
		a, err := activation.ParseFunction(name)
		require.NoError(t, err)
		_, slack := taylor.Approximate(floats(), 4, applying(a), block(end), block(1e-12))
		assert.Less(t, slack[0], 1.1e-4, name)
	}
}
