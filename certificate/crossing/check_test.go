package crossing_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
)

// The paper's polygon, whose least distance to an injective curve is 1/2.
const polygon = "min(10*x-1,2,max(7-10*x,0));min(max(10*x-3,0),2,9-10*x)"

type certificate struct {
	Claim crossing.Claim
	Proof crossing.Proof
}

func (c certificate) check() error { return crossing.Check(context.Background(), c.Claim, c.Proof) }

// sound returns a certificate for the polygon by each method.
func sound() map[crossing.Method]certificate {
	claim := func() crossing.Claim {
		return crossing.Claim{
			Target: polygon, Domain: "[0,1]", Margin: "0.499",
			First: crossing.Box{{"0", "0.2"}}, Second: crossing.Box{{"0.8", "1"}},
		}
	}
	product := claim()
	product.Target, product.Domain, product.Margin = "", "", "1/2"
	product.Product = &crossing.Product{Inputs: 3, Outputs: 5, Polygon: [][3]string{
		{"0", "-1", "0"}, {"0.3", "2", "0"}, {"0.5", "2", "2"}, {"0.7", "0", "2"}, {"1", "0", "-1"},
	}}
	return map[crossing.Method]certificate{
		crossing.ByWinding: {claim(), crossing.Proof{Method: crossing.ByWinding, Winding: 1}},
		crossing.ByProduct: {product, crossing.Proof{Method: crossing.ByProduct}},
		crossing.ByMiranda: {claim(), crossing.Proof{Method: crossing.ByMiranda, Rows: []crossing.Row{
			{Weights: []string{"1", "0"}, Low: "-0.001", High: "0.001"},
			{Weights: []string{"0", "-3"}, Low: "-0.001", High: "0.001"},
		}}},
	}
}

func TestSoundProofsSurviveJSON(t *testing.T) {
	for method, c := range sound() {
		text, err := json.Marshal(c)
		require.NoError(t, err)
		var back certificate
		require.NoError(t, json.Unmarshal(text, &back))
		assert.NoError(t, back.check(), method)
	}
}

func TestFalseClaimsAreRefused(t *testing.T) {
	changes := map[string]func(*certificate){
		"margin past sharp":   func(c *certificate) { c.Claim.Margin = "0.5000000001" },
		"no margin":           func(c *certificate) { c.Claim.Margin = "0" },
		"negative margin":     func(c *certificate) { c.Claim.Margin = "-1" },
		"one box twice":       func(c *certificate) { c.Claim.Second = c.Claim.First },
		"boxes touch":         func(c *certificate) { c.Claim.First[0][1] = "0.8" },
		"box outside":         func(c *certificate) { c.Claim.First[0][0] = "-0.01" },
		"box misses crossing": func(c *certificate) { c.Claim.First[0] = [2]string{"0.2", "0.3"} },
		"ends swapped":        func(c *certificate) { c.Claim.First[0] = [2]string{"0.2", "0"} },
		"box is a point":      func(c *certificate) { c.Claim.First[0] = [2]string{"0.1", "0.1"} },
		"no sides":            func(c *certificate) { c.Claim.First, c.Claim.Second = nil, nil },
		"smaller domain":      func(c *certificate) { c.Claim.Domain = "[0,0.95]" },
		"hole in the domain":  func(c *certificate) { c.Claim.Domain = "[0,1] where abs(x-0.1)>1e-9" },
		"open end":            func(c *certificate) { c.Claim.Domain = "[0,1] where x>0" },
		"undefined target":    func(c *certificate) { c.Claim.Target = polygon + "+0*log(abs(x-0.15))" },
		"injective target":    func(c *certificate) { c.Claim.Target = "10*x-1;9-10*x" },
		"third output":        func(c *certificate) { c.Claim.Target = polygon + ";x" },
		"two maps":            func(c *certificate) { c.Claim.Network = json.RawMessage("{}") },
		"no method":           func(c *certificate) { c.Proof.Method = "" },
	}
	for name, change := range changes {
		for method, c := range sound() {
			change(&c)
			assert.Error(t, c.check(), "%s, by %s", name, method)
		}
	}
}

