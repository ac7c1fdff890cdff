package chain_test

import (
	"context"
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/nettest/chaintest"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

func exactly(x *big.Float) *big.Rat {
	r, _ := x.Rat(nil)
	return r
}

type problem struct {
	net            *network.Network
	target, domain string
}

func (p problem) certify(ctx context.Context, options chain.Options) (*chain.Bounds, bool) {
	target, _ := nettest.Must(activation.Parse(p.target)).Linear()
	return chain.Certify(ctx, p.net, target, nettest.Must(expr.ParseDomain(p.domain)).Sides[0], options)
}

// errorAt shares no code with the package.
func (p problem) errorAt(x expr.Const) *interval.Interval {
	const prec = 1024
	point := x.Enclose(interval.New(prec))
	target := nettest.Must(activation.Parse(p.target)).Enclose(interval.New(prec), point)
	return target.Abs(target.Sub(target, p.net.Enclose([]*interval.Interval{point}, prec)[0]))
}

// enclose certifies to the tolerance, and checks that and the witness.
func (p problem) enclose(t *testing.T, tol string) *chain.Bounds {
	t.Helper()
	b, ok := p.certify(t.Context(), chain.Options{Tol: nettest.Rat(tol)})
	require.True(t, ok)
	require.NoError(t, b.Stopped)
	width := new(big.Rat).Sub(exactly(b.Upper), exactly(b.Lower))
	require.GreaterOrEqual(t, width.Sign(), 0)
	require.LessOrEqual(t, width.Cmp(new(big.Rat).Mul(nettest.Rat(tol), exactly(b.Upper))), 0)
	require.True(t, nettest.Must(expr.ParseDomain(p.domain)).Contains([]expr.Const{b.Witness}))
	require.GreaterOrEqual(t, p.errorAt(b.Witness).Hi().Cmp(b.Lower), 0)
	return b
}

func TestBenchmarkReferences(t *testing.T) {
	var cases []struct{ Name, Net, Target, Domain, Tol, Sup string }
	require.NoError(t, json.Unmarshal(nettest.Must(os.ReadFile("../../../bench/cases.json")), &cases))
	tried := 0
	for _, c := range cases {
		if !strings.HasPrefix(c.Name, "elu-chain") {
			continue
		}
		tried++
		net := nettest.Must(network.ReadFile(filepath.Join("../../../bench", c.Net)))
		b := problem{net, c.Target, c.Domain}.enclose(t, c.Tol)
		// The references are rounded down to 34 digits.
		assert.GreaterOrEqual(t, exactly(b.Upper).Cmp(nettest.Rat(c.Sup)), 0, c.Name)
		above := new(big.Rat).Mul(nettest.Rat(c.Sup), nettest.Rat("1.000000000000000000000000000000001"))
		assert.LessOrEqual(t, exactly(b.Lower).Cmp(above), 0, c.Name)
	}
	assert.Equal(t, 4, tried)
}

func randomProblem(r *rand.Rand, depth int) (p problem) {
	p.net, p.target, p.domain = chaintest.Random(r, depth)
	return p
}

func TestNoSampleExceedsTheUpperBound(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		p := randomProblem(r, 1+r.IntN(6))
		b := p.enclose(t, []string{"0.1", "1e-4", "1e-25"}[i%3])
		side := nettest.Must(expr.ParseDomain(p.domain)).Sides[0]
		lo, _ := side.Lo.Float64()
		for range 100 {
			if x := expr.FromFloat64(lo * r.Float64()); side.Contains(x) {
				require.LessOrEqual(t, p.errorAt(x).Lo().Cmp(b.Upper), 0, "problem %d at %s", i, x)
			}
		}
	}
}

// A loose run rests on samples far from the peaks, and on composed runs where a tight one
// has few pieces left.
func TestLooseBoundsContainTightOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 40 {
		p := randomProblem(r, 1+r.IntN(70))
		tight := p.enclose(t, "1e-30")
		for _, tol := range []string{"0.9", "0.01"} {
			loose := p.enclose(t, tol)
			require.GreaterOrEqual(t, loose.Upper.Cmp(tight.Lower), 0, "problem %d", i)
			require.LessOrEqual(t, loose.Lower.Cmp(tight.Upper), 0, "problem %d", i)
		}
	}
}

func TestClosedForms(t *testing.T) {
	elu := chaintest.Network("1 0 elu:1", "1 0 identity")
	for name, c := range map[string]struct {
		problem
		sup string
	}{
		"peak":               {problem{elu, "leakyrelu:0.5", "-1,inf"}, "0.5-0.5*log(2)"},
		"irrational end":     {problem{elu, "leakyrelu:0.5", "[-pi,pi]"}, "exp(-pi)-1+pi/2"},
		"single point":       {problem{elu, "relu", "[-e,-e]"}, "1-exp(-e)"},
		"limit":              {problem{chaintest.Network("1 0 elu:1", "1 0 elu:1"), "relu", "-inf,inf"}, "1-exp(-1)"},
		"above the knee":     {problem{chaintest.Network("1 0 elu:1", "2 0 identity"), "relu", "-1,5"}, "5"},
		"negative output":    {problem{chaintest.Network("1 0 elu:1", "-1 0 identity"), "identity", "-2,1"}, "3-exp(-2)"},
		"knots off the knee": {problem{chaintest.Network("1 0 celu:2"), "clip:-1,1/2", "-2,0.6"}, "1-2*exp(-1)"},
		"concave kink":       {problem{chaintest.Network("1 0 elu:1", "1 1/2 elu:4", "1 -1/2 identity"), "identity", "-0.71,0"}, "log(2)-1/2"},
		"convex kink":        {problem{chaintest.Network("1 0 elu:3", "1 3/2 elu:0.01", "1 -3/2 identity"), "identity", "-1,0"}, "3/2-log(2)"},
	} {
		t.Run(name, func(t *testing.T) {
			b := c.enclose(t, "1e-40")
			sup := nettest.Must(expr.ParseConst(c.sup)).Enclose(interval.New(1024))
			assert.True(t, interval.New(1024).SetBounds(b.Lower, b.Upper).Contains(sup), "%g %g", b.Lower, b.Upper)
		})
	}
}

