package construct_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

func witness(result *construct.BoundResult) float64 {
	x, _ := result.Witness[0].Float64()
	return x
}

func scale(result *construct.BoundResult, i int) *big.Rat {
	return result.Network.Layers[i-1].Activation(0).Params()[0]
}

func TestFigure3(t *testing.T) {
	for i, c := range []struct{ on, sup string }{
		{"-3,inf", "0.100750561986296"}, {"-6,inf", "0.101203192365390"}, {"-9,inf", "0.101222166151217"},
	} {
		for _, act := range []string{"elu", "selu"} {
			result := ask{act: act, eps: "0.3", on: c.on}.prove(t)
			assert.Equal(t, i+1, result.Network.Depth())
			assertError(t, result, c.sup, "1e-12")
		}
	}
	result := ask{act: "elu", eps: "0.3", on: "-9,inf", tol: "1e-32"}.prove(t)
	assertError(t, result, "0.101222166151217179972160498356", "5e-30")
	assert.InDelta(t, -7.14627959725, witness(result), 1e-11)
	assert.Equal(t, "0.315718708947", scale(result, 1).FloatString(12))
	assert.Equal(t, "20.2359103248", scale(result, 2).FloatString(10))
	assert.Equal(t, "20.3941820518", scale(result, 3).FloatString(10))
}

func TestPhi3BeyondItsInterval(t *testing.T) {
	on := func(interval string) ask { return ask{act: "elu", eps: "0.3", on: interval, depth: 3} }
	assertError(t, on("-12,inf").prove(t), "0.285185527629595", "1e-12")
	on("-12.14922029785,inf").prove(t)
	on("-12.14922029795,inf").bound(t, supnorm.Refuted)
	assert.Equal(t, "-13", on("-13,inf").bound(t, supnorm.Refuted).Witness[0].String())
	assert.True(t, on("-inf,inf").bound(t, supnorm.Refuted).Unbounded)
}

func TestIllConditionedScales(t *testing.T) {
	result := ask{act: "elu", target: "leakyrelu:0.01", eps: "0.5", on: "-100,inf"}.prove(t)
	assertError(t, result, "0.450879769945719", "1e-12")
	excess, _ := new(big.Rat).Sub(scale(result, 1), nettest.Rat("0.5")).Float64()
	second, _ := scale(result, 2).Float64()
	assert.InEpsilon(t, 1e-22, excess, 0.05)
	assert.InEpsilon(t, 5.2e21, second, 0.01)
}

// The references are the errors of the unrounded chains, computed with mpmath at 70 to 300 digits.
func TestErrorMatchesTheIdealChain(t *testing.T) {
	for _, c := range []struct {
		alpha, eps, on string
		depth          int
		sup            string
	}{
		{"0.1", "0.01", "-9,inf", 90, "2.11542635295569739216695246211655334e-4"},
		{"0.1", "0.001", "-9,inf", 900, "5.68527500995770225150361414112879565e-6"},
		{"0.1", "1e-9", "-2e-7,1", 20, "3.62499962000005314860466407184770785e-18"},
		{"0.001", "0.1", "-400,0", 4, "0.0943948298140119086319640170906312716"},
		{"1", "0.1", "-2,2", 20, "0.00533440418628900380868966959823950863"},
		{"5", "0.5", "-3,inf", 30, "0.0564913205240687403159395677673075307"},
		{"1000", "100", "-0.5,inf", 5, "94.1465166958540281625795727724539828"},
	} {
		for _, tol := range []string{"1e-12", "1e-30"} {
			result := ask{act: "elu", target: "leakyrelu:" + c.alpha, eps: c.eps, on: c.on, tol: tol}.prove(t)
			assert.Equal(t, c.depth, result.Network.Depth())
			assertError(t, result, c.sup, tol)
		}
	}
}

func TestOneFlattenedLayer(t *testing.T) {
	// The error of ELU_α(tx)/t at -L is α(L + expm1(-tL)/t).
	result := ask{act: "elu", eps: "0.01", on: "-9,inf", method: construct.Compact}.prove(t)
	assert.Equal(t, 1, result.Network.Depth())
	zoom := result.Network.Layers[0].Weights[0].String()
	assertError(t, result, "0.1*(9+expm1(-9*"+zoom+")/"+zoom+")", "1e-12")
}

func TestPositiveIntervalIsExact(t *testing.T) {
	assertExact(t, ask{act: "elu", eps: "0.3", on: "0,inf"}.prove(t), "0")
}
