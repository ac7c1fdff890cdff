package convert

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/piecewise"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(layers ...string) *network.Network {
	return must(network.ParseJSON([]byte(`{"format":"minwidth-network","version":1,"layers":[` + strings.Join(layers, ",") + `]}`)))
}

func layer(weights, bias, act string) string {
	return fmt.Sprintf(`{"weights":%s,"bias":%s,"activation":%q}`, weights, bias, act)
}

// random returns a network whose hidden neurons draw their activations from acts.
func random(rng *rand.Rand, acts []string, sizes ...int) *network.Network {
	net := &network.Network{}
	for i, outputs := range sizes[1:] {
		l := composed.Blank(sizes[i], outputs)
		for _, list := range [][]expr.Const{l.Weights, l.Bias} {
			for k := range list {
				list[k] = expr.FromRat(big.NewRat(rng.Int64N(21)-10, 10))
			}
		}
		if i+2 < len(sizes) {
			l.Activations = nil
			for range outputs {
				l.Activations = append(l.Activations, must(activation.Parse(acts[rng.IntN(len(acts))])))
			}
		}
		net.Layers = append(net.Layers, l)
	}
	return net
}

func to(t *testing.T, net *network.Network, family, domain, eps string, options Options) (*Result, error) {
	t.Helper()
	bound, _ := new(big.Rat).SetString(eps)
	r, err := To(t.Context(), net, must(activation.ParseFamily(family)), must(expr.ParseDomain(domain)), bound, options)
	if err == nil {
		require.True(t, isWithin(r.Upper, bound))
		require.LessOrEqual(t, r.Lower.Cmp(r.Upper), 0)
		require.Equal(t, max(net.Width(), options.Pad), r.Network.Width())
		for _, l := range r.Network.Layers[:r.Network.Depth()] {
			require.Len(t, l.Activations, 1)
			require.True(t, strings.HasPrefix(l.Activations[0].String()+":", family+":"), "%s in place of %s", l.Activations[0], family)
		}
	}
	return r, err
}

// recheck passes the new network and the proof through their files, and checks the claim.
func recheck(t *testing.T, r *Result) {
	t.Helper()
	var proof composed.Proof
	require.NoError(t, json.Unmarshal(must(json.Marshal(r.Proof)), &proof))
	claim := r.Claim
	claim.New = must(network.ParseJSON(must(r.Network.MarshalJSON())))
	require.NoError(t, composed.Check(t.Context(), claim, proof))
}

func TestEveryRouteIsProved(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	kinked := []string{"leakyrelu", "leakyrelu:0.5", "leakyrelu:3", "elu", "selu", "elu:0.5", "selu:2,1.5"}
	routes := map[string][]string{
		"relu relu6 hardtanh identity":  append([]string{"relu", "elu:1", "celu", "celu:2", "softplus", "gelu", "relu6"}, kinked...),
		"leakyrelu:0.3 leakyrelu:1.2":   kinked,
		"tanh sigmoid":                  kinked,
		"softplus:2 elu selu celu relu": kinked,
	}
	for _, sources := range slices.Sorted(maps.Keys(routes)) {
		for _, family := range routes[sources] {
			t.Run(sources+" to "+family, func(t *testing.T) {
				net := random(rng, strings.Fields(sources), 2, 3, 3, 2)
				r, err := to(t, net, family, "[-1,1]^2", "0.1", Options{Paper: rng.IntN(2) == 0})
				require.NoError(t, err)
				recheck(t, r)
			})
		}
	}
}

// With one input and linear pieces, another package gives the distance exactly.
func TestBoundsContainTheExactDistance(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		net := random(rng, []string{"relu", "leakyrelu:0.3", "leakyrelu:0.5", "leakyrelu:2", "hardtanh"}, 1, 1+rng.IntN(2), 1+rng.IntN(2), 2, 1)
		r, err := to(t, net, "leakyrelu:0.4", "[-3,3]", "0.1", Options{})
		require.NoError(t, err)
		sup, ok := exact.Sup(t.Context(), r.Network, must(expr.ParseTarget(formula(net), 1)), r.Claim.Domain, nil)
		require.True(t, ok)
		assert.True(t, r.Claim.Lower.Cmp(sup.Sup) <= 0 && sup.Sup.Cmp(r.Claim.Upper) <= 0, "%v is not in [%v, %v]", sup.Sup, r.Lower, r.Upper)
	}
}

func formula(net *network.Network) string {
	values := []string{"x"}
	for _, l := range net.Layers {
		next := make([]string, l.Outputs)
		for j := range next {
			sum := l.Bias[j].String()
			for k, w := range l.Row(j) {
				sum += fmt.Sprintf("+(%s)*%s", w, values[k])
			}
			act := l.Activation(j)
			switch next[j] = fmt.Sprintf("%s(%s)", act, sum); act.Kind() {
			case activation.Identity:
				next[j] = "(" + sum + ")"
			case activation.LeakyReLU:
				next[j] = fmt.Sprintf("(max(%s,0)+%s*min(%[1]s,0))", sum, act.Params()[0])
			}
		}
		values = next
	}
	return values[0]
}

