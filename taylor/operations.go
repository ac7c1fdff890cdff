package taylor

// The methods of Arithmetic as expressions. mulUp, divUp, mulAddUp and sumUp take the
// absolute values of their operands.

func (m *machine[T]) neg(a []T) []T {
	dst := m.take(len(a))
	m.arithmetic.Neg(dst, a)
	return dst
}

func (m *machine[T]) abs(a []T) []T {
	dst := m.take(len(a))
	m.arithmetic.Abs(dst, a)
	return dst
}

func (m *machine[T]) sqrt(a []T) []T {
	dst := m.take(len(a))
	m.arithmetic.Sqrt(dst, a)
	return dst
}

func (m *machine[T]) max(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Max(dst, a, b)
	return dst
}

func (m *machine[T]) min(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Min(dst, a, b)
	return dst
}

func (m *machine[T]) add(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Add(dst, a, b)
	return dst
}

func (m *machine[T]) sub(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Sub(dst, a, b)
	return dst
}

func (m *machine[T]) mul(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Mul(dst, a, b)
	return dst
}

func (m *machine[T]) div(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.Div(dst, a, b)
	return dst
}

func (m *machine[T]) addUp(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.AddUp(dst, a, b)
	return dst
}

func (m *machine[T]) subUp(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.SubUp(dst, a, b)
	return dst
}

func (m *machine[T]) subDown(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.SubDown(dst, a, b)
	return dst
}

func (m *machine[T]) mulUp(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.AbsMulUp(dst, a, b)
	return dst
}

func (m *machine[T]) divUp(a, b []T) []T {
	dst := m.take(max(len(a), len(b)))
	m.arithmetic.AbsDivUp(dst, a, b)
	return dst
}

func (m *machine[T]) mulAdd(a, b, c []T) []T {
	dst := m.take(max(len(a), len(b), len(c)))
	m.arithmetic.MulAdd(dst, a, b, c)
	return dst
}

func (m *machine[T]) mulAddUp(a, b, c []T) []T {
	dst := m.take(max(len(a), len(b), len(c)))
	m.arithmetic.AbsMulAddUp(dst, a, b, c)
	return dst
}

// pick is then where a ≤ b, and otherwise elsewhere.
func (m *machine[T]) pick(a, b, then, otherwise []T) []T {
	dst := m.take(max(len(a), len(b), len(then), len(otherwise)))
	m.arithmetic.Select(dst, a, b, then, otherwise)
	return dst
}

func (m *machine[T]) allAtMost(a, b []T) bool { return m.arithmetic.AllLessEqual(a, b) }

// tighter is the smaller of two upper bounds, and the second if the first is lost.
func (m *machine[T]) tighter(a, b []T) []T { return m.pick(a, b, a, b) }

// orElse is a, and b where a is NaN.
func (m *machine[T]) orElse(a, b []T) []T { return m.pick(a, a, a, b) }

// positive loses the lanes that are not positive.
func (m *machine[T]) positive(a []T) []T { return m.pick(a, m.zero, m.lost, a) }

// sumUp bounds the sum of the absolute values of zero or more rows.
func (m *machine[T]) sumUp(rows []T, lanes int) []T {
	if len(rows) == 0 {
		return m.zero
	}
	dst := m.take(lanes)
	m.arithmetic.AbsSumUp(dst, rows)
	return dst
}

// sqrtUp bounds the square root: the rounded one is short by at most u times itself.
func (m *machine[T]) sqrtUp(a []T) []T {
	root := m.sqrt(a)
	return m.mulAddUp(root, m.unit, root)
}

// powerUp bounds |a|^n for n ≥ 1.
func (m *machine[T]) powerUp(a []T, n int) []T {
	power := m.abs(a)
	for range n - 1 {
		m.arithmetic.AbsMulUp(power, power, a)
	}
	return power
}

func (m *machine[T]) matMul(w, src []T, rows, cols, lanes int) []T {
	dst := m.take(len(src) / cols * rows)
	m.arithmetic.MatMul(dst, w, src, rows, cols, lanes)
	return dst
}

func (m *machine[T]) convolve(a, b []T, lanes int, plan *Plan) []T {
	dst := m.take(len(plan.ends) * lanes)
	m.arithmetic.Convolve(dst, a, b, lanes, plan)
	return dst
}

// spread makes a row of each value. Multiplying by one is exact.
func (m *machine[T]) spread(values []T, lanes int) []T {
	return m.matMul(values, m.allOnes(lanes), len(values), 1, lanes)
}

// tile repeats a row.
func (m *machine[T]) tile(a []T, rows, lanes int) []T {
	return m.matMul(m.allOnes(rows), m.full(a, lanes), rows, 1, lanes)
}

// scaleRows multiplies each row by k, rounding once.
func (m *machine[T]) scaleRows(rows, k []T, lanes int) []T {
	if len(k) == m.block {
		return m.mul(rows, k)
	}
	return m.convolve(rows, k, lanes, m.basis.scaling(len(rows)/lanes))
}
