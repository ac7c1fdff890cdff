package taylor_test

import (
	"math/big"
	"testing"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// tanhCoefficients divides the series of sinh by that of cosh.
func (r *rig[T]) tanhCoefficients(x float64, scale, n int) (terms []*interval.Interval) {
	rate := r.exactly(1 / float64(scale))
	tanh := r.exactly(0).Tanh(r.exactly(x / float64(scale)))
	// Over cosh(x), their coefficients are rate^k/k!, every other one times tanh(x).
	var sinh, cosh []*interval.Interval
	for k, weight := 0, r.exactly(1); k < n; k++ {
		pair := [2]*interval.Interval{r.exactly(0).Mul(weight, tanh), weight}
		sinh, cosh = append(sinh, pair[k%2]), append(cosh, pair[1-k%2])
		term := r.exactly(0).Set(sinh[k])
		for j := range k {
			term.Sub(term, r.exactly(0).Mul(terms[j], cosh[k-j]))
		}
		terms = append(terms, term)
		weight = r.exactly(0).Quo(r.exactly(0).Mul(weight, rate), r.exactly(float64(k+1)))
	}
	return terms
}

func tanhSeriesHold[T any](r *rig[T]) {
	for range 20 {
		x, scale, n := r.signed()*r.scale(-3, 1.5), 1+r.IntN(2), 2+r.IntN(12)
		truth := r.tanhCoefficients(x, scale, n)
		for k, term := range taylor.TanhSeries(r.a, r.constants(0, x).Coef[:r.a.Block()], scale, n) {
			r.within(truth[k], r.value(&term.Coef[0]), &term.Rem[0], x, scale, k)
		}
	}
}

func TestTanhSeriesHold(t *testing.T) {
	inEveryArithmetic(t, tanhSeriesHold[float64], tanhSeriesHold[big.Float])
	run(t, "vague", vague{vector.New(vector.Best())}, tanhSeriesHold[float64])
	run(t, "blurred", blurred{vector.New(vector.Best())}, tanhSeriesHold[float64])
}

// blurred knows the values of functions only to a thousandth.
type blurred struct{ *vector.Arithmetic }

func (b blurred) Enclose(f taylor.Function, mid, rad, x []float64) {
	b.Arithmetic.Enclose(f, mid, rad, x)
	for i := range mid {
		mid[i], rad[i] = mid[i]-0.001, rad[i]+0.00101
	}
}
