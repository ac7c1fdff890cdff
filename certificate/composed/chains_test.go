package composed_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// Narrow networks leave a bound little slack, so these try chains and proofs that no conversion
// would make: falling, constant, unrelated to the old activation, and at the least precision.
func TestArbitraryChainsAreBounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	names := []string{
		"relu", "leakyrelu:0.5", "leakyrelu:2", "hardtanh", "identity", "elu", "selu", "celu:2", "softplus:2", "gelu", "gelu:tanh",
		"leakyrelu:-1", "tanh", "sigmoid",
	}
	const inChains = 11
	number := func() *big.Rat { return big.NewRat(rng.Int64N(25)-12, 7) }
	anyMap := func() composed.Map { return composed.Map{Scale: number(), Shift: number()} }
	layer := func(choices int) network.Layer {
		l := composed.Blank(1, 1)
		l.Weights[0], l.Bias[0] = expr.FromRat(number()), expr.FromRat(number())
		l.Activations[0], l.Scaling = must(activation.Parse(names[rng.IntN(choices)])), rng.IntN(4) == 0
		return l
	}
	bounded := 0
	for trial := range 400 {
		claim := composed.Claim{Old: &network.Network{}, New: &network.Network{}, Domain: must(expr.ParseDomain("[-2,2]"))}
		proof := composed.Proof{Precision: 32, Generators: rng.IntN(3)}
		for range 1 + rng.IntN(3) {
			old := layer([]int{3, len(names)}[trial%2])
			claim.Old.Layers = append(claim.Old.Layers, old)
			part, run := composed.Part{Neurons: []int{0}, Entry: composed.Identity(), Exit: composed.Identity()}, []network.Layer{old}
			switch rng.IntN(4) {
			case 0:
				run[0].Bias = []expr.Const{expr.FromRat(number())}
			case 1:
				run[0].Activations = layer(inChains).Activations
			case 2:
				part.Entry, part.Exit = anyMap(), anyMap()
				for range rng.IntN(8) {
					run = append(run, layer(inChains))
				}
			}
			if line := anyMap(); rng.IntN(6) == 0 {
				part.Line = &line
			}
			part.Series = rng.IntN(8) == 0
			claim.New.Layers = append(claim.New.Layers, run...)
			proof.Blocks = append(proof.Blocks, composed.Block{Layers: len(run), Parts: []composed.Part{part}})
		}
		upper, err := composed.Bound(t.Context(), claim, proof)
		if err != nil {
			continue
		}
		bounded++
		for i := int64(-8); i <= 8; i++ {
			claim.Witness = []expr.Const{expr.FromRat(big.NewRat(i, 4))}
			require.LessOrEqual(t, must(composed.DistanceAt(t.Context(), claim, 64)).Cmp(upper), 0, "trial %d", trial)
		}
	}
	assert.Greater(t, bounded, 150)
}
