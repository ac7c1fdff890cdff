package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/optimize"
)

// descent lowers the sum of |error|^power, plus a small multiple of the squared pushes, which
// spreads the units out and keeps them from cancelling each other. Its parameters are the
// readout's coefficients of the registers that are read and its constants, and then for each
// free unit the normal and offset, if sides move, and the push.
type descent struct {
	points []sample.Point
	power  int     // even
	unit   float64 // near the largest error, so that no power overflows
	decay  float64

	// column has the index of each unit's first parameter, or -1 if the unit is held.
	column []int
	// side is the number of parameters in a unit's side, or 0 if sides are held.
	side, order int
	optimizer   *optimize.LM
}

// over returns d for these parameters.
func (d descent) over(f *Flow, free []int, side int) *descent {
	d.column, d.side = slices.Repeat([]int{-1}, len(f.Units)), side
	d.order = len(f.Readout) * (f.Read + 1)
	for _, j := range free {
		d.column[j] = d.order
		d.order += side + f.Width - f.Write
	}
	d.order = optimize.Order(d.order)
	d.optimizer = optimize.NewLM(d.order, optimize.Schedule{Least: 4e-14, Most: 1e4, Relief: 6})
	return &d
}

// descend returns a better flow after at most that many Levenberg-Marquardt steps, which move
// only the free units. Couplings are linear in their pushes and readout, so those are solved
// for anew after each trial: a side can then move without waiting for them to follow.
func descend(ctx context.Context, f *Flow, free []int, points []sample.Point, power, steps int) *Flow {
	const decay, stall = 5e-5, 0.005
	base := descent{points: points, power: power, unit: slices.Max(f.errors(points))}
	if !(base.unit > 0) {
		return f
	}
	base.decay = decay * base.loss(f) * float64(len(f.Units))
	if f.Smooth { // its pushes are curvatures, and so larger
		base.decay /= 10
	}
	t := &trials{descent: base.over(f, free, f.Read+1), linear: base.over(f, free, 0), flow: f, ctx: ctx}
	t.optimizer.Stop = func() bool { return ctx.Err() != nil }
	loss, damping := t.loss(f), 1e-3
	for ; steps > 0 && ctx.Err() == nil; steps-- {
		t.system = t.linearise(ctx, t.flow)
		t.system.Value = loss
		lower, moved := t.optimizer.Step(t, t.system.System, &damping)
		if !moved || lower > loss*(1-stall*float64(power)/2) && damping < 1e-3 {
			break
		}
		loss = lower
	}
	return t.flow
}

// trials is a descent as an [optimize.Problem].
type trials struct {
	*descent
	linear      *descent // holds the sides
	flow, trial *Flow
	system      system
	ctx         context.Context // of the descent that it is made for
}

func (t *trials) Try(move, _ []float64) float64 {
	t.trial = t.moved(t.flow, t.system, move)
	loss := t.loss(t.trial)
	if t.flow.Write == 0 {
		return loss
	}
	s := t.linear.linearise(t.ctx, t.trial)
	if move := t.linear.optimizer.Move(s.System, 1e-11); move != nil {
		solved := t.linear.moved(t.trial, s, move)
		if lower := t.loss(solved); lower < loss {
			t.trial, loss = solved, lower
		}
	}
	return loss
}

func (t *trials) Accept() { t.flow = t.trial }

// pushes returns the sum of the squared pushes.
func (f *Flow) pushes() (sum float64) {
	for _, u := range f.Units {
		sum += floats.Dot(u.Push, u.Push)
	}
	return sum
}

func (s *Shape) unitSize() int { return s.Read + 1 + s.Width - s.Write }

// errors returns the largest error among the outputs at each point.
func (f *Flow) errors(points []sample.Point) []float64 {
	p, errors := f.newPass(), make([]float64, len(points))
	for i, point := range points {
		f.run(p, point.U)
		errors[i] = floats.Distance(p.out, point.Y, math.Inf(1))
	}
	return errors
}

// weight returns |e|^(power/2 - 1) for a scaled error e.
func (d *descent) weight(e float64) float64 {
	w := 1.0
	for range d.power/2 - 1 {
		w *= math.Abs(e)
	}
	return w
}

func (d *descent) loss(f *Flow) (sum float64) {
	p := f.newPass()
	for _, point := range d.points {
		f.run(p, point.U)
		for k, y := range point.Y {
			e := (p.out[k] - y) / d.unit
			e *= d.weight(e)
			sum += e * e
		}
	}
	return sum + d.decay*f.pushes()
}

