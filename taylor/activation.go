package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

func (m *machine[T]) rational(r *big.Rat) ball[T] { return m.enclose(expr.FromRat(r)) }

// activation returns a function that any machine of the same arithmetic can call. Layers in a
// row share one, since its constants outweigh those of a narrow layer.
func (m *machine[T]) activation(a activation.Activation) function[T] {
	if m.latest.function == nil || !a.Equal(m.latest.source) {
		m.latest.source, m.latest.function = a, m.newActivation(a)
	}
	return m.latest.function
}

func (m *machine[T]) newActivation(a activation.Activation) function[T] {
	defer m.release(m.mark())
	params := a.Params()
	switch a.Kind() {
	case activation.Identity:
		return (*machine[T]).identity
	case activation.ReLU:
		return (*machine[T]).relu
	case activation.LeakyReLU:
		return m.newHinge(m.rational(params[0]), m.point(m.one)).approximate
	case activation.HardTanh:
		return m.clip(big.NewRat(-1, 1), big.NewRat(1, 1))
	case activation.ReLU6:
		return m.clip(new(big.Rat), big.NewRat(6, 1))
	case activation.Clip:
		return m.clip(params[0], params[1])
	case activation.ELU:
		return m.newELU(m.rational(params[0])).approximate
	case activation.CELU:
		return m.stretched(m.newELU(m.point(m.one)).approximate, params[0])
	case activation.SELU:
		elu, lambda := m.newELU(m.rational(params[1])), m.rational(params[0])
		return func(m *machine[T], x ball[T]) approximant[T] {
			return m.multiple(elu.approximate(m, x), lambda, x.rad)
		}
	case activation.Softplus:
		return m.stretched((*machine[T]).softplus, new(big.Rat).Inv(params[0]))
	case activation.Tanh:
		return (*machine[T]).tanh
	case activation.Sigmoid:
		return (*machine[T]).sigmoid
	case activation.GELU:
		return (*machine[T]).gelu
	case activation.GELUTanh:
		return (*machine[T]).geluTanh
	}
	panic("taylor: no approximant for " + a.String())
}

// stretched is z ↦ scale·f(z/scale).
func (m *machine[T]) stretched(f function[T], scale *big.Rat) function[T] {
	if scale.Cmp(big.NewRat(1, 1)) == 0 {
		return f
	}
	outer, inner := m.rational(scale), m.rational(new(big.Rat).Inv(scale))
	return func(m *machine[T], x ball[T]) approximant[T] {
		return m.multiple(m.after(f, m.line(inner, m.point(m.zero), x), x), outer, x.rad)
	}
}

// clip is min(max(z, low), high), where a nil end is infinite. Taking the hinges in turn,
// and not as a difference, keeps a huge argument's rounding out of a flat result.
func (m *machine[T]) clip(low, high *big.Rat) function[T] {
	floor := function[T]((*machine[T]).identity)
	if low != nil {
		floor = m.rectifier.moved(m.rational(low))
	}
	if high == nil {
		return floor
	}
	ceiling := m.newHinge(m.point(m.one), m.point(m.zero)).moved(m.rational(high))
	return func(m *machine[T], x ball[T]) approximant[T] { return m.after(ceiling, floor(m, x), x) }
}

// run is a stretch of neighbouring neurons with one activation.
type run[T any] struct {
	neurons  int
	function function[T]
}

// sideBySide applies each run's function to its own neurons.
func sideBySide[T any](runs []run[T], neurons int) function[T] {
	if len(runs) == 1 {
		return runs[0].function
	}
	return func(m *machine[T], x ball[T]) approximant[T] {
		total := len(x.mid)
		q := approximant[T]{coef: m.list(m.basis.order + 1), err: m.take(total)}
		for k := range q.coef {
			q.coef[k] = m.take(total)
		}
		start, degree := 0, 0
		for _, r := range runs {
			end, before := start+r.neurons*total/neurons, m.mark()
			part := r.function(m, ball[T]{x.mid[start:end], x.rad[start:end]})
			for k := range q.coef {
				m.copyTo(q.coef[k][start:end], m.coefficient(part, k))
			}
			m.copyTo(q.err[start:end], part.err)
			start, degree = end, max(degree, part.degree())
			m.release(before)
		}
		q.coef = q.coef[:degree+1]
		return q
	}
}
