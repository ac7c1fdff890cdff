package taylor

import "github.com/minwidth/minwidth/expr"

// Approximate returns the approximant of a node's function on the balls mid ± rad.
func Approximate[T any](a Arithmetic[T], order int, node expr.Node, mid, rad []T) (coef [][]T, err []T) {
	m := newMachine(a, 1, order)
	f := m.step(node).function
	if node.Op == expr.OpDiv {
		f = (*machine[T]).reciprocal
	}
	q := f(m, ball[T]{mid, rad})
	for _, c := range q.coef {
		coef = append(coef, m.full(c, len(mid)))
	}
	return coef, m.full(q.err, len(mid))
}

// Operate applies a node's operation to two models.
func Operate[T any](a Arithmetic[T], variables, order int, node expr.Node, p, q Model[T]) Model[T] {
	m := newMachine(a, variables, order)
	s := m.step(node)
	s.A, s.B = 0, 1
	return calculator[T]{machine: m}.operate(&s, []Model[T]{p, q})
}

// Monomials lists the variables of each monomial, in the order of a model's rows.
func Monomials(variables, degree int) [][]int32 { return newBasis(variables, degree).monomials }
