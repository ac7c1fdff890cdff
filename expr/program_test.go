package expr

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
)

func between(lo, hi float64) *interval.Interval {
	return interval.New(64).SetBounds(big.NewFloat(lo), big.NewFloat(hi))
}

func TestAtIsExactWhereRational(t *testing.T) {
	point := []Const{mustConst(t, "0.3"), mustConst(t, "-0.4")}
	for text, want := range map[string]string{
		"sqrt(x^2+y^2)": "1/2", "sqrt(x-0.3)": "0", "x/y": "-3/4", "0*sin(x)": "0", "min(1,exp(x))": "1",
		"rotx:2(x,y)": "-7/50", "roty:2(x,y)": "-12/25", "roty:-2(x,y)": "12/25", "rotx:0(x,y)": "1/2", "rotx:3(x,x)": "-3/10",
	} {
		value := mustTarget(t, text, 2).At(point, 64)[0]
		require.NotNil(t, value.Exact, text)
		assert.Equal(t, want, value.Exact.RatString(), text)
		assert.True(t, value.Enclosure.Defined() && value.Enclosure.ContainsRat(value.Exact), text)
	}
	for _, text := range []string{"0*log(y)", "log(y)^0", "1/(x-0.3)", "0/(x-0.3)", "y^(x+1.7)", "(x-0.3)^y", "min(-1,sqrt(y))"} {
		value := mustTarget(t, text, 2).At(point, 64)[0]
		assert.Nil(t, value.Exact, text)
		assert.False(t, value.Enclosure.Defined(), text)
	}
}

func TestRotEnclosesItsPolarForm(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		k := random.IntN(15) - 7
		p := mustTarget(t, fmt.Sprintf("rot:%d", k), 2)
		var point [2]float64
		box := make([]*interval.Interval, 2)
		for i := range box {
			point[i] = float64(random.IntN(9)-4) / 4
			box[i] = between(point[i]-float64(random.IntN(3))/8, point[i]+float64(random.IntN(3))/8)
		}
		sin, cos := math.Sincos(float64(k) * math.Atan2(point[1], point[0]))
		radius := math.Hypot(point[0], point[1])
		values := p.At([]Const{FromFloat64(point[0]), FromFloat64(point[1])}, 200)
		for i, enclosure := range p.Enclose(box, 64) {
			require.InDelta(t, radius*[]float64{cos, sin}[i], approximate(values[i]), 1e-13, "rot:%d at %v", k, point)
			require.True(t, enclosure.Defined())
			require.False(t, interval.New(200).Intersect(enclosure, values[i].Enclosure).IsEmpty(), "rot:%d at %v", k, point)
		}
	}
}

func TestRotIsTight(t *testing.T) {
	for _, out := range mustTarget(t, "rot:1000000000000", 2).Enclose([]*interval.Interval{between(-3, 1), between(0, 4)}, 64) {
		assert.True(t, between(-5, 5).Contains(out))
	}
	acrossTheCut := mustTarget(t, "rot:2", 2).Enclose([]*interval.Interval{between(-1, -1), between(-1e-9, 1e-9)}, 64)
	assert.True(t, between(-2.1e-9, 2.1e-9).Contains(acrossTheCut[1]))
}
