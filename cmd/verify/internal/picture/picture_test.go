package picture

import (
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	identity = `{"weights":[[1]],"bias":[0],"activation":"identity"}`
	plane    = `{"weights":[[1,0]],"bias":[0],"activation":"identity"}`
)

func comparison(t *testing.T, layers, target, domain string, where ...string) Comparison {
	t.Helper()
	net, err := network.ParseJSON([]byte(`{"format":"minwidth-network","version":1,"layers":[` + layers + `]}`))
	require.NoError(t, err)
	program, err := expr.ParseTarget(target, net.Inputs())
	require.NoError(t, err)
	return Comparison{Problem: supnorm.Problem{Network: net, Target: program, Domain: nettest.Domain(t, domain, where...)}}
}

// undecided is a result that knows nothing but, perhaps, a witness.
func undecided(t *testing.T, witness string) *supnorm.Result {
	t.Helper()
	result := &supnorm.Result{Lower: new(big.Float), Upper: new(big.Float).SetInf(false)}
	if witness != "" {
		var err error
		result.Witness, err = expr.ParsePoint(witness)
		require.NoError(t, err)
	}
	return result
}

// lettersOf parses the SVG, and returns its text with a line for each element.
func lettersOf(t *testing.T, p *Picture) string {
	t.Helper()
	document := p.SVG()
	require.NotRegexp(t, `[ML",(]-?(NaN|\+?Inf)`, document)
	var letters []string
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.Join(letters, "\n")
		}
		require.NoError(t, err)
		if text, ok := token.(xml.CharData); ok && strings.TrimSpace(string(text)) != "" {
			letters = append(letters, string(text))
		}
	}
}

func TestAwkwardDomains(t *testing.T) {
	for _, c := range []struct{ target, domain, witness, want string }{
		{"x^2", "2,2", "2", "witness"},
		{"x", "-inf,inf", "", "unbounded"},
		{"tanh(x)", "0,inf", "1e9", "Beyond the picture: witness x ≈ 1e9"},
		{"relu", "-inf,-1e30", "", "in units of 1e30"},
		{"x^2", "1,1+1e-40", "1", "x − 1\nin units of 1e−40"},
		{"x^2", "-1e400,1e400", "", "in units of 1e800"},
		{"2*x", "-1e-400,1e-400", "0", "in units of 1e−400"},
		{"exp(x)", "0,1e8", "", "in units of 1e43429448"},
	} {
		t.Run(c.domain, func(t *testing.T) {
			drawn := comparison(t, identity, c.target, c.domain)
			assert.Contains(t, lettersOf(t, Error(drawn, undecided(t, c.witness))), c.want)
		})
	}
}

func TestCancellationIsNotDrawn(t *testing.T) {
	// The network is x, by way of x + 1e40, and so float64 finds a constant.
	layers := `{"weights":[[1]],"bias":["1e40"],"activation":"relu"},{"weights":[[1]],"bias":["-1e40"],"activation":"identity"}`
	errorRange := Error(comparison(t, layers, "x^2", "0,1"), undecided(t, "")).panels[1].y
	assert.InDelta(t, 0, toFloat(errorRange.lo), 1e-3)
	assert.InDelta(t, 0.25, toFloat(errorRange.hi), 1e-3)
}

func TestSpikeAtTheWitnessShows(t *testing.T) {
	spike := comparison(t, identity, "x+exp(-1e16*(x-0.3337)^2)", "0,1")
	assert.InDelta(t, -1, toFloat(Error(spike, undecided(t, "0.3337")).panels[1].y.lo), 1e-3)
}

func TestWorstOutputsAreShown(t *testing.T) {
	layer := `{"weights":[[6],[1],[5],[2],[4],[3]],"bias":[0,0,0,0,0,0],"activation":"identity"}`
	letters := lettersOf(t, Error(comparison(t, layer, "0;0;0;0;0;0", "-1,1"), undecided(t, "1")))
	assert.Contains(t, letters, "output 1\noutput 3\noutput 5\noutput 6\ntarget")
}

func TestErrorMap(t *testing.T) {
	// The error is y + 1, on a triangle that leaves the top left corner out.
	p := Error(comparison(t, plane, "x-y-1", "[-1,1]^2", "y<=x"), undecided(t, "1,1"))
	assert.Contains(t, lettersOf(t, p), "witness near (1, 1)")
	assert.InDelta(t, 2, toFloat(p.panels[0].bar.y.hi), 1e-9)

	path := filepath.Join(t.TempDir(), "map.PNG")
	require.NoError(t, p.WriteFile(path))
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	pixels, err := png.Decode(file)
	require.NoError(t, err)
	light := func(across, down float64) uint32 {
		size := pixels.Bounds().Size()
		_, green, _, _ := pixels.At(int(across*float64(size.X)), int(down*float64(size.Y))).RGBA()
		return green >> 8
	}
	assert.EqualValues(t, 255, light(0.2, 0.22), "outside")
	assert.Less(t, light(0.73, 0.25)+100, light(0.73, 0.8), "a greater error is darker")
}

func TestDomainWithoutArea(t *testing.T) {
	letters := lettersOf(t, Error(comparison(t, plane, "y+1", "[-1,1]^2", "x^2+y^2<=0"), undecided(t, "0,0")))
	assert.Contains(t, letters, "too thin")
}

func TestRoundingIsOwnedUpTo(t *testing.T) {
	// The error is 0, which no precision shows.
	letters := lettersOf(t, Error(comparison(t, identity, "log(exp(x))", "1,1"), undecided(t, "")))
	assert.Contains(t, letters, "Rounding blurs")
}

func TestTextStaysText(t *testing.T) {
	p := Losses("step", "loss", []int{0, 1, 2}, 0, Series{"loss", []float64{1, 0, math.Inf(1)}})
	p.Title = "</text><b>&amp; $\\frac{$ 漢\x00\x1b\xff"
	p.Notes = []string{strings.Repeat("x+", 100_000)}
	letters := lettersOf(t, p)
	assert.Contains(t, letters, "</text><b>&amp; $\\frac{$ 漢")
	assert.Less(t, len(letters), 1000)
	assert.NoError(t, p.WriteFile(filepath.Join(t.TempDir(), "text.png")))
}

func TestChecks(t *testing.T) {
	assert.NoError(t, CheckPath("a.b/c.SVG"))
	assert.ErrorContains(t, CheckPath("c.pdf"), ".svg or .png")
	assert.NoError(t, CheckDomain(nettest.Domain(t, "[0,1]x[2,2]x[0,1]")))
	assert.ErrorContains(t, CheckDomain(nettest.Domain(t, "[0,1]^3")), "has 3")
}

func TestSimplifiedKeepsCorners(t *testing.T) {
	there := []vg.Point{{X: 0}, {X: 1}, {X: 2}, {X: 2, Y: 1}, {X: 2, Y: 3}, {X: 2, Y: 2}}
	assert.Equal(t, []vg.Point{{X: 0}, {X: 2}, {X: 2, Y: 3}, {X: 2, Y: 2}}, simplified(there))
}

func TestAHurriedPictureHasFewerSamples(t *testing.T) {
	c, late := comparison(t, plane, "sin(x*y)", "[-1,1]^2"), make(chan struct{})
	samples := func() int {
		d := drawing{Comparison: c}
		return len(d.sampler(c.Domain.Sides).run(leastOnGrid, mostOnGrid, pixelCentres))
	}
	c.Hurry = late
	assert.Equal(t, mostOnGrid, samples())
	close(late)
	assert.Less(t, samples(), mostOnGrid/2)
	assert.GreaterOrEqual(t, samples(), leastOnGrid)
}
