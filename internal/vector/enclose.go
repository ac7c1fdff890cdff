package vector

import (
	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/taylor"
)

// chunk is the most lanes that a function works on at once, so that they stay in the cache.
const chunk = 256

// relativeError bounds |f(x) - mid| / |mid|, as proved beside each function.
//
// The proofs are to first order in u. Each total is at least u/100 below the figure here,
// which is far more than the higher orders add. They also leave out underflow: its errors,
// of η an operation, are never multiplied by more than a few, and the radius has 2^Floor to spare.
var relativeError = [...][block]float64{
	taylor.Exp:   repeat(3 * ieee.U),
	taylor.Expm1: repeat(7 * ieee.U),
	taylor.Log:   repeat(7 * ieee.U),
	taylor.Log1p: repeat(10 * ieee.U),
	taylor.Sqrt:  repeat(ieee.U), // correctly rounded, which needs no slack
	taylor.Sin:   repeat(9 * ieee.U),
	taylor.Cos:   repeat(9 * ieee.U),
	taylor.Atan:  repeat(8 * ieee.U),
	taylor.Tanh:  repeat(9 * ieee.U),
	taylor.Erf:   repeat(7 * ieee.U),
}

var (
	zero = repeat(0)
	one  = repeat(1)
	two  = repeat(2)
)

// Enclose sets mid and rad so that |f(x) - mid| ≤ rad. The radius is at most ten units in the
// last place of mid, plus 2^Floor; for Sin and Cos add 2^-91 |x|.
//
// At the extremes it gives up: Exp and Expm1 lose a lane above 709.43, Log loses a subnormal
// one, and Sin and Cos are 0 ± 1 beyond ±2^32.
func (v *Arithmetic) Enclose(f taylor.Function, mid, rad, x []float64) {
	insist(whole(len(x)) && len(mid) == len(x) && len(rad) == len(x))
	for start := 0; start < len(x); start += chunk {
		end := min(start+chunk, len(x))
		v.encloseChunk(f, mid[start:end], rad[start:end], x[start:end])
	}
}

func (v *Arithmetic) encloseChunk(f taylor.Function, mid, rad, x []float64) {
	switch f {
	case taylor.Exp:
		v.exp(mid, x)
	case taylor.Expm1:
		v.expm1(mid, x)
	case taylor.Log:
		v.log(mid, x)
	case taylor.Log1p:
		v.log1p(mid, x)
	case taylor.Sqrt:
		v.sqrt(mid, x)
	case taylor.Sin:
		v.encloseWave(mid, rad, x, sinPeriod, relativeError[f][:])
		return
	case taylor.Cos:
		v.encloseWave(mid, rad, x, cosPeriod, relativeError[f][:])
		return
	case taylor.Atan:
		v.atan(mid, x)
	case taylor.Tanh:
		v.tanh(mid, x)
	case taylor.Erf:
		v.erf(mid, x)
	}
	v.absMulUp(rad, mid, relativeError[f][:])
}

// temporaries returns three vectors of n lanes. Every call returns the same ones.
func (v *Arithmetic) temporaries(n int) (a, b, c []float64) {
	return v.scratch[0][:n], v.scratch[1][:n], v.scratch[2][:n]
}
