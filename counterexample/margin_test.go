package counterexample

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/internal/nettest"
)

const gx, gy = "min(10*x-1,2,max(7-10*x,0))", "min(max(10*x-3,0),2,9-10*x)"

func margin(t *testing.T, target, domain string) *Obstruction {
	t.Helper()
	d, err := expr.ParseDomain(domain)
	require.NoError(t, err)
	found, err := Margin(context.Background(), nettest.Target(t, target, len(d.Sides)), d)
	require.NoError(t, err)
	return found
}

func TestMargins(t *testing.T) {
	inY := strings.NewReplacer("*x", "*y").Replace
	for _, c := range []struct {
		target, domain string
		least, most    float64
	}{
		{"-" + gy + ";" + gx, "0,1", 0.499, 0.5},
		{gx + "-" + gy + ";" + gx + "+" + gy, "0,1", 0.49, 1},
		{"sin(2*x);sin(x)", "-1,4", 0.41, 0.5},
		{"sin(2*x);sin(x)", "[-1,4] where abs(x-1.5)>=1", 0.29, 0.5},
		{"1e-30*sin(2*x);1e30*sin(x)", "-1,4", 4e-31, 1e-30},
		{"x^2;x^3-x", "-inf,inf", 0.28, 0.39},
		{"x^2;x^3-1e-6*x", "-1,1", 3e-10, 3.85e-10},
		{"x^2;(x^3-x)^3", "-2,2", 0.05, 0.058}, // crosses along a common tangent
		{gx + ";" + gy + ";" + inY(gx+";"+gy), "[0,1]^2", 0.49, 0.5},
		{"x^2-y^2;2*x*y;x^3-3*x*y^2-x;3*x^2*y-y^3-y", "[-2,2]^2", 0.12, 0.5},
		{"x^2;x^3-x/4;y^2;y^3-y/4", "disk", 0.03, 0.049},
		{"sin(2*x);sin(x);y", "[-1,4]x[0,1]", 0.24, 0.5},
	} {
		found := margin(t, c.target, c.domain)
		require.NotNil(t, found.Margin, "%s: %s", c.target, found.Reason)
		assert.GreaterOrEqual(t, estimate.Rat(found.Margin), c.least, c.target)
		assert.LessOrEqual(t, estimate.Rat(found.Margin), c.most, c.target)
		assert.NoError(t, crossing.Check(context.Background(), found.Claim, found.Proof))
	}
}

func TestNothingIsProvedWithoutARobustCrossing(t *testing.T) {
	for _, c := range [][2]string{
		{"x*cos(x);x*sin(x)", "0,30"},
		{"x^2;x^3", "-1,1"},
		{"x^2;x^2", "-1,1"},
		{"1;1", "0,1"},
		{"x;x", "1,1"},
		{"cos(x);sin(x)", "0,2*pi"},
		{"cos(x);sin(x)", "0,7"},
		{"x^2;x*(x^2-1)^2", "-2,2"},
		{"sin(2*x);sin(x)", "-1,pi"},
		{"sin(2*x);sin(x)", "[-1,4] where abs(x)>=1e-9"},
		{"sin(2*x);sin(x);x", "-1,4"},
		{"x;y;x*y;x^2", "disk"},
		{"x^2;y^2;x*y;0", "[-1,1]^2"},
		{"sin(2*x);sin(x);y;0", "[-1,4]x[0,1]"},
	} {
		found := margin(t, c[0], c[1])
		assert.Nil(t, found.Margin, c)
		assert.NotEmpty(t, found.Reason, c)
	}
}

// The oracle is in integers: a polygon moved by less than the margin must still have two edges that meet.
func TestMovedPolygonsStillCross(t *testing.T) {
	const vertices, scale = 7, 1 << 20
	random, proved := rand.New(rand.NewPCG(3, 4)), 0
	for range 25 {
		var polygon [vertices][2]int64
		var coordinates [2]string
		for i := range polygon {
			for k := range coordinates {
				polygon[i][k] = random.Int64N(scale)
				coordinates[k] += fmt.Sprintf("+%d*max(0,1-abs(x-%d))", polygon[i][k], i)
			}
		}
		found := margin(t, coordinates[0]+";"+coordinates[1], "0,6")
		require.Equal(t, crosses(polygon[:]), found.Margin != nil, "%v: %s", polygon, found.Reason)
		if found.Margin == nil {
			continue
		}
		proved++
		reach := int64(math.Ceil(estimate.Rat(found.Margin))) - 1
		for corner := range 1 << (2 * vertices) {
			moved := polygon
			for j := range 2 * vertices {
				moved[j/2][j%2] += reach * int64(2*(corner>>j&1)-1)
			}
			if !crosses(moved[:]) {
				require.Fail(t, "a polygon within the margin is simple", "%v from %v", moved, polygon)
			}
		}
	}
	assert.Greater(t, proved, 15)
}

