package taylor

// Restrict re-expands models on parts of their cells, far more cheaply than making new ones.
// The parts are given in each model's own coordinates, and lie within [-1,1]ⁿ. It frees all
// that the encloser returned before, so the models and parts must be the caller's own copy.
func (e *Encloser[T]) Restrict(models Models[T], parts Cells[T]) Models[T] {
	m, lanes := e.machine, parts.Lanes
	m.release(mark{})
	tables := m.list(m.basis.variables)
	for v := range tables {
		tables[v] = m.shiftTable(row(parts.Center, v, lanes), row(parts.Radius, v, lanes))
	}
	restricted := Models[T]{Outputs: make([]Model[T], len(models.Outputs)), ranges: models.ranges}
	for k, p := range models.Outputs {
		restricted.Outputs[k] = m.shifted(p, tables)
	}
	return restricted
}

// shifted substitutes c + h·t for each variable in turn. As |c|+h ≤ 1, that does not enlarge
// the sum of the coefficients' magnitudes. Each turn rounds a term at most 2·degree times in
// the table and degree+1 times in the sum.
func (m *machine[T]) shifted(p Model[T], tables [][]T) Model[T] {
	rem := m.mulAddUp(m.size(p), m.gamma(len(tables)*(3*p.Degree+1)), p.Rem)
	coef, spaces := p.Coef, [2][]T{m.take(len(p.Coef)), m.take(len(p.Coef))}
	for v, table := range tables {
		m.arithmetic.Convolve(spaces[v%2], coef, table, p.lanes(), m.basis.shift(v, p.Degree))
		coef = spaces[v%2]
	}
	return Model[T]{p.Degree, coef, rem}
}

// triangle is the row of the shift table that holds the coefficient of t^k in (c+ht)^j.
func triangle(j, k int) int { return j*(j+1)/2 + k }

func (m *machine[T]) shiftTable(c, h []T) []T {
	lanes, order := len(c), m.basis.order
	table, factor := m.take(triangle(order+1, 0)*lanes), m.take(2*lanes)
	m.copyTo(table[:lanes], m.one)
	m.copyTo(factor[:lanes], c)
	m.copyTo(factor[lanes:], h)
	for j := 1; j <= order; j++ {
		power := func(j int) []T { return table[triangle(j, 0)*lanes : triangle(j+1, 0)*lanes] }
		m.arithmetic.Convolve(power(j), power(j-1), factor, lanes, m.basis.nextPower(j))
	}
	return table
}

// nextPower plans the product of a polynomial of degree j-1 in one variable with a linear one.
func (b *basis) nextPower(j int) *Plan {
	return b.plan(planKey{kind: shiftTablePlan, a: j}, func() [][]Pair {
		rows := make([][]Pair, j+1)
		for k := range int32(j) {
			rows[k] = append(rows[k], Pair{k, 0})
			rows[k+1] = append(rows[k+1], Pair{k, 1})
		}
		return rows
	})
}

// shift plans the substitution for variable v in a polynomial of the given degree.
func (b *basis) shift(v, degree int) *Plan {
	return b.plan(planKey{kind: shiftPlan, a: v, b: degree}, func() [][]Pair {
		rows := make([][]Pair, b.size(degree))
		for i := range rows {
			k := 0
			for _, variable := range b.monomials[i] {
				if int(variable) == v {
					k++
				}
			}
			for source, j := int32(i), k; ; source, j = b.times[source][v], j+1 {
				rows[i] = append(rows[i], Pair{source, int32(triangle(j, k))})
				if len(b.monomials[source]) == degree {
					break
				}
			}
		}
		return rows
	})
}