// linearise forms the lower triangle of JᵀJ, and Jᵀr, for the weighted residuals r. They are of
// no use if ctx ends.
func (d *descent) linearise(ctx context.Context, f *Flow) system {
	sums := newProducts(d.order, 1)
	p, byRegister, after := f.newPass(), make([]float64, f.Width), make([]float64, f.Width)
	byNormal := make([]float64, f.Read)
	for _, point := range d.points {
		if ctx.Err() != nil {
			break
		}
		f.run(p, point.U)
		for k, y := range point.Y {
			w := d.weight((p.out[k] - y) / d.unit)
			row := sums.next()
			row[d.order*stride] = w * (p.out[k] - y) * 2 / float64(d.power)
			for i, x := range p.v[:f.Read] {
				row[(k*(f.Read+1)+i)*stride] = w * x
			}
			row[(k*(f.Read+1)+f.Read)*stride] = w
			f.seed(byRegister, w, k)
			for j := len(f.Units) - 1; j >= 0; j-- {
				if p.sides[j] <= 0 {
					continue
				}
				copy(after, byRegister)
				bySide := f.back(p, j, byRegister)
				if d.column[j] < 0 {
					continue
				}
				entries := row[d.column[j]*stride:]
				h, _ := f.hinge(p.sides[j])
				if d.side > 0 {
					floats.ScaleTo(byNormal, bySide, p.states[j*f.Read:][:f.Read])
					f.constrain(&f.Units[j], h, byNormal, after)
					for i, g := range byNormal {
						entries[i*stride] = g
					}
					entries[f.Read*stride] = bySide
				}
				for i, g := range after[f.Write:] {
					entries[(d.side+i)*stride] = h * g
				}
			}
		}
	}
	matrix, gradient := sums.result()
	return d.scaledSystem(f, matrix, gradient)
}

// system is the Gauss-Newton system of a descent, with each parameter divided by its scale.
type system struct {
	optimize.System
	scales []float64
}

// scaledSystem adds the decay, and scales the parameters so that one damping serves them all.
func (d *descent) scaledSystem(f *Flow, matrix, gradient []float64) system {
	n, half := d.order, float64(d.power)/2
	decay := d.decay * d.unit * d.unit / (half * half)
	isSide, sides, others := make([]bool, n), math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64
	for j, column := range d.column {
		for i := 0; column >= 0 && i < d.side; i++ {
			isSide[column+i] = true
		}
		for i := 0; column >= 0 && i < len(f.Units[j].Push); i++ {
			at := column + d.side + i
			matrix[at*n+at] += decay
			gradient[at] += decay * f.Units[j].Push[i]
		}
	}
	for i := range n {
		if isSide[i] {
			sides += matrix[i*n+i] / float64(n)
		} else {
			others += matrix[i*n+i] / float64(n)
		}
	}
	scales := make([]float64, n)
	for i := range n {
		// A side with a weak push would leap about if it were damped by its own curvature alone.
		stiffness := matrix[i*n+i] + sides + 1e-12*others
		if !isSide[i] {
			stiffness = matrix[i*n+i] + 1e-3*others
			if f.Write > 0 && d.side > 0 {
				stiffness *= 1e-5 // the outputs are linear in it
			}
		}
		scales[i] = 1 / math.Sqrt(stiffness)
		for j := range i + 1 {
			matrix[i*n+j] *= scales[i] * scales[j]
		}
	}
	floats.Mul(gradient, scales)
	return system{optimize.System{Matrix: matrix, Gradient: gradient, Terms: 1}, scales}
}

// moved returns f after a move of the scaled parameters.
func (d *descent) moved(f *Flow, s system, move []float64) *Flow {
	g, step := f.clone(), floats.MulTo(make([]float64, d.order), move, s.scales)
	for k, row := range g.Readout {
		own := step[k*(f.Read+1):]
		floats.Add(row[:f.Read], own[:f.Read])
		row[f.Width] += own[f.Read]
	}
	for j, column := range d.column {
		if column < 0 {
			continue
		}
		u, own := &g.Units[j], step[column:]
		if d.side > 0 {
			if f.Smooth {
				floats.AddScaled(own[:f.Read], -floats.Dot(own[:f.Read], u.Normal), u.Normal)
			}
			floats.Add(u.Normal, own[:f.Read])
			u.Offset += own[f.Read]
		}
		floats.Add(u.Push, own[d.side:][:len(u.Push)])
		g.tidy(u)
	}
	return g
}

// constrain corrects the gradient by a unit's normal for a push that depends on it, given the
// unit's value h and the gradient by the registers after it, which becomes that by the push over h.
func (s *Shape) constrain(u *Unit, h float64, byNormal, after []float64) {
	if s.Dragging {
		floats.AddScaled(byNormal, h*drag, after[:s.Read])
	}
	if s.Smooth { // not homogeneous, so its normal only turns
		floats.AddScaled(byNormal, -floats.Dot(byNormal, u.Normal), u.Normal)
	}
	if s.Shears { // tidy will take the normal's part out of the push
		along := floats.Dot(u.Normal, after)
		floats.AddScaled(byNormal, -h*along, u.Push)
		floats.AddScaled(after, -along, u.Normal)
	}
}