func TestWrongProofsAreRefused(t *testing.T) {
	for _, winding := range []int{0, -1, 2} {
		c := sound()[crossing.ByWinding]
		c.Proof.Winding = winding
		assert.ErrorContains(t, c.check(), "winding number")
	}
	for name, change := range map[string]func(rows []crossing.Row) []crossing.Row{
		"missing row":  func(r []crossing.Row) []crossing.Row { return r[:1] },
		"repeated row": func(r []crossing.Row) []crossing.Row { return []crossing.Row{r[0], r[0]} },
		"zero row": func(r []crossing.Row) []crossing.Row {
			return []crossing.Row{r[0], {Weights: []string{"0", "0"}, Low: "0", High: "0"}}
		},
		"no room below":       func(r []crossing.Row) []crossing.Row { r[0].Low = "-0.003"; return r },
		"no room above":       func(r []crossing.Row) []crossing.Row { r[0].High = "0.003"; return r },
		"other box is higher": func(r []crossing.Row) []crossing.Row { r[0].High = "-0.0005"; return r },
		"other box is lower":  func(r []crossing.Row) []crossing.Row { r[0].Low = "0.0005"; return r },
		"levels crossed":      func(r []crossing.Row) []crossing.Row { r[0].Low, r[0].High = "1", "-1"; return r },
	} {
		c := sound()[crossing.ByMiranda]
		c.Proof.Rows = change(c.Proof.Rows)
		assert.Error(t, c.check(), name)
	}
	c := sound()[crossing.ByProduct]
	c.Claim.Product.Outputs = 7
	assert.Error(t, c.check())
}

// A spike far thinner than any sampling reaches to 0.1 from the end of the other arc.
func TestThinSpikeLowersTheMargin(t *testing.T) {
	for _, method := range []crossing.Method{crossing.ByWinding, crossing.ByMiranda} {
		c := sound()[method]
		c.Claim.Target += "+0.9*max(0,1-1e9*abs(x-0.1003))"
		assert.Error(t, c.check(), method)
	}
	c := sound()[crossing.ByWinding]
	c.Claim.Target += "+0.9*max(0,1-1e9*abs(x-0.1003))"
	c.Claim.Margin = "0.049"
	assert.NoError(t, c.check())
}

func TestInjectiveCurvesNeverPass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		end := func(from int) string { return fmt.Sprint(float64(from) + 3*random.Float64()) }
		c := certificate{
			crossing.Claim{
				Target: "x*cos(3*x);x*sin(3*x)", Domain: "[0,12]", Margin: "1e-6",
				First: crossing.Box{{end(0), end(3)}}, Second: crossing.Box{{end(6), end(9)}},
			},
			crossing.Proof{Method: crossing.ByWinding, Winding: 1},
		}
		require.ErrorContains(t, c.check(), "the winding number is 0,")
	}
}

// Whatever one damaged value does to a certificate, nothing panics.
func TestDamagedValues(t *testing.T) {
	refused := 0
	for _, c := range sound() {
		text, err := json.Marshal(c)
		require.NoError(t, err)
		parts := strings.Split(string(text), `"`)
		for i := 1; i < len(parts); i += 2 {
			for _, value := range []string{"", "nan", "inf", "1/0", "1e9999", "-1e-9999", "x", "exp(exp(exp(9)));1/x"} {
				damaged := strings.Join(parts[:i], `"`) + `"` + value + `"` + strings.Join(parts[i+1:], `"`)
				var back certificate
				require.NoError(t, json.Unmarshal([]byte(damaged), &back))
				if back.check() != nil {
					refused++
				}
			}
		}
	}
	assert.Greater(t, refused, 500)
}

func TestContextEndsTheCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	c := sound()[crossing.ByWinding]
	assert.ErrorIs(t, crossing.Check(ctx, c.Claim, c.Proof), context.Canceled)
}

func TestMiranda(t *testing.T) {
	unit, square := crossing.Box{{"0", "1"}}, crossing.Box{{"-1", "1"}, {"-1", "1"}}
	for _, c := range []struct {
		f    string
		box  crossing.Box
		zero bool
	}{
		{"cos(x)-x", unit, true},
		{"x", unit, true}, // (6) is not strict
		{"x+y^2/2;sin(x)/2-y", square, true},
		{"x+5", unit, false},               // meets (7)
		{"1-x^2+x*y;y-x", square, false},   // products at the faces are at most zero
		{"1/(x-0.3)", unit, false},         // changes sign through a pole
		{"atan2(x-0.3,-1)", unit, false},   // and through a jump
		{"x;x", unit, false},               // not square
		{"x-y+0.1;y-x+0.1", square, false}, // the outputs add up to 0.2
	} {
		f, err := expr.ParseTarget(c.f, len(c.box))
		require.NoError(t, err)
		assert.Equal(t, c.zero, crossing.Miranda(context.Background(), f, c.box) == nil, c.f)
	}
}
