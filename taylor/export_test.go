package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
)

// Approximate returns the approximant of a node's function on the balls mid ± rad.
func Approximate[T any](a Arithmetic[T], order int, node expr.Node, mid, rad []T) (coef [][]T, err []T) {
	m := newMachine(a, 1, order)
	q := m.activation(node.Act)(m, ball[T]{mid, rad})
	for _, c := range q.coef {
		coef = append(coef, m.full(c, len(mid)))
	}
	return coef, m.full(q.err, len(mid))
}

// Knee returns the approximant of an ELU across its knee, which no rival can hide.
func Knee[T any](a Arithmetic[T], beta *big.Rat, fits bool, mid, rad []T) (coef [][]T, err []T) {
	m, x := newMachine(a, 1, 2), ball[T]{mid, rad}
	m.fitsKnees = fits
	q := m.newELU(beta).acrossKnee(m, x)
	return q.coef, q.err
}

// Image returns the image of a function on [low, high].
func Image[T any](a Arithmetic[T], f activation.Activation, low, high []T) (least, most []T) {
	m := newMachine(a, 1, 1)
	y := m.imageOf(f)(m, span[T]{low, high})
	return m.full(y.low, len(low)), m.full(y.high, len(low))
}

// Slopes returns a ball round the slopes of a function on [low, high].
func Slopes[T any](a Arithmetic[T], f activation.Activation, low, high []T) (mid, rad []T) {
	m := newMachine(a, 1, 1)
	s := m.slopes(f)(m, low, high)
	return m.full(s.mid, len(low)), m.full(s.rad, len(low))
}

// Operate applies a node's operation to two models.
func Operate[T any](a Arithmetic[T], variables, order int, node expr.Node, p, q Model[T]) Model[T] {
	b := graph.NewBuilder(2)
	operands := []graph.ID{b.Gather(graph.Entry{Index: 0}), b.Gather(graph.Entry{Index: 1})}
	g := b.Finish(graph.Entry{Node: b.Operate(node, operands[:node.Op.Arity()]...)})
	problem := Compile(a, &graph.Problem{Graph: g})
	e := &Encloser[T]{machine: newMachine(a, variables, order), problem: problem, values: make([]Model[T], len(problem.steps))}
	copy(e.values[1:], []Model[T]{p, q})
	for i := 1 + node.Op.Arity(); i < len(problem.steps); i++ {
		e.values[i] = e.model(&problem.steps[i], inputs[T]{lanes: p.lanes()}).Model
	}
	return e.values[len(e.values)-1]
}

func (m *machine[T]) affineOf(l *network.Layer) *affine[T] {
	return m.newAffine(graph.Dense(l.Outputs, l.Inputs, l.Weights), l.Bias, 0)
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
		bounds = shape.transform(m, m.affineOf(&net.Layers[i]), lanes)
		local = m.full(m.zero, len(bounds))
	}
	return bounds
}

// LastStep models a problem whose steps are a constant, its only input and one operation, given x.
func LastStep[T any](a Arithmetic[T], p *graph.Problem, x Model[T]) Model[T] {
	problem, cells := Compile(a, p), inputs[T]{lanes: x.lanes()}
	e := &Encloser[T]{machine: newMachine(a, 1, 1), problem: problem, values: make([]Model[T], len(problem.steps))}
	e.values[1], e.values[2] = e.model(&problem.steps[1], cells).Model, x
	return e.model(&problem.steps[3], cells).Model
}

// Range returns the ends of an output's range.
func (m Models[T]) Range(output int) (low, high []T) {
	return m.ranges[output].low, m.ranges[output].high
}

// AffineAt encloses the first layer's sums at x, of one block, in a model of degree 0.
func AffineAt[T any](a Arithmetic[T], net *network.Network, x []T) Model[T] {
	m := newMachine(a, 1, 1)
	return m.constantModel(m.affineAt(m.affineOf(&net.Layers[0]), x, m.block), m.block)
}

// TanhSeries returns n coefficients of tanh(z/scale) at x, as models of degree 0.
func TanhSeries[T any](a Arithmetic[T], x []T, scale, n int) (terms []Model[T]) {
	m := newMachine(a, 1, 1)
	for _, term := range m.tanhSeries(m.point(x), scale, n).terms {
		terms = append(terms, m.constantModel(term, len(x)))
	}
	return terms
}

// RemainderOnRange is that of a lost model, once it is replaced by the range from low to high.
func RemainderOnRange[T any](a Arithmetic[T], low, high []T) []T {
	m := newMachine(a, 1, 1)
	lost := composition[T]{m.constantModel(ball[T]{m.lost, m.lost}, len(low)), m.zero, m.lost}
	return m.orValues(lost, m.ballOf(span[T]{low, high})).Rem
}

// Parabola says that ReLU(z) - z·(bend·z + slope) is within rad of mid, for each z in the ball x.
func Parabola[T any](a Arithmetic[T], x Model[T]) (bend, slope, mid, rad []T) {
	m := newMachine(a, 1, 2)
	m.fitsKnees = true
	p := m.rectifierParabola(m.chord(asBall(x)))
	return p.bend, p.slope, p.rest.mid, p.rest.rad
}

// ArchPeak bounds g·t - bend·t² for t from 0 to end.
func ArchPeak[T any](a Arithmetic[T], g, bend, end []T) []T {
	_, high := newMachine(a, 1, 2).rangeOfArch(g, g, bend, end)
	return high
}
