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
)

func between(lo, hi float64) *interval.Interval {
	return interval.New(53).SetBounds(big.NewFloat(lo), big.NewFloat(hi))
}

func ends(x *interval.Interval) (lo, hi float64) {
	lo, _ = x.Lo().Float64()
	hi, _ = x.Hi().Float64()
	return lo, hi
}

// requireTight checks that x is within a few units in the last place of a point.
func requireTight(t *testing.T, x *interval.Interval, message ...any) {
	t.Helper()
	require.True(t, x.IsBounded() && x.Defined(), message...)
	mid, rad := x.MidRad()
	require.True(t, rad.Sign() == 0 || mid.Sign() != 0 && mid.MantExp(nil)-rad.MantExp(nil) >= int(x.Prec())-4, message...)
}

var minima = []float64{0, -0.7517915246935645, -0.7524614220710163, -1.2784645427610738, -1.1924312145154952, -1.5}

func TestEncloseIsTheRangeOfTheFormula(t *testing.T) {
	for name, f := range formulas {
		a, random := parse(t, name), rand.New(rand.NewPCG(1, 2))
		for range 60 {
			lo := 4*random.NormFloat64() - 1
			hi := lo + 3*random.ExpFloat64()*float64(random.IntN(3))
			least, most := min(f(lo), f(hi)), max(f(lo), f(hi))
			points := []float64{lo, hi}
			for _, turn := range minima {
				if lo < turn && turn < hi {
					least, points = min(least, f(turn)), append(points, turn)
				}
			}
			x := between(lo, hi)
			y := a.Enclose(x, x)
			gotLeast, gotMost := ends(y)
			require.InDelta(t, least, gotLeast, 1e-13, "%s on [%v, %v]", name, lo, hi)
			require.InDelta(t, most, gotMost, 1e-13, "%s on [%v, %v]", name, lo, hi)
			for _, p := range points {
				require.True(t, y.Contains(a.Enclose(interval.New(200), between(p, p))), "%s at %v", name, p)
			}
		}
	}
}

func TestEncloseIsTightAtEveryScale(t *testing.T) {
	for name := range formulas {
		for _, x := range []float64{5e-324, 1e-300, 1e-20, 0.75, 40, 800, 1e4, 1e308} {
			for _, x := range []float64{x, -x} {
				a := parse(t, name)
				y := a.Enclose(interval.New(53), between(x, x))
				decays := slices.Contains([]Kind{Softplus, Sigmoid, GELU, GELUTanh, SiLU, Mish}, a.Kind())
				if decays && (x == -1e308 || x == -1e4 && a.Kind() == GELUTanh) {
					require.Less(t, y.Mag().MantExp(nil), -1_000_000, "%s underflows at %v", name, x)
					continue
				}
				requireTight(t, y, "%s at %v", name, x)
			}
		}
	}
}

func TestEncloseOnTheWholeLine(t *testing.T) {
	inf := math.Inf(1)
	for name, want := range map[string][2]float64{
		"relu": {0, inf}, "leakyrelu:0": {0, inf}, "leakyrelu:-1": {0, inf}, "leakyrelu:0.1": {-inf, inf},
		"elu:2": {-2, inf}, "celu:3": {-3, inf}, "selu:2,3": {-6, inf}, "softplus": {0, inf}, "relu6": {0, 6},
		"tanh": {-1, 1}, "sigmoid": {0, 1}, "gelu": {-0.16997120747990366, inf}, "gelu:tanh": {-0.17004075057125405, inf},
	} {
		lo, hi := ends(parse(t, name).Enclose(interval.New(100), between(-inf, inf)))
		assert.Equal(t, want, [2]float64{lo, hi}, name)
	}
}

func TestEncloseRemembersThatAnArgumentMayBeUndefined(t *testing.T) {
	for name := range formulas {
		for _, shift := range []float64{-9, -1, 1} {
			for _, top := range []float64{-1, 0, 4} {
				x := between(-2, top)
				x.Add(x.Sqrt(x), between(shift, shift))
				a := parse(t, name)
				assert.False(t, a.Enclose(interval.New(53), x).Defined(), name)
				assert.False(t, a.Residual(interval.New(53), x, 1).Defined(), name)
			}
		}
	}
}

func TestResidualIsTheGapToTheAsymptote(t *testing.T) {
	for name := range formulas {
		a, random := parse(t, name), rand.New(rand.NewPCG(3, 4))
		for i := range 40 {
			direction := 2*(i%2) - 1
			p := 3 * random.NormFloat64()
			line, x := a.Asymptote(direction), between(p, p)
			gap, affine := a.Enclose(interval.New(400), x), interval.New(400)
			affine.Add(scale(affine, x, line.Slope), constant(affine, line.Intercept))
			gap.Sub(gap, affine)
			for _, around := range []*interval.Interval{x, between(p-1, p+2), between(p, math.Inf(1)), between(math.Inf(-1), p)} {
				residual := a.Residual(around, around, direction)
				require.False(t, affine.Intersect(residual, gap).IsEmpty(), "%s at %v towards %d", name, p, direction)
			}
			lo, hi := ends(x)
			require.InDelta(t, lo, hi, 1e-13, name)
		}
	}
}

func TestResidualHasOneSignAndVanishes(t *testing.T) {
	for name := range formulas {
		a := parse(t, name)
		for direction, halfLine := range map[int]*interval.Interval{1: between(100, math.Inf(1)), -1: between(math.Inf(-1), -100)} {
			lo, hi := ends(a.Residual(interval.New(53), halfLine, direction))
			assert.True(t, lo == 0 || hi == 0, name)
			assert.Less(t, hi-lo, map[bool]float64{false: 1e-41, true: 0.01}[a.Kind() == Softsign], name)
			_, linear := a.Linear()
			_, exponential := a.Exponential()
			exactlyZero := a.Residual(halfLine, halfLine, direction).IsPoint()
			assert.Equal(t, linear || a.Kind() == HardSwish || exponential && direction > 0, exactlyZero, name)
		}
	}
}
