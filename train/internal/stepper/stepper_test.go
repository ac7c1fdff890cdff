package stepper

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/train/internal/model"
)

// line returns points of 3x + 1 on [-1,1].
func line() (points model.Points) {
	for i := -100; i <= 100; i++ {
		x := float64(i) / 100
		points.Append([]float64{x}, []float64{3*x + 1})
	}
	return points
}

func TestRateFollowsThePaper(t *testing.T) {
	for steps, want := range map[int]float64{0: 1e-4, 1_999_999: 1e-4, 2_000_000: 9.5e-5, 19_999_999: 5.5e-5} {
		require.InEpsilon(t, want, Rate(steps), 1e-12)
	}
}

// The figures are those of torch.optim.Adam(lr=1e-4) with MSELoss, in float64.
func TestAdamAgreesWithPyTorch(t *testing.T) {
	elu, err := activation.Parse("elu")
	require.NoError(t, err)
	net := model.Net{Shape: model.Shape{Inputs: 1, Width: 1, Depth: 1, Outputs: 1}, Params: []float64{0.5, -0.25, 2, 0.1}}
	adam, points, loss := NewAdam(net.Shape, elu, 3), line(), 0.0
	for range 1000 {
		loss = adam.Step(net, points, model.Norm{})
	}
	require.InDeltaSlice(t, []float64{0.598336192426, -0.152188161641, 2.130288490025, 0.195297430945}, net.Params, 1e-10)
	require.InDelta(t, 2.317474116641, loss, 1e-10)
}

func TestLMSolvesALinearProblem(t *testing.T) {
	// The wider network has more parameters than one step moves.
	for _, width := range []int{1, MaxFree} {
		random, shape := rand.New(rand.NewPCG(1, 1)), model.Shape{Inputs: 1, Width: width, Depth: 1, Outputs: 1}
		net := model.NewNet(shape)
		for i := range net.Params {
			net.Params[i] = random.Float64()
		}
		lm, damping, points := NewLM(shape, activation.Activation{}), FirstDamping, line()
		for range 12 {
			lm.Step(net, &damping, Objective{Points: points, Curved: 2}, random)
		}
		mse, _ := lm.Measure(net, points)
		require.Less(t, mse, 1e-20)
	}
}
