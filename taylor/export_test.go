package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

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

// Balls applies each operation on balls to x and y, which are models of degree 0. The results
// are named by their formulas.
func Balls[T any](a Arithmetic[T], x, y Model[T]) map[string]Model[T] {
	m := newMachine(a, 1, 1)
	p, q := ball[T]{x.Coef, x.Rem}, ball[T]{y.Coef, y.Rem}
	results := map[string]Model[T]{}
	for formula, b := range map[string]ball[T]{
		"x+y": m.ballAdd(p, q), "x-y": m.ballSub(p, q), "x*y": m.ballMul(p, q), "1/x": m.ballInverse(p),
		"2*x^2+y^2": m.squareTerm([]ball[T]{p, q, p}), "sin(x)": m.atBall(Sin, p),
		"sqrt(abs(x))": {m.zero, m.sqrtUp(m.magnitude(p))},
	} {
		results[formula] = m.constantModel(b, x.lanes())
	}
	return results
}

// Carry starts an ellipsoid from the errors ±local, passes it through the weights of each layer
// with slopes of 1 and no further errors, and bounds what comes out.
func Carry[T any](a Arithmetic[T], net *network.Network, local []T) (bounds []T) {
	m, lanes := newMachine(a, 1, 1), a.Block()
	var shape ellipsoid[T]
	for i := range net.Layers {
		shape.advance(m, m.full(m.one, len(local)), local, lanes)
		l := m.layer(&net.Layers[i])
		bounds = shape.transform(m, &l, lanes)
		local = m.full(m.zero, len(bounds))
	}
	return bounds
}
