package taylor

import (
	"math/big"
	"math/bits"
)

// A bound through the corners of the cell.
//
// Summing the magnitudes of a polynomial's terms supposes that all of them peak together. But a
// polynomial that is linear in each variable is greatest at a corner, and few variables have few
// corners. So every term is replaced by such a one:
//
//   - Write t^α = t^S·y, where S has the variables of odd power and y is a product of squares. As
//     0 ≤ y ≤ 1, the term is within ½ of ½·t^S.
//   - If y is the square of one variable of S, it is within ¼ of ¾·t^S, since |t³ - ¾t| ≤ ¼.
//   - A square a·t² is at most a if a ≥ 0, and otherwise lies below each of its tangents.

const (
	maxCornerVariables = 8
	// signGroup is how many variables are given their signs in one product.
	signGroup = 3
)

// corners describes the terms of a polynomial beyond its parabolas.
type corners[T any] struct {
	// values has a row for each corner, whose number has a bit for each variable that is -1.
	values []T
	// slack covers what the replaced terms miss, and every rounding that the values will see.
	slack []T
}

// cornerTable is for the terms beyond the parabolas, in polynomials of one degree.
type cornerTable[T any] struct {
	// plan sums the terms of each set S, each times one of the quarters from 0 to 4.
	plan *Plan
	// misses has, for each term, how far it is from its replacement.
	quarters, misses []T
	// signs has a row for each corner, and characters[k] is the Hadamard matrix of k variables.
	signs      []T
	characters [signGroup + 1][]T
}

// hasCorners leaves out the low orders that serve across kinks, where the remainder outweighs what would be gained.
// It goes by the order, since a model's degree depends on the other lanes of its batch, which a checker does not have.
func (m *machine[T]) hasCorners(p Model[T]) bool {
	n, order := m.basis.variables, m.basis.order
	isCurved := order > 3 || order == 3 && m.fitsKnees
	return isCurved && n <= maxCornerVariables && m.basis.size(p.Degree) > 1+2*n
}

// cornersOf takes the terms beyond p's parabolas, and a bound on the sum of their magnitudes.
func (m *machine[T]) cornersOf(p Model[T], rest, size []T) corners[T] {
	t, lanes, n := m.cornerTable(p.Degree), p.lanes(), m.basis.variables
	values, roundings := m.convolve(rest, m.spread(t.quarters, lanes), lanes, t.plan), t.plan.longest+1
	for done := 0; done < n; done += signGroup {
		k := min(signGroup, n-done)
		values, roundings = m.matMul(t.characters[k], values, 1<<k, 1<<k, lanes<<done), roundings+1<<k
	}
	missed := m.matMul(t.misses, m.abs(rest), 1, len(t.misses), lanes)
	missed = m.mulAddUp(missed, m.gamma(len(t.misses)), missed)
	return corners[T]{values, m.mulAddUp(size, m.gamma(roundings), missed)}
}

// cornerRise bounds the parabolas plus the terms that c describes. It takes each tangent at the
// parabola's peak s, where -w·t² ≤ w·s² - 2ws·t for w ≥ 0.
func (m *machine[T]) cornerRise(s parabolas[T], c corners[T], degree int) []T {
	lanes, n, two := len(c.slack), m.basis.variables, m.fraction(2, 1).mid
	concave, peak := m.max(m.neg(s.squares), m.zero), m.div(m.mul(s.slopes, m.half), s.bends)
	pull := m.mul(concave, peak)
	slopes := m.sub(s.slopes, m.add(pull, pull))
	lifts := m.mulAddUp(m.mulUp(concave, peak), peak, m.max(s.squares, m.zero))
	// A slope's parts are rounded three times, n times in the sum over a corner, and once more.
	lifts = m.mulAddUp(m.mulAddUp(pull, two, s.slopes), m.gamma(n+4), lifts)

	values := m.add(c.values, m.matMul(m.cornerTable(degree).signs, slopes, 1<<n, n, lanes))
	for half := len(values) / 2; half >= lanes; half /= 2 {
		m.arithmetic.Max(values[:half], values[:half], values[half:2*half])
	}
	return m.addUp(values[:lanes], m.addUp(m.sumUp(lifts, lanes), c.slack))
}

func (m *machine[T]) cornerTable(degree int) *cornerTable[T] {
	if m.cornerTables[degree] == nil {
		m.cornerTables[degree] = m.newCornerTable(degree)
	}
	return m.cornerTables[degree]
}

func (m *machine[T]) newCornerTable(degree int) *cornerTable[T] {
	n := m.basis.variables
	monomials := m.basis.monomials[1+2*n : m.basis.size(degree)]
	t := &cornerTable[T]{plan: new(Plan), quarters: make([]T, 5), misses: make([]T, len(monomials))}
	for k := range t.quarters {
		m.arithmetic.SetBig(&t.quarters[k], big.NewFloat(float64(k)/4))
	}
	sets := make([][]Pair, 1<<n)
	for i, monomial := range monomials {
		set, quarters := replacement(monomial)
		sets[set] = append(sets[set], Pair{int32(i), quarters})
		m.arithmetic.Set(&t.misses[i], &t.quarters[4-quarters])
	}
	for _, pairs := range sets {
		if pairs == nil {
			pairs = []Pair{{}} // a term times no quarters
		}
		t.plan.AddRow(pairs...)
	}
	t.signs = m.signMatrix(1<<n, n, func(v int) int { return 1 << v })
	for k := range t.characters {
		t.characters[k] = m.signMatrix(1<<k, 1<<k, func(set int) int { return set })
	}
	return t
}

// replacement returns the set S of a monomial, and how many quarters of t^S take its place.
func replacement(monomial []int32) (set uint, quarters int32) {
	var used uint
	for _, v := range monomial {
		set, used = set^1<<v, used|1<<v
	}
	switch spare := len(monomial) - bits.OnesCount(set); {
	case spare == 0:
		return set, 4
	case spare == 2 && used == set:
		return set, 3
	}
	return set, 2
}

// signMatrix has, for each corner, the value there of the product of each column's set of variables.
func (m *machine[T]) signMatrix(corners, columns int, setOf func(column int) int) []T {
	matrix, signs := make([]T, corners*columns), [2]*T{&m.one[0], &m.minusOne[0]}
	for i := range matrix {
		m.arithmetic.Set(&matrix[i], signs[bits.OnesCount(uint(i/columns&setOf(i%columns)))%2])
	}
	return matrix
}
