package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// Parts reaches the pieces of which approximants are built. A model in one variable stands for
// an approximant, and one of degree 0 for a ball.
type Parts[T any] struct{ m *machine[T] }

func NewParts[T any](a Arithmetic[T], order int) Parts[T] { return Parts[T]{newMachine(a, 1, order)} }

func asBall[T any](p Model[T]) ball[T] { return ball[T]{p.Coef, p.Rem} }

func asApproximant[T any](p Model[T]) approximant[T] {
	q := approximant[T]{err: p.Rem}
	for k := range p.Degree + 1 {
		q.coef = append(q.coef, row(p.Coef, k, p.lanes()))
	}
	return q
}

// asFunction is approximated by p on every ball.
func asFunction[T any](p Model[T]) function[T] {
	return func(*machine[T], ball[T]) approximant[T] { return asApproximant(p) }
}

func (p Parts[T]) model(q approximant[T], x Model[T]) Model[T] {
	result := Model[T]{Degree: q.degree(), Coef: make([]T, len(q.coef)*x.lanes()), Rem: p.m.full(q.err, x.lanes())}
	for k, c := range q.coef {
		p.m.copyTo(row(result.Coef, k, x.lanes()), c)
	}
	return result
}

func (p Parts[T]) Sum(f, g, x Model[T]) Model[T] {
	return p.model(p.m.sum(asApproximant(f), asApproximant(g), x.Rem), x)
}

func (p Parts[T]) Multiple(f, k, x Model[T]) Model[T] {
	return p.model(p.m.multiple(asApproximant(f), asBall(k), x.Rem), x)
}

func (p Parts[T]) TimesArgument(f, x Model[T]) Model[T] {
	return p.model(p.m.timesArgument(asApproximant(f), asBall(x)), x)
}

func (p Parts[T]) Line(slope, intercept, x Model[T]) Model[T] {
	return p.model(p.m.line(asBall(slope), asBall(intercept), asBall(x)), x)
}

func (p Parts[T]) After(f, g, x Model[T]) Model[T] {
	return p.model(p.m.after(asFunction(f), asApproximant(g), asBall(x)), x)
}

func (p Parts[T]) Product(f, g, x Model[T], top int) Model[T] {
	return p.model(p.m.truncatedProduct(asApproximant(f), asApproximant(g), top, x.Rem), x)
}

func (p Parts[T]) Composed(f, g, x Model[T]) Model[T] {
	return p.model(p.m.composed(asFunction(f), asApproximant(g), asBall(x)), x)
}

// Secant is for a function whose pieces meet at 0, the centre of x. They are approximated by f and
// by g, on the two halves of x.
func (p Parts[T]) Secant(f, g, x Model[T]) Model[T] {
	m := p.m
	half, pieces := m.mul(x.Rem, m.half), division[T]{joints: []span[T]{{m.zero, m.zero}}}
	local, parts := []approximant[T]{asApproximant(f), asApproximant(g)}, []ball[T]{{m.neg(half), half}, {half, half}}
	return p.model(m.secant(pieces, local, parts, asBall(x)), x)
}

// Spans applies each operation on spans to two that are given by their ends, and names it by its formula.
func (p Parts[T]) Spans(x, y [2][]T) map[string][2][]T {
	m, a, b := p.m, span[T]{x[0], x[1]}, span[T]{y[0], y[1]}
	results := map[string][2][]T{}
	for formula, s := range map[string]span[T]{
		"x+y": m.spanAdd(a, b), "x*y": m.spanMul(a, b), "x^2": m.spanSquare(a), "1/x": m.spanInverse(a),
		"3*x": m.spanScale(a, m.factor(big.NewRat(3, 1))), "-x/3": m.spanScale(a, m.factor(big.NewRat(-1, 3))),
		"0.1": m.rationalSpan(big.NewRat(1, 10)), "pi": m.spanAround(interval.New(200).SetPi()),
	} {
		results[formula] = [2][]T{m.full(s.low, len(a.low)), m.full(s.high, len(a.low))}
	}
	return results
}

func (p Parts[T]) Economized(f, x Model[T]) Model[T] {
	return p.model(p.m.economized(asApproximant(f), x.Rem), x)
}

func (p Parts[T]) Compose(f, z Model[T]) Model[T] {
	c, _ := p.m.compose(asFunction(f), z, p.m.take)
	return c.Model
}

func (p Parts[T]) Scaled(f, k Model[T]) Model[T] { return p.m.scaled(f, k.Coef) }

func (p Parts[T]) Hinge(left, right, x Model[T]) Model[T] {
	return p.model(p.m.newHinge(asBall(left), asBall(right)).approximate(p.m, asBall(x)), x)
}

// ReciprocalBound bounds coefficient n of 1/z on the ball.
func (p Parts[T]) ReciprocalBound(x Model[T], n int) []T {
	c := p.m.point(x.Coef)
	return p.m.powerSeries(p.m.ballInverse(c), c, -1, 1, x.Rem, n).next
}

// ELUWithoutHinges loses every hinge, so that no rival takes the place of the lower branch.
func (p Parts[T]) ELUWithoutHinges(beta, x Model[T]) Model[T] {
	lost, turn := p.m.point(p.m.lost), p.m.ballSub(p.m.point(p.m.one), asBall(beta))
	e := elu[T]{beta: asBall(beta), turn: lost, kink: p.m.magnitude(turn), isKinked: true}
	p.m.rectifier = p.m.newHinge(lost, lost)
	return p.model(e.approximate(p.m, asBall(x)), x)
}

// Magnitudes multiplies the bounds on the first layer's |weights| into rows of one block.
func (p Parts[T]) Magnitudes(net *network.Network, rows []T) []T {
	return p.m.applied(p.m.affineOf(&net.Layers[0]).magnitudes, rows, p.m.block)
}

// Input models the only input on some cells of a side.
func (p Parts[T]) Input(side expr.Side, cells Cells[T]) Model[T] {
	e := &Encloser[T]{machine: p.m, box: p.m.box([]expr.Side{side}), values: make([]Model[T], 1)}
	return e.gathered([]slice{{count: 1}}, 1, e.inputs(cells))
}

// Network models the first layer on center ± half, with no error in the input and no target. Those
// would add slack.
func (e *Encloser[T]) Network(center, half []T) Model[T] {
	return e.model(&e.problem.steps[1], inputs[T]{len(center), center, half, e.machine.zero}).Model
}

// Transformed bounds the first layer's weights times errors in the ellipsoid q, of one block.
func (p Parts[T]) Transformed(net *network.Network, q []T) []T {
	shape := ellipsoid[T]{q: q}
	return shape.transform(p.m, p.m.affineOf(&net.Layers[0]), p.m.block)
}
