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
	if low, high, ok := a.Clamp(); ok {
		return m.clip(low, high)
	}
	if left, ok := a.Hinge(); ok {
		return m.newHinge(m.rational(left), m.point(m.one)).approximate
	}
	if e, ok := a.Exponential(); ok {
		return m.exponential(e)
	}
	if f := m.tuned(a); f != nil {
		return f
	}
	return m.derived(a)
}

// exponential writes e as Slope·elu(Rate·z)/Rate.
func (m *machine[T]) exponential(e activation.Exponential) function[T] {
	beta := new(big.Rat).Mul(e.Scale, e.Rate)
	f := m.stretched(m.newELU(beta.Quo(beta, e.Slope)).approximate, new(big.Rat).Inv(e.Rate))
	if e.Slope.Cmp(big.NewRat(1, 1)) == 0 {
		return f
	}
	slope := m.rational(e.Slope)
	return func(m *machine[T], x ball[T]) approximant[T] { return m.multiple(f(m, x), slope, x.rad) }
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
	if low != nil && low.Sign() == 0 && high == nil {
		return (*machine[T]).relu
	}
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
