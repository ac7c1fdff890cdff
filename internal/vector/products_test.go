package vector

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/taylor"
)

func TestMatMul(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		for _, rows := range []int{1, 2, 3, 4, 5, 6, 7, 8, 11, 13, 20} {
			for _, cols := range []int{1, 2, 7} {
				for _, lanes := range []int{8, 16, 24, 32, 56, 72} {
					for _, matrices := range []int{1, 2, 7, 9} {
						w, src := integers(random, rows*cols), integers(random, matrices*cols*lanes)
						want := make([]float64, matrices*rows*lanes)
						for i := range want {
							matrix, row, lane := i/(rows*lanes), i/lanes%rows, i%lanes
							for col := range cols {
								want[i] += w[row*cols+col] * src[(matrix*cols+col)*lanes+lane]
							}
						}
						got := output(t, len(want), func(dst []float64) { v.MatMul(dst, w, src, rows, cols, lanes) })
						requireSame(t, want, got, rows, cols, lanes, matrices)
					}
				}
			}
		}
	})
}

func randomPlan(random *rand.Rand, rows, rowsA, rowsB, longest int) *taylor.Plan {
	var plan taylor.Plan
	for range rows {
		pairs := make([]taylor.Pair, 1+random.IntN(longest))
		for i := range pairs {
			pairs[i] = taylor.Pair{A: random.Int32N(int32(rowsA)), B: random.Int32N(int32(rowsB))}
		}
		plan.AddRow(pairs...)
	}
	return &plan
}

func TestConvolve(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		for _, rows := range []int{0, 1, 2, 30, 130} {
			for _, lanes := range []int{8, 16, 24, 32, 56, aliasingLanes, 264} {
				for _, longest := range []int{1, 4, 40} {
					rowsA, rowsB := rows+1, rows/2+2
					plan := randomPlan(random, rows, rowsA, rowsB, longest)
					a, b := integers(random, rowsA*lanes), integers(random, rowsB*lanes)
					want, start := make([]float64, rows*lanes), int32(0)
					for row, end := range plan.Ends() {
						for _, pair := range plan.Pairs()[start:end] {
							for lane := range lanes {
								want[row*lanes+lane] += a[int(pair.A)*lanes+lane] * b[int(pair.B)*lanes+lane]
							}
						}
						start = end
					}
					got := output(t, len(want), func(dst []float64) { v.Convolve(dst, a, b, lanes, plan) })
					requireSame(t, want, got, rows, lanes, longest)
				}
			}
		}
	})
}

func TestZeroTimesInfinityIsLost(t *testing.T) {
	eachLevel(t, func(t *testing.T, v *Arithmetic, random *rand.Rand) {
		infinite, dst := repeat(math.Inf(1)), make([]float64, block)
		v.MatMul(dst, []float64{0}, infinite[:], 1, 1, block)
		assert.True(t, math.IsNaN(dst[0]))
		clear(dst)
		v.Convolve(dst, zero[:], infinite[:], block, randomPlan(random, 1, 1, 1, 1))
		assert.True(t, math.IsNaN(dst[0]))
	})
}
