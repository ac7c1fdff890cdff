package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/minwidth/minwidth/internal/vector"
)

func atEachLevel(t *testing.T, test func(t *testing.T, k *Kernels)) {
	for _, level := range vector.Available() {
		t.Run(level.String(), func(t *testing.T) { test(t, New(level)) })
	}
}

func normals(n int) []float64 {
	random, v := rand.New(rand.NewPCG(uint64(n), 0)), make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

func TestDotsAgreeWithGonum(t *testing.T) {
	atEachLevel(t, func(t *testing.T, k *Kernels) {
		const aRows, bRows, stride, dstStride = 8, 7, 43, 9
		a, b := mat.NewDense(aRows, stride, normals(aRows*stride)), mat.NewDense(bRows, stride, normals(bRows*stride))
		for _, length := range []int{8, 40} {
			got := mat.NewDense(bRows, dstStride, normals(bRows*dstStride))
			want := mat.DenseCopyOf(got)
			var product mat.Dense
			product.Mul(b.Slice(0, bRows, 0, length), a.Slice(0, aRows, 0, length).T())
			corner := want.Slice(0, bRows, 0, aRows).(*mat.Dense)
			corner.Add(corner, &product)

			k.Dots(got.RawMatrix().Data, dstStride, a.RawMatrix().Data, aRows, b.RawMatrix().Data, bRows, stride, length)
			require.True(t, mat.EqualApprox(want, got, 1e-13))
		}
	})
}

func TestCholeskySolves(t *testing.T) {
	atEachLevel(t, func(t *testing.T, k *Kernels) {
		for _, n := range []int{8, 16, 56} {
			var a mat.Dense
			root := mat.NewDense(n, n/2, normals(n*n/2))
			a.Mul(root, root.T())
			solver := k.NewCholesky(n)
			require.False(t, solver.Factor(a.RawMatrix().Data, -0.01), "half the eigenvalues are 0")
			require.True(t, solver.Factor(a.RawMatrix().Data, 0.5))

			x := mat.NewVecDense(n, normals(n))
			solver.Solve(x.RawVector().Data)
			var back mat.VecDense
			back.MulVec(&a, x)
			back.AddScaledVec(&back, 0.5, x)
			require.True(t, mat.EqualApprox(mat.NewVecDense(n, normals(n)), &back, 1e-11))
		}
	})
}

func TestExponentialAgreesWithMath(t *testing.T) {
	atEachLevel(t, func(t *testing.T, k *Kernels) {
		const gain, scale, rate = 1.5, 0.7, 3
		z := normals(8 * Run)
		copy(z, []float64{0, -1e-300, -40, -1e300, 1e300, math.NaN()})
		value, slope := slices.Clone(z), make([]float64, len(z))
		k.Exponential(value, slope, value, gain, scale, rate)
		for i, x := range z {
			switch {
			case x >= 0:
				require.Equal(t, []float64{gain * x, gain}, []float64{value[i], slope[i]})
			case x < 0:
				require.InDelta(t, scale*math.Expm1(rate*x), value[i], 1e-12)
				require.InDelta(t, scale*rate*math.Exp(rate*x), slope[i], 3e-12)
			default:
				require.True(t, math.IsNaN(value[i]))
			}
		}
	})
}

func BenchmarkExponential(b *testing.B) {
	k, z, value, slope := New(vector.Best()), normals(512), normals(512), normals(512)
	for b.Loop() {
		k.Exponential(value, slope, z, 1, 1, 1)
	}
}