// One neuron leaves the composition no slack, so a dense sweep tests the one-dimensional bounds.
func TestOneNeuronIsBoundedSharply(t *testing.T) {
	for _, route := range []string{
		"relu elu:1", "relu softplus", "relu gelu", "leakyrelu:0.3 elu", "leakyrelu:0.3 elu:0.5", "leakyrelu:2 selu",
		"tanh leakyrelu", "tanh elu:2", "sigmoid elu", "softplus leakyrelu:0.5", "selu leakyrelu",
	} {
		source, family, _ := strings.Cut(route, " ")
		net := parse(layer("[[1]]", "[0]", source))
		r, err := to(t, net, family, "[-4,4]", "0.05", Options{})
		require.NoError(t, err, route)
		claim, seen := r.Claim, 0.0
		for i := int64(-100); i <= 100; i++ {
			claim.Witness = []expr.Const{expr.FromRat(big.NewRat(i, 25))}
			distance, _ := must(composed.DistanceAt(t.Context(), claim, 128)).Float64()
			seen = max(seen, distance)
		}
		upper, _ := r.Upper.Float64()
		assert.True(t, seen <= upper && upper < 1.25*seen, "%s: saw %g, proved %g", route, seen, upper)
	}
}

func TestExactConversions(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, route := range []string{"celu:2 elu:1", "selu elu", "tanh sigmoid", "softplus:3 softplus:1", "relu6 relu", "relu6 leakyrelu:0", "leakyrelu:0.01 leakyrelu:0.1"} {
		source, family, _ := strings.Cut(route, " ")
		r, err := to(t, random(rng, []string{source}, 2, 3, 1), family, "[-9,9]^2", "1e-30", Options{})
		require.NoError(t, err, route)
		assert.Equal(t, new(big.Rat), r.Exact, route)
	}
}

func TestLinearNeuronsPassExactly(t *testing.T) {
	// The first neuron touches its kink, and the second stays below it.
	net := parse(layer("[[1],[1]]", `["1/3",-5]`, "leakyrelu:0.3"), layer("[[1,2]]", "[0]", "identity"))
	r, err := to(t, net, "elu:1", "[-1/3,2]", "1e-20", Options{})
	require.NoError(t, err)
	y := must(r.Network.At(t.Context(), []expr.Const{expr.FromInt(1)}, 64))[0].Exact
	assert.Equal(t, "-16/15", y.String())
}

func TestConstantNeuron(t *testing.T) {
	r, err := to(t, parse(layer("[[0]]", "[0]", "sigmoid")), "leakyrelu:0.4", "[-1,1]", "0.01", Options{})
	require.NoError(t, err)
	assert.Equal(t, 1, r.Network.Depth())
}

func TestUnboundedAndIrrational(t *testing.T) {
	net := parse(layer(`[["sqrt(2)"],[-1]]`, `["pi",1]`, "relu"), layer(`[["1/e",1]]`, "[0]", "identity"))
	for _, request := range [][2]string{{"elu", "-inf,inf"}, {"softplus", "[-pi,pi]"}, {"leakyrelu:0.1", "[-9,9]"}} {
		r, err := to(t, net, request[0], request[1], "1e-6", Options{})
		require.NoError(t, err, request)
		recheck(t, r)
	}
	_, err := to(t, net, "leakyrelu", "-inf,inf", "1e-6", Options{})
	assert.ErrorContains(t, err, "bounded domain")
}

// Couplings turn the plane, bend one coordinate, add it to a third and unbend it. Products of
// norms would grow past 2^100 here.
func TestDeepCouplingsKeepSaneWeights(t *testing.T) {
	layers := []string{layer("[[1,0],[0,1],[0,0]]", "[0,5,20]", "identity")}
	for range 100 {
		layers = append(layers,
			layer("[[0.6,0.8,0],[-0.8,0.6,0],[0,0,1]]", "[-4,2,0]", "leakyrelu:0.5"),
			layer("[[1,0,0],[0,1,0],[0.01,0,1]]", "[0,0,0]", "leakyrelu:2"))
	}
	r, err := to(t, parse(append(layers, layer("[[0,0,1]]", "[0]", "identity"))...), "elu", "[-1,1]^2", "0.01", Options{})
	require.NoError(t, err)
	assert.Equal(t, 201, r.Network.Depth())
	assert.Less(t, log2Float(r.Network.LargestWeight().Enclose(interval.New(64)).Mag()), 20.0)
}

// The slopes of a zigzag multiply to 5^10 here, though no slope of the network is above 1.
func TestZigzagKeepsASaneDepth(t *testing.T) {
	zigzag := must(construct.Build(t.Context(), construct.Request{
		Act: must(activation.ParseFamily("leakyrelu:0.2")), Slope: big.NewRat(1, 10),
		Range: piecewise.Span{Lo: big.NewRat(-1, 1)}, Eps: big.NewRat(1, 100),
	})).Network
	r, err := to(t, zigzag, "leakyrelu:0.5", "[-1,1]", "0.1", Options{})
	require.NoError(t, err)
	assert.Less(t, r.Network.Depth(), 2000)
}

