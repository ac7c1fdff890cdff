package certificate_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// subject is a problem in plain float64, which judges claims without any of the checker's code.
type subject struct {
	net *network.Network
	// The target is x*y*slope + shift, with y = 1 if there is one input, on [-reach, reach]ⁿ.
	slope, shift, reach float64
}

func (s subject) target() string {
	return fmt.Sprintf("%s*(%v)+(%v)", []string{"x", "x*y"}[s.net.Inputs()-1], s.slope, s.shift)
}

func (s subject) domain() string { return fmt.Sprintf("[-%v,%[1]v]^%d", s.reach, s.net.Inputs()) }

func (s subject) errorAt(x []float64) float64 {
	product := s.slope
	for _, coordinate := range x {
		product *= coordinate
	}
	return math.Abs(nettest.Evaluator(s.net)(x)[0] - product - s.shift)
}

// refutes looks at the witness, the corners and some random points.
func (s subject) refutes(t *testing.T, rng *rand.Rand, claim certificate.Claim) bool {
	float := func(text string) float64 {
		c, err := expr.ParseConst(text)
		require.NoError(t, err)
		return nettest.Float(c)
	}
	var witness []float64
	for _, text := range claim.Witness {
		witness = append(witness, float(text))
	}
	highest := s.errorAt(witness)
	if highest < float(claim.Lower)-1e-9 || max(slices.Max(witness), -slices.Min(witness)) > s.reach {
		return true
	}
	for range 50 {
		x := make([]float64, len(witness))
		for i := range x {
			x[i] = s.reach * max(-1, min(1, 4*rng.Float64()-2))
		}
		highest = max(highest, s.errorAt(x))
	}
	return highest > float(claim.Upper)+1e-9
}

func TestFalseClaimsAreRejected(t *testing.T) {
	rng, rejected := rand.New(rand.NewPCG(5, 5)), map[string]int{}
	for round := range 8 {
		act := []string{"tanh", "relu", "elu", "softplus"}[round%4]
		original := subject{nettest.Gaussian(t, rng, []int{1 + round%3%2, 2, 1}, act), 0.5, 0.25, 1}
		sound := certified(t, original.net, original.target(), original.domain())
		require.NoError(t, check(t, sound))
		for range 30 {
			s, c := original, sound
			change := math.Pow(10, -3*rng.Float64())
			factor := 1 + change*float64(2*rng.IntN(2)-1)/2
			scaled := func(text string) string {
				value, err := number.ParseRat(text)
				require.NoError(t, err)
				return value.Mul(value, new(big.Rat).SetFloat64(factor)).RatString()
			}
			part := nettest.Pick(rng, "lower", "upper", "weight", "target", "domain")
			// Half of the time the witness is of no help, and the change must show in the proof.
			if part != "lower" && rng.IntN(2) == 0 {
				c.Claim.Lower = "0"
			}
			var err error
			switch part {
			case "lower":
				c.Claim.Lower = scaled(c.Claim.Lower)
			case "upper":
				c.Claim.Upper = scaled(c.Claim.Upper)
			case "weight":
				s.net = nettest.Mapped(s.net, func(w float64) float64 { return w })
				weights := s.net.Layers[rng.IntN(2)].Weights
				i := rng.IntN(len(weights))
				weights[i] = expr.FromFloat64(nettest.Float(weights[i]) * factor)
				c.Claim.Network, err = s.net.MarshalJSON()
				require.NoError(t, err)
			case "target":
				s.shift *= factor
			case "domain":
				s.reach *= factor
			}
			if c.Claim.Target, c.Claim.Domain = s.target(), s.domain(); s.refutes(t, rng, c.Claim) {
				requireInvalid(t, c, "round %d: %s times %v", round, part, factor)
				rejected[part]++
			}
		}
	}
	require.Len(t, rejected, 5)
	for part, count := range rejected {
		require.GreaterOrEqual(t, count, 10, part)
	}
}

func TestEveryLeafIsNeeded(t *testing.T) {
	sound := certified(t, nettest.Parse(t, "tanh 1,1,0"), "sin(3*x)*y", "disk")
	tree := string(sound.Proof.Parts[0].Tree)
	require.Greater(t, strings.Count(tree, "."), 10)
	for i := range tree {
		for _, replacement := range []string{"", "?", "-", ".."} {
			if c := sound; tree[i] == '.' {
				c.Proof.Parts = []certificate.Part{{Tree: certificate.Tree(tree[:i] + replacement + tree[i+1:])}}
				requireInvalid(t, c, "leaf %d replaced by %q", i, replacement)
			}
		}
	}
}

// The error is about 0 but for a spike of height 1, which no tree may hide.
func TestForgedProofsAreRejected(t *testing.T) {
	const spike = "exp(-1e12*(x-%s)^2)"
	for _, c := range []struct{ at, domain string }{{"1/3", "0,1"}, {"1/2", "0,1"}, {"1000", "0,inf"}, {"(-5)", "-inf,inf"}} {
		forged := certified(t, nettest.Parse(t, "identity 0,0"), "exp(-x^2)/4", c.domain)
		forged.Claim.Target, forged.Claim.Lower, forged.Claim.Upper = fmt.Sprintf(spike, c.at), "0", "0.99"
		for _, method := range []certificate.Method{
			certificate.None, certificate.Exact, certificate.Constant, certificate.Convexity,
			certificate.Point, certificate.Intervals, certificate.Subdivision, certificate.Growth,
		} {
			forged.Proof.Method = method
			requireInvalid(t, forged, "%v by %s", c, method)
		}
	}
}

