package certificate_test

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

// kept reads a certificate from testdata, and confirms that it is sound.
func kept(t *testing.T, name string) certificate.Sup {
	t.Helper()
	file, err := certificate.ReadFile("../testdata/certificates/v1-" + name + ".json")
	require.NoError(t, err)
	c, err := file.Sup()
	require.NoError(t, err)
	require.NoError(t, check(t, *c), name)
	return *c
}

// sampledError is the largest error at some points of a box, without any of the checker's code.
func sampledError(rng *rand.Rand, s *certificate.Statement) (largest float64) {
	for range 40 {
		x, point := make([]float64, len(s.Domain.Sides)), make([]expr.Const, len(s.Domain.Sides))
		for i, side := range s.Domain.Sides {
			low, high := nettest.Float(*side.Lo), nettest.Float(*side.Hi)
			x[i] = low + (high-low)*max(0, min(1, 2*rng.Float64()-0.5))
			point[i] = expr.FromFloat64(x[i])
		}
		for k, y := range nettest.Evaluator(s.Network.(*network.Network))(x) {
			var target float64
			if s.Against != nil {
				target = nettest.Evaluator(s.Against.(*network.Network))(x)[k]
			} else {
				target, _ = s.Target.At(point, 64)[k].Enclosure.Lo().Float64()
			}
			largest = max(largest, y-target, target-y)
		}
	}
	return largest
}

func TestFalseClaimsAboutPairsAreRejected(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, name := range []string{
		"identical-enclosed", "layerwise-proved", "difference-enclosed", "composed-proved",
		"float32-proved", "float32-against-proved", "nearby-proved", "nearby-composed-proved",
	} {
		sound, rejected := kept(t, name), 0
		for range 16 {
			s, err := sound.Claim.Statement()
			require.NoError(t, err)
			s.Lower = new(big.Rat) // so that the change must show in the proof
			switch nudge := rng.NormFloat64(); rng.IntN(4) {
			case 0:
				s.Upper.Mul(s.Upper, big.NewRat(1, 2+rng.Int64N(50)))
			case 1:
				wider := expr.FromFloat64(nettest.Float(*s.Domain.Sides[0].Hi) + 9*rng.Float64())
				s.Domain.Sides[0].Hi = &wider
			default:
				net := s.Network
				if s.Against != nil && rng.IntN(2) == 0 {
					net = s.Against
				}
				layers := net.(*network.Network).Layers
				layer := layers[rng.IntN(len(layers))]
				numbers := [][]expr.Const{layer.Weights, layer.Bias}[rng.IntN(2)]
				i := rng.IntN(len(numbers))
				numbers[i] = expr.FromFloat64(nettest.Float(numbers[i]) + nudge)
			}
			if upper, _ := s.Upper.Float64(); sampledError(rng, s) > upper+1e-9 {
				c := sound
				c.Claim, err = s.AsClaim()
				require.NoError(t, err)
				requireInvalid(t, c, name)
				rejected++
			}
		}
		require.GreaterOrEqual(t, rejected, 4, name)
	}
}

func TestProofsAboutPairsAreNotTakenOnTrust(t *testing.T) {
	cells := func(tree certificate.Tree) func(*certificate.Sup) {
		return func(c *certificate.Sup) { c.Proof.Cells = tree }
	}
	for name, forgeries := range map[string][]func(*certificate.Sup){
		"layerwise-proved": {
			cells(""), cells("a."), cells("a.?"), cells("a.-"), cells("!."), cells("A."), cells("z.."),
			cells(certificate.Tree(strings.Repeat("a", 51) + strings.Repeat(".", 52))),
			func(c *certificate.Sup) { c.Claim.Lower = c.Claim.Upper },
			func(c *certificate.Sup) { c.Claim.Upper, c.Claim.Unbounded = "inf", true },
			func(c *certificate.Sup) { c.Claim.Domain = "[-1,1]x[-1,1] where x>1" },
			func(c *certificate.Sup) { c.Proof.Method = certificate.None },
			func(c *certificate.Sup) { c.Proof.Method = certificate.Identical },
			func(c *certificate.Sup) { c.Proof.Method = certificate.Composed },
			func(c *certificate.Sup) { c.Proof.Method = certificate.Nearby },
			func(c *certificate.Sup) { c.Claim.Against, c.Claim.Target = nil, "0" },
		},
		"float32-proved": {
			// Rounding the input 1/3 alone moves the output by more than this.
			func(c *certificate.Sup) { c.Claim.Allowance = "1e-9" },
			func(c *certificate.Sup) { c.Claim.Allowance = "0.2" },
			func(c *certificate.Sup) { c.Claim.BothFloat32 = true },
			func(c *certificate.Sup) { c.Proof.Float32 = nil },
			func(c *certificate.Sup) { c.Proof.Float32 = []certificate.Tree{"a.?"} },
			func(c *certificate.Sup) { c.Claim.Domain, c.Claim.Upper = "[-1,inf)", "inf" },
			func(c *certificate.Sup) { c.Claim.Domain, c.Claim.Upper = "[-1,1e39]", "inf" },
		},
		"float32-against-proved": {func(c *certificate.Sup) { c.Proof.Float32 = c.Proof.Float32[:1] }},
		"nearby-composed-proved": {func(c *certificate.Sup) { c.Claim.BothFloat32 = true }},
		"nearby-proved": {
			cells("?"),
			func(c *certificate.Sup) { c.Proof.Via = &certificate.Via{Network: c.Claim.Network} },
			func(c *certificate.Sup) { c.Claim.Target, c.Claim.Lower = c.Claim.Target+"+0*log(x)", "0" },
		},
	} {
		sound := kept(t, name)
		for i, forge := range forgeries {
			c := sound
			forge(&c)
			require.Error(t, check(t, c), "%s, forgery %d", name, i)
		}
	}
}

func TestLimitsOnPairs(t *testing.T) {
	c := kept(t, "nearby-proved")
	c.Proof.Via = &certificate.Via{Network: c.Claim.Network, Proof: c.Proof}
	require.ErrorContains(t, check(t, c), "limit of one other network")

	// Small networks, whose padding to one shape would be large.
	rng := rand.New(rand.NewPCG(1, 1))
	wideAt := func(sizes ...int) *network.Network { return nettest.Gaussian(t, rng, sizes, "tanh") }
	claim, err := (&certificate.Statement{
		Problem: certificate.Problem{Network: wideAt(1, 3000, 1, 1), Domain: nettest.Domain(t, "0,1")},
		Against: wideAt(1, 1, 3000, 1), Finding: certificate.Finding{Lower: new(big.Rat), Upper: big.NewRat(1, 1)},
	}).AsClaim()
	require.NoError(t, err)
	require.ErrorContains(t, check(t, certificate.Sup{Claim: claim, Proof: certificate.Proof{Method: certificate.Layerwise, Cells: "."}}), "4 GiB")
}
