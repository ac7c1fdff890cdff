package construct_test

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/supnorm"
)

// ask is a request as a user types it.
type ask struct {
	act, target, eps, on, tol string
	depth                     int
	method                    construct.Method
}

func (a ask) request() construct.BoundRequest {
	r := construct.BoundRequest{
		Act: nettest.Must(activation.ParseFamily(a.act)), Domain: nettest.Must(expr.ParseDomain(a.on)),
		Eps: nettest.Rat(a.eps), Depth: a.depth, Method: a.method,
	}
	if a.target != "" {
		r.Target = nettest.Must(expr.ParseTarget(a.target, 1))
	}
	if a.tol != "" {
		r.Tol = nettest.Rat(a.tol)
	}
	return r
}

// bound checks the verdict, and that the network is made of what was asked for.
func (a ask) bound(t *testing.T, verdict supnorm.Verdict) *construct.BoundResult {
	t.Helper()
	request := a.request()
	result, err := construct.Bound(t.Context(), request)
	require.NoError(t, err, "%+v", a)
	require.Equal(t, verdict, result.Verdict, "%+v", a)
	require.Empty(t, result.Reason, "%+v", a)
	require.NoError(t, result.Network.Validate())
	require.True(t, request.Domain.Contains(result.Witness), "%+v", a)
	for _, l := range result.Network.Layers[:result.Network.Depth()] {
		require.Equal(t, 1, l.Outputs)
		require.Equal(t, request.Act.Kind, l.Activation(0).Kind())
		require.True(t, request.Act.Fixed == nil || request.Act.Fixed.Equal(l.Activation(0)))
	}
	if a.depth > 0 {
		require.Equal(t, a.depth, result.Network.Depth(), "%+v", a)
	}
	return result
}

func (a ask) prove(t *testing.T) *construct.BoundResult {
	t.Helper()
	return a.bound(t, supnorm.Proved)
}

// assertError checks both bounds against a constant expression, to a relative tolerance.
func assertError(t *testing.T, result *construct.BoundResult, want, tol string) {
	t.Helper()
	allowed := nettest.Must(expr.ParseConst(want)).Enclose(interval.New(256))
	least := interval.New(256).SetRat(new(big.Rat).Sub(big.NewRat(1, 1), nettest.Rat(tol)))
	most := interval.New(256).SetRat(new(big.Rat).Add(big.NewRat(1, 1), nettest.Rat(tol)))
	allowed.Mul(allowed, least.Hull(least, most))
	assert.True(t, allowed.Contains(interval.New(256).SetBounds(result.Lower, result.Upper)),
		"[%.40g, %.40g] is not within %s of %s", result.Lower, result.Upper, tol, want)
}

func assertExact(t *testing.T, result *construct.BoundResult, want string) {
	t.Helper()
	require.NotNil(t, result.Exact)
	assert.Equal(t, nettest.Rat(want).RatString(), result.Exact.RatString())
}

func TestEveryConstructionMeetsEps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	for range 150 {
		a := ask{
			act:    pick("elu", "selu", "leakyrelu", "leakyrelu:0.7", "leakyrelu:3", "elu:2", "elu:0.3", "selu:1.05,1.67"),
			target: pick("relu", "leakyrelu:0.1", "leakyrelu:0.49", "leakyrelu:1", "leakyrelu:2.5"),
			eps:    pick("0.5", "2/3", "7"),
			on:     pick("-2,3", "-1,0", "-3,-1", "0,4", "1,2", "-1,-1", "0,0", "[-e,pi]", "-1e-20,50"),
			tol:    "1e-4", method: construct.Method(r.IntN(2)),
		}
		depth := a.prove(t).Network.Depth()
		if a.method == construct.Paper {
			a.method = construct.Compact
			assert.LessOrEqual(t, a.prove(t).Network.Depth(), depth, "%+v", a)
		}
	}
}

