package approximate_test

import (
	"context"
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	square  = "[-1,1]^2"
	paperG  = "min(10*x-1,2,max(7-10*x,0));min(max(0,10*x-3),2,9-10*x)"
	trefoil = "sin(x)+2*sin(2*x);cos(x)-2*cos(2*x);-sin(3*x)"
	swirl   = "x*cos(x^2+y^2)-y*sin(x^2+y^2);x*sin(x^2+y^2)+y*cos(x^2+y^2)"
	surface = "x*y;x^2-y;sin(x-y);y^2+x;cos(x+y)"
	twisted = "x*exp(0.2*y)+0.3*y^2;y+0.3*sin(2*x)"
)

func request(t *testing.T, target, domain, act, eps string, width int) approximate.Request {
	t.Helper()
	r := approximate.Request{Width: width, Threads: 1}
	var err error
	r.Domain, err = expr.ParseDomain(domain)
	require.NoError(t, err)
	r.Target, err = expr.ParseTarget(target, len(r.Domain.Sides))
	require.NoError(t, err)
	r.Act, err = activation.ParseFamily(act)
	require.NoError(t, err)
	r.Eps, err = number.ParseRat(eps)
	require.NoError(t, err)
	return r
}

type routeCase struct {
	target, domain, act, eps string
	asked, width, maxDepth   int
	route                    string
}

func TestRoutes(t *testing.T) {
	checkRoutes(t, false, []routeCase{
		{"exp(x)", "-2,2", "leakyrelu", "1e-4", 1, 1, 130, "monotone polyline"},
		{"-relu(x)-max(x-1,0)^2", "-2,2", "selu", "1e-2", 1, 1, 8, "monotone polyline"},
		{"exp(x)", "-1,1", "leakyrelu:0.5", "1e-2", 1, 1, 32, "zigzag"},
		{"sin(5*x)", "-1,1", "elu:1", "1e-4", 0, 2, 42, "spline"},
		{"sin(5*x)", "-1,1", "celu:2", "1e-3", 4, 4, 11, "spline"},
		{"abs(x)", "-1,1", "elu", "1e-4", 0, 2, 1, "polyline by couplings"},
		{paperG, "0,1", "leakyrelu:0.1", "1e-6", 0, 3, 3, "polyline by couplings"},
		{"sin(5*x)", "-1,1", "elu:2", "1e-2", 0, 2, 21, "polyline by couplings"},
		{"sqrt(x);cos(x)", "0,pi", "relu6", "1e-2", 0, 3, 14, "uses up the input"},
		{"sin(5*x)", "-1,1", "softplus", "1e-2", 6, 6, 6, "uses up the input"},
		{"log(x)", "[-5,5] where x>=1", "gelu", "1e-2", 0, 2, 5, "uses up the input"},
		{trefoil, "0.1,6.1", "leakyrelu", "0.02", 0, 3, 90, "polygon"},
		{trefoil, "0.1,6.1", "leakyrelu:0.1", "0.02", 0, 3, 100, "polygon"},
		{"sin(2*x);sin(3*x);cos(5*x);cos(x)", "0,6", "selu", "0.05", 0, 4, 50, "polygon"},
		{"sin(3*x)*cos(2*y)", square, "relu", "0.02", 0, 3, 300, "planes"},
		{"x^2-y^2;x*y", square, "relu", "0.05", 0, 4, 25, "planes"},
		{"max(x,y)", square, "relu", "1e-6", 0, 3, 3, "planes"},
		{"x*y", square, "relu", "0.05", 5, 5, 6, "spare neurons"},
		{"rot:2", "disk", "elu", "0.02", 0, 4, 30, "additive couplings"},
		{"x*y", square, "leakyrelu", "0.02", 0, 3, 10, "additive couplings"},
		{"x*y", square, "elu:1", "0.01", 0, 3, 10, "smooth hinges"},
		{twisted, square, "leakyrelu", "0.05", 2, 2, 14, "fitted flow"},
		{twisted, square, "leakyrelu:0.1", "0.05", 2, 2, 30, "fitted flow"},
		{"x;y+sin(3*x)", square, "leakyrelu", "0.001", 2, 2, 45, "affine couplings"},
		{"x^2-x*0.1-y*exp(x);-exp(x)", square, "leakyrelu:0.5", "0.05", 2, 2, 300, "affine couplings"},
		{"x+0.3*y+0.3*x^3;y+0.2*x^2", square, "leakyrelu:0.5", "0.05", 2, 2, 400, "isotopy"},
		{"sin(x);y*cos(x);x*y;x^2-y;exp(y)/3", square, "leakyrelu", "0.05", 0, 5, 25, "fitted flow"},
		{"x^2", "-1,1", "tanh", "0.01", 0, 3, 2, "training"},
		{"2*x-y+1", "[0,1]x[3,3]", "sigmoid", "1e-9", 0, 0, 0, "affine"},
	})
}

