package construct

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

func TestIncreasingFollowsTanh(t *testing.T) {
	tanh, err := activation.Parse("tanh")
	require.NoError(t, err)
	// A best polyline has about ∫√|tanh″|/(4√eps) edges, which is 27 here.
	for family, most := range map[string]int{"leakyrelu": 34, "elu": 34, "leakyrelu:2": 250, "elu:0.5": 250} {
		act, err := activation.ParseFamily(family)
		require.NoError(t, err)
		built, err := Increasing(tanh, Request{Act: act, Range: piecewise.Span{Lo: whole(-1000), Hi: whole(40)}, Eps: big.NewRat(1, 1000)})
		require.NoError(t, err, family)
		assert.LessOrEqual(t, built.Network.Depth(), most, family)
		for x := -1000.0; x <= 40; x += max(0.1, math.Abs(x)/4) {
			y, _ := built.Network.Enclose([]*interval.Interval{interval.New(256).SetFloat64(x)}, 256)[0].Lo().Float64()
			assert.InDelta(t, math.Tanh(x), y, 1e-3, "%s at %g", family, x)
		}
	}
}
