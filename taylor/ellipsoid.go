package taylor

// ellipsoid holds a layer's error vector e: |λ·e| ≤ √(λᵀQλ) for every λ, with Q symmetric.
// A linear map carries an ellipsoid to an ellipsoid, so unlike a box it does not swell as
// layers turn it. Matrices are stored by rows, each entry a row of lanes.
type ellipsoid[T any] struct {
	q []T
	// image is W·Q·Wᵀ as rounded, each entry within γ·spans[i]·spans[j] of the true one.
	// Both are nil until transform has run for the layer at hand.
	image, spans []T
	// roundings is the k of that γ(k).
	roundings int
}

func (s *ellipsoid[T]) reset() { s.q, s.image = s.q[:0], nil }

// transform applies the layer's weights and bounds each entry of W·e.
//
// |Q[i][j]| ≤ √(Q[i][i]·Q[j][j]), so spans = |W|·√diag(Q) bounds the terms of each sum. The
// rootTiny in spans makes γ·spans[i]·spans[j] cover underflow as well.
func (s *ellipsoid[T]) transform(m *machine[T], l *affine[T], lanes int) []T {
	roots := m.addUp(m.sqrtUp(m.diagonal(s.q, l.weights.cols, lanes)), m.rootTiny)
	s.spans = m.addUp(m.applied(l.magnitudes, roots, lanes), m.rootTiny)
	s.image = m.applied(l.weights, m.applied(l.weights, s.q, l.weights.cols*lanes), lanes)
	s.roundings = 2*l.weights.longest + 1
	rounding := m.mulUp(s.spans, m.gamma(s.roundings))
	return m.sqrtUp(m.mulAddUp(rounding, s.spans, m.diagonal(s.image, l.weights.rows, lanes)))
}

// advance moves on to the errors slope∘(W·e) ± local.
//
// Let A be the part carried over, with A² ≤ λᵀPλ for P = slope∘image∘slope. For any x > 0 and
// total ≥ x + Σlocal, Cauchy-Schwarz gives
//
//	(A + Σ|λ[i]|·local[i])² ≤ total·(A²/x + Σλ[i]²·local[i]),
//
// so Q = (total/x)·P + total·diag(local) serves. It is smallest for x near √trace(P). In the
// same way, errors of γ·t[i]·t[j] in the entries are covered by γ·Σt·diag(t).
func (s *ellipsoid[T]) advance(m *machine[T], slope, local []T, lanes int) {
	n := len(local) / lanes
	total := m.sumUp(local, lanes)
	if cap(s.q) < n*n*lanes {
		s.q = make([]T, n*n*lanes)
	}
	s.q = s.q[:n*n*lanes]
	extra := m.zero
	if s.image == nil {
		m.copyTo(s.q, m.zero)
	} else {
		trace := m.sumUp(m.mul(m.mul(slope, m.diagonal(s.image, n, lanes)), slope), lanes)
		x := m.max(m.sqrt(trace), m.rootTiny)
		total = m.addUp(total, x)
		growth := m.divUp(total, x)
		factors := m.convolve(slope, m.scaleRows(slope, growth, lanes), lanes, m.basis.outer(n))
		m.arithmetic.Convolve(s.q, s.image, factors, lanes, m.basis.symmetric(n))

		t := m.mulAddUp(m.mulAddUp(slope, m.one, m.rootTiny), s.spans, m.rootTiny)
		weight := m.mulUp(m.mulUp(m.sumUp(t, lanes), growth), m.gamma(s.roundings+4))
		extra = m.mulUp(t, m.tile(weight, n, lanes))
	}
	extra = m.mulAddUp(local, m.tile(total, n, lanes), extra)
	for i := range n {
		entry := row(s.q, i*n+i, lanes)
		m.arithmetic.AddUp(entry, entry, row(extra, i, lanes))
	}
	s.image = nil
}

func (m *machine[T]) diagonal(matrix []T, n, lanes int) []T {
	diagonal := m.take(n * lanes)
	for i := range n {
		m.copyTo(row(diagonal, i, lanes), row(matrix, i*n+i, lanes))
	}
	return diagonal
}

// outer plans a[i]·b[j] for i ≥ j, row by row.
func (b *basis) outer(n int) *Plan {
	return b.plan(planKey{kind: outerPlan, a: n}, func() (rows [][]Pair) {
		for i := range int32(n) {
			for j := range i + 1 {
				rows = append(rows, []Pair{{i, j}})
			}
		}
		return rows
	})
}

// symmetric plans an exactly symmetric matrix: the lower triangle of a full one, times a
// triangle laid out by outer, entry by entry.
func (b *basis) symmetric(n int) *Plan {
	return b.plan(planKey{kind: symmetricPlan, a: n}, func() (rows [][]Pair) {
		for i := range int32(n) {
			for j := range int32(n) {
				high, low := max(i, j), min(i, j)
				rows = append(rows, []Pair{{high*int32(n) + low, high*(high+1)/2 + low}})
			}
		}
		return rows
	})
}
