package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Copy implements [Arithmetic].
func (b *Big) Copy(dst, x []big.Float) {
	for i := range dst {
		b.Set(&dst[i], lane(x, i))
	}
}

// Neg implements [Arithmetic].
func (b *Big) Neg(dst, x []big.Float) {
	b.Copy(dst, x)
	for i := range dst {
		dst[i].Neg(&dst[i])
	}
}

// Abs implements [Arithmetic].
func (b *Big) Abs(dst, x []big.Float) {
	b.Copy(dst, x)
	for i := range dst {
		dst[i].Abs(&dst[i])
	}
}

func atMost(x, y *big.Float) bool { return !x.IsInf() && !y.IsInf() && x.Cmp(y) <= 0 }

// extreme takes from x where it is lost or compares with y as wanted, and else from y.
func (b *Big) extreme(wanted int, dst, x, y []big.Float) {
	for i := range dst {
		p, q := lane(x, i), lane(y, i)
		if p.IsInf() || !q.IsInf() && p.Cmp(q) == wanted {
			q = p
		}
		b.Set(&dst[i], q)
	}
}

// Max implements [Arithmetic].
func (b *Big) Max(dst, x, y []big.Float) { b.extreme(+1, dst, x, y) }

// Min implements [Arithmetic].
func (b *Big) Min(dst, x, y []big.Float) { b.extreme(-1, dst, x, y) }

// Select implements [Arithmetic].
func (b *Big) Select(dst, x, y, then, otherwise []big.Float) {
	for i := range dst {
		if atMost(lane(x, i), lane(y, i)) {
			b.Set(&dst[i], lane(then, i))
		} else {
			b.Set(&dst[i], lane(otherwise, i))
		}
	}
}

// AllLessEqual implements [Arithmetic].
func (b *Big) AllLessEqual(x, y []big.Float) bool {
	for i := range max(len(x), len(y)) {
		if !atMost(lane(x, i), lane(y, i)) {
			return false
		}
	}
	return true
}

// Exceeding implements [Arithmetic].
func (b *Big) Exceeding(lanes []int32, x, y []big.Float) []int32 {
	for i := range x {
		if !atMost(&x[i], lane(y, i)) {
			lanes = append(lanes, int32(i))
		}
	}
	return lanes
}

// Gather implements [Arithmetic].
func (b *Big) Gather(dst, src []big.Float, columns []int32, stride int) {
	for i := range dst {
		b.Set(&dst[i], &src[i/len(columns)*stride+int(columns[i%len(columns)])])
	}
}

// Add implements [Arithmetic].
func (b *Big) Add(dst, x, y []big.Float) { b.each(interval.AddRounded, big.ToNearestEven, dst, x, y) }

// Sub implements [Arithmetic].
func (b *Big) Sub(dst, x, y []big.Float) { b.each(interval.SubRounded, big.ToNearestEven, dst, x, y) }

// Mul implements [Arithmetic].
func (b *Big) Mul(dst, x, y []big.Float) { b.each((*big.Float).Mul, big.ToNearestEven, dst, x, y) }

// Div implements [Arithmetic].
func (b *Big) Div(dst, x, y []big.Float) { b.each(quotient, big.ToNearestEven, dst, x, y) }

// Sqrt implements [Arithmetic]. It rounds up, with a verified root: big.Float's own may
// round either way.
func (b *Big) Sqrt(dst, x []big.Float) {
	for i := range dst {
		if p := lane(x, i); p.IsInf() || p.Sign() < 0 {
			dst[i].SetInf(false)
		} else {
			b.SetBig(&dst[i], b.enclosed.Sqrt(b.arg.SetFloat(p)).Hi())
		}
	}
}

// MulAdd implements [Arithmetic].
func (b *Big) MulAdd(dst, x, y, z []big.Float) {
	for i := range dst {
		b.mulAdd(&dst[i], lane(x, i), lane(y, i), lane(z, i))
	}
}

func (b *Big) mulAdd(dst, x, y, z *big.Float) {
	b.do((*big.Float).Mul, big.ToNearestEven, &b.term, x, y)
	b.do(interval.AddRounded, big.ToNearestEven, dst, &b.term, z)
}

// AddUp implements [Arithmetic].
func (b *Big) AddUp(dst, x, y []big.Float) { b.each(interval.AddRounded, big.ToPositiveInf, dst, x, y) }

// SubUp implements [Arithmetic].
func (b *Big) SubUp(dst, x, y []big.Float) { b.each(interval.SubRounded, big.ToPositiveInf, dst, x, y) }

// SubDown implements [Arithmetic].
func (b *Big) SubDown(dst, x, y []big.Float) {
	b.each(interval.SubRounded, big.ToNegativeInf, dst, x, y)
}

// AbsMulUp implements [Arithmetic].
func (b *Big) AbsMulUp(dst, x, y []big.Float) { b.each(absProduct, big.AwayFromZero, dst, x, y) }

// AbsDivUp implements [Arithmetic].
func (b *Big) AbsDivUp(dst, x, y []big.Float) { b.each(absQuotient, big.AwayFromZero, dst, x, y) }

// AbsMulAddUp implements [Arithmetic].
func (b *Big) AbsMulAddUp(dst, x, y, z []big.Float) {
	for i := range dst {
		b.do((*big.Float).Mul, big.AwayFromZero, &b.term, lane(x, i), lane(y, i))
		b.do(absSum, big.AwayFromZero, &dst[i], &b.term, lane(z, i))
	}
}

// AbsSumUp implements [Arithmetic].
func (b *Big) AbsSumUp(dst, rows []big.Float) {
	lanes := len(dst)
	b.Abs(dst, rows[:lanes])
	for i := 1; i < len(rows)/lanes; i++ {
		b.each(absSum, big.AwayFromZero, dst, dst, row(rows, i, lanes))
	}
}

// MatMul implements [Arithmetic].
func (b *Big) MatMul(dst, w, src []big.Float, rows, cols, lanes int) {
	if b.matMulInWords(dst, w, src, rows, cols, lanes) {
		return
	}
	for k := range len(dst) / lanes {
		sum, weights, matrix := row(dst, k, lanes), row(w, k%rows, cols), row(src, k/rows, cols*lanes)
		b.Mul(sum, weights[:1], matrix[:lanes])
		for j := 1; j < cols; j++ {
			b.MulAdd(sum, weights[j:j+1], row(matrix, j, lanes), sum)
		}
	}
}

// Convolve implements [Arithmetic].
func (b *Big) Convolve(dst, x, y []big.Float, lanes int, plan *Plan) {
	if b.convolveInWords(dst, x, y, lanes, plan) {
		return
	}
	start := int32(0)
	for k, end := range plan.ends {
		sum, first := row(dst, k, lanes), plan.pairs[start]
		b.Mul(sum, row(x, int(first.A), lanes), row(y, int(first.B), lanes))
		for _, pair := range plan.pairs[start+1 : end] {
			b.MulAdd(sum, row(x, int(pair.A), lanes), row(y, int(pair.B), lanes), sum)
		}
		start = end
	}
}
