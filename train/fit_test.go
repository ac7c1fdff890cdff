package train

import (
	"context"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/dataset"
)

func request(t *testing.T, target, domain, act string, width, depth int) (r Request) {
	var err error
	r.Width, r.MinDepth = width, depth
	r.Domain, err = expr.ParseDomain(domain)
	require.NoError(t, err)
	r.Target, err = expr.ParseTarget(target, len(r.Domain.Sides))
	require.NoError(t, err)
	r.Act, err = activation.Parse(act)
	require.NoError(t, err)
	return r
}

// fit trains, and checks that every figure of the result belongs to its network.
func fit(ctx context.Context, t *testing.T, r Request) *Result {
	result, err := Fit(ctx, r)
	require.NoError(t, err)
	require.NoError(t, result.Network.Validate())
	require.Equal(t, r.Width, result.Network.Width())
	require.NotEmpty(t, result.History)

	mse, err := Loss(result.Network, result.Training)
	require.NoError(t, err)
	require.Equal(t, mse, result.TrainMSE)
	upper, _ := result.Upper.Float64()
	require.LessOrEqual(t, result.Worst, upper+1e-9)

	var point []expr.Const
	for _, x := range result.Training.Inputs[7] {
		point = append(point, expr.FromFloat64(x))
	}
	values, err := result.Network.At(t.Context(), point, 60)
	require.NoError(t, err)
	for k, value := range values {
		want, _ := value.Enclosure.Lo().Float64()
		require.InDelta(t, want, result.Outputs[7][k], 1e-7)
	}
	return result
}

// The losses of the repaired network were computed in ball arithmetic.
func TestLossOfAppendixC(t *testing.T) {
	r := request(t, "rot:2", "disk", "elu", 4, 4)
	training, validation, err := dataset.New(t.Context(), r.Target, r.Domain)
	require.NoError(t, err)
	for _, c := range []struct {
		file        string
		set         dataset.Set
		want, delta float64
	}{
		{"appendix-c.json", training, 6.06168e-5, 5e-11},
		{"appendix-c.json", validation, 6.02650e-5, 5e-11},
		{"appendix-c-printed.json", training, 4.04, 5e-3},
	} {
		net, err := network.ReadFile("../testdata/" + c.file)
		require.NoError(t, err)
		mse, err := Loss(net, c.set)
		require.NoError(t, err)
		require.InDelta(t, c.want, mse, c.delta)
	}
}

func TestReachesTheGoal(t *testing.T) {
	for _, r := range []Request{
		request(t, "rot:2", "disk", "elu", 4, 4),
		request(t, "x*y", "[-1,1]^2", "relu", 6, 3),
		request(t, "100*log(x)", "[1000,2000]", "tanh", 2, 2),
		request(t, "3", "[1,1]", "gelu", 1, 1),
	} {
		result := fit(t.Context(), t, r)
		require.True(t, result.Found)
		require.Equal(t, supnorm.Enclosed, result.Verdict)
		require.Less(t, max(result.TrainMSE, result.ValidationMSE), DefaultGoal)
	}
}

func TestThreadsDoNotChangeTheNetwork(t *testing.T) {
	mean, sup, adam := request(t, "rot:3", "disk", "elu", 4, 6), request(t, "abs(x*y)", "[-1,1]^2", "elu", 4, 3), request(t, "rot:2", "disk", "elu", 4, 2)
	sup.Eps, adam.Optimizer, adam.Steps = big.NewRat(1, 20), Adam, 150
	for _, r := range []Request{mean, sup, adam} {
		r.Threads, r.Tol = 1, big.NewRat(1, 2)
		alone := fit(t.Context(), t, r)
		r.Threads = 5
		require.Equal(t, alone.Network, fit(t.Context(), t, r).Network)
		r.Seed++
		require.NotEqual(t, alone.Network, fit(t.Context(), t, r).Network)
	}
}

// The spike lies between the samples, so only the certifier's witness can bring it to light.
func TestWitnessesAreFedBack(t *testing.T) {
	r := request(t, "max(0, 1-1e9*abs(x-0.3))", "[0,1]", "elu", 2, 1)
	r.Eps = big.NewRat(7, 10)
	result := fit(t.Context(), t, r)
	require.Equal(t, supnorm.Proved, result.Verdict)
	require.Greater(t, result.Worst, 0.3)
}

// One ReLU layer has too few pieces for a zigzag, and two have enough.
func TestLeastDepth(t *testing.T) {
	r := request(t, "abs(abs(x)-0.5)", "[-1,1]", "relu", 2, 1)
	r.MaxDepth, r.Starts, r.Eps = 6, 64, big.NewRat(1, 100)
	result := fit(t.Context(), t, r)
	require.Equal(t, supnorm.Proved, result.Verdict)
	require.Equal(t, 2, result.Network.Depth())
	require.Equal(t, []any{1, 64, false}, []any{result.Attempts[0].Depth, result.Attempts[0].Starts, result.Attempts[0].Found})
}

// A width-1 network is monotone, so it stays 1/2 away from |x|.
func TestFailureIsUndecided(t *testing.T) {
	r := request(t, "abs(x)", "[-1,1]", "elu", 1, 2)
	r.Eps = big.NewRat(1, 10)
	timed, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	check := func(ctx context.Context, reason string) {
		result := fit(ctx, t, r)
		require.False(t, result.Found)
		require.Equal(t, supnorm.Undecided, result.Verdict)
		require.Contains(t, result.Reason, reason)
		require.GreaterOrEqual(t, result.Upper.Cmp(big.NewFloat(0.5)), 0)
		require.False(t, result.Upper.IsInf())
	}
	check(timed, "time limit")
	check(interrupted, "interruption")
	r.Starts = 3
	check(t.Context(), "starts")
	r.Optimizer, r.Steps = Adam, 10
	check(t.Context(), "steps")
}

func TestAdamReachesAnEasyGoal(t *testing.T) {
	r := request(t, "x/2", "[-1,1]", "elu", 4, 1)
	r.Optimizer, r.Goal, r.Threads = Adam, 1e-3, 1
	result := fit(t.Context(), t, r)
	require.True(t, result.Found)
	require.InEpsilon(t, 1e-3, max(result.TrainMSE, result.ValidationMSE), 0.1)
}

func TestFloat32(t *testing.T) {
	r := request(t, "x^2", "[0,3]", "elu", 3, 1)
	r.Float32 = true
	for _, layer := range fit(t.Context(), t, r).Network.Layers {
		for _, w := range append(layer.Weights, layer.Bias...) {
			mid, rad := w.Float64()
			require.Equal(t, []float64{mid, 0}, []float64{float64(float32(mid)), rad})
		}
	}
}