func TestShortcutsAreNotTakenOnTrust(t *testing.T) {
	for name, c := range map[string]struct {
		net, target, domain string
		forge               func(*certificate.Sup)
	}{
		"exact upper":    {"relu 1,0", "x/3", "-1,2", func(c *certificate.Sup) { c.Claim.Lower, c.Claim.Upper = "1", "1.3333333333" }},
		"exact lower":    {"relu 1,0", "x/3", "-1,2", func(c *certificate.Sup) { c.Claim.Lower, c.Claim.Upper = "1.33333333334", "1.33333333334" }},
		"exact infinite": {"relu 1,0", "x/3", "-1,inf", func(c *certificate.Sup) { c.Claim.Domain = "-1,1e9" }},
		"constant":       {"tanh 1,0", "tanh(x)+1", "0,1", func(c *certificate.Sup) { c.Claim.Target = "tanh(x)+1+1e-40*x" }},
		"chain":          {"elu 1,0 | identity 1,0", "leakyrelu:0.3", "-3,inf", func(c *certificate.Sup) { c.Claim.Domain = "-30,inf" }},
		"point":          {"tanh 1,0", "x", "2,2", func(c *certificate.Sup) { c.Claim.Domain = "2,3" }},
		"growth":         {"tanh 1,0", "x^2", "0,inf", func(c *certificate.Sup) { c.Claim.Domain = "0,1e100" }},
		"growth, cut":    {"tanh 1,0", "x^2", "0,inf", func(c *certificate.Sup) { c.Claim.Domain = "[0,inf) where x<=1e100" }},
		"tail":           {"tanh 1,0", "erf(x)", "0,inf", func(c *certificate.Sup) { c.Claim.Target = "erf(x)+1e-30*x" }},
		"other end":      {"tanh 1,0", "erf(x)", "0,inf", func(c *certificate.Sup) { c.Claim.Domain = "-inf,inf" }},
		"no tail":        {"tanh 1,0", "erf(x)", "0,inf", func(c *certificate.Sup) { c.Proof.Cuts, c.Proof.Parts = nil, c.Proof.Parts[:1] }},
		"undefined":      {"tanh 1,0", "sqrt(x)", "0,1", func(c *certificate.Sup) { c.Claim.Domain = "-1e-30,1" }},
		"deep":           {strings.Repeat("identity 1,0 | ", 1001) + "tanh 1,0", "x", "0,1/4", func(c *certificate.Sup) { c.Claim.Witness = []string{"0.249"} }},
		"no witness":     {"tanh 1,0", "sqrt(x)", "0,1", func(c *certificate.Sup) { c.Claim.Witness = nil }},
	} {
		sound := certified(t, nettest.Parse(t, c.net), c.target, c.domain)
		require.NoError(t, check(t, sound), name)
		c.forge(&sound)
		requireInvalid(t, sound, name)
	}
}

func TestLimits(t *testing.T) {
	sound := certified(t, nettest.Parse(t, "tanh 1,1,1,1,1,1,0"), "x1", "[0,1]^6")
	tree := func(text string) func(*certificate.Proof) {
		return func(p *certificate.Proof) { p.Parts = []certificate.Part{{Tree: certificate.Tree(text)}} }
	}
	setting := func(prec uint, order int) func(*certificate.Proof) {
		return func(p *certificate.Proof) { p.Settings = []certificate.Setting{{Precision: prec, Order: order}} }
	}
	for message, damage := range map[string]func(*certificate.Proof){
		"1099511627 bits":                    setting(1099511627, 2),
		"order 0":                            setting(64, 0),
		"4 GiB":                              setting(64, 40),
		"deeper than":                        tree(strings.Repeat("a", 1<<20)),
		"splits variable 7":                  tree("Ag.."),
		"names setting 27":                   tree("1A."),
		"character 2 of":                     tree("A" + strconv.Itoa(1<<30) + "a.."),
		"too small for the 64 bits":          tree(strings.Repeat("a", 65) + strings.Repeat("A.", 66)),
		`method "faith" is unknown`:          func(p *certificate.Proof) { p.Method = "faith" },
		"0 parts and needs 1, so the domain": func(p *certificate.Proof) { p.Parts = nil },
	} {
		c := sound
		damage(&c.Proof)
		require.ErrorContains(t, check(t, c), message)
	}
}

// The unused setting leaves room to keep one model, so the inner ones are made again for each job.
func TestModelsThatAreNotKeptStillBound(t *testing.T) {
	c := certified(t, nettest.Parse(t, "tanh 1,0"), "x", "0,1")
	many := "."
	for range 7 {
		many = "a" + many + many
	}
	c.Proof.Settings = []certificate.Setting{{Precision: 64, Order: 4}}
	for range 200 {
		c.Proof.Settings = append(c.Proof.Settings, certificate.Setting{Precision: certificate.MaxPrecision, Order: 20})
	}
	c.Proof.Parts = []certificate.Part{{Tree: certificate.Tree("Aa" + many + "Aa" + many + "A" + many)}}
	require.NoError(t, check(t, c))
	c.Claim.Lower, c.Claim.Upper = "0", "0.2384" // 1 - tanh(1) is 0.238405...
	requireInvalid(t, c)
}
