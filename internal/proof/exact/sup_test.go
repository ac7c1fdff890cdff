package exact_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/network"
)

const tent = "relu 2,0 4,-2 | identity 1,-1,0"

func domainOf(t testing.TB, box string, where ...string) *expr.Domain {
	t.Helper()
	domain, err := expr.ParseDomain(box, where...)
	require.NoError(t, err)
	return domain
}

func repeat(layers string, times int) string {
	return strings.Repeat(layers+"|", times) + "identity 1,0"
}

// errorAt evaluates by the other packages, which know nothing of pieces.
func errorAt(t testing.TB, net *network.Network, target *expr.Program, x *big.Rat) *big.Rat {
	t.Helper()
	point := []expr.Const{expr.FromRat(x)}
	outputs, err := net.At(t.Context(), point, 64)
	require.NoError(t, err)
	worst := new(big.Rat)
	for i, wanted := range target.At(point, 64) {
		if e := new(big.Rat).Sub(outputs[i].Exact, wanted.Exact); e.Abs(e).Cmp(worst) > 0 {
			worst = e
		}
	}
	return worst
}

func requireWitness(t testing.TB, answer *exact.Answer, net *network.Network, target *expr.Program, domain *expr.Domain) {
	t.Helper()
	require.True(t, domain.Contains([]expr.Const{expr.FromRat(answer.Witness)}), "witness %s", answer.Witness)
	require.Equal(t, errorAt(t, net, target, answer.Witness).String(), answer.AtWitness.String())
	if answer.Sup != nil {
		require.Equal(t, answer.Sup.String(), answer.AtWitness.String())
	}
}

func TestSup(t *testing.T) {
	const declined = "declined"
	for _, c := range []struct{ net, target, box, where, want string }{
		{"leakyrelu:0.1 1,1/9 | identity 1,-1/15", "leakyrelu:0.2", "[-1,1]", "", "2/45"},
		{"relu 1,0 -1,0 | identity 1,1,0", "abs(x)", "-inf,inf", "", "0"},
		{"hardtanh 1,0", "1/4", "-inf,inf", "", "5/4"},
		{"relu 1,0", "x", "-inf,0", "", "inf"},
		{"relu 1,0", "x", "-3,inf", "", "3"},
		{"relu 1,0", "-x/3", "[2,2]", "", "8/3"},
		{"identity 1,0 2,1", "min(x,1); max(x,0)*2", "[-2,3]", "", "3"},
		{"identity 1,0 1,0", "-x; x", "[0,1]", "", "2"},
		{"identity 1,0", "0", "-inf,inf", "abs(x-1)<=2", "3"},
		{"identity 1,0", "0", "[-1,5]", "min(abs(x-3),x)<=0", "3"},
		{"identity 1,0", "0", "[-2,2]", "x<2", "2"},
		{"identity 1,0", "0", "[-1,2]", "x<2", declined},
		{"identity 1,0", "0", "-inf,inf", "x>1", "inf"},
		{"identity 1,0", "0", "0,inf", "min(x-1,0)<0", declined},
		{"hardtanh 1,0", "0", "0,inf", "x>5", "1"},
		{"hardtanh 1,0", "0", "[-pi,pi]", "", "1"},
		{"identity 1,0", "0", "[-pi,pi]", "", declined},
		{"identity 1,0", "0", "[0,1]", "x>=2", declined},
		{"identity 1,0", "0", "[0,1]", "x^2<=1/4", declined},
		{"identity 1,0", "x^2", "[0,1]", "", declined},
		{"identity pi,0", "x", "[0,1]", "", declined},
		{"tanh 1,0", "x", "[0,1]", "", declined},
		{repeat(tent, 10), "x", "[0,1]", "", "1"},
		{repeat(tent, 60), "0", "[0,2^-62]", "", "1/4"},
		{repeat(tent, 60), "0", "[1/3,1/3]", "", "2/3"},
		{repeat(tent, 60), "x", "[0,1]", "", declined},
	} {
		t.Run(fmt.Sprintf("%.20s against %s on %s %s", c.net, c.target, c.box, c.where), func(t *testing.T) {
			net, target, domain := nettest.Parse(t, c.net), nettest.Target(t, c.target, 1), domainOf(t, c.box, strings.Fields(c.where)...)
			beyond := big.NewRat(1e9, 1)
			answer, ok := exact.Sup(t.Context(), net, target, domain, beyond)
			require.Equal(t, c.want != declined, ok)
			if !ok {
				return
			}
			requireWitness(t, answer, net, target, domain)
			if c.want == "inf" {
				assert.Nil(t, answer.Sup)
				assert.Positive(t, answer.AtWitness.Cmp(beyond))
			} else {
				assert.Equal(t, c.want, answer.Sup.RatString())
			}
		})
	}
}

