package construct_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

func TestFigure2(t *testing.T) {
	for on, depth := range map[string]int{"-3,inf": 2, "-6,inf": 4, "-9,inf": 6, "-9.001,0": 8} {
		result := ask{act: "leakyrelu", eps: "0.3", on: on}.prove(t)
		assert.Equal(t, depth, result.Network.Depth())
		assertExact(t, result, "9/80")
	}
	third := ask{act: "leakyrelu", eps: "0.3", on: "-9,inf", depth: 3}.bound(t, supnorm.Refuted)
	assertExact(t, third, "3/5")
	assert.Equal(t, "-9", third.Witness[0].String())
	assert.True(t, ask{act: "leakyrelu", eps: "0.3", on: "-inf,0", depth: 6}.bound(t, supnorm.Refuted).Unbounded)
}

// With β2 = β^j the depth is |j| + 2k - 1, and the error is eps(β2-α)(α-β1)/(α(β2-β1)).
func TestTheorem14ForAnySlopes(t *testing.T) {
	for _, c := range []struct {
		beta, alpha string
		depth       int
		sup         string
	}{
		{"0.1", "0.35", 0 + 2*11 - 1, "13/84"}, // β2 = 1, β1 = 0.1
		{"0.5", "0.1", 3 + 2*3 - 1, "9/200"},   // 1/8, 1/16
		{"0.5", "3", 2 + 2*90 - 1, "1/20"},     // 4, 2
		{"2", "3", 2 + 2*90 - 1, "1/20"},       // 4, 2
		{"5", "0.1", 1 + 2*3 - 1, "9/80"},      // 1/5, 1/25
		{"0.2", "1.5", 1 + 2*45 - 1, "7/80"},   // 5, 1
		{"0.2", "0.008", 3, "0"},
		{"0.2", "25", 2, "0"},
		{"10", "0.1", 1, "0"},
	} {
		result := ask{act: "leakyrelu:" + c.beta, target: "leakyrelu:" + c.alpha, eps: "0.3", on: "-9,inf"}.prove(t)
		assert.Equal(t, c.depth, result.Network.Depth(), c)
		assertExact(t, result, c.sup)
	}
	assertExact(t, ask{act: "leakyrelu", target: "leakyrelu:0.04", eps: "1e-99", on: "-inf,inf"}.prove(t), "0")
}

func TestLongKneesAreRounded(t *testing.T) {
	a := ask{act: "leakyrelu:0.999", eps: "0.1", on: "-9,inf"}
	result := a.prove(t)
	assert.Equal(t, 2301+2*9-1, result.Network.Depth())
	assert.NotNil(t, result.Exact)
	assert.Less(t, len(result.Network.Layers[2301].Bias[0].String()), 50)
	assertError(t, result, "(0.999^2301-0.1)*(0.1-0.999^2302)/(0.999^2301-0.999^2302)", "1e-12")

	a = ask{act: "leakyrelu:0.99", target: "leakyrelu:0.01", eps: "2e-5", on: "-9,inf", method: construct.Compact}
	assert.NotNil(t, a.prove(t).Exact)
}

func TestPowersOfASlopeNearOne(t *testing.T) {
	beta := new(big.Rat).Sub(nettest.Rat("1"), nettest.Rat("1e-80"))
	cube := new(big.Rat).Mul(beta, new(big.Rat).Mul(beta, beta))
	result := ask{act: "leakyrelu:" + beta.RatString(), target: "leakyrelu:" + cube.RatString(), eps: "0.1", on: "-inf,inf"}.prove(t)
	assert.Equal(t, 3, result.Network.Depth())
}

func TestCompactZigzagHasNoLayerToSpare(t *testing.T) {
	// Slopes 0.2 and 0.04 cross a band 0.06 wide in 0.6 and 1, so 12 edges are needed for 9.
	a := ask{act: "leakyrelu", eps: "0.03", on: "-9,inf", method: construct.Compact}
	assert.Equal(t, 12, a.prove(t).Network.Depth())
	a.depth = 11
	a.bound(t, supnorm.Refuted)

	// Slope 0.04 alone is 0.54 out at -9, and 0.27 when centred.
	a = ask{act: "leakyrelu", eps: "0.3", on: "-9,inf", method: construct.Compact}
	assert.Equal(t, 2, a.prove(t).Network.Depth())
}

func TestKinkServesAsLeakyReLU(t *testing.T) {
	// The kink of ELU_0.2 is Figure 2's activation, and the zoom moves its 9/80 only a little.
	result := ask{act: "elu:0.2", eps: "0.3", on: "-9,9"}.prove(t)
	assert.Equal(t, 6, result.Network.Depth())
	assertError(t, result, "9/80", "0.1")

	assert.Equal(t, 2, ask{act: "elu:0.5", target: "leakyrelu:0.25", eps: "1e-9", on: "-9,inf"}.prove(t).Network.Depth())
}
