package taylor_test

import (
	"hash/crc32"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// oraclePrec is far above the precision of any arithmetic under test.
const oraclePrec = 192

// activations has one of each kind, and some with awkward parameters.
var activations = append(slices.Clone(nettest.Activations), "leakyrelu:-3", "elu:0.3", "elu:7", "clip:-1/3,0.7", "clip:-inf,0.1")

// rig is one test's arithmetic and source of cases.
type rig[T any] struct {
	*testing.T
	*rand.Rand
	a taylor.Arithmetic[T]
	// prec is the precision of the oracle.
	prec uint
	// checked counts the comparisons in which neither side was lost or undefined.
	checked int
}

func run[T any](t *testing.T, name string, a taylor.Arithmetic[T], test func(*rig[T])) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		rng := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.Name()))), 0))
		r := &rig[T]{T: t, Rand: rng, a: a, prec: oraclePrec}
		test(r)
		require.Positive(t, r.checked)
	})
}

// inRealArithmetics runs a test at every vector level and in big floats.
func inRealArithmetics(t *testing.T, floats func(*rig[float64]), bigs func(*rig[big.Float])) {
	for _, level := range vector.Available() {
		run(t, level.String(), vector.New(level), floats)
	}
	run(t, "big", taylor.NewBig(80), bigs)
}

func inEveryArithmetic(t *testing.T, floats func(*rig[float64]), bigs func(*rig[big.Float])) {
	inRealArithmetics(t, floats, bigs)
	run(t, "coarse outward", newCoarse(func() float64 { return 1 }), floats)
	run(t, "coarse inward", newCoarse(func() float64 { return -1 }), floats)
	run(t, "coarse random", newCoarse(coinToss()), floats)
}

// lanes is one block or two: a vector of one block repeats, and a longer one does not.
func (r *rig[T]) lanes() int { return r.a.Block() * (1 + r.IntN(2)) }

func (r *rig[T]) vector(values []float64) []T {
	v := make([]T, len(values))
	for i, x := range values {
		r.a.SetBig(&v[i], big.NewFloat(x))
	}
	return v
}

func (r *rig[T]) exactly(x float64) *interval.Interval { return interval.New(r.prec).SetFloat64(x) }

// value returns a lane, or the whole line if it is lost.
func (r *rig[T]) value(x *T) *interval.Interval {
	if exact := r.a.Big(x); exact != nil {
		return interval.New(r.prec).SetFloat(exact)
	}
	return interval.New(r.prec).SetEntire()
}

// float returns a lane, or +Inf if it is lost.
func (r *rig[T]) float(x *T) float64 {
	f, _ := r.value(x).Hi().Float64()
	return f
}

// signed is uniform on [-1,1].
func (r *rig[T]) signed() float64 { return 2*r.Float64() - 1 }

// scale is log-uniform between two powers of ten.
func (r *rig[T]) scale(low, high float64) float64 { return math.Pow(10, low+(high-low)*r.Float64()) }

// point is in [-1,1]ⁿ, and often a corner.
func (r *rig[T]) point(n int) []float64 {
	t := make([]float64, n)
	corner := r.IntN(3) > 0
	for i := range t {
		if t[i] = r.signed(); corner {
			t[i] = math.Copysign(1, t[i])
		}
	}
	return t
}

// along returns center + radius·t.
func (r *rig[T]) along(center, radius *interval.Interval, t float64) *interval.Interval {
	z := r.exactly(t)
	return z.Add(z.Mul(z, radius), center)
}

// polynomial evaluates one lane of a model at t.
func (r *rig[T]) polynomial(p taylor.Model[T], lane int, t []*interval.Interval) *interval.Interval {
	sum, lanes := r.exactly(0), len(p.Rem)
	monomials := taylor.Monomials(len(t), p.Degree)
	require.Equal(r, len(monomials)*lanes, len(p.Coef))
	for i, monomial := range monomials {
		term := r.value(&p.Coef[i*lanes+lane])
		for _, v := range monomial {
			term.Mul(term, t[v])
		}
		sum.Add(sum, term)
	}
	return sum
}

func (r *rig[T]) intervals(t []float64) (box []*interval.Interval) {
	for _, x := range t {
		box = append(box, r.exactly(x))
	}
	return box
}

// atMost fails if low is certainly above high.
func (r *rig[T]) atMost(low, high *interval.Interval, context ...any) {
	r.Helper()
	if !low.Defined() || !high.Defined() || !low.IsBounded() || !high.IsBounded() {
		return
	}
	r.checked++
	if low.Lo().Cmp(high.Hi()) > 0 {
		x, _ := low.Lo().Float64()
		y, _ := high.Hi().Float64()
		require.Failf(r, "false bound", "%g > %g: %v", x, y, context)
	}
}

// within fails if truth is certainly farther than rad from mid.
func (r *rig[T]) within(truth, mid *interval.Interval, rad *T, context ...any) {
	r.Helper()
	distance := interval.New(r.prec).Sub(truth, mid)
	r.atMost(distance.Abs(distance), r.value(rad), context...)
}

// randomModel has coefficients that shrink with their degree, and often no remainder.
func (r *rig[T]) randomModel(variables, degree, lanes int) taylor.Model[T] {
	monomials := taylor.Monomials(variables, degree)
	coef, rem := make([]float64, len(monomials)*lanes), make([]float64, lanes)
	for lane := range lanes {
		width := r.scale(-8, 0.3)
		for i, monomial := range monomials {
			coef[i*lanes+lane] = 2 * r.signed() * math.Pow(width, float64(len(monomial)))
		}
		rem[lane] = float64(r.IntN(2)) * width * r.scale(-3, 0)
	}
	return taylor.Model[T]{Degree: degree, Coef: r.vector(coef), Rem: r.vector(rem)}
}

// member returns a value that the model allows at t, at an end of its remainder.
func (r *rig[T]) member(p taylor.Model[T], lane int, t []*interval.Interval) *interval.Interval {
	return r.along(r.polynomial(p, lane, t), r.value(&p.Rem[lane]), math.Copysign(1, r.signed()))
}
