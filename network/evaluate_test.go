package network

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

func at(t testing.TB, n *Network, point string) []expr.Value {
	t.Helper()
	coordinates, err := expr.ParsePoint(point)
	require.NoError(t, err)
	values, err := n.At(t.Context(), coordinates, 64)
	require.NoError(t, err)
	return values
}

func approximate(v expr.Value) float64 {
	f, _ := v.Enclosure.Lo().Float64()
	return f
}

func TestAtAgreesWithPlainRationalArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	n := parse(t, dense(5, 4, "leakyrelu:1/7"))
	for range 50 {
		var point []expr.Const
		var want []*big.Rat
		var box []*interval.Interval
		for range n.Inputs() {
			x := big.NewRat(random.Int64N(41)-20, random.Int64N(30)+1)
			point, want, box = append(point, expr.FromRat(x)), append(want, x), append(box, interval.New(20).SetRat(x))
		}
		for _, l := range n.Layers {
			next := make([]*big.Rat, l.Outputs)
			for j := range next {
				next[j], _ = l.Bias[j].Rat()
				for k, x := range want {
					w, _ := l.Weights[j*l.Inputs+k].Rat()
					next[j].Add(next[j], w.Mul(w, x))
				}
				if next[j].Sign() < 0 {
					next[j].Quo(next[j], big.NewRat(7, 1))
				}
			}
			want = next
		}
		got, err := n.At(t.Context(), point, 64)
		require.NoError(t, err)
		for j, enclosure := range n.Enclose(box, 30) {
			require.Equal(t, want[j].String(), got[j].Exact.String())
			require.True(t, got[j].Enclosure.ContainsRat(want[j]))
			require.True(t, enclosure.ContainsRat(want[j]))
		}
	}
}

// The paper reports a mean squared error of 6.03e-5 per output against rot_2.
// The repaired network comes close to that and the printed one does not.
func TestAppendixC(t *testing.T) {
	for file, want := range map[string]float64{"appendix-c.json": 6.06168e-5, "appendix-c-printed.json": 4.04} {
		n, err := ReadFile("../testdata/" + file)
		require.NoError(t, err)
		sum, points := 0.0, 0.0
		for i := int64(-50); i <= 50; i++ {
			for j := int64(-50); j <= 50; j++ {
				if i*i+j*j > 2500 {
					continue
				}
				y, err := n.At(t.Context(), []expr.Const{expr.FromRat(big.NewRat(i, 50)), expr.FromRat(big.NewRat(j, 50))}, 20)
				require.NoError(t, err)
				r, angle := math.Hypot(float64(i), float64(j))/50, 2*math.Atan2(float64(j), float64(i))
				sum += math.Pow(approximate(y[0])-r*math.Cos(angle), 2) + math.Pow(approximate(y[1])-r*math.Sin(angle), 2)
				points++
			}
		}
		assert.InEpsilon(t, want, sum/points/2, 2e-3, file)
	}
}

func TestAtStaysExactPastIrrationalValuesThatDoNotMatter(t *testing.T) {
	n := parse(t, document(
		`{"weights": [[1], ["-sqrt(2)"], [1]], "bias": [0, 0, 0], "activation": ["tanh", "relu", "elu"]}`,
		layer(`[[0, "pi", "1/3"], [1, 0, 0]]`, "[0, 0]", "identity")))
	y := at(t, n, "0.1")
	assert.Equal(t, "1/30", y[0].Exact.String())
	assert.Nil(t, y[1].Exact)
	assert.InDelta(t, math.Tanh(0.1), approximate(y[1]), 1e-16)
}

func TestAtRaisesThePrecisionThroughCancellation(t *testing.T) {
	n := parse(t, document(
		layer("[[1], [1]]", "[1e-308, 0]", "tanh"),
		layer("[[1e308, -1e308], [1, 0]]", "[0, 0]", "identity")))
	y := at(t, n, "1")[0]
	assert.InDelta(t, 1/math.Pow(math.Cosh(1), 2), approximate(y), 1e-15)
	assert.True(t, accurate(y.Enclosure, 64))
}

func TestAtStopsOnAHiddenZero(t *testing.T) {
	n := parse(t, document(layer("[[1], [1]]", "[0, 0]", "gelu"), layer("[[1, -1]]", "[0]", "identity")))
	y := at(t, n, "1")[0].Enclosure
	assert.True(t, y.ContainsZero())
	assert.Less(t, y.Mag().MantExp(nil), -1074)
	assert.Less(t, y.Prec(), uint(2000))
}

func TestAtTheGreatestDepthWithHugeWeights(t *testing.T) {
	l := parse(t, document(layer("[[1e308]]", "[0]", "relu"))).Layers
	n, err := New(slices.Repeat(l, MaxDepth))
	require.NoError(t, err)
	y := at(t, n, "1")[0]
	assert.Nil(t, y.Exact)
	mantissa := new(big.Float)
	exponent := y.Enclosure.Lo().MantExp(mantissa)
	m, _ := mantissa.Float64()
	assert.InDelta(t, 308*MaxDepth, (float64(exponent)+math.Log2(m))*math.Log10(2), 1e-7)
	assert.True(t, accurate(y.Enclosure, 64))
}

// accurate reports whether x fixes that many leading bits.
func accurate(x *interval.Interval, bits int) bool {
	_, radius := x.MidRad()
	return radius.Sign() == 0 || radius.MantExp(nil) < x.Mig().MantExp(nil)-bits
}

func TestAtRefuses(t *testing.T) {
	n := parse(t, sample)
	_, err := n.At(t.Context(), make([]expr.Const, 3), 64)
	assert.ErrorContains(t, err, "dimension 3")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = n.At(ctx, make([]expr.Const, 2), 64)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkAt(b *testing.B) {
	for _, name := range []string{"relu", "elu", "tanh"} {
		n := parse(b, dense(32, 4, name))
		point := slices.Repeat([]expr.Const{expr.FromFloat64(0.3)}, n.Inputs())
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := n.At(b.Context(), point, 64)
				require.NoError(b, err)
			}
		})
	}
}