func TestClaims(t *testing.T) {
	p := problem{chaintest.Network("1000 0 elu:3", "1/10000 0 identity", "10 0 identity"), "relu", "-inf,inf"}
	b, _ := p.certify(t.Context(), chain.Options{Tol: nettest.Rat("0.1"), Eps: nettest.Rat("0.003")})
	assert.True(t, b.Within && !b.Exceeds, "a tie with the floor")
	justBelow := new(big.Rat).Sub(nettest.Rat("0.003"), nettest.Rat("1e-200"))
	b, _ = p.certify(t.Context(), chain.Options{Tol: nettest.Rat("0.1"), Eps: justBelow})
	assert.True(t, b.Exceeds && !b.Within)

	p.domain = "[pi,inf)"
	b, _ = p.certify(t.Context(), chain.Options{Tol: nettest.Rat("0.1")})
	assert.Equal(t, "0", b.Exact.RatString())
}

func TestDeclinesWhatTheProofDoesNotCover(t *testing.T) {
	for name, p := range map[string]problem{
		"mirrored layer":    {chaintest.Network("-1 0 elu:1"), "relu", "-1,1"},
		"rising knees":      {chaintest.Network("1 0 elu:1", "1 -0.1 elu:1"), "relu", "-1,1"},
		"other activation":  {chaintest.Network("1 0 elu:1", "1 0 relu"), "relu", "-1,1"},
		"no layer":          {chaintest.Network("1 0 identity"), "relu", "-1,1"},
		"constant":          {chaintest.Network("1 0 elu:1", "0 0 identity"), "relu", "-1,1"},
		"irrational weight": {chaintest.Network("pi 0 elu:1"), "relu", "-1,1"},
		"unbounded below":   {chaintest.Network("1 0 elu:1"), "leakyrelu:0.1", "-inf,1"},
		"unbounded above":   {chaintest.Network("2 0 elu:1"), "relu", "-1,inf"},
		"wide":              {nettest.Must(network.ReadFile("../../../testdata/appendix-c.json")), "relu", "-1,1"},
	} {
		_, ok := p.certify(t.Context(), chain.Options{Tol: nettest.Rat("0.1")})
		assert.False(t, ok, name)
	}
}

func TestBoundsStayTrueWhenStopped(t *testing.T) {
	p := problem{nettest.Must(network.ReadFile("../../../bench/nets/elu-chain-90.json")), "leakyrelu:0.1", "-9,0"}
	sup := new(big.Float).SetPrec(128).SetRat(nettest.Rat("2.115426352484957755419427426643311e-4"))
	above := new(big.Float).SetPrec(128).SetRat(nettest.Rat("2.115426352484957755419427426643312e-4"))
	for _, limit := range []time.Duration{0, time.Millisecond, 3 * time.Millisecond, 10 * time.Millisecond, 30 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		b, _ := p.certify(ctx, chain.Options{Tol: nettest.Rat("1e-4000")})
		cancel()
		assert.ErrorIs(t, b.Stopped, context.DeadlineExceeded)
		assert.True(t, b.Lower.Cmp(above) <= 0 && sup.Cmp(b.Upper) <= 0, "after %v", limit)
	}
}

func TestLongWeightsDoNotOutlastTheTimeLimit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, ok := problem{chaintest.Network("1e-9000 0 elu:1", "1 0 elu:1"), "relu", "-1,1"}.certify(ctx, chain.Options{Tol: nettest.Rat("0.1")})
	assert.False(t, ok)
}

func TestProgressAndThreads(t *testing.T) {
	p := problem{nettest.Must(network.ReadFile("../../../bench/nets/elu-chain-90.json")), "leakyrelu:0.1", "-9,0"}
	one, _ := p.certify(t.Context(), chain.Options{Tol: nettest.Rat("1e-9"), Threads: 1})
	many, _ := p.certify(t.Context(), chain.Options{Tol: nettest.Rat("1e-9"), Threads: 5})
	assert.Zero(t, one.Upper.Cmp(many.Upper))
	assert.Equal(t, one.Witness.String(), many.Witness.String())

	p.net = nettest.Must(network.ReadFile("../../../bench/nets/elu-chain-900.json"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b, _ := p.certify(ctx, chain.Options{Tol: nettest.Rat("1e-4000"), Progress: func(lower, upper *big.Float, _, _ int64) {
		assert.Negative(t, lower.Cmp(upper))
		cancel()
	}})
	assert.ErrorIs(t, b.Stopped, context.Canceled)
}
