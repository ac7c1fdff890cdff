package machine

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Apply makes one layer in which the activation itself stands for max(·, 0) in the hinges. They
// take the neurons of the last registers, which end as 0.
//
// The other registers are shrunk about a point α where σ is smooth, so that
// (σ(α + h·z) - σ(α)) / (h·σ'(α)) gives z back, the more exactly the smaller h is.
func (m *Machine) Apply(terms ...Hinge) {
	if m.broken {
		return
	}
	act := m.Member()
	sigma := act.Estimate()
	alpha, carried := straightest(sigma), m.Width-len(terms)
	gain := (sigma(alpha+m.Fineness/2) - sigma(alpha-m.Fineness/2)) / m.Fineness
	rows, values := make([]Form, m.Width), make([]Form, m.Width)
	for i := range carried {
		rows[i] = m.resolve(m.Register(i))
		lo, hi := m.rangeOf(rows[i])
		in := m.Fineness / (hi - lo)
		middle := (lo + hi) / 2
		floats.Scale(in, rows[i])
		rows[i][len(rows[i])-1] += alpha - in*middle
		values[i] = m.Line(i, 1/(in*gain), middle-sigma(alpha)/(in*gain))
	}
	for t, term := range terms {
		rows[carried+t], values[carried+t] = m.resolve(term.Side), m.Form(0)
		for i, push := range term.Push[:carried] {
			values[i][carried+t] = push
		}
	}
	m.emit(rows, act)
	m.registers = values
}

// straightest returns the one of a few points at which sigma bends least for its slope.
func straightest(sigma func(float64) float64) (best float64) {
	const h = 1.0 / 64
	least := math.Inf(1)
	for scale := 1.0; scale < 1e12 && !(least < 1); scale *= 8 {
		for _, alpha := range []float64{0, scale, -scale} {
			below, at, above := sigma(alpha-h), sigma(alpha), sigma(alpha+h)
			if bend := (math.Abs(above-2*at+below) + 1e-15) / math.Abs(above-below); bend < least {
				best, least = alpha, bend
			}
		}
	}
	return best
}
