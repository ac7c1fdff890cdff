package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
)

// tanhTable gives the coefficients of tanh(z/scale), from the first on, as polynomials in its value T.
// They follow from dT/dz = (1-T²)/scale.
type tanhTable[T any] struct {
	// matrix has a row for each coefficient, and a column for each power of T.
	matrix []T
	// On [-1,1] each polynomial is no steeper than its slope, and is evaluated to within its rounding.
	slopes, roundings [][]T
	next              []T
}

// tanhSeries has n ≥ 2 terms of tanh(z/scale).
func (m *machine[T]) tanhSeries(x ball[T], scale, n int) series[T] {
	table, lanes := m.tanhTable(scale, n), len(x.mid)
	s := series[T]{m.ballList(n), table.next}
	if scale == 1 {
		s.terms[0] = m.at(Tanh, x.mid)
	} else {
		s.terms[0] = m.atBall(Tanh, m.ballMul(m.point(x.mid), m.fraction(1, scale)))
	}
	powers := m.take((n + 1) * lanes)
	m.copyTo(powers[:lanes], m.one)
	// Moving the value into [-1,1] brings it no further from the truth, and keeps each power there.
	value := m.copyTo(row(powers, 1, lanes), m.max(m.min(s.terms[0].mid, m.one), m.minusOne))
	for j := 2; j <= n; j++ {
		m.arithmetic.Mul(row(powers, j, lanes), row(powers, j-1, lanes), value)
	}
	mids := m.matMul(table.matrix, powers, n-1, n+1, lanes)
	for k := range n - 1 {
		s.terms[k+1] = ball[T]{row(mids, k, lanes), m.mulAddUp(s.terms[0].rad, table.slopes[k], table.roundings[k])}
	}
	return s
}

func (m *machine[T]) tanhTable(scale, n int) *tanhTable[T] {
	key := [2]int{scale, n}
	if m.tanhTables[key] == nil {
		m.tanhTables[key] = m.newTanhTable(scale, n)
	}
	return m.tanhTables[key]
}

func (m *machine[T]) newTanhTable(scale, n int) *tanhTable[T] {
	defer m.release(m.mark())
	exact := m.encloseAll(tanhPolynomials(scale, n))
	t := &tanhTable[T]{matrix: exact.mid[:(n-1)*(n+1)], next: m.lasting(m.tanhNext(scale, n))}
	rowSum := func(matrix []T, k int) []T { return m.sumUp(m.spread(row(matrix, k-1, n+1), m.block), m.block) }
	sizes := m.magnitude(exact)
	for k := 1; k < n; k++ {
		// Coefficient k has the degree k+1, so a term is rounded k times as a power, and n+1 times in the sum.
		t.slopes = append(t.slopes, m.lasting(m.mulUp(rowSum(sizes, k), m.dyadic(int64(k+1), 0))))
		t.roundings = append(t.roundings, m.lasting(m.mulAddUp(rowSum(sizes, k), m.gamma(k+n+1), rowSum(exact.rad, k))))
	}
	return t
}

// tanhPolynomials lists the exact entries of a tanhTable's matrix.
func tanhPolynomials(scale, n int) []expr.Const {
	entries, divisor := make([]expr.Const, (n-1)*(n+1)), big.NewInt(1)
	derivative := make([]big.Int, n+2)
	derivative[1].SetInt64(1)
	for k := 1; k < n; k++ {
		next := make([]big.Int, n+2)
		for j := 1; j <= k; j++ {
			term := derivative[j].Mul(&derivative[j], big.NewInt(int64(j)))
			next[j-1].Add(&next[j-1], term)
			next[j+1].Sub(&next[j+1], term)
		}
		derivative = next
		divisor.Mul(divisor, big.NewInt(int64(k*scale)))
		for j := k + 1; j >= 0; j -= 2 {
			entries[(k-1)*(n+1)+j] = expr.FromRat(new(big.Rat).SetFrac(&derivative[j], divisor))
		}
	}
	return entries
}
