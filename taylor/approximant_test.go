package taylor_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/taylor"
)

var elementary = []string{
	"exp(x)", "expm1(x)", "log(x)", "log1p(x)", "sqrt(x)", "sin(x)", "cos(x)", "atan(x)", "tanh(x)", "erf(x)", "abs(x)",
}

func lastNode(p *expr.Program) expr.Node { return p.Nodes[p.Outputs[0]] }

// ball ranges from a point to huge, and often has a kink inside it or on its edge.
func (r *rig[T]) ball() (mid, rad float64) {
	mid, rad = 4*r.signed(), r.scale(-3, 0.5)
	switch r.IntN(8) {
	case 0:
		rad = r.scale(-15, -3)
	case 1:
		rad = 0
	case 2:
		mid = rad * r.signed()
	case 3:
		mid = []float64{0, 0, 0, 1, -1, 6}[r.IntN(6)] + math.Copysign(rad, mid)
	case 4:
		mid *= r.scale(-300, 300)
		rad *= math.Abs(mid)
	case 5:
		mid, rad = mid*r.scale(0, 2.5), r.scale(-3, 2.5)
	}
	return mid, rad
}

func approximantsHold[T any](r *rig[T]) {
	for _, a := range everyFunction(r) {
		orders, lanes := []int{1, 2, 3 + r.IntN(4), 7 + r.IntN(6)}, 40
		if a.Kind() == activation.Derived { // they are many, and made of the same parts
			orders, lanes = []int{orders[r.IntN(4)]}, 16
		}
		for _, order := range orders {
			mids, rads := make([]float64, lanes), make([]float64, lanes)
			for i := range mids {
				mids[i], rads[i] = r.ball()
			}
			// Shortcuts apply only when all lanes agree, so some batches are a single ball.
			if r.IntN(4) == 0 {
				for i := range mids {
					mids[i], rads[i] = mids[0], rads[0]
				}
			}
			coef, err := taylor.Approximate(r.a, order, applying(a), r.vector(mids), r.vector(rads))
			for i, mid := range mids {
				for _, t := range []float64{-1, 1, r.signed()} {
					d, sum := r.along(r.exactly(0), r.exactly(rads[i]), t), r.exactly(0)
					for k := len(coef) - 1; k >= 0; k-- {
						sum.Add(sum.Mul(sum, d), r.value(&coef[k][i]))
					}
					truth := r.valueOf(a, d.Add(d, r.exactly(mid)))
					r.within(truth, sum, &err[i], a, order, mid, rads[i], t)
				}
			}
		}
	}
}

func TestApproximantsHold(t *testing.T) {
	inEveryArithmetic(t, approximantsHold[float64], approximantsHold[big.Float])
}

func kneesHold[T any](r *rig[T]) {
	const lanes, points = 48, 12
	for _, name := range []string{"elu:1", "elu:1.7", "elu:1/64", "elu:40"} {
		a, err := activation.Parse(name)
		require.NoError(r.T, err)
		mids, rads := make([]float64, lanes), make([]float64, lanes)
		for i := range mids {
			rads[i] = r.scale(-2.5, 0.5)
			mids[i] = 1.1 * rads[i] * r.signed()
		}
		for _, fits := range []bool{false, true} {
			coef, err := taylor.Knee(r.a, a.Params()[0], fits, r.vector(mids), r.vector(rads))
			for i, mid := range mids {
				for step := range points + 2 {
					t := 2*float64(step)/points - 1
					if step > points {
						t = max(-1, min(1, -mid/rads[i]))
					}
					d, sum := r.along(r.exactly(0), r.exactly(rads[i]), t), r.exactly(0)
					for k := len(coef) - 1; k >= 0; k-- {
						sum.Add(sum.Mul(sum, d), r.value(&coef[k][i]))
					}
					r.within(r.valueOf(a, d.Add(d, r.exactly(mid))), sum, &err[i], a, fits, mid, rads[i], t)
				}
			}
		}
	}
}

func TestKneesHold(t *testing.T) { inEveryArithmetic(t, kneesHold[float64], kneesHold[big.Float]) }

// The parabola meets ReLU at the far end of the ball, so only the bound on its rounding holds there.
func parabolasHold[T any](r *rig[T]) {
	for range 40 {
		mid := r.signed()
		bend, slope, rest, rad := taylor.Parabola(r.a, r.constants(1, mid))
		for _, t := range []float64{-1, 1} {
			z, fitted := r.along(r.value(&r.vector([]float64{mid})[0]), r.exactly(1), t), r.exactly(0)
			fitted.Add(fitted.Mul(z, fitted.Add(fitted.Mul(z, r.value(&bend[0])), r.value(&slope[0]))), r.value(&rest[0]))
			r.within(z.Max(z, r.exactly(0)), fitted, &rad[0], mid, t)
		}
	}
	// t - t²/8 is still rising at 1.
	constant := func(x float64) []T { return r.constants(0, x).Coef }
	r.atMost(r.exactly(0.875), r.value(&taylor.ArchPeak(r.a, constant(1), constant(0.125), constant(1))[0]))
}

func TestParabolasHold(t *testing.T) {
	inEveryArithmetic(t, parabolasHold[float64], parabolasHold[big.Float])
}

// A lane that overflowed may stand for any number, even one of the other sign.
func TestLostArgumentGivesNoFalseApproximant(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	floats := func(r *rig[float64]) {
		lostArguments(r, []float64{inf, -inf, nan, inf, -inf, 1, -1, 0}, []float64{0, 1, 0, inf, inf, inf, nan, inf})
	}
	inRealArithmetics(t, floats, func(r *rig[big.Float]) {
		lostArguments(r, r.vector([]float64{inf, -inf, 1, -1}), r.vector([]float64{0, 1, inf, inf}))
	})
}

func lostArguments[T any](r *rig[T], mid, rad []T) {
	for _, a := range everyFunction(r) {
		if base, _ := a.Base(); base.Kind() == activation.Identity { // its approximant is exact on any ball
			continue
		}
		coef, err := taylor.Approximate(r.a, 3, applying(a), mid, rad)
		for i := range mid {
			for _, x := range []float64{-50, -0.5, 1.5, 50} {
				r.within(r.valueOf(a, r.exactly(x)), r.value(&coef[0][i]), &err[i], a, i, x)
			}
		}
	}
}
