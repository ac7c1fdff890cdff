package composed_test

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The second layer undoes the first neuron's bend, and the third neuron never bends.
const sample = `{"format":"minwidth-network","version":1,"layers":[
	{"weights":[[1,0.5],[-1,1],[1,1]],"bias":[0.1,0,3],"activation":["leakyrelu:0.5","tanh","relu"]},
	{"weights":[[2,0,0],[1,-1,0.2],[0.5,1,-0.1]],"bias":[0,0,0],"activation":["leakyrelu:2","relu","relu"]},
	{"weights":[[1,-1,1]],"bias":[0],"activation":"identity"}]}`

func converted(t *testing.T, family string) *convert.Result {
	return must(convert.To(t.Context(), must(network.ParseJSON([]byte(sample))), must(activation.ParseFamily(family)),
		must(expr.ParseDomain("[-1,1]^2")), big.NewRat(1, 5), convert.Options{}))
}

// fresh returns copies that a test may damage.
func fresh(t *testing.T, r *convert.Result) (claim composed.Claim, proof composed.Proof) {
	claim = r.Claim
	claim.Old, claim.New = must(network.ParseJSON([]byte(sample))), must(network.ParseJSON(must(r.Network.MarshalJSON())))
	require.NoError(t, json.Unmarshal(must(json.Marshal(r.Proof)), &proof))
	return claim, proof
}

func TestDamageIsRejected(t *testing.T) {
	r := converted(t, "elu")
	require.NoError(t, composed.Check(t.Context(), r.Claim, r.Proof))
	type (
		claim = composed.Claim
		proof = composed.Proof
	)
	for want, damage := range map[string]func(*claim, *proof){
		"above the one claimed":  func(c *claim, _ *proof) { c.Upper = c.Lower },
		"gives the upper bound":  func(c *claim, _ *proof) { c.Domain = must(expr.ParseDomain("[-9,9]^2")) },
		"reach the lower bound":  func(c *claim, _ *proof) { c.Lower = c.Upper },
		"not a point":            func(c *claim, _ *proof) { c.Witness = must(expr.ParsePoint("2,0")) },
		"not diagonal":           func(c *claim, _ *proof) { c.New.Layers[1].Weights[1] = expr.FromInt(1) },
		"irrational":             func(c *claim, _ *proof) { c.New.Layers[1].Bias[0] = must(expr.ParseConst("pi")) },
		"share a part":           func(c *claim, _ *proof) { c.Old.Layers[1].Activations[2] = activation.Activation{} },
		"inputs or outputs":      func(c *claim, _ *proof) { c.Domain = must(expr.ParseDomain("0,1")) },
		"one block for each":     func(_ *claim, p *proof) { p.Blocks = p.Blocks[1:] },
		"does not fit":           func(_ *claim, p *proof) { p.Blocks[0].Layers = 1 << 30 },
		"do not cover":           func(_ *claim, p *proof) { p.Blocks[1].Layers-- },
		"in no part":             func(_ *claim, p *proof) { p.Blocks[0].Parts = p.Blocks[0].Parts[1:] },
		"listed twice":           func(_ *claim, p *proof) { p.Blocks[0].Parts[0].Neurons = []int{0, 1} },
		"lacks its neurons":      func(_ *claim, p *proof) { p.Blocks[0].Parts[0].Exit = composed.Map{} },
		"scale 0":                func(_ *claim, p *proof) { p.Blocks[0].Parts[0].Entry.Scale = new(big.Rat) },
		"marked as a series":     func(_ *claim, p *proof) { p.Blocks[0].Parts[1].Series = true },
		"the precision must lie": func(_ *claim, p *proof) { p.Precision = 0 },
	} {
		c, p := fresh(t, r)
		damage(&c, &p)
		assert.ErrorContains(t, composed.Check(t.Context(), c, p), want)
	}
}

