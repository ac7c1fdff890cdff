package doubledouble

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/taylor"
)

// chunk is the most lanes that a function works on at once, so that they stay in the cache.
const chunk = 128

// Enclose implements [taylor.Arithmetic]. Exp and Expm1 lose a lane above 709.
func (d *Arithmetic) Enclose(f taylor.Function, mid, rad, x []Number) {
	check(mid, rad, x)
	for start := 0; start < len(x); start += chunk {
		end := min(start+chunk, len(x))
		d.encloseChunk(f, mid[start:end], rad[start:end], x[start:end])
	}
}

func (d *Arithmetic) encloseChunk(f taylor.Function, mid, rad, x []Number) {
	switch f {
	case taylor.Exp:
		d.exp(mid, x)
	case taylor.Expm1:
		d.expm1(mid, x)
	case taylor.Tanh:
		d.tanh(mid, x)
	case taylor.Sqrt:
		d.Sqrt(mid, x)
		for i := range mid {
			rad[i] = absMulUp(mid[i], Number{Hi: unit})
		}
		return
	case taylor.Log, taylor.Log1p, taylor.Sin, taylor.Cos, taylor.Atan, taylor.Erf:
		d.encloseInBigFloats(f, mid, rad, x)
		return
	}
	// Each of the three errs by less than (1.4 + 1.9|x|)u of its value, for x as it was clamped. The radius has
	// 2^Floor to spare for clamping from below, and for underflow, whose errors are never multiplied by more than a few.
	for i := range mid {
		rad[i] = absMulUp(mid[i], Number{Hi: 2 * unit * (1 + min(math.Abs(x[i].Hi), expHighest+1))})
	}
}

func (d *Arithmetic) encloseInBigFloats(f taylor.Function, mid, rad, x []Number) {
	var center, radius, argument [1]big.Float
	for i := range x {
		switch {
		case i > 0 && x[i] == x[i-1]: // spare lanes repeat the last
			mid[i], rad[i] = mid[i-1], rad[i-1]
		case isLost(x[i]):
			mid[i], rad[i] = Number{Hi: math.NaN()}, Number{Hi: math.NaN()}
		default:
			argument[0].Copy(exactly(x[i]))
			d.big.Enclose(f, center[:], radius[:], argument[:])
			mid[i], rad[i] = ballAround(&center[0], &radius[0])
			d.BigEnclosures++
		}
	}
}
