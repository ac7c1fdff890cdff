package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestProgramsFollowTheEnclosures(t *testing.T) {
	p := nettest.Target(t, "exp(x)-expm1(y)*log(y)/log1p(y)+sqrt(y)^x+pi*e;sin(x)+cos(x)*tan(x)-atan(y)^3;tanh(x)+erf(x)+abs(x);"+
		"-min(x,y)+2*max(x,y);rotx:3(x,y);roty:3(x,y);relu(x);hardtanh(x);leakyrelu:0.2(x);celu:2(x);selu(x);softplus:3(x);sigmoid(x);gelu(x);gelu:tanh(x)", 2)
	for _, x := range []float64{-1.25, 0.5} {
		got := estimate.Program(p)([]float64{x, 0.75})
		for k, value := range p.At([]expr.Const{expr.FromFloat64(x), expr.FromFloat64(0.75)}, 64) {
			want, _ := value.Enclosure.Lo().Float64()
			assert.Less(t, math.Abs(got[k]-want), 1e-13, "output %d", k)
		}
	}
}

func TestNetworksFollowTheFormulas(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, act := range nettest.Activations {
		net, x := nettest.Gaussian(t, rng, []int{2, 5, 5, 2}, act), []float64{-1.25, 0.75}
		assert.Less(t, nettest.Distance(estimate.Network(net)(x), nettest.Evaluator(net)(x)), 1e-12, act)
	}
}
