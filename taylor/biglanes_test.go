package taylor_test

import (
	"math/big"
	"testing"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

func directedResultsHold(r *rig[big.Float]) {
	type value = *interval.Interval
	fresh := func() value { return r.exactly(0) }
	for range 100 {
		v := r.vector([]float64{r.signed(), r.signed() * r.scale(-9, 9), r.signed() * r.scale(-9, 0) * float64(r.IntN(2)), 0})
		a, b, c, dst := v[0:1], v[1:2], v[2:3], v[3:]
		x, y, z := r.value(&a[0]), r.value(&b[0]), r.value(&c[0])
		isAtLeast := func(name string, truth value) { r.atMost(truth, r.value(&dst[0]), name) }
		abs := func(x value) value { return fresh().Abs(x) }

		r.a.AddUp(dst, a, b)
		isAtLeast("AddUp", fresh().Add(x, y))
		r.a.SubUp(dst, a, b)
		isAtLeast("SubUp", fresh().Sub(x, y))
		r.a.SubDown(dst, a, b)
		r.atMost(r.value(&dst[0]), fresh().Sub(x, y), "SubDown")
		r.a.AbsMulUp(dst, a, b)
		isAtLeast("AbsMulUp", abs(fresh().Mul(x, y)))
		r.a.AbsDivUp(dst, a, b)
		isAtLeast("AbsDivUp", abs(fresh().Quo(x, y)))
		r.a.AbsMulAddUp(dst, a, b, c)
		isAtLeast("AbsMulAddUp", fresh().Add(abs(fresh().Mul(x, y)), abs(z)))
		r.a.AbsSumUp(dst, v[:2])
		isAtLeast("AbsSumUp", fresh().Add(abs(x), abs(y)))
	}
}

func TestDirectedBigFloats(t *testing.T) { run(t, "big", taylor.NewBig(53), directedResultsHold) }