func TestAffineTargetsNeedNoLayer(t *testing.T) {
	for _, a := range []ask{
		{act: "tanh", target: "identity", on: "-inf,inf"},
		{act: "identity", on: "0,inf"},
		{act: "celu", target: "leakyrelu:0.1", on: "-inf,0"},
		{act: "leakyrelu", target: "leakyrelu:1", on: "-inf,inf"},
		{act: "elu", on: "-5,-1", method: construct.Compact},
	} {
		a.eps = "0.1"
		result := a.prove(t)
		assert.Zero(t, result.Network.Depth(), "%+v", a)
		assertExact(t, result, "0")
	}
}

func TestTargetMayBeWrittenOut(t *testing.T) {
	assertExact(t, ask{act: "leakyrelu", target: "max(x, 0.1*x)", eps: "0.3", on: "-9,inf"}.prove(t), "9/80")
}

// The error is k_1 - 1e-27 or so, and k_1 exceeds eps by far less than that.
func TestRoundingNeverCostsTheClaim(t *testing.T) {
	for _, eps := range []string{"2/3", "1/3", "1/7", "5/7", "5/9"} {
		ask{act: "elu", target: "leakyrelu:1e-30", eps: eps, on: "-1000,inf"}.prove(t)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for cause, asks := range map[string][]ask{
		"3/20": {
			{act: "elu:1"}, {act: "selu:2,1"}, {act: "celu", target: "leakyrelu:0.1"},
			{act: "celu:2", target: "leakyrelu:3"}, {act: "softplus", target: "leakyrelu:0.1"},
		},
		"finite lower end": {
			{act: "elu", on: "-inf,1"}, {act: "elu", on: "-inf,1", method: construct.Compact},
			{act: "leakyrelu", on: "-inf,inf"}, {act: "leakyrelu:0.1", target: "relu", on: "-inf,inf"},
		},
		"finite upper end": {{act: "elu:2"}, {act: "relu6"}},
		"100000 layers": {
			{act: "elu", eps: "1e-9"}, {act: "leakyrelu", eps: "1e-9000"}, {act: "leakyrelu", eps: "1e-9", method: construct.Compact},
			{act: "celu:1", eps: "1e-5"}, {act: "leakyrelu:0.999999999999999999999999999"},
		},
		"16384 bits": {
			{act: "elu", eps: "100", on: "-1e6,0"}, {act: "elu", depth: 5000}, {act: "elu", eps: "1e-5000", method: construct.Compact},
		},
		"out of range":        {{act: "elu", depth: 100_001}, {act: "elu", depth: -1}},
		"has depth 1":         {{act: "softplus", depth: 2}, {act: "elu", depth: 2, method: construct.Compact}},
		"has depth 2":         {{act: "leakyrelu", target: "leakyrelu:25", depth: 3}},
		"depths are 3 and up": {{act: "leakyrelu:0.5", depth: 2}},
		"do not tend to ReLU": {{act: "elu:2", target: "relu", depth: 2}},
		"no known":            {{act: "tanh"}, {act: "identity"}, {act: "relu", target: "leakyrelu:0.1"}},
		"is the identity":     {{act: "leakyrelu:1"}},
		"only ReLU and":       {{act: "elu", target: "tanh"}, {act: "elu", target: "x^2"}, {act: "elu", target: "relu6"}},
		"one interval":        {{act: "elu", on: "[-1,1]^2"}},
		"eps must be":         {{act: "elu", eps: "0"}},
	} {
		for _, a := range asks {
			a.eps, a.on = cmp.Or(a.eps, "0.3"), cmp.Or(a.on, "-9,inf")
			_, err := construct.Bound(t.Context(), a.request())
			assert.ErrorContains(t, err, cause, "%+v", a)
		}
	}
}

func TestStoppingWhileBuildingProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := ask{act: "elu", eps: "1e-5", on: "-9,inf"}.request()
	request.Progress = func(supnorm.Progress) { cancel() }
	result, err := construct.Bound(ctx, request)
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	assert.True(t, result.Upper.IsInf() && result.Lower.Sign() == 0)
	assert.True(t, result.Incomplete)
	assert.Less(t, result.Network.Depth(), 90_000)
	assert.Equal(t, fmt.Sprintf("Theorem 16 (B.3), Φ_%d", result.Network.Depth()), result.Construction)
}
