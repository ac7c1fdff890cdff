package vector

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// method is a lane-wise method, with its operands in a list.
type method struct {
	arity int
	call  func(v *Arithmetic, dst []float64, x [][]float64)
}

func unary(f func(*Arithmetic, []float64, []float64)) method {
	return method{1, func(v *Arithmetic, dst []float64, x [][]float64) { f(v, dst, x[0]) }}
}

func binary(f func(*Arithmetic, []float64, []float64, []float64)) method {
	return method{2, func(v *Arithmetic, dst []float64, x [][]float64) { f(v, dst, x[0], x[1]) }}
}

func ternary(f func(*Arithmetic, []float64, []float64, []float64, []float64)) method {
	return method{3, func(v *Arithmetic, dst []float64, x [][]float64) { f(v, dst, x[0], x[1], x[2]) }}
}

var methods = map[string]method{
	"Copy": unary((*Arithmetic).Copy), "Neg": unary((*Arithmetic).Neg),
	"Abs": unary((*Arithmetic).Abs), "Sqrt": unary((*Arithmetic).Sqrt),
	"Max": binary((*Arithmetic).Max), "Min": binary((*Arithmetic).Min),
	"Add": binary((*Arithmetic).Add), "Sub": binary((*Arithmetic).Sub),
	"Mul": binary((*Arithmetic).Mul), "Div": binary((*Arithmetic).Div),
	"AddUp": binary((*Arithmetic).AddUp), "SubUp": binary((*Arithmetic).SubUp), "SubDown": binary((*Arithmetic).SubDown),
	"AbsMulUp": binary((*Arithmetic).AbsMulUp), "AbsDivUp": binary((*Arithmetic).AbsDivUp),
	"MulAdd": ternary((*Arithmetic).MulAdd), "AbsMulAddUp": ternary((*Arithmetic).AbsMulAddUp),
	"Select": {4, func(v *Arithmetic, dst []float64, x [][]float64) { v.Select(dst, x[0], x[1], x[2], x[3]) }},
}

// eachLane runs a method on every pair of edges and on random numbers, and checks the lanes one by one.
func (m method) eachLane(v *Arithmetic, random *rand.Rand, check func(x []float64, got float64)) {
	operands := make([][]float64, m.arity)
	add := func(x ...float64) {
		for i := range operands {
			operands[i] = append(operands[i], x[i])
		}
	}
	for _, a := range edges {
		for _, b := range edges {
			add(a, b, edges[random.IntN(len(edges))], edges[random.IntN(len(edges))])
		}
	}
	for _, spread := range []int{1, 30, 600} {
		for range 300 {
			add(generate(4, func() float64 { return scattered(random, spread) })...)
		}
	}
	for i := range operands {
		operands[i] = padded(operands[i])
	}
	dst := make([]float64, len(operands[0]))
	m.call(v, dst, operands)
	for lane, got := range dst {
		var x []float64
		for _, operand := range operands {
			x = append(x, operand[lane])
		}
		check(x, got)
	}
}

func TestExactAndRoundedMethods(t *testing.T) {
	for name, want := range map[string]func(x []float64) float64{
		"Copy": func(x []float64) float64 { return x[0] },
		"Neg":  func(x []float64) float64 { return -x[0] },
		"Abs":  func(x []float64) float64 { return math.Abs(x[0]) },
		"Sqrt": func(x []float64) float64 { return math.Sqrt(x[0]) },
		"Max":  slices.Max[[]float64],
		"Min":  slices.Min[[]float64],
		"Add":  func(x []float64) float64 { return x[0] + x[1] },
		"Sub":  func(x []float64) float64 { return x[0] - x[1] },
		"Mul":  func(x []float64) float64 { return x[0] * x[1] },
		"Div":  func(x []float64) float64 { return x[0] / x[1] },
		"Select": func(x []float64) float64 {
			if x[0] <= x[1] {
				return x[2]
			}
			return x[3]
		},
	} {
		eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
			methods[name].eachLane(v, random, func(x []float64, got float64) {
				requireSame(t, []float64{want(x)}, []float64{got}, name, x)
			})
		})
	}
}

func TestMulAddRoundsOnceOrTwice(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		methods["MulAdd"].eachLane(v, random, func(x []float64, got float64) {
			if got != float64(x[0]*x[1])+x[2] && !math.IsNaN(got) {
				require.Equal(t, math.FMA(x[0], x[1], x[2]), got, x)
			}
			if math.IsNaN(got) {
				require.True(t, math.IsNaN(float64(x[0]*x[1])+x[2]), x)
			}
		})
	})
}

