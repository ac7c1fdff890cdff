package chain_test

import (
	"context"
	"encoding/json"
	"fmt"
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
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

func exactly(x *big.Float) *big.Rat {
	r, _ := x.Rat(nil)
	return r
}

// netOf reads layers written as "weight bias activation".
func netOf(layers ...string) *network.Network {
	var objects []string
	for _, l := range layers {
		f := strings.Fields(l)
		objects = append(objects, fmt.Sprintf(`{"weights": [[%q]], "bias": [%q], "activation": %q}`, f[0], f[1], f[2]))
	}
	text := `{"format": "minwidth-network", "version": 1, "layers": [` + strings.Join(objects, ",") + `]}`
	return nettest.Must(network.ParseJSON([]byte(text)))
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

// randomProblem has kinks of both kinds and repeated knees, and is tilted so that the
// sup falls on peaks, kinks and ends alike.
func randomProblem(r *rand.Rand, depth int) problem {
	drop := big.NewRat(int64(1+r.IntN(20)), 50)
	slope := big.NewRat(int64(1+r.IntN(30)), 20)
	plan := chain.Interpolation{Slope: slope, Drop: drop, Depth: depth, Tol: nettest.Rat("0.1")}
	scales := nettest.Must(plan.Scales(context.Background()))
	layers := []string{"1 0 elu:" + scales[0].RatString()}
	for _, scale := range scales[1:] {
		if r.IntN(depth) == 0 {
			layers = append(layers, fmt.Sprintf("1 0 elu:%d/100", 90+r.IntN(20)))
		}
		if r.IntN(2) == 0 {
			layers = append(layers, fmt.Sprintf("1 %s elu:%s", drop.RatString(), scale.RatString()))
		} else {
			layers = append(layers, fmt.Sprintf("-2 -%s identity", new(big.Rat).Add(drop, drop).RatString()),
				"-1/2 0 selu:3,"+scale.RatString(), "1/3 0 identity")
		}
	}
	offset := new(big.Rat).Mul(drop, big.NewRat(int64(1000*(1-depth)+r.IntN(60)-10), 1000))
	layers = append(layers, "1 "+offset.RatString()+" identity")
	reach, _ := new(big.Rat).Quo(drop, slope).Float64()
	lo := -reach * float64(depth) * (0.3 + 0.75*r.Float64())
	hi := []string{"inf", "1", fmt.Sprintf("%.4f", lo*r.Float64())}[r.IntN(3)]
	return problem{netOf(layers...), "leakyrelu:" + slope.RatString(), fmt.Sprintf("%.4f,%s", lo, hi)}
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

func TestAgreesWithTheGeneralSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 25 {
		p := randomProblem(r, 1+r.IntN(8))
		b := p.enclose(t, "1e-9")
		// A constraint that always holds keeps supnorm from handing the problem back to this package.
		domain := nettest.Must(expr.ParseDomain(strings.Replace(p.domain, "inf", "1", 1), "x <= 1000"))
		general, err := supnorm.Certify(t.Context(),
			supnorm.Problem{Network: p.net, Target: nettest.Must(expr.ParseTarget(p.target, 1)), Domain: domain},
			supnorm.Options{Tol: nettest.Rat("1e-9"), BigOnly: true})
		require.NoError(t, err)
		require.Contains(t, general.Method, "Taylor", "problem %d", i)
		require.Equal(t, supnorm.Enclosed, general.Verdict, "problem %d", i)
		require.GreaterOrEqual(t, b.Upper.Cmp(general.Lower), 0, "problem %d", i)
		require.LessOrEqual(t, b.Lower.Cmp(general.Upper), 0, "problem %d", i)
	}
}

func TestClosedForms(t *testing.T) {
	elu := netOf("1 0 elu:1", "1 0 identity")
	for name, c := range map[string]struct {
		problem
		sup string
	}{
		"peak":               {problem{elu, "leakyrelu:0.5", "-1,inf"}, "0.5-0.5*log(2)"},
		"irrational end":     {problem{elu, "leakyrelu:0.5", "[-pi,pi]"}, "exp(-pi)-1+pi/2"},
		"single point":       {problem{elu, "relu", "[-e,-e]"}, "1-exp(-e)"},
		"limit":              {problem{netOf("1 0 elu:1", "1 0 elu:1"), "relu", "-inf,inf"}, "1-exp(-1)"},
		"above the knee":     {problem{netOf("1 0 elu:1", "2 0 identity"), "relu", "-1,5"}, "5"},
		"negative output":    {problem{netOf("1 0 elu:1", "-1 0 identity"), "identity", "-2,1"}, "3-exp(-2)"},
		"knots off the knee": {problem{netOf("1 0 celu:2"), "clip:-1,1/2", "-2,0.6"}, "1-2*exp(-1)"},
		"concave kink":       {problem{netOf("1 0 elu:1", "1 1/2 elu:4", "1 -1/2 identity"), "identity", "-0.71,0"}, "log(2)-1/2"},
		"convex kink":        {problem{netOf("1 0 elu:3", "1 3/2 elu:0.01", "1 -3/2 identity"), "identity", "-1,0"}, "3/2-log(2)"},
	} {
		t.Run(name, func(t *testing.T) {
			b := c.enclose(t, "1e-40")
			sup := nettest.Must(expr.ParseConst(c.sup)).Enclose(interval.New(1024))
			assert.True(t, interval.New(1024).SetBounds(b.Lower, b.Upper).Contains(sup), "%g %g", b.Lower, b.Upper)
		})
	}
}

func TestClaims(t *testing.T) {
	p := problem{netOf("1000 0 elu:3", "1/10000 0 identity", "10 0 identity"), "relu", "-inf,inf"}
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
		"mirrored layer":    {netOf("-1 0 elu:1"), "relu", "-1,1"},
		"rising knees":      {netOf("1 0 elu:1", "1 -0.1 elu:1"), "relu", "-1,1"},
		"other activation":  {netOf("1 0 elu:1", "1 0 relu"), "relu", "-1,1"},
		"no layer":          {netOf("1 0 identity"), "relu", "-1,1"},
		"constant":          {netOf("1 0 elu:1", "0 0 identity"), "relu", "-1,1"},
		"irrational weight": {netOf("pi 0 elu:1"), "relu", "-1,1"},
		"unbounded below":   {netOf("1 0 elu:1"), "leakyrelu:0.1", "-inf,1"},
		"unbounded above":   {netOf("2 0 elu:1"), "relu", "-1,inf"},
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
	_, ok := problem{netOf("1e-9000 0 elu:1", "1 0 elu:1"), "relu", "-1,1"}.certify(ctx, chain.Options{Tol: nettest.Rat("0.1")})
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
