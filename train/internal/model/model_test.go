package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
)

var activations = append(slices.Clone(nettest.Activations), "clip:-inf,0.5")

func parse(t *testing.T, name string) activation.Activation {
	act, err := activation.Parse(name)
	require.NoError(t, err)
	return act
}

func normals(random *rand.Rand, n int, scale float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = scale * random.NormFloat64()
	}
	return v
}

// randomProblem has sizes that fill neither tiles nor blocks. The errors of its first block have factors.
func randomProblem() (net Net, points Points) {
	random, s := rand.New(rand.NewPCG(1, 2)), Shape{Inputs: 2, Width: 5, Depth: 3, Outputs: 3}
	for i := range Lanes + 9 {
		if points.Append(normals(random, s.Inputs, 1), normals(random, s.Outputs, 1)); i < Lanes {
			points.Weigh(normals(random, s.Outputs, 0.5))
		}
	}
	return Net{s, normals(random, s.Size(), 0.5)}, points
}

func errorsOf(tape *Tape, net Net, points Points) (all []float64) {
	tape.Errors(net, points, func(errors []float64) { all = append(all, errors...) })
	return all
}

// differences returns the derivative of each error by one parameter.
func differences(tape *Tape, net Net, points Points, index int) []float64 {
	const h = 1e-6
	above, below := net.Clone(), net.Clone()
	above.Params[index] += h
	below.Params[index] -= h
	slopes := errorsOf(tape, above, points)
	for i, e := range errorsOf(tape, below, points) {
		slopes[i] = (slopes[i] - e) / (2 * h)
	}
	return slopes
}

func TestActivatorsAgreeWithIntervals(t *testing.T) {
	for _, name := range activations {
		act, z := parse(t, name), normals(rand.New(rand.NewPCG(3, 4)), Lanes, 4)
		z[0], z[1] = -900, 900
		values, slopes := append([]float64(nil), z...), make([]float64, Lanes)
		NewActivator(act)(values, slopes)
		for i, x := range z {
			want, _ := act.Enclose(interval.New(80), interval.New(80).SetFloat64(x)).Lo().Float64()
			require.InDelta(t, want, values[i], 1e-11, "%s at %g", name, x)
			want, _ = act.Slope().Enclose(interval.New(80), interval.New(80).SetFloat64(x)).Lo().Float64()
			require.InDelta(t, want, slopes[i], 1e-11, "slope of %s at %g", name, x)
		}
	}
}

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	net, points := randomProblem()
	for _, name := range activations {
		tape := NewTape(net.Shape, parse(t, name))
		errors, columns := errorsOf(tape, net, points), make([][]float64, len(net.Params))
		for index := range columns {
			columns[index] = differences(tape, net, points, index)
		}
		_, worst := tape.Measure(net, points)
		for _, norm := range []Norm{{Unit: 1}, {Squarings: 2, Unit: worst}} {
			p := norm.Power()
			// sum adds up the products of two lists, each weighted by |error/Unit|^(p-2).
			sum := func(a, b []float64) (total float64) {
				for i, e := range errors {
					total += a[i] * b[i] * math.Pow(math.Abs(e/norm.Unit), p-2)
				}
				return total
			}
			near := func(want, got float64) { require.InDelta(t, want, got, 1e-5*(1+math.Abs(want)), "%s, p = %g", name, p) }

			gradient := make([]float64, len(net.Params))
			near(sum(errors, errors)/p, tape.Gradient(gradient, net, points, norm))
			for index, got := range gradient {
				near(sum(errors, columns[index]), got)
			}

			free := []int{0, 2, 3, 14, 15, 44, 45, 74, 75, 80, len(net.Params) - 1}
			c := NewCurvature(len(free))
			tape.Curvature(c, net, free, points, norm)
			for r, a := range free {
				for s, b := range free[:r+1] {
					near((p-1)*sum(columns[a], columns[b]), c.Matrix[r*c.Order+s])
				}
			}
		}
	}
}

func TestMeasure(t *testing.T) {
	// relu(x), against 1 at -2 and at 4.
	net := Net{Shape{1, 1, 1, 1}, []float64{1, 0, 1, 0}}
	var points Points
	points.Append([]float64{-2}, []float64{1})
	points.Append([]float64{4}, []float64{1})
	tape := NewTape(net.Shape, parse(t, "relu"))
	mse, worst := tape.Measure(net, points)
	require.Equal(t, []float64{5, 3}, []float64{mse, worst})

	net.Params[3] = math.NaN()
	mse, worst = tape.Measure(net, points)
	require.Equal(t, []float64{math.Inf(1), math.Inf(1)}, []float64{mse, worst})
}
