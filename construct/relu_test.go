package construct_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/piecewise"
	"github.com/minwidth/minwidth/supnorm"
)

func TestLeastIterates(t *testing.T) {
	for act, counts := range map[string][2]int{
		"leakyrelu:0.1": {2, 3}, "leakyrelu:10": {2, 3}, "elu:0.5": {2, 7}, "selu:1,0.5": {2, 7},
		"elu:1": {6, 198}, "celu:1": {6, 198}, "celu:2": {12, 398},
	} {
		for i, eps := range []string{"0.3", "0.01"} {
			for _, on := range []string{"-9,inf", "-inf,inf"} {
				if on == "-inf,inf" && act[0] == 'l' {
					continue
				}
				a := ask{act: act, target: "relu", eps: eps, on: on}
				assert.Equal(t, counts[i], a.prove(t).Network.Depth(), "%+v", a)
				a.depth = counts[i] - 1
				a.bound(t, supnorm.Refuted)
			}
		}
	}
}

// Near 0, ELU_β(x) is just above βx.
func TestLeastIterateInANearTie(t *testing.T) {
	for act, on := range map[string]string{"elu:1": "-1e-50,inf", "elu:0.5": "-2e-50,inf"} {
		assert.Equal(t, 1, ask{act: act, target: "relu", eps: "1e-50", on: on}.prove(t).Network.Depth(), act)
	}
}

func TestTiesAreProved(t *testing.T) {
	leaky := ask{act: "leakyrelu:0.1", target: "relu", eps: "0.09", on: "-9,inf"}.prove(t)
	assert.Equal(t, 2, leaky.Network.Depth())
	assertExact(t, leaky, "0.09")
	assert.Equal(t, 1, ask{act: "celu:0.3", eps: "0.3", on: "-inf,inf"}.prove(t).Network.Depth())
}

func TestOneSharpenedLayer(t *testing.T) {
	const standardSELU = "selu:1.0507009873554804934193349852946,1.6732632423543772848170429916717"
	for _, c := range []struct {
		ask
		sup string
	}{
		{ask{act: "softplus", eps: "0.3"}, "log(2)/3"},
		{ask{act: "softplus:2", eps: "0.01"}, "log(2)/(35*2)"},
		{ask{act: "softplus:1", eps: "1e-9"}, "log(2)/693147181"},
		{ask{act: "elu:2", eps: "0.3"}, "2/7"},
		{ask{act: "elu:2", eps: "1e-6"}, "1e-6"},
		{ask{act: standardSELU, eps: "0.01"}, "1.6732632423543772848170429916717/168"},
		{ask{act: "celu:2", eps: "0.01", method: construct.Compact}, "0.01"},
		{ask{act: "celu", eps: "0.2"}, "0.1"},
		{ask{act: "gelu", eps: "0.1"}, "0.16997120747990366/2"},
	} {
		c.target = "relu"
		for _, c.on = range []string{"-9,inf", "-inf,inf"} {
			result := c.prove(t)
			assert.Equal(t, 1, result.Network.Depth())
			assertError(t, result, c.sup, "2e-12")
		}
	}
}

func TestClampsAreExact(t *testing.T) {
	for act, on := range map[string]string{
		"relu": "-inf,inf", "clip": "-inf,inf", "clip:-inf,2": "-inf,inf", "clip:3,inf": "-inf,inf",
		"relu6": "-inf,100", "hardtanh": "-9,1",
	} {
		assertExact(t, ask{act: act, eps: "1e-9", on: on}.prove(t), "0")
	}
}

func TestFamilyOfLeakyReLUChoosesItsSlope(t *testing.T) {
	for _, slope := range []string{"0", "0.35"} {
		built, err := construct.Build(t.Context(), construct.Request{
			Act: activation.Family{Kind: activation.LeakyReLU}, Slope: nettest.Rat(slope),
			Range: piecewise.Span{Lo: nettest.Rat("-10")}, Eps: nettest.Rat("0.1"),
		})
		require.NoError(t, err)
		require.Equal(t, 1, built.Network.Depth())
		chosen := built.Network.Layers[0].Activation(0).Params()[0]
		assert.LessOrEqual(t, new(big.Rat).Abs(new(big.Rat).Sub(chosen, nettest.Rat(slope))).Cmp(nettest.Rat("0.01")), 0)
	}
}
