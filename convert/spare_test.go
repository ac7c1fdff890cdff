package convert

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

func widened(t *testing.T, net *network.Network, family, domain string, eps *big.Rat) *Result {
	t.Helper()
	r, err := To(t.Context(), net, must(activation.ParseFamily(family)), must(expr.ParseDomain(domain)), eps, Options{})
	require.NoError(t, err)
	require.Equal(t, net.Width()+1, r.Network.Width())
	require.True(t, isWithin(r.Upper, eps) && r.Lower.Cmp(r.Upper) <= 0)
	for _, l := range r.Network.Layers[:r.Network.Depth()] {
		require.True(t, strings.HasPrefix(l.Activations[0].String()+":", family+":"), l.Activations[0])
	}
	recheck(t, r)
	return r
}

// Both networks are evaluated in rationals, which shares nothing with the construction.
func TestOneSpareReLUIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for range 30 {
		net := random(rng, []string{"leakyrelu:0.1", "leakyrelu:3", "leakyrelu:-2", "relu", "identity"}, 2, 3, 1+rng.IntN(3), 3, 2)
		first := &net.Layers[0]
		first.Activations = []activation.Activation{must(activation.Parse("leakyrelu:0.25"))}
		first.Bias[0], first.Weights[0] = expr.Const{}, expr.FromInt(1)
		r := widened(t, net, "relu", "[-2,2]^2", new(big.Rat))
		for i := range int64(25) {
			point := []expr.Const{expr.FromInt(i%5 - 2), expr.FromInt(i/5 - 2)}
			want, got := must(net.At(t.Context(), point, 64)), must(r.Network.At(t.Context(), point, 64))
			for k := range want {
				require.Zero(t, want[k].Exact.Cmp(got[k].Exact))
			}
		}
	}
}

func TestOneSpareNeuronServesTheVariants(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for _, source := range []string{"leakyrelu:0.2", "tanh", "elu:0.5 hardtanh"} {
		for _, family := range []string{"relu", "elu:1", "celu", "softplus", "gelu", "relu6"} {
			t.Run(source+" to "+family, func(t *testing.T) {
				widened(t, random(rng, strings.Fields(source), 2, 3, 3, 2), family, "[-1,1]^2", big.NewRat(1, 10))
			})
		}
	}
	irrational := parse(layer(`[["sqrt(2)"]]`, `["pi/10"]`, "leakyrelu:0.1"), layer("[[1]]", "[0]", "identity"))
	widened(t, irrational, "relu", "[-1,1]", big.NewRat(1, 1e15))
}

func TestASpareProofIsNotTakenOnTrust(t *testing.T) {
	net := parse(layer("[[1],[-1]]", "[0,0.5]", "leakyrelu:0.1"), layer("[[1,2]]", "[0]", "identity"))
	for name, damage := range map[string]func(r *Result){
		"a wider domain":  func(r *Result) { r.Claim.Domain = must(expr.ParseDomain("[-9,1]")) },
		"a missing range": func(r *Result) { r.Proof.Spare.Inputs[0] = r.Proof.Spare.Inputs[0][:1] },
		"another weight":  func(r *Result) { r.Claim.New.Layers[1].Weights[0] = expr.FromInt(2) },
		"another way": func(r *Result) {
			r.Proof.Spare.Via = must(net.MarshalJSON())
			r.Claim.Old = parse(layer("[[1],[-1]]", "[0,0.5]", "leakyrelu:0.2"), layer("[[1,2]]", "[0]", "identity"))
		},
		"a narrow range": func(r *Result) {
			r.Proof.Spare.Inputs[0][0].Lo = big.NewRat(-1, 10)
			r.Claim.New = must(composed.Rectified(t.Context(), net, r.Proof.Spare.Inputs))
		},
	} {
		r := widened(t, net, "relu", "[-1,1]", new(big.Rat))
		damage(r)
		assert.Error(t, composed.Check(t.Context(), r.Claim, r.Proof), name)
	}
}
