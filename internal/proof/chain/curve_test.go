package chain

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
)

// slowJet encloses F_j and its first two derivatives, straight from the layers.
func slowJet(layers []layer, x *big.Float) (value, slope, curvature *interval.Interval) {
	const p = precision(512)
	value, slope, curvature = p.point(x), p.new().SetInt64(1), p.new()
	for _, l := range layers {
		rate, scale := p.rat(l.rate), p.rat(l.scale)
		grown := p.mul(scale, p.new().Exp(p.mul(rate, p.sub(value, p.rat(l.knee)))))
		value = p.add(p.rat(l.knee), p.sub(grown, scale))
		curvature = p.mul(p.mul(grown, rate), p.add(curvature, p.mul(rate, p.mul(slope, slope))))
		slope = p.mul(p.mul(grown, rate), slope)
	}
	return value, slope, curvature
}

// Few bits make the truncated terms far larger than the roundings, so a wrong tail shows.
func TestSamplesContainTheCurve(t *testing.T) {
	const depth = 300
	plan := Interpolation{Slope: big.NewRat(1, 10), Drop: big.NewRat(1, 2000), Depth: depth, Tol: big.NewRat(1, 10)}
	scales, err := plan.Scales(t.Context())
	require.NoError(t, err)
	layers := make([]layer, depth)
	for i, scale := range scales {
		layers[i] = layer{knee: big.NewRat(int64(-i), 2000), scale: scale, rate: big.NewRat(1, 1)}
	}
	r := rand.New(rand.NewPCG(7, 8))
	for _, bits := range []int{2, 12, 39, 90} {
		var extra reserve
		floors, err := extra.floorsOf(t.Context(), layers, bits)
		require.NoError(t, err)
		c, err := newCurves(layers, floors, bits)
		require.NoError(t, err)
		for _, l := range c.ladders() {
			require.NoError(t, l.composeRuns(t.Context(), 0))
		}
		for range 20 {
			index := r.IntN(depth)
			x := big.NewFloat(-float64(index)/200 - r.ExpFloat64()/4)
			s, ok := c.at(t.Context(), index, x)
			require.True(t, ok)
			value, slope, curvature := slowJet(layers[:index+1], x)
			require.True(t, s.value.Contains(value) && s.slope.Contains(slope), "%d bits, curve %d at %v", bits, index, x)
			require.LessOrEqual(t, curvature.Scale2(curvature, -1).Hi().Cmp(s.halfCurvature), 0)
			require.Less(t, log2Width(s.height), log2(s.height.Lo())-float64(bits)+8)
		}
	}
}

// Each bound must hold from any sample, also one far from the point that it is about.
func TestOneSampleBoundsThePiece(t *testing.T) {
	const p = precision(128)
	// F = expm1(x) on the piece [-log 2, 0], against the line 3x/4, which it parallels at log(3/4).
	layers := []layer{
		{new(big.Rat), big.NewRat(1, 1), big.NewRat(1, 1)},
		{big.NewRat(-1, 2), big.NewRat(1, 1), big.NewRat(1, 1)},
	}
	c, err := newCurves(layers, []floor{firstFloor(layers[0], p)}, 100)
	require.NoError(t, err)
	line := &stretch{prec: p, slope: p.rat(big.NewRat(3, 4)), intercept: p.new(), bottom: p.new().SetInt64(-1), top: p.new()}
	f, ok := line.frameOf(layers, 0)
	require.True(t, ok)
	const peak, kink = 0.034238445661164, 0.019860385419958 // 1/4 + 3/4·log(3/4) and 3/4·log 2 - 1/2, rounded down
	for x := -2.0; x < 1; x += 1.0 / 256 {
		s, ok := c.at(t.Context(), 0, big.NewFloat(x))
		require.True(t, ok)
		bounds := piece{peak: goal{bound: infinity()}, kink: goal{bound: infinity()}}
		f.boundBySample(&bounds, s)
		require.Positive(t, bounds.peak.bound.Cmp(big.NewFloat(peak)), "at %v", x)
		require.Positive(t, bounds.kink.bound.Cmp(big.NewFloat(kink)), "at %v", x)
	}
}
