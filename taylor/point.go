package taylor

// Values are the errors at points. Each field has one row.
type Values[T any] struct {
	// Lower is at most the largest of the outputs' errors, unless it is lost.
	Lower []T
	// Noise is a hint: how far rounding blurs the errors.
	Noise []T
	// Outside is negative only if the point meets every constraint strictly, and Inside only
	// if it breaks one. Both are nil when there are no constraints. Outside says nothing of
	// a constraint that is undefined at the point: the caller must have ruled that out.
	Outside, Inside []T
}

// Evaluate bounds the errors at the centres of the cells. It frees all that the encloser,
// which must have order 0, returned before.
func (e *Encloser[T]) Evaluate(points Cells[T]) Values[T] {
	m, models := e.machine, e.Enclose(points)
	values := Values[T]{Lower: m.zero, Noise: m.zero}
	for _, p := range models.Errors {
		values.Lower = m.max(values.Lower, m.distanceFromZero(ball[T]{p.Coef, p.Rem}))
		values.Noise = m.max(values.Noise, p.Rem)
	}
	for i, g := range models.Constraints {
		high, low := m.addUp(g.Coef, g.Rem), m.subUp(g.Rem, g.Coef)
		if i == 0 {
			values.Outside, values.Inside = high, low
		}
		values.Outside, values.Inside = m.max(values.Outside, high), m.min(values.Inside, low)
	}
	return values
}