// Whatever is done to the networks or the proof, a bound that comes out must be true.
func TestBoundsSurviveMutation(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	nudge := func(x *big.Rat) *big.Rat { return new(big.Rat).Add(x, big.NewRat(rng.Int64N(9)-4, 4)) }
	bounded := 0
	for _, family := range []string{"elu", "leakyrelu"} {
		r := converted(t, family)
		for range 100 {
			claim, proof := fresh(t, r)
			block := proof.Blocks[rng.IntN(2)]
			part := &block.Parts[rng.IntN(len(block.Parts))]
			net := []*network.Network{claim.Old, claim.New}[rng.IntN(2)]
			l := &net.Layers[rng.IntN(len(net.Layers))]
			switch kind := rng.IntN(6); kind {
			case 0, 1:
				list := [][]expr.Const{l.Weights, l.Bias}[kind]
				c := &list[rng.IntN(len(list))]
				x, _ := c.Rat()
				*c = expr.FromRat(nudge(x))
			case 2:
				l.Activations[0] = must(activation.Parse([]string{"softplus", "gelu", "selu", "leakyrelu:-1", "sigmoid"}[rng.IntN(5)]))
			case 3:
				part.Entry = composed.Map{Scale: nudge(part.Entry.Scale), Shift: nudge(part.Entry.Shift)}
			case 4:
				part.Exit = composed.Map{Scale: nudge(part.Exit.Scale), Shift: nudge(part.Exit.Shift)}
			case 5:
				part.Line = &composed.Map{Scale: nudge(new(big.Rat)), Shift: new(big.Rat)}
			}
			upper, err := composed.Bound(t.Context(), claim, proof)
			if err != nil {
				continue
			}
			bounded++
			for i := range int64(9) {
				claim.Witness = []expr.Const{expr.FromInt(i/3 - 1), expr.FromInt(i%3 - 1)}
				require.LessOrEqual(t, must(composed.DistanceAt(t.Context(), claim, 128)).Cmp(upper), 0)
			}
		}
	}
	assert.Greater(t, bounded, 100)
}

func TestRangesAndSlopesContainSamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	point := func(x float64) *interval.Interval { return interval.New(256).SetFloat64(x) }
	for _, name := range []string{"relu", "leakyrelu:0.5", "leakyrelu:-2", "relu6", "selu", "celu:3", "softplus:2", "tanh", "sigmoid", "gelu", "gelu:tanh"} {
		act := must(activation.Parse(name))
		net := must(network.ParseJSON([]byte(sample)))
		net.Layers[0].Activations = []activation.Activation{act}
		ranges := must(composed.Ranges(t.Context(), net, must(expr.ParseDomain("[-4,4]^2")), rng.IntN(4), 64))
		net.Layers[1].Activations = make([]activation.Activation, 1)
		net.Layers = net.Layers[:2]
		for range 40 {
			x, y := point(8*rng.Float64()-4), point(8*rng.Float64()-4)
			for j, z := range net.Enclose([]*interval.Interval{x, y}, 256) {
				assert.True(t, ranges[1][j].Contains(z), name)
			}
			chord := interval.New(256).Sub(act.Enclose(interval.New(256), x), act.Enclose(interval.New(256), y))
			chord.Quo(chord, interval.New(256).Sub(x, y))
			assert.False(t, chord.Intersect(chord, composed.Slopes(act, interval.New(64).Hull(x, y))).IsEmpty(), name)
		}
	}
}

func TestNoSearchOrKernelIsTrusted(t *testing.T) {
	imports := string(must(exec.Command("go", "list", "-deps", ".").Output()))
	assert.Contains(t, imports, "minwidth/interval")
	assert.NotRegexp(t, `minwidth/(supnorm|internal/vector|construct|convert)`, imports)
}

// Scaling layers add no depth, yet each activation beside them counts. On [-1,1] every pair
// below is ReLU(x) and x, which are 1 apart.
func TestScalingLayersHideNoActivation(t *testing.T) {
	parse := func(layers string) *network.Network {
		return must(network.ParseJSON([]byte(`{"format":"minwidth-network","version":1,"layers":[` + layers + `]}`)))
	}
	const (
		scaling = `{"weights":[[1]],"bias":[0],"activation":"identity","_scaling":true},`
		line    = `{"weights":[[1]],"bias":[0],"activation":"identity"}`
		relu    = `{"weights":[[1]],"bias":[0],"activation":"relu"}`
	)
	block := composed.Block{Layers: 1, Parts: []composed.Part{{Neurons: []int{0}, Entry: composed.Identity(), Exit: composed.Identity()}}}
	check := func(old, next, upper string, blocks int) error {
		claim := composed.Claim{Old: parse(old), New: parse(next), Domain: must(expr.ParseDomain("[-1,1]"))}
		claim.Upper, _ = new(big.Rat).SetString(upper)
		return composed.Check(t.Context(), claim, composed.Proof{Precision: 64, Blocks: slices.Repeat([]composed.Block{block}, blocks)})
	}
	require.True(t, parse(scaling + relu).Layers[0].Scaling)
	for blocks := range 4 {
		assert.Error(t, check(scaling+relu, line+","+line, "0.99", blocks))
		assert.Error(t, check(line+","+line, scaling+relu, "0.99", blocks))
	}
	assert.NoError(t, check(scaling+relu, scaling+line+","+line, "1", 2))
}