// Each case is too narrow for an easier route.
func TestConstructions(t *testing.T) {
	checkRoutes(t, true, []routeCase{
		{"sin(20*x)", "-1,1", "tanh", "1e-3", 0, 3, 200, "sum of terms"},
		{"abs(x);x^3", "-1,1", "sigmoid", "1e-2", 6, 6, 20, "sum of terms"},
		{"sin(3*x)", "-1,1", "leakyrelu:-1", "1e-2", 0, 3, 50, "sum of terms"},
		{"sin(3*x)", "-1,1", "clip:-inf,1", "1e-2", 0, 3, 50, "sum of terms"},
		{"sin(4*x)*cos(3*y)", square, "sigmoid", "0.02", 0, 4, 150, "ridge functions"},
		{"exp(-3*(x^2+y^2))", square, "leakyrelu", "0.01", 0, 3, 150, "ridge functions"},
		{"x*y", square, "relu", "0.01", 4, 4, 100, "ridge functions"},
		{surface, square, "leakyrelu", "0.1", 0, 5, 200, "overwrite"},
		{surface, square, "softplus", "0.1", 6, 6, 200, "overwrite"},
		{surface, square, "tanh", "0.1", 0, 7, 200, "overwrite"},
		{swirl, square, "leakyrelu", "0.03", 2, 2, 200, "isotopy"},
		{swirl, square, "elu:1", "0.05", 3, 3, 200, "isotopy"},
		{swirl, square, "sigmoid", "0.05", 4, 4, 200, "isotopy"},
		{twisted, square, "leakyrelu:0.5", "0.1", 2, 2, 200, "isotopy"},
		{"x;y+0.3*sin(3*y)*cos(2*x)", square, "leakyrelu", "0.05", 2, 2, 300, "Lemma 10"},
		{"x;-y-abs(y-x)/2", square, "leakyrelu:0.5", "0.1", 2, 2, 800, "Lemma 10"},
		{"x;y+0.3*sin(3*y)*cos(2*x)", square, "relu", "0.05", 3, 3, 300, "slice by slice"},
		{"(2+cos(5*x))*cos(2*x);(2+cos(5*x))*sin(2*x);sin(5*x)", "0,2*pi", "elu", "0.01", 0, 3, 300, "polygon"},
		{"sin(3*x);sin(4*x+1);cos(5*x)", "0,2*pi", "leakyrelu:0.2", "0.02", 0, 3, 600, "polygon"},
	})
}

func TestAMissReportsWhatARouteReaches(t *testing.T) {
	// A polyline of n edges misses x² by 1/(8n²) on [0,1], so 1e-7 takes about 1,100 and 1e-12 too many.
	result, err := approximate.Build(t.Context(), request(t, "x^2", "0,1", "relu", "1e-12", 0))
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	assert.Negative(t, result.Upper.Cmp(big.NewFloat(2e-7)))
	assert.Contains(t, result.Advice, "was reached")
}

func checkRoutes(t *testing.T, noFits bool, cases []routeCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.target+" "+c.act, func(t *testing.T) {
			t.Parallel()
			r := request(t, c.target, c.domain, c.act, c.eps, c.asked)
			r.NoFits = noFits
			result, err := approximate.Build(t.Context(), r)
			require.NoError(t, err)
			require.Equal(t, supnorm.Proved, result.Verdict, result.Reason)
			net := result.Network
			assert.Contains(t, result.Route, c.route)
			assert.Equal(t, c.width, net.Width())
			assert.LessOrEqual(t, net.Depth(), c.maxDepth)
			for _, layer := range net.Layers[:len(net.Layers)-1] {
				require.Len(t, layer.Activations, 1)
				require.Equal(t, r.Act.Kind, layer.Activations[0].Kind())
				require.True(t, r.Act.Fixed == nil || r.Act.Fixed.Equal(layer.Activations[0]))
				require.True(t, r.Act.Kind != activation.LeakyReLU || r.Act.Fixed != nil || layer.Activations[0].Injective())
			}
			assertCloseAtPoints(t, r, result)
		})
	}
}

// assertCloseAtPoints evaluates by plain intervals, which share nothing with the fit or the certifier.
func assertCloseAtPoints(t *testing.T, r approximate.Request, result *approximate.Result) {
	t.Helper()
	eps, _ := r.Eps.Float64()
	for i := range 8 {
		var point []expr.Const
		for k, side := range r.Domain.Sides {
			lo, _ := side.Lo.Float64()
			hi, _ := side.Hi.Float64()
			_, share := math.Modf(float64(i+1) * math.Sqrt(float64(k+2)))
			point = append(point, expr.FromFloat64(lo+share*(hi-lo)))
		}
		if !r.Domain.Contains(point) {
			continue
		}
		outputs, err := result.Problem.Network.At(t.Context(), point, 40)
		require.NoError(t, err)
		for k, want := range r.Target.At(point, 64) {
			miss, _ := interval.New(64).Sub(outputs[k].Enclosure, want.Enclosure).Mig().Float64()
			assert.LessOrEqual(t, miss, eps, point)
		}
	}
}

