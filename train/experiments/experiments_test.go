package experiments_test

import (
	"fmt"
	"math/big"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/experiments"
)

func Example() {
	runs, _ := experiments.Kept()
	net, _ := runs[0].Network()
	fmt.Println(runs[0].Target, "at width", net.Width(), "and depth", net.Depth())
	// Output: rot:2 at width 4 and depth 3
}

func decimal(t *testing.T, text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	require.NoError(t, err)
	return x
}

func TestKeptNetworksHaveTheirRecordedFigures(t *testing.T) {
	runs, err := experiments.Kept()
	require.NoError(t, err)
	disk, err := expr.ParseDomain("disk")
	require.NoError(t, err)
	depths := map[string]int{}
	for _, run := range runs {
		net, err := run.Network()
		require.NoError(t, err)
		require.Equal(t, []int{run.Width, run.Depth}, []int{net.Width(), net.Depth()})
		require.Equal(t, "[elu:1]", fmt.Sprint(net.Activations()))
		target, err := expr.ParseTarget(run.Target, 2)
		require.NoError(t, err)

		training, validation, err := dataset.New(t.Context(), target, disk)
		require.NoError(t, err)
		for i, set := range []dataset.Set{training, validation} {
			mse, err := train.Loss(net, set)
			require.NoError(t, err)
			require.InEpsilon(t, []float64{run.TrainMSE, run.ValidationMSE}[i], mse, 1e-5, run.Out)
			require.Less(t, mse, train.DefaultGoal, run.Out)
		}

		problem := supnorm.Problem{Network: net, Target: target, Domain: disk}
		sup, err := supnorm.Certify(t.Context(), problem, supnorm.Options{Tol: big.NewRat(1, 1000)})
		require.NoError(t, err)
		require.Equal(t, supnorm.Enclosed, sup.Verdict)
		require.LessOrEqual(t, sup.Lower.Cmp(big.NewFloat(decimal(t, run.Upper))), 0, run.Out)
		require.GreaterOrEqual(t, sup.Upper.Cmp(big.NewFloat(decimal(t, run.Lower))), 0, run.Out)
		if run.Width == 4 {
			depths[run.Target] = run.Depth
		}
	}
	for k := 2; k <= 6; k++ {
		depth, ok := depths[fmt.Sprint("rot:", k)]
		require.True(t, ok && depth < 2*k, "Table 2 gives depth %d for rot_%d", 2*k, k)
	}
}

func TestWidth3CoversEveryDepth(t *testing.T) {
	runs, err := experiments.Width3()
	require.NoError(t, err)
	require.Len(t, runs, 30)
	for i, run := range runs {
		require.Equal(t, []int{3, i + 1}, []int{run.Width, run.Depth})
		require.InEpsilon(t, decimal(t, run.Upper), decimal(t, run.Lower), 2e-3)
		require.LessOrEqual(t, run.TrainWorst, decimal(t, run.Upper)*(1+1e-5))
	}
}