func crosses(p [][2]int64) bool {
	left := func(a, b, c [2]int64) bool { return (b[0]-a[0])*(c[1]-a[1]) > (b[1]-a[1])*(c[0]-a[0]) }
	for i := 1; i < len(p); i++ {
		for j := i + 2; j < len(p); j++ {
			if left(p[i-1], p[i], p[j-1]) != left(p[i-1], p[i], p[j]) && left(p[j-1], p[j], p[i-1]) != left(p[j-1], p[j], p[i]) {
				return true
			}
		}
	}
	return false
}

func TestUndefinedTargetIsAnError(t *testing.T) {
	domain, err := expr.ParseDomain("-1,4")
	require.NoError(t, err)
	_, err = Margin(context.Background(), nettest.Target(t, "sin(2*x)+0/(x-2);sin(x)", 1), domain)
	assert.ErrorContains(t, err, "undefined")
}

func TestEndedContextProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	for inputs, target := range map[int]string{1: "sin(2*x);sin(x)", 2: "sin(2*x);sin(x);y"} {
		domain, err := expr.ParseDomain(fmt.Sprintf("[-1,4]^%d", inputs))
		require.NoError(t, err)
		found, err := Margin(ctx, nettest.Target(t, target, inputs), domain)
		require.NoError(t, err)
		assert.Nil(t, found.Margin)
	}
}

func TestCollision(t *testing.T) {
	// The paper's polygon with x raised by t/10: 10s-1+s/10 = t/10 and t = 9/10.
	const hidden, x, y = "relu 1,0 1,-0.3 1,-0.5 1,-0.7", "10.1,-10,-10,10", "0,10,-10,-10"
	for layers, want := range map[string][]string{
		hidden + " | identity " + x + ",-1 " + y + ",0": {"109/1010", "9/10"},
		"relu 1,0,0 1,0,-0.3 1,0,-0.5 1,0,-0.7 0,1,0 0,1,-0.3 0,1,-0.5 0,1,-0.7 | identity " +
			x + ",0,0,0,0,-1 " + y + ",0,0,0,0,0 0,0,0,0," + x + ",-1 0,0,0,0," + y + ",0": {"109/1010", "9/10"},
	} {
		net := nettest.Parse(t, layers)
		g, err := Paper(net.Inputs(), net.Outputs())
		require.NoError(t, err)
		domain, err := expr.ParseDomain(fmt.Sprintf("[0,1]^%d", net.Inputs()))
		require.NoError(t, err)
		found, err := Collision(context.Background(), net, domain, &g.Obstruction)
		require.NoError(t, err)
		require.NotNil(t, found.Margin, found.Reason)
		for k, box := range []crossing.Box{found.Claim.First, found.Claim.Second} {
			for _, side := range box {
				lo, hi, root := exact(t, side[0]), exact(t, side[1]), exact(t, want[k])
				assert.True(t, lo.Cmp(root) < 0 && root.Cmp(hi) < 0, side)
				assert.Less(t, estimate.Rat(hi.Sub(hi, lo)), 1e-9)
			}
		}

		// The target's own boxes serve too.
		text, err := net.MarshalJSON()
		require.NoError(t, err)
		s := newSearch(context.Background(), estimate.Network(net), net.Outputs(), domain, crossing.Claim{Network: text})
		assert.NotNil(t, s.prove(s.settle(s.adopt(&g.Obstruction), 0), looseShare))
	}
}

func exact(t *testing.T, text string) *big.Rat {
	r, ok := new(big.Rat).SetString(text)
	require.True(t, ok)
	return r
}