// requireOvershoot checks that got exceeds the truth by 2^Floor, and by at most the given multiple of u more.
func requireOvershoot(t *testing.T, truth *big.Rat, got, roundings float64, context ...any) {
	t.Helper()
	nearest, _ := truth.Float64()
	if lost(got) {
		require.False(t, math.IsInf(got, -1), context)
		require.Greater(t, math.Abs(nearest), 1.797e308, context)
		return
	}
	over := exact(got)
	over.Sub(over, truth)
	require.GreaterOrEqual(t, over.Cmp(floor), 0, context)
	excess, _ := over.Float64()
	require.LessOrEqual(t, excess, math.Abs(nearest)*0x1p-53*roundings+0x1.001p-500, context)
}

func TestDirectedMethodsOvershoot(t *testing.T) {
	for name, truth := range map[string]func(x []*big.Rat) *big.Rat{
		"AddUp":    func(x []*big.Rat) *big.Rat { return x[0].Add(x[0], x[1]) },
		"SubUp":    func(x []*big.Rat) *big.Rat { return x[0].Sub(x[0], x[1]) },
		"SubDown":  func(x []*big.Rat) *big.Rat { return x[0].Sub(x[1], x[0]) }, // mirrored
		"AbsMulUp": func(x []*big.Rat) *big.Rat { return x[0].Abs(x[0].Mul(x[0], x[1])) },
		"AbsDivUp": func(x []*big.Rat) *big.Rat { return x[0].Abs(x[0].Quo(x[0], x[1])) },
		"AbsMulAddUp": func(x []*big.Rat) *big.Rat {
			return x[0].Add(x[0].Abs(x[0].Mul(x[0], x[1])), x[2].Abs(x[2]))
		},
	} {
		eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
			methods[name].eachLane(v, random, func(x []float64, got float64) {
				if name == "SubDown" {
					got = -got
				}
				switch {
				case name == "AbsDivUp" && !lost(x[0]) && math.IsInf(x[1], 0):
					requireOvershoot(t, new(big.Rat), got, 0, x)
				case slices.ContainsFunc(x, lost) || name == "AbsDivUp" && x[1] == 0:
					require.True(t, math.IsNaN(got) || math.IsInf(got, 1), "%s%v = %v", name, x, got)
				default:
					var rats []*big.Rat
					for _, x := range x {
						rats = append(rats, exact(x))
					}
					requireOvershoot(t, truth(rats), got, 10, name, x)
				}
			})
		})
	}
}

func TestOperandsRepeatAndAlias(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		for name, m := range methods {
			for _, lanes := range []int{8, 16, 40} {
				for repeating := range 1 << m.arity {
					var given, full [][]float64
					for i := range m.arity {
						n := []int{lanes, block}[repeating>>i&1]
						given = append(given, integers(random, n))
						full = append(full, slices.Repeat(given[i], lanes/n))
					}
					want := output(t, lanes, func(dst []float64) { m.call(v, dst, full) })
					requireSame(t, want, output(t, lanes, func(dst []float64) { m.call(v, dst, given) }), name)
					for i := range given {
						aliased := slices.Clone(given)
						aliased[i] = slices.Clone(full[i])
						m.call(v, aliased[i], aliased)
						requireSame(t, want, aliased[i], name)
					}
				}
			}
		}
	})
}

func TestAllLessEqual(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, _ *rand.Rand) {
		for _, sizes := range [][2]int{{8, 8}, {24, 24}, {8, 24}, {24, 8}} {
			a, b := fenced(make([]float64, sizes[0])), fenced(make([]float64, sizes[1]))
			assert.True(t, v.AllLessEqual(a, b))
			for side, operand := range [][]float64{a, b} {
				wrong := float64(1 - 2*side)
				for lane := range operand {
					for _, x := range []float64{wrong, -wrong, math.NaN()} {
						operand[lane] = x
						assert.Equal(t, x == -wrong, v.AllLessEqual(a, b), "%v %v", a, b)
					}
					operand[lane] = 0
				}
			}
		}
	})
}

func TestAbsSumUp(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		for _, lanes := range []int{8, 16, 88} {
			for _, count := range []int{1, 2, 3, 70} {
				rows := fenced(generate(lanes*count, func() float64 { return scattered(random, 3) }))
				for row := range count {
					// Lane 0 rounds down by all it can at each step, and lane 1 is zero.
					rows[row*lanes], rows[row*lanes+1] = 0x1p-53, 0
				}
				rows[0] = 1
				for lane, got := range output(t, lanes, func(dst []float64) { v.AbsSumUp(dst, rows) }) {
					truth := new(big.Rat)
					for row := range count {
						truth.Add(truth, exact(math.Abs(rows[row*lanes+lane])))
					}
					requireOvershoot(t, truth, got, float64(3*count+4), lanes, count, lane)
				}
			}
		}
		rows, dst := make([]float64, 2*block), make([]float64, block)
		rows[0], rows[block+1], rows[2], rows[block+2] = math.NaN(), math.Inf(-1), 1e308, -1e308
		v.AbsSumUp(dst, rows)
		requireSame(t, []float64{math.NaN(), math.Inf(1), math.Inf(1)}, dst[:3])
	})
}