func TestSupIsAttainedAndNeverExceeded(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	activations := []string{"relu", "leakyrelu:0.1", "leakyrelu:-1", "hardtanh", "relu6", "identity"}
	for range 400 {
		layers, _ := nettest.Random(rng, 1, activations...)
		_, formula := nettest.Random(rng, 1, activations...)
		formula = nettest.Pick(rng, "", "abs", "-") + "(" + formula + ")" + nettest.Pick(rng, "", "+min(x,1)/3", "-max(x,-x/2)")
		net, target := nettest.Parse(t, layers), nettest.Target(t, formula, 1)
		domain := domainOf(t, nettest.Pick(rng, "[-3,2]", "-1,inf", "-inf,1", "-inf,inf", "[1,1]"),
			strings.Fields(nettest.Pick(rng, "", "abs(x)>=1/2", "abs(abs(x)-1)<=1/3 x>=-1"))...)
		answer, ok := exact.Sup(t.Context(), net, target, domain, nil)
		require.True(t, ok, "%s against %s on %s", layers, formula, domain)
		requireWitness(t, answer, net, target, domain)
		for n := int64(-20); n <= 20 && answer.Sup != nil; n++ {
			if x := big.NewRat(n*n*n, 60); domain.Contains([]expr.Const{expr.FromRat(x)}) {
				require.LessOrEqual(t, errorAt(t, net, target, x).Cmp(answer.Sup), 0)
			}
		}
	}
}

// zigzag is the identity on x ≥ 0. Leftwards its slope is 1/5 and 1 in turn, each for one
// unit of its value, so it meets x/3 every 6 units and is 2/3 away in between.
func zigzag(t testing.TB, pairs int) *network.Network {
	return nettest.Parse(t, "leakyrelu:0.2 1,0 | leakyrelu:5 1,1 |"+
		strings.Repeat("leakyrelu:0.2 1,1 | leakyrelu:5 1,1 |", pairs-1)+fmt.Sprintf("identity 1,%d", 1-2*pairs))
}

func TestSupOfDeepChains(t *testing.T) {
	answer, ok := exact.Sup(t.Context(), zigzag(t, 10_000), nettest.Target(t, "leakyrelu:1/3", 1), domainOf(t, "-60000,inf"), nil)
	require.True(t, ok)
	assert.Equal(t, "2/3", answer.Sup.RatString())

	answer, ok = exact.Sup(t.Context(), nettest.Parse(t, repeat("leakyrelu:0.1 1,0", 5000)), nettest.Target(t, "relu", 1), domainOf(t, "-9,inf"), nil)
	require.True(t, ok)
	assert.Equal(t, "9/1"+strings.Repeat("0", 5000), answer.Sup.RatString())
}

func TestSupStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, ok := exact.Sup(ctx, nettest.Parse(t, tent), nettest.Target(t, "x", 1), domainOf(t, "[0,1]"), nil)
	assert.False(t, ok)
}

func BenchmarkSupOfChain(b *testing.B) {
	for _, depth := range []int{2000, 20_000, 99_998} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			net, target, domain := zigzag(b, depth/2), nettest.Target(b, "leakyrelu:1/3", 1), domainOf(b, fmt.Sprint(-3*depth, ",inf"))
			for b.Loop() {
				_, ok := exact.Sup(b.Context(), net, target, domain, nil)
				require.True(b, ok)
			}
		})
	}
}
