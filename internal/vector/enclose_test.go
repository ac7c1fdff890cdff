package vector

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

const oraclePrec = 128

var functions = []struct {
	name   string
	f      taylor.Function
	oracle func(z, x *interval.Interval) *interval.Interval
	// The enclosure must be tight from lo to hi. The reduction changes near multiples of seam.
	lo, hi, seam float64
}{
	{"Exp", taylor.Exp, (*interval.Interval).Exp, -math.MaxFloat64, 709.43, math.Ln2 / 2},
	{"Expm1", taylor.Expm1, (*interval.Interval).Expm1, -math.MaxFloat64, 709.43, math.Ln2 / 2},
	{"Log", taylor.Log, (*interval.Interval).Log, 0x1p-1022, math.MaxFloat64, math.Sqrt2 / 2},
	{"Log1p", taylor.Log1p, (*interval.Interval).Log1p, -1 + 0x1p-53, math.MaxFloat64, math.Sqrt2 - 1},
	{"Sqrt", taylor.Sqrt, (*interval.Interval).Sqrt, 0, math.MaxFloat64, 1},
	{"Sin", taylor.Sin, (*interval.Interval).Sin, -0x1p32, 0x1p32, math.Pi / 2},
	{"Cos", taylor.Cos, (*interval.Interval).Cos, -0x1p32, 0x1p32, math.Pi / 2},
	{"Atan", taylor.Atan, (*interval.Interval).Atan, -math.MaxFloat64, math.MaxFloat64, math.Sqrt2 - 1},
	{"Tanh", taylor.Tanh, (*interval.Interval).Tanh, -math.MaxFloat64, math.MaxFloat64, math.Ln2 / 4},
	{"Erf", taylor.Erf, (*interval.Interval).Erf, -math.MaxFloat64, math.MaxFloat64, 1.0 / 16},
}

func arguments(seam float64) []float64 {
	random := rand.New(rand.NewPCG(3, 4))
	xs := slices.Concat(edges, bothSigns(
		6, 20, 37, 400, 709.43, 709.44, 709.5, 709.8, 710, 745.2, 1e4, 0x1p32, 0x1.0000000000001p32, 0x1p60, 1e300,
		math.Sqrt2+1, 1-math.Sqrt2/2,
	))
	for range 600 {
		near := seam * float64(random.IntN(201)-100)
		xs = append(xs,
			scattered(random, 1), scattered(random, 10), scattered(random, 40), scattered(random, 1022),
			near, near+1e-9*random.NormFloat64(), seam*(1+random.NormFloat64()/50), 1+scattered(random, 25)*0x1p-26,
			seam*float64(random.Uint32()/2),
		)
	}
	return padded(xs)
}

func TestEncloseHoldsTheValueTightly(t *testing.T) {
	for _, fn := range functions {
		t.Run(fn.name, func(t *testing.T) {
			xs := arguments(fn.seam)
			truths := make([]*interval.Interval, len(xs))
			for i, x := range xs {
				if !lost(x) {
					truths[i] = fn.oracle(interval.New(oraclePrec), interval.New(oraclePrec).SetFloat64(x))
				}
			}
			eachLevel(t, func(t *testing.T, v *Arithmetic, _ *rand.Rand) {
				var rad []float64
				mid := output(t, len(xs), func(mid []float64) {
					rad = output(t, len(xs), func(rad []float64) { v.Enclose(fn.f, mid, rad, fenced(xs)) })
				})
				for i, x := range xs {
					require.Equal(t, lost(mid[i]), lost(rad[i]), x)
					if fn.lo <= x && x <= fn.hi {
						limit := 10.001*0x1p-53*math.Abs(mid[i]) + 0x1.001p-500
						if fn.f == taylor.Sin || fn.f == taylor.Cos {
							limit += 0x1.001p-91*math.Abs(x) + 0x1p-500
						}
						require.True(t, !lost(rad[i]) && rad[i] <= limit, "at %v: %v ± %v", x, mid[i], rad[i])
					}
					if !lost(mid[i]) {
						require.True(t, truths[i] != nil && truths[i].Defined(), "at %v: %v ± %v", x, mid[i], rad[i])
						miss := interval.New(oraclePrec).SetFloat64(mid[i])
						miss.Sub(miss, truths[i])
						require.LessOrEqual(t, miss.Mag().Cmp(big.NewFloat(rad[i])), 0, "at %v: %v ± %v", x, mid[i], rad[i])
					}
				}
			})
		})
	}
}

func TestEncloseDoesNotDependOnTheLength(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		xs := generate(chunk+2*block, func() float64 { return scattered(random, 3) })
		for _, fn := range functions {
			want, rad := make([]float64, len(xs)), make([]float64, len(xs))
			v.Enclose(fn.f, want, rad, xs)
			for n := block; n <= 16*block; n += block {
				requireSame(t, want[:n], output(t, n, func(mid []float64) { v.Enclose(fn.f, mid, rad[:n], xs[:n]) }), fn.name)
			}
		}
	})
}

// The table comes from the same package as the oracle above, so it needs a second opinion.
func TestErfAgreesWithPackageMath(t *testing.T) {
	v, mid, rad := New(Portable), make([]float64, block), make([]float64, block)
	for x := -7.0; x < 7; x += 0.03 {
		lanes := repeat(x)
		v.Enclose(taylor.Erf, mid, rad, lanes[:])
		assert.InEpsilon(t, math.Erf(x), mid[0], 1e-15, x)
	}
}
