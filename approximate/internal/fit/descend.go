package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
)

// lanes is the number of residuals whose derivatives are held at a time.
const lanes = 128

// descent lowers the sum of |error|^power by Levenberg-Marquardt steps. Its parameters are
// the readout's coefficients of the registers that are read and its constants, and then
// the normal, offset and push of each free unit.
type descent struct {
	points []sample.Point
	power  int     // even
	unit   float64 // near the largest error, so that no power overflows
	// column has the index of each unit's first parameter, or -1 if the unit is held.
	column []int
	order  int
}

// descend returns a better flow after at most that many steps, moving only the free units.
func descend(ctx context.Context, f *Flow, free []int, points []sample.Point, power, steps int) *Flow {
	const stall, linearFreedom = 0.002, 300
	d := descent{points: points, power: power, column: slices.Repeat([]int{-1}, len(f.Units))}
	d.order = len(f.Readout) * (f.Read + 1)
	for _, j := range free {
		d.column[j] = d.order
		d.order += f.unitSize()
	}
	d.order = dense.RoundUp(d.order, dense.Block)
	if d.unit = slices.Max(f.errors(points)); !(d.unit > 0) {
		return f
	}

	// The outputs are linear in the readout and in the pushes of couplings, which need little damping.
	freedom := slices.Repeat([]float64{linearFreedom}, d.order)
	for _, j := range free {
		own := freedom[d.column[j]:][:f.unitSize()]
		for i := range own {
			if i <= f.Read || f.Write == 0 {
				own[i] = 1
			}
		}
	}
	kernels := dense.New(vector.Best())
	solver, loss, damping := kernels.NewCholesky(d.order), d.loss(f), 1e-3
	for ; steps > 0 && ctx.Err() == nil; steps-- {
		matrix, gradient := d.linearise(f, kernels)
		scales := equilibrate(matrix, gradient, freedom)
		before := loss
		for ; loss == before && damping < 1e4; damping *= 4 {
			if !solver.Factor(matrix, damping) {
				continue
			}
			step := slices.Clone(gradient)
			solver.Solve(step)
			floats.Mul(step, scales)
			g := d.moved(f, step)
			if after := d.loss(g); after < loss {
				f, loss, damping = g, after, max(damping/24, 1e-14)
			}
		}
		if loss == before || loss > before*(1-stall*float64(power)/2) && damping < 1e-3 {
			break
		}
	}
	return f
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
	return sum
}

// linearise returns the lower triangle of JᵀJ and Jᵀr for the weighted residuals r.
func (d *descent) linearise(f *Flow, kernels *dense.Kernels) (matrix, gradient []float64) {
	matrix, gradient = make([]float64, d.order*d.order), make([]float64, d.order)
	// The stride keeps the rows from competing for the same lines of the cache.
	const stride = lanes + dense.Block
	block, residuals, lane := make([]float64, d.order*stride), make([]float64, lanes), 0
	flush := func() {
		for j := 0; j < d.order; j += dense.Block {
			kernels.Dots(matrix[j*d.order:], d.order, block, j+dense.Block, block[j*stride:], dense.Block, stride, lanes)
		}
		kernels.Dots(gradient, d.order, block, d.order, residuals, 1, stride, lanes)
		clear(block)
		lane = 0
	}
	p, byRegister, after := f.newPass(), make([]float64, f.Width), make([]float64, f.Width)
	byPush := after[f.Write:]
	for _, point := range d.points {
		f.run(p, point.U)
		for k, y := range point.Y {
			w := d.weight((p.out[k] - y) / d.unit)
			residuals[lane] = w * (p.out[k] - y) * 2 / float64(d.power)
			row := block[lane:]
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
				u, entries, across := &f.Units[j], row[d.column[j]*stride:], 0.0
				h, _ := f.hinge(p.sides[j])
				for i, x := range p.states[j*f.Read:][:f.Read] {
					entries[i*stride] = bySide * x
				}
				entries[f.Read*stride] = bySide
				if f.Dragging {
					along := 2 * floats.Dot(u.Normal, after[:f.Read]) / floats.Dot(u.Normal, u.Normal)
					for i, a := range u.Normal {
						entries[i*stride] += h * u.Drag() * (after[i] - along*a)
					}
				}
				if f.Shears { // tidy will take the normal's part out of the push
					across = floats.Dot(u.Normal, byPush)
					for i := range byPush {
						byPush[i] -= across * u.Normal[i]
						entries[i*stride] -= h * across * u.Push[i]
					}
				}
				for i, g := range byPush {
					entries[(f.Read+1+i)*stride] = h * g
				}
			}
			if lane++; lane == lanes {
				flush()
			}
		}
	}
	flush()
	return matrix, gradient
}

// equilibrate scales the system towards a diagonal of the squares of freedom, and returns the scales.
func equilibrate(matrix, gradient, freedom []float64) []float64 {
	n, floor := len(gradient), math.SmallestNonzeroFloat64
	for i := range n {
		floor += 1e-3 * matrix[i*n+i] / float64(n)
	}
	scales := make([]float64, n)
	for i := range n {
		scales[i] = freedom[i] / math.Sqrt(matrix[i*n+i]+floor)
		for j := range i + 1 {
			matrix[i*n+j] *= scales[i] * scales[j]
		}
	}
	floats.Mul(gradient, scales)
	return scales
}

// moved returns f less the step.
func (d *descent) moved(f *Flow, step []float64) *Flow {
	g := f.clone()
	for k, row := range g.Readout {
		own := step[k*(f.Read+1):]
		floats.Sub(row[:f.Read], own[:f.Read])
		row[f.Width] -= own[f.Read]
	}
	for j, column := range d.column {
		if column >= 0 {
			u, own := &g.Units[j], step[column:][:f.unitSize()]
			floats.Sub(u.Normal, own[:f.Read])
			u.Offset -= own[f.Read]
			floats.Sub(u.Push, own[f.Read+1:])
			g.tidy(u)
		}
	}
	return g
}
