package taylor_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// modelWith has random coefficients for the monomials that are wanted, no others, and no remainder.
func (r *rig[T]) modelWith(variables, degree int, wanted func(index int, monomial []int32) bool) taylor.Model[T] {
	lanes := r.a.Block()
	var coef []float64
	for i, monomial := range taylor.Monomials(variables, degree) {
		for range lanes {
			if coef = append(coef, 0); wanted(i, monomial) {
				coef[len(coef)-1] = r.signed()
			}
		}
	}
	return taylor.Model[T]{Degree: degree, Coef: r.vector(coef), Rem: r.vector(make([]float64, lanes))}
}

// greatestOnGrid is the greatest magnitude of a polynomial where each variable has one of the values.
func (r *rig[T]) greatestOnGrid(p taylor.Model[T], lane, variables int, values ...float64) *interval.Interval {
	greatest := r.exactly(0)
	var visit func(t []float64)
	visit = func(t []float64) {
		if len(t) == variables {
			value := r.polynomial(p, lane, r.intervals(t))
			greatest.Max(greatest, value.Abs(value))
			return
		}
		for _, x := range values {
			visit(append(t, x))
		}
	}
	visit(nil)
	return greatest
}

func (r *rig[T]) magnitudeBound(p taylor.Model[T], variables int) []T {
	return r.blank(variables, p.Degree, 1, 0).Bound(taylor.Models[T]{Outputs: []taylor.Model[T]{p}}).Upper
}

// With few terms the bound is nearly attained, so that nothing hides a wrong replacement.
func cornerBoundsHold[T any](r *rig[T]) {
	for range 24 {
		variables, degree := 1+r.IntN(2), 4+r.IntN(2)
		lone, withSquares := r.IntN(len(taylor.Monomials(variables, degree))), r.IntN(2) == 0
		p := r.modelWith(variables, degree, func(i int, monomial []int32) bool {
			return i == lone || len(monomial) == 1 || len(monomial) == 2 && withSquares
		})
		upper := r.magnitudeBound(p, variables)
		for lane := range min(len(upper), 4) {
			r.atMost(r.greatestOnGrid(p, lane, variables, -1, -0.5, 0, 0.5, 1), r.value(&upper[lane]), variables, lone)
		}
	}
}

func TestCornerBoundsHold(t *testing.T) {
	inEveryArithmetic(t, cornerBoundsHold[float64], cornerBoundsHold[big.Float])
}

// Each of ax + bxy², bx⁴ and bx²y² attains its bound. With many variables, the rounding of the sum of the misses shows too.
func replacementsAreTight[T any](r *rig[T]) {
	const variables = 6
	for _, term := range [][]int32{{0, 1, 1}, {0, 0, 0, 0}, {0, 0, 1, 1}} {
		p := r.modelWith(variables, 4, func(_ int, monomial []int32) bool {
			return slices.Equal(monomial, term) || len(term) == 3 && slices.Equal(monomial, term[:1])
		})
		for i := range p.Coef {
			if r.a.Big(&p.Coef[i]).Sign() == 0 { // adding a zero would not round
				r.a.SetBig(&p.Coef[i], big.NewFloat(0x1p-60))
			}
		}
		upper := r.magnitudeBound(p, variables)
		for lane := range min(len(upper), 4) {
			greatest := r.greatestOnGrid(p, lane, variables, 0, 1)
			r.atMost(greatest, r.value(&upper[lane]), term)
			r.atMost(r.value(&upper[lane]), greatest.Add(greatest, r.exactly(1e-3)), term)
		}
	}
}

func TestReplacementsAreTight(t *testing.T) {
	inEveryArithmetic(t, replacementsAreTight[float64], replacementsAreTight[big.Float])
}

// A polynomial that is linear in each variable is greatest at a corner, so only rounding is to spare.
func cornerBoundsAreAttained[T any](r *rig[T]) {
	for _, variables := range []int{2, 2, 3, 3, 4, 5} {
		for kind := range 3 {
			p := r.modelWith(variables, 4, func(_ int, monomial []int32) bool {
				isMultilinear := len(slices.Compact(slices.Clone(monomial))) == len(monomial)
				return isMultilinear && []bool{true, len(monomial) == 1, len(monomial) > 1}[kind]
			})
			upper := r.magnitudeBound(p, variables)
			for lane := range min(len(upper), 2) {
				greatest := r.greatestOnGrid(p, lane, variables, -1, 1)
				r.atMost(greatest, r.value(&upper[lane]), variables)
				r.atMost(r.value(&upper[lane]), greatest.Add(greatest, r.exactly(1e-3)), variables)
			}
		}
	}
}

func TestCornerBoundsAreAttained(t *testing.T) {
	inEveryArithmetic(t, cornerBoundsAreAttained[float64], cornerBoundsAreAttained[big.Float])
}

// On [-1,1]³, -(xy+yz+xz) is at most 1, though its terms add up to 3. The ELU is the identity on this cell,
// so the model has the degree 2 unless another lane raises it, as in a search.
func cornersServeEveryDegree[T any](r *rig[T]) {
	domain := nettest.Domain(r, "[-1,1]^4")
	problem := graph.Greatest(graph.FromProgram(nettest.Target(r, "elu(x4+2)-x4-2-(x1*x2+x2*x3+x1*x3)", 4)), domain)
	compiled := func() *taylor.Problem[T] { return taylor.Compile(r.a, problem) }
	cell := r.copies(0, 1)
	cell.Center, cell.Radius = slices.Repeat(cell.Center, 4), slices.Repeat(cell.Radius, 4)
	for order, name := range map[int]string{3: taylor.ParabolasName, 4: ""} {
		upper := r.value(&taylor.ModelMethod(name, compiled, order).New(r.a, domain.Sides).Bound(cell, nil).Upper[0])
		require.True(r, upper.IsBounded())
		r.atMost(r.exactly(1), upper, order)
		r.atMost(upper, r.exactly(1+1e-9), order)
	}
}

func TestCornersServeEveryDegree(t *testing.T) {
	inRealArithmetics(t, cornersServeEveryDegree[float64], cornersServeEveryDegree[big.Float])
}
