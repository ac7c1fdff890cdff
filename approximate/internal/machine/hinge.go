package machine

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Hinge is the map v ↦ v + Push·max(Side(v), 0) of the registers.
type Hinge struct {
	Side Form
	Push []float64
}

// Hinge returns the hinge with that side and the leading entries of its push.
func (m *Machine) Hinge(side Form, push ...float64) Hinge {
	return Hinge{side, m.Form(0, push...).Linear()}
}

// Bend makes the hinges in one layer. Each must have the given ratio, which the dialect must
// allow in one layer, and none may push across another's side.
func (m *Machine) Bend(ratio float64, hinges ...Hinge) {
	slope := 1.0
	if m.Style == Kink {
		slope = min(ratio, 1/ratio)
	}
	if m.broken = m.broken || !(slope > 0); m.broken {
		return
	}
	act := m.activation(slope)
	p := profileOf(act)
	forms := make([]Form, len(hinges), m.Width)
	for i, h := range hinges {
		forms[i] = h.Side
	}
	forms = append(forms, m.carried(hinges)...)

	// The neurons are given ranges of one size, which keeps weights moderate and errors round.
	// Afterwards form i has the value out·neuron i + a constant.
	rows, values := m.resolveAll(forms), make([]Form, m.Width)
	size := m.size(p)
	for i, row := range rows {
		lo, hi := m.rangeOf(row)
		in := powerOfTen(size / (hi - lo))
		lift, out := p.straight-roundDown(in*lo, in*(hi-lo)), 1/(in*p.gain)
		if i < len(hinges) {
			in, out = m.bent(act, ratio, powerOfTen(size/max(-lo, hi)))
			lift = 0
		}
		floats.Scale(in, row)
		row[len(row)-1] += lift + p.corner
		values[i] = m.Form(-out*p.corner - lift/in - forms[i][m.Width])
		values[i][i] = out
	}
	m.emit(rows, act)

	linear := make([][]float64, m.Width)
	for i, f := range forms {
		linear[i] = f.Linear()
	}
	inverse, ok := invert(linear)
	if m.broken = m.broken || !ok; m.broken {
		return
	}
	m.registers = values
	for i := range forms {
		forms[i] = m.Form(0, inverse[i]...)
	}
	m.Map(forms)
}

// carried returns independent forms that vanish on every push, by Gauss-Jordan elimination.
func (m *Machine) carried(hinges []Hinge) []Form {
	pushes, pivots := make([][]float64, len(hinges)), make([]int, len(hinges))
	for i, h := range hinges {
		pushes[i] = slices.Clone(h.Push)
	}
	for i, push := range pushes {
		for j, entry := range push {
			if math.Abs(entry) > math.Abs(push[pivots[i]]) {
				pivots[i] = j
			}
		}
		floats.Scale(1/push[pivots[i]], push)
		push[pivots[i]] = 1
		for j, other := range pushes {
			if j != i {
				floats.AddScaled(other, -other[pivots[i]], push)
			}
		}
	}
	var forms []Form
	for j := 0; j < m.Width && len(forms) < m.Width-len(hinges); j++ {
		if !slices.Contains(pivots, j) {
			f := m.Register(j)
			for i, push := range pushes {
				f[pivots[i]] = -push[j]
			}
			forms = append(forms, f)
		}
	}
	return forms
}

// rangeOf returns a generous guess at the range of a row of the next layer. Probes miss more
// of it as the inputs grow in number.
func (m *Machine) rangeOf(row Form) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, probe := range m.probes {
		value := row.At(probe)
		lo, hi = min(lo, value), max(hi, value)
	}
	margin := (hi - lo) * max(0.25, float64(m.inputs)/8)
	if margin <= 1e-12*max(-lo, hi) {
		margin = max(-lo, hi, 1)
	}
	return lo - margin, hi + margin
}

// roundDown returns a short decimal that is below x by at most a tenth of room.
func roundDown(x, room float64) float64 {
	unit := powerOfTen(room / 10)
	return math.Floor(x/unit) * unit
}

// Turn makes one hinge. A Rectifier makes it in the last register, which must be spare. For a Kink
// the ratio must be positive, and a power of the dialect's Ratio if it has one; it takes the
// fewest layers that keep the weights moderate.
func (m *Machine) Turn(h Hinge) {
	if spare := m.Width - 1; m.Style == Rectifier {
		m.Set(spare, h.Side)
		h = m.Hinge(m.Register(spare), h.Push...)
		h.Push[spare] = -1
		m.Bend(0, h)
		return
	}
	const weakest = 0.005
	ratio := 1 + floats.Dot(h.Side.Linear(), h.Push)
	steps := []float64{ratio}
	switch {
	case !(ratio > 0):
		m.broken = true
		return
	case m.Ratio > 0:
		power := int(math.Round(math.Log(ratio) / math.Log(m.Ratio)))
		steps = slices.Repeat([]float64{m.Ratio}, max(power, 0))
		steps = append(steps, slices.Repeat([]float64{1 / m.Ratio}, max(-power, 0))...)
		if power == 0 {
			steps = []float64{m.Ratio, 1 / m.Ratio}
		}
	case math.Abs(ratio-1) < weakest:
		steps = []float64{0.5, 2 * ratio}
	}
	// All but the last step push one way: as the hinge does, unless it is nearly a shear. The last
	// makes up the rest.
	normal, rest, gain := h.Side.Linear(), slices.Clone(h.Push), 1.0
	way := normal
	if ratio < 0.5 || ratio > 2 {
		way = h.Push
	}
	for _, step := range steps[:len(steps)-1] {
		push := floats.ScaleTo(make([]float64, m.Width), (step-1)/floats.Dot(normal, way), way)
		m.Bend(step, Hinge{h.Side, push})
		floats.AddScaled(rest, -gain, push)
		gain *= step
	}
	floats.Scale(1/gain, rest)
	m.Bend(steps[len(steps)-1], Hinge{h.Side, rest})
}

// Strong returns a ratio below 1 that a Kink makes, and undoes, in one layer.
func (d Dialect) Strong() float64 {
	if d.Ratio > 0 {
		return d.Ratio
	}
	return 0.5
}

// invert returns the inverse of the square matrix with these rows, unless it is singular.
func invert(rows [][]float64) ([][]float64, bool) {
	n := len(rows)
	var inverse mat.Dense
	var condition mat.Condition
	if errors.As(inverse.Inverse(mat.NewDense(n, n, slices.Concat(rows...))), &condition) && math.IsInf(float64(condition), 0) {
		return nil, false
	}
	return slices.Collect(slices.Chunk(inverse.RawMatrix().Data, n)), true
}
