package interval

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/ALTree/bigfloat"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const trials = 400

func TestUnaryAgainstHigherPrecision(t *testing.T) {
	for name, op := range unaryOps {
		t.Run(name, func(t *testing.T) {
			rng := seeded()
			for i := range trials {
				x := randomInterval(rng, randomPrec(rng))
				prec := x.Prec()
				if i%4 == 0 {
					prec = randomPrec(rng)
				}
				got, finer := op(New(prec), x), 2*prec+150
				requireTight(t, op(New(finer), x), got, show(x))
				for _, point := range samples(x) {
					value := op(New(finer), point)
					require.True(t, got.Contains(value), show(x))
					require.True(t, value.Defined() || !got.Defined(), show(x))
				}
			}
		})
	}
}

func TestBinaryAgainstHigherPrecision(t *testing.T) {
	for name, op := range binaryOps {
		t.Run(name, func(t *testing.T) {
			rng := seeded()
			for range trials {
				x, y := randomInterval(rng, randomPrec(rng)), randomInterval(rng, randomPrec(rng))
				got, context := op(New(randomPrec(rng)), x, y), show(x)+" "+show(y)
				finer := 2*got.Prec() + 150
				requireTight(t, op(New(finer), x, y), got, context)
				for _, a := range samples(x) {
					for _, b := range samples(y) {
						require.True(t, got.Contains(op(New(finer), a, b)), context)
					}
				}
			}
		})
	}
}

func TestArithmeticAgainstRationals(t *testing.T) {
	rng := seeded()
	for name, exact := range map[string]func(z, x, y *big.Rat) *big.Rat{
		"add": (*big.Rat).Add, "sub": (*big.Rat).Sub, "mul": (*big.Rat).Mul, "div": (*big.Rat).Quo,
	} {
		for range trials {
			x, y := randomFloat(rng, randomPrec(rng), rng.IntN(900)-450), randomFloat(rng, randomPrec(rng), 0)
			a, _ := x.Rat(nil)
			b, _ := y.Rat(nil)
			got := binaryOps[name](New(randomPrec(rng)), New(400).SetFloat(x), New(400).SetFloat(y))
			require.True(t, got.ContainsRat(exact(a, a, b)), name)
			require.Equal(t, show(New(got.Prec()).SetRat(a)), show(got), name)
		}
	}
}

func TestAliasing(t *testing.T) {
	rng := seeded()
	for range 60 {
		prec := randomPrec(rng)
		x, y := randomInterval(rng, prec), randomInterval(rng, prec)
		for name, op := range unaryOps {
			z := New(prec).Set(x)
			require.Equal(t, show(op(New(prec), x)), show(op(z, z)), name)
		}
		for name, op := range binaryOps {
			left, right, both := New(prec).Set(x), New(prec).Set(y), New(prec).Set(x)
			want := show(op(New(prec), x, y))
			require.Equal(t, want, show(op(left, left, y)), name)
			require.Equal(t, want, show(op(right, x, right)), name)
			require.Equal(t, show(op(New(prec), x, x)), show(op(both, both, both)), name)
		}
	}
	z := span(1, 2)
	assert.Equal(t, show(span(0, 1)), show(z.SetBounds(zero, z.Lo())))
	assert.Equal(t, show(span(1, 2)), show(z.SetBounds(z.Hi(), two)))
}

func TestIdentities(t *testing.T) {
	rng := seeded()
	for _, prec := range []uint{64, 64, 64, 200, 200, 200, 1024, 1024, 4500} {
		n := func() *Interval { return New(prec) }
		x, unit := n().SetFloat(randomFloat(rng, prec, rng.IntN(4)-3)), n().SetInt64(1)
		size := n().Abs(x)
		for name, sides := range map[string][2]*Interval{
			"log exp":     {x, n().Log(n().Exp(x))},
			"log1p expm1": {x, n().Log1p(n().Expm1(x))},
			"atan tan":    {x, n().Atan(n().Tan(x))},
			"sqrt":        {size, n().Sqr(n().Sqrt(size))},
			"pow":         {size, n().PowInt(n().Pow(size, decimal(t, prec, "1/5")), 5)},
			"pythagoras":  {unit, n().Add(n().Sqr(n().Sin(x)), n().Sqr(n().Cos(x)))},
			"erf erfc":    {unit, n().Add(n().Erf(x), n().Erfc(x))},
			"tanh":        {n().Exp(n().Add(x, x)), n().Quo(n().Add(unit, n().Tanh(x)), n().Sub(unit, n().Tanh(x)))},
			"pi":          {n().SetPi(), n().Scale2(n().Atan(unit), 2)},
			"e":           {unit, n().Log(n().SetE())},
			"ln2":         {n().SetInt64(2), n().Exp(n().SetLn2())},
		} {
			difference := n().Sub(sides[0], sides[1])
			require.True(t, difference.ContainsZero(), name)
			require.True(t, n().Scale2(span(-1, 1), 10-int(prec)).Contains(difference), name)
		}
	}
}

func TestAgreesWithFloat64(t *testing.T) {
	rng := seeded()
	for name, f := range map[string]func(float64) float64{
		"exp": math.Exp, "expm1": math.Expm1, "log": math.Log, "log1p": math.Log1p, "sin": math.Sin,
		"cos": math.Cos, "tan": math.Tan, "atan": math.Atan, "tanh": math.Tanh, "erf": math.Erf, "erfc": math.Erfc,
	} {
		for range trials {
			x, _ := randomFloat(rng, 53, rng.IntN(10)-5).Float64()
			got := unaryOps[name](New(53), span(x, x))
			require.Equal(t, !math.IsNaN(f(x)), got.Defined(), name)
			if got.Defined() {
				lo, _ := got.Lo().Float64()
				require.InEpsilon(t, f(x), lo, 1e-11, "%s(%v)", name, x)
			}
		}
	}
}

// bigfloat promises no bound, so it gets many spare bits and moderate arguments.
func TestAgreesWithBigfloat(t *testing.T) {
	rng := seeded()
	for range 40 {
		x, y := New(256).SetFloat(randomFloat(rng, 256, rng.IntN(8)-3)), New(256).SetFloat(randomFloat(rng, 256, 2))
		size := New(256).Abs(x)
		long := func(x *Interval) *big.Float { return new(big.Float).SetPrec(400).Set(x.Lo()) }
		requireTight(t, New(400).SetFloat(bigfloat.Exp(long(x))), New(256).Exp(x), "exp")
		requireTight(t, New(400).SetFloat(bigfloat.Log(long(size))), New(256).Log(size), "log")
		requireTight(t, New(400).SetFloat(bigfloat.Pow(long(size), long(y))), New(256).Pow(size, y), "pow")
	}
}

func TestConcurrentUse(t *testing.T) {
	const prec = 700 // no other test has filled this table
	x, names := decimal(t, prec, "7/3"), slices.Sorted(maps.Keys(unaryOps))
	results := make([][]string, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			for _, name := range names {
				results[i] = append(results[i], show(unaryOps[name](New(prec), x)))
			}
		})
	}
	group.Wait()
	for _, result := range results[1:] {
		assert.Equal(t, results[0], result)
	}
}
