package taylor

import "github.com/minwidth/minwidth/activation"

// This file lists the functions that others are spelled in. A new one needs no entry here.

// kernels holds the primitives that an Arithmetic encloses.
var kernels = map[activation.Kind]Function{
	activation.Exp: Exp, activation.Expm1: Expm1, activation.Log: Log, activation.Log1p: Log1p,
	activation.Sqrt: Sqrt, activation.Sin: Sin, activation.Cos: Cos, activation.Atan: Atan,
	activation.Tanh: Tanh, activation.Erf: Erf,
}

// FunctionOf returns the Function that is a, if there is one.
func FunctionOf(a activation.Activation) (Function, bool) {
	f, ok := kernels[a.Kind()]
	return f, ok
}

// tuned returns the approximant of a primitive, or of a function for which one has been worked out
// by hand. For any other it returns nil.
func (m *machine[T]) tuned(a activation.Activation) function[T] {
	if base, order := a.Base(); base.Kind() == activation.Sinc {
		return m.orImage(func(m *machine[T], x ball[T]) approximant[T] {
			return m.fromSeries(m.sincSeries(x.mid, order, m.seriesLength()), x)
		}, a)
	}
	switch a.Kind() {
	case activation.Cbrt:
		return m.orImage((*machine[T]).cubeRoot, a)
	case activation.Softplus:
		return m.stretched((*machine[T]).softplus, a.Standard().Out)
	}
	return map[activation.Kind]function[T]{
		activation.Exp: (*machine[T]).exp, activation.Expm1: (*machine[T]).expm1,
		activation.Log: (*machine[T]).log, activation.Log1p: (*machine[T]).log1p,
		activation.Sqrt: (*machine[T]).squareRoot, activation.Reciprocal: (*machine[T]).reciprocal,
		activation.Sin: (*machine[T]).sin, activation.Cos: (*machine[T]).cos,
		activation.Atan: (*machine[T]).atan, activation.Erf: (*machine[T]).erf,
		activation.Tanh: (*machine[T]).tanh, activation.Sigmoid: (*machine[T]).sigmoid,
		activation.GELU: (*machine[T]).gelu, activation.GELUTanh: (*machine[T]).geluTanh,
	}[a.Kind()]
}

// primitiveImage is the image of a function without a formula.
func primitiveImage[T any](a activation.Activation) imager[T] {
	f, isKernel := FunctionOf(a)
	switch base, order := a.Base(); {
	case isKernel && a.Monotone():
		return func(m *machine[T], x span[T]) span[T] { return m.increasingImage(f, x) }
	case isKernel:
		return func(m *machine[T], x span[T]) span[T] { return m.waveImage(f, x) }
	case a.Kind() == activation.Reciprocal:
		return (*machine[T]).spanInverse
	case a.Kind() == activation.Cbrt:
		return func(m *machine[T], x span[T]) span[T] {
			return span[T]{m.lower(m.cubeRootAt(x.low)), m.upper(m.cubeRootAt(x.high))}
		}
	case base.Kind() == activation.Sinc:
		return func(m *machine[T], x span[T]) span[T] {
			b := m.ballOf(x)
			q := m.truncated(m.sincSeries(b.mid, order, 2), b.rad)
			return m.spanOf(ball[T]{q.coef[0], m.mulAddUp(q.coef[1], b.rad, q.err)})
		}
	}
	panic("taylor: " + a.String() + " has neither a formula nor a series")
}

func (m *machine[T]) increasingImage(f Function, x span[T]) span[T] {
	if x.isPoint() {
		return m.spanOf(m.at(f, x.low))
	}
	return span[T]{m.lower(m.at(f, x.low)), m.upper(m.at(f, x.high))}
}

// waveImage is for Sin and Cos. A span shorter than π has at most one turn, so there is no maximum
// inside it if f falls at its start or rises at its end, and likewise for a minimum.
func (m *machine[T]) waveImage(f Function, x span[T]) span[T] {
	if x.isPoint() {
		return m.spanOf(m.at(f, x.low))
	}
	slope := func(at []T) span[T] {
		if f == Sin {
			return m.spanOf(m.at(Cos, at))
		}
		return m.spanNeg(m.spanOf(m.at(Sin, at)))
	}
	start, end, whole := slope(x.low), slope(x.high), span[T]{m.neg(m.one), m.one}
	y := m.hull(m.spanOf(m.at(f, x.low)), m.spanOf(m.at(f, x.high)))
	y.high = m.pick(m.tiny, m.max(m.neg(start.high), end.low), y.high, whole.high)
	y.low = m.pick(m.tiny, m.max(start.low, m.neg(end.high)), y.low, whole.low)
	return m.pickSpan(m.subUp(x.high, x.low), m.fraction(3, 1).mid, y, whole)
}