func TestPadAndFullRank(t *testing.T) {
	net := parse(layer("[[1,2],[2,4]]", "[0,1]", "gelu"), layer(`[["sqrt(2)",1]]`, "[0]", "sigmoid"))
	padded := must(Reshape(t.Context(), net, nil, nil, Options{Pad: 4}))
	assert.Equal(t, new(big.Rat), padded.Exact)
	assert.Equal(t, []int{4, 4, 1}, []int{padded.Network.Layers[0].Outputs, padded.Network.Layers[1].Outputs, padded.Network.Outputs()})
	recheck(t, padded)

	eps := big.NewRat(1, 1e9)
	for _, pad := range []int{0, 4} {
		r := must(Reshape(t.Context(), net, must(expr.ParseDomain("disk")), eps, Options{Pad: pad, FullRank: true}))
		assert.Equal(t, network.RankFull, r.Network.FullRank(t.Context()))
		assert.True(t, r.Lower.Sign() > 0 && r.Lower.Cmp(r.Upper) <= 0 && isWithin(r.Upper, eps))
		recheck(t, r)
	}
	assert.Equal(t, network.RankDeficient, net.FullRank(t.Context()), "the input is left alone")

	r, err := to(t, random(rand.New(rand.NewPCG(4, 4)), []string{"relu", "tanh"}, 2, 3, 2, 1), "elu", "disk", "0.01", Options{Pad: 5, FullRank: true})
	require.NoError(t, err)
	assert.Equal(t, network.RankFull, r.Network.FullRank(t.Context()))
	recheck(t, r)
}

func TestRefusals(t *testing.T) {
	for _, c := range [][4]string{
		{"leakyrelu:0.1", "tanh", "0.1", "no known construction"},
		{"gelu", "leakyrelu", "0.1", "not increasing"},
		{"relu", "leakyrelu:1", "0.1", "no known construction"},
		{"relu", "elu", "0", "not exact"},
		{"leakyrelu:0.3", "leakyrelu:0.1", "1e-7", "raise eps to about 1e-6"},
	} {
		_, err := to(t, parse(layer("[[1]]", "[0]", c[0])), c[1], "[-0.1,1]", c[2], Options{})
		assert.ErrorContains(t, err, c[3], c)
	}
	// Each of the four series fits alone, and none is built before their sum is refused.
	leaky := layer("[[1]]", "[0]", "leakyrelu:0.9")
	_, err := to(t, parse(leaky, leaky, leaky, leaky), "elu", "[-1,1]", "1e-4", Options{Paper: true})
	assert.ErrorContains(t, err, "raise eps to about 0.001, or use the compact method")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Reshape(ctx, parse(layer("[[1]]", "[0]", "relu")), nil, nil, Options{Pad: 2})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestPublishedNetworks(t *testing.T) {
	const folder = "../../shared/samples/onnx/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the sample networks are not beside the checkout")
	}
	for _, c := range [][4]string{
		{"ACASXU_experimental_v2a_1_1", "elu:1", "[-0.5,0.5]^5", "1e-3"},
		{"mnist5x20_leaky_relu", "elu", "[0,1]^784", "1e-2"},
	} {
		r, err := to(t, must(onnx.ReadFile(folder+c[0]+".onnx")), c[1], c[2], c[3], Options{})
		require.NoError(t, err)
		assert.Equal(t, 6, r.Network.Depth())
	}
}

// Wherever scaling layers stand, a conversion keeps the width and the depth, and evaluating both
// networks stays within the bound.
func TestScalingLayers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 30 {
		sizes := []int{4}
		for range 1 + rng.IntN(5) {
			sizes = append(sizes, []int{sizes[len(sizes)-1], 2 + rng.IntN(2)}[rng.IntN(3)/2])
		}
		net := random(rng, []string{"identity"}, sizes...)
		for i := range net.Layers {
			l := &net.Layers[i]
			l.Activations = []activation.Activation{must(activation.Parse([]string{"identity", "relu"}[rng.IntN(2)]))}
			l.Scaling = l.Inputs == l.Outputs && rng.IntN(4) > 0
			for k := range l.Weights {
				if l.Scaling && k%(l.Inputs+1) != 0 {
					l.Weights[k] = expr.Const{}
				}
			}
		}
		domain, eps := must(expr.ParseDomain("[-1,1]^4")), big.NewRat(1, 100)
		options := Options{Pad: rng.IntN(2) * 5, FullRank: rng.IntN(2) == 0}
		family := must(activation.ParseFamily([]string{"elu:1", "softplus"}[rng.IntN(2)]))
		for _, r := range []*Result{must(To(t.Context(), net, family, domain, eps, options)), must(Reshape(t.Context(), net, domain, eps, options))} {
			require.Equal(t, net.Depth(), r.Network.Depth())
			if net.Depth() > 0 {
				require.Equal(t, max(net.Width(), options.Pad), r.Network.Width())
			}
			require.True(t, r.Lower.Cmp(r.Upper) <= 0 && isWithin(r.Upper, eps))
			recheck(t, r)
		}
	}
}
