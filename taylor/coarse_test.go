package taylor_test

import (
	"math"
	"math/rand/v2"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

const (
	coarseBits = 20
	coarseUnit = 1.0 / (1 << coarseBits)
)

// coarse claims only coarseBits bits, and makes nearly the whole error that this allows in
// every rounding. Its directed operations keep all 53, so no slack in them hides a missing term.
type coarse struct {
	*vector.Arithmetic
	// direction is +1 to move a result away from zero, and -1 towards it.
	direction func() float64
}

func newCoarse(direction func() float64) coarse { return coarse{vector.New(vector.Best()), direction} }

func coinToss() func() float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	return func() float64 { return float64(2*rng.IntN(2) - 1) }
}

func (coarse) Precision() uint { return coarseBits }

func (c coarse) round(x float64) float64 {
	if math.Float64bits(x)<<(64-53+coarseBits) == 0 {
		return x
	}
	return x * (1 + 0.999*coarseUnit*c.direction())
}

func (c coarse) add(a, b float64) float64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return c.round(a + b)
}

func (c coarse) mul(a, b float64) float64 {
	if a == 1 || b == 1 {
		return a * b
	}
	return c.round(a * b)
}

func (c coarse) div(a, b float64) float64 { return c.round(a / b) }

func lanewise(dst, a, b []float64, f func(a, b float64) float64) {
	for i := range dst {
		dst[i] = f(a[i%len(a)], b[i%len(b)])
	}
}

func (c coarse) Add(dst, a, b []float64) { lanewise(dst, a, b, c.add) }
func (c coarse) Mul(dst, a, b []float64) { lanewise(dst, a, b, c.mul) }
func (c coarse) Div(dst, a, b []float64) { lanewise(dst, a, b, c.div) }

func (c coarse) Sub(dst, a, b []float64) {
	lanewise(dst, a, b, func(a, b float64) float64 { return c.add(a, -b) })
}

func (c coarse) Sqrt(dst, a []float64) {
	lanewise(dst, a, a, func(a, _ float64) float64 { return c.round(math.Sqrt(a)) })
}

func (c coarse) MulAdd(dst, a, b, addend []float64) {
	for i := range dst {
		dst[i] = c.add(c.mul(a[i%len(a)], b[i%len(b)]), addend[i%len(addend)])
	}
}

func (c coarse) blur(mid, rad *float64) {
	moved := c.round(*mid)
	*mid, *rad = moved, (*rad+math.Abs(moved-*mid))*(1+0x1p-50)
}

func (c coarse) Constant(mid, rad *float64, value expr.Const) {
	c.Arithmetic.Constant(mid, rad, value)
	c.blur(mid, rad)
}

func (c coarse) Enclose(f taylor.Function, mid, rad, x []float64) {
	c.Arithmetic.Enclose(f, mid, rad, x)
	for i := range mid {
		c.blur(&mid[i], &rad[i])
	}
}

func (c coarse) MatMul(dst, w, src []float64, rows, cols, lanes int) {
	for i := range dst {
		row, sum := i/lanes, 0.0
		for j := range cols {
			sum = c.add(sum, c.mul(w[row%rows*cols+j], src[(row/rows*cols+j)*lanes+i%lanes]))
		}
		dst[i] = sum
	}
}

func (c coarse) Convolve(dst, a, b []float64, lanes int, plan *taylor.Plan) {
	start := int32(0)
	for row, end := range plan.Ends() {
		for lane := range lanes {
			sum := 0.0
			for _, pair := range plan.Pairs()[start:end] {
				sum = c.add(sum, c.mul(a[int(pair.A)*lanes+lane], b[int(pair.B)*lanes+lane]))
			}
			dst[row*lanes+lane] = sum
		}
		start = end
	}
}
