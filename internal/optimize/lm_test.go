package optimize

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// valley is half of Rosenbrock's function, whose residuals are 10(y - x²) and 1 - x.
type valley struct{ at, trial [2]float64 }

func (v *valley) Try(move, gradient []float64) float64 {
	x, y := v.at[0]+move[0], v.at[1]+move[1]
	v.trial = [2]float64{x, y}
	across, along := 10*(y-x*x), 1-x
	if gradient != nil {
		gradient[0], gradient[1] = -20*x*across-along, 10*across
	}
	return (across*across + along*along) / 2
}

func (v *valley) Accept() { v.at = v.trial }

func TestStepsReachTheEndOfRosenbrocksValley(t *testing.T) {
	for _, followUps := range []int{0, 4} {
		n, v, damping := Order(2), &valley{at: [2]float64{-1.2, 1}}, 1.0
		lm := NewLM(n, Schedule{Least: 1e-12, Most: 1e6, Relief: 3, FollowUps: followUps})
		for range 40 {
			s := System{Gradient: make([]float64, n), Matrix: make([]float64, n*n), Terms: 1}
			s.Value = v.Try(make([]float64, n), s.Gradient)
			x := v.at[0]
			s.Matrix[0], s.Matrix[n], s.Matrix[n+1] = 400*x*x+1, -200*x, 100
			lm.Step(v, s, &damping)
		}
		assert.InDeltaSlice(t, []float64{1, 1}, v.at[:], 1e-9)
	}
}
