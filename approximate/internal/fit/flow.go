package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Softness is the t of a smooth unit's function 2·(exp(-t·s) - 1 + t·s)/t², which is ELU's
// departure from the identity, and is s² to first order. Weights grow as 1/t².
const Softness = 1.0 / 64

// drag is the multiple of its normal by which a dragging unit pushes what it reads.
const drag = -Softness / 2

// Unit is the map v ↦ v + Push·max(Normal·v + Offset, 0), or with a smooth function of that maximum.
// Normal spans the registers that a flow reads, and Push those that it writes.
type Unit struct {
	Normal, Push []float64
	Offset       float64
}

// Shape says what the units of a flow may do.
type Shape struct {
	// The units read the first Read of Width registers, and write those from Write on.
	Width, Read, Write int
	// Smooth units push by the function of [Softness].
	Smooth bool
	// Dragging units are smooth, and are made in the registers that they read. So they also move
	// those along the normal, until the side has fallen by Softness/2 times their function.
	Dragging bool
	// Shears keep volume: a unit's Push is orthogonal to its Normal.
	Shears bool
}

// Couplings is the shape whose units read the inputs and add to one register for each output.
func Couplings(inputs, outputs int) Shape {
	return Shape{Width: inputs + outputs, Read: inputs, Write: inputs}
}

// Invertible is the shape whose units read and write every register, and can be undone.
func Invertible(width int, shears bool) Shape {
	return Shape{Width: width, Read: width, Shears: shears}
}

// Flow puts the input in its first registers and 0 in the others, and applies its units in order.
type Flow struct {
	Shape
	Units []Unit
	// Readout has for each output the coefficients of the registers, and then a constant. It reads
	// registers that no unit writes as they were at first.
	Readout [][]float64
}

func (f *Flow) clone() *Flow {
	g := &Flow{Shape: f.Shape}
	for _, u := range f.Units {
		g.Units = append(g.Units, Unit{slices.Clone(u.Normal), slices.Clone(u.Push), u.Offset})
	}
	for _, row := range f.Readout {
		g.Readout = append(g.Readout, slices.Clone(row))
	}
	return g
}

// pass holds one evaluation of a flow.
type pass struct {
	v, out []float64
	// sides has the value of each unit's side, states the registers that it read, and last
	// those that one more unit would read.
	sides, states, last []float64
}

func (f *Flow) newPass() *pass { return f.Shape.newPass(len(f.Units), len(f.Readout)) }

func (s *Shape) newPass(units, outputs int) *pass {
	return &pass{
		v: make([]float64, s.Width), out: make([]float64, outputs),
		sides: make([]float64, units), states: make([]float64, units*s.Read), last: make([]float64, s.Read),
	}
}

func (f *Flow) run(p *pass, input []float64) {
	clear(p.v)
	copy(p.v, input)
	read, written := p.v[:f.Read], p.v[f.Write:]
	for j := range f.Units {
		u, state := &f.Units[j], p.states[j*f.Read:][:f.Read]
		s := u.Offset
		for i, x := range read {
			s += u.Normal[i] * x
			state[i] = x
		}
		if p.sides[j] = s; s > 0 {
			h, _ := f.hinge(s)
			for i, push := range u.Push {
				written[i] += h * push
			}
			if f.Dragging {
				floats.AddScaled(read, h*drag, u.Normal)
			}
		}
	}
	copy(p.last, read)
	copy(p.v[:f.Write], input)
	for k, row := range f.Readout {
		p.out[k] = row[f.Width] + floats.Dot(row[:f.Width], p.v)
	}
}

// hinge returns the value and the slope of a unit's function at s > 0.
func (s *Shape) hinge(side float64) (value, slope float64) {
	if s.Smooth {
		fall := math.Expm1(-Softness * side)
		return 2 * (fall + Softness*side) / (Softness * Softness), -2 * fall / Softness
	}
	return side, 1
}

// seed sets gradient to c times that of output k by the registers after the last unit.
func (f *Flow) seed(gradient []float64, c float64, k int) {
	floats.ScaleTo(gradient, c, f.Readout[k][:f.Width])
	clear(gradient[:f.Write])
}

// back takes a gradient by the registers from after unit j to before it, and returns the
// gradient by the unit's side.
func (f *Flow) back(p *pass, j int, gradient []float64) float64 {
	if p.sides[j] <= 0 {
		return 0
	}
	u, bySide := &f.Units[j], 0.0
	for i, push := range u.Push {
		bySide += push * gradient[f.Write+i]
	}
	if f.Dragging {
		bySide += drag * floats.Dot(u.Normal, gradient[:f.Read])
	}
	_, slope := f.hinge(p.sides[j])
	bySide *= slope
	for i, a := range u.Normal {
		gradient[i] += bySide * a
	}
	return bySide
}

// tidy gives u a normal of length 1, and the nearest push that the shape allows.
func (s *Shape) tidy(u *Unit) {
	const leastRatio = 0.02
	length := floats.Norm(u.Normal, 2)
	floats.Scale(1/length, u.Normal)
	if s.Smooth {
		return
	}
	u.Offset /= length
	floats.Scale(length, u.Push)
	if s.Write > 0 {
		return
	}
	ratio := 1 + floats.Dot(u.Normal, u.Push)
	allowed := min(max(ratio, leastRatio), 1/leastRatio)
	if s.Shears {
		allowed = 1
	}
	floats.AddScaled(u.Push, allowed-ratio, u.Normal)
}