func TestSpikeThatSamplesMiss(t *testing.T) {
	r := request(t, "relu(1-1e7*abs(x-0.123456))", "0,1", "relu", "0.01", 0)
	result, err := approximate.Build(t.Context(), r)
	require.NoError(t, err)
	require.Equal(t, supnorm.Proved, result.Verdict)
	tip, err := expr.ParsePoint("0.123456")
	require.NoError(t, err)
	outputs, err := result.Problem.Network.At(t.Context(), tip, 40)
	require.NoError(t, err)
	height, _ := outputs[0].Enclosure.Lo().Float64()
	assert.InDelta(t, 1, height, 0.01)
}

func TestRefutations(t *testing.T) {
	// g's margin is 1/2. x² falls by 1 and rises by 4 on [-1,2], so the nearest monotone function is 1/2 away.
	for _, r := range []approximate.Request{
		request(t, paperG, "0,1", "leakyrelu:0.1", "0.4", 2),
		request(t, "x^2", "-1,2", "tanh", "0.49", 1),
	} {
		result, err := approximate.Build(t.Context(), r)
		require.NoError(t, err)
		require.Equal(t, supnorm.Refuted, result.Verdict)
		assert.Nil(t, result.Problem.Network)
		assert.Positive(t, result.Margin.Cmp(r.Eps))
		assert.LessOrEqual(t, result.Margin.Cmp(big.NewRat(1, 2)), 0)
		assert.Contains(t, result.Advice, "has a route for every target")
	}
}

func TestNoRefutationWhereANetworkExists(t *testing.T) {
	for _, r := range []approximate.Request{
		request(t, "x^2", "-1,2", "leakyrelu", "0.6", 1),
		request(t, "gelu", "-3,1", "gelu", "0.01", 1),
		request(t, "abs(x)", "-1,1", "leakyrelu:-1", "0.01", 1),
	} {
		result, err := approximate.Build(t.Context(), r)
		require.NoError(t, err)
		assert.Equal(t, supnorm.Proved, result.Verdict, r.Target)
	}
}

func TestInterruptIsUndecided(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := approximate.Build(ctx, request(t, "x*y", square, "relu", "0.01", 0))
	require.NoError(t, err)
	assert.Equal(t, supnorm.Undecided, result.Verdict)
	assert.Contains(t, result.Reason, "interrupt")
}

func TestDefaultWidth(t *testing.T) {
	// The upper bounds of Theorems 17 and 21, of Kidger and Lyons, and of Hwang.
	sizes := [][2]int{{1, 1}, {1, 2}, {1, 3}, {2, 1}, {2, 2}, {2, 3}, {2, 4}, {3, 3}, {2, 5}}
	for act, widths := range map[string][]int{
		"leakyrelu": {2, 3, 3, 3, 4, 5, 5, 6, 5},
		"elu:0.5":   {2, 3, 3, 3, 4, 5, 5, 6, 5},
		"elu:1":     {2, 3, 4, 3, 4, 5, 6, 6, 7},
		"softplus":  {2, 3, 4, 3, 4, 5, 6, 6, 7},
		"tanh":      {3, 4, 5, 4, 5, 6, 7, 7, 7},
	} {
		family, err := activation.ParseFamily(act)
		require.NoError(t, err)
		for i, size := range sizes {
			width, err := approximate.DefaultWidth(family, size[0], size[1])
			require.NoError(t, err)
			assert.Equal(t, widths[i], width, act, size)
		}
	}
}

func TestBadRequests(t *testing.T) {
	for cause, r := range map[string]approximate.Request{
		"positive eps":   request(t, "x^2", "0,1", "relu", "0", 0),
		"bounded domain": request(t, "x^2", "0,inf", "relu", "0.1", 0),
		"affine":         request(t, "x^2", "0,1", "leakyrelu:1", "0.1", 0),
		"log(x)":         request(t, "log(x)", "0,1", "relu", "0.1", 0),
		"cannot resolve": request(t, "x^2", "0,1", "relu", "1e-20", 0),
		"too large":      request(t, "exp(x)", "0,1000", "relu", "0.1", 0),
		"limit of 32":    request(t, "x1", "[0,1]^33", "relu", "0.1", 0),
		"from 1 to 256":  request(t, "x^2", "0,1", "relu", "0.1", 257),
		"empty":          request(t, "x^2", "[0,1] where x>=2", "relu", "0.1", 0),
	} {
		_, err := approximate.Build(t.Context(), r)
		assert.ErrorContains(t, err, cause)
	}
}
