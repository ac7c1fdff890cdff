package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/optimize"
)

const (
	// maxMoving is the most parameters of ridges that move at once.
	maxMoving = 1400
	// leastSlope is the rate under which an invertible ridge is kept from moving its own side.
	leastSlope = 0.25
)

// ridgeDescent is the [optimize.Problem] of fitting ridges. Its objective is half the sum of the
// squared errors and of two penalties: on curvature, which will cost layers, and on slopes that
// come near to folding. Its parameters are the readout's, and then for each ridge from the first
// that moves its normal and its control points.
type ridgeDescent struct {
	ridges, trial *Ridges
	points        []sample.Point
	first, order  int
	// bending and folding weigh the penalties.
	bending, folding float64
}

// entry is a derivative of a residual by the parameter at an index.
type entry struct {
	index int
	value float64
}

func (r *Ridge) parameters() int { return len(r.Normal) + len(r.controls) }

func (f *Ridges) readoutSize() int { return len(f.Readout) * (f.Read + 1) }

func newRidgeDescent(f *Ridges, points []sample.Point) *ridgeDescent {
	d := &ridgeDescent{ridges: f, points: points, first: len(f.List), order: f.readoutSize()}
	for ; d.first > 0 && d.order+f.List[d.first-1].parameters() <= maxMoving; d.first-- {
		d.order += f.List[d.first-1].parameters()
	}
	d.order = optimize.Order(d.order)
	return d
}

// descend returns better ridges. After its first step it stops when the root mean square error is
// under aim.
func (f *Ridges) descend(ctx context.Context, points []sample.Point, aim float64, steps int) *Ridges {
	const stall, bendingShare, bendingCap = 0.93, 0.1, 1e-4
	d := newRidgeDescent(f, points)
	optimizer := optimize.NewLM(d.order, optimize.Schedule{Least: 1e-10, Most: 1e7, Relief: 8, FollowUps: 4})
	optimizer.Stop = func() bool { return ctx.Err() != nil }
	rows := float64(len(points) * len(f.Readout))
	floor, damping := aim*aim*rows/2, 0.1
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		misfit := d.misfit(d.ridges, nil)
		if misfit < floor && step > 0 {
			break
		}
		// The penalties keep in proportion to the error, so that they never limit the accuracy.
		// Nor may that on curvature smooth away more than the spline itself does.
		d.bending, d.folding = 1, 0
		d.bending = math.Sqrt(bendingShare * misfit / (1 + d.penalty(d.ridges, nil)))
		d.bending = min(d.bending, math.Sqrt(bendingCap*float64(len(points)))*d.finestStep()*d.finestStep())
		d.folding = 10 * math.Sqrt(misfit)
		s, ok := d.linearise(ctx)
		if !ok {
			break
		}
		s.Value, s.Terms = misfit+d.penalty(d.ridges, nil), 1
		if lower, moved := optimizer.Step(d, s, &damping); !moved || lower > stall*s.Value && damping < 1e-2 {
			break
		}
	}
	return d.ridges
}

func (d *ridgeDescent) finestStep() float64 {
	step := 1.0
	for _, r := range d.ridges.List[d.first:] {
		step = min(step, r.step())
	}
	return step
}

func (d *ridgeDescent) Try(move, gradient []float64) float64 {
	f := d.ridges.clone()
	for _, row := range f.Readout {
		floats.Add(row[:f.Read], move[:f.Read])
		row[f.Width] += move[f.Read]
		move = move[f.Read+1:]
	}
	for _, r := range f.List[d.first:] {
		floats.Add(r.Normal, move[:f.Read])
		floats.Add(r.controls, move[f.Read:r.parameters()])
		move = move[r.parameters():]
	}
	d.trial = f
	clear(gradient)
	return d.misfit(f, gradient) + d.penalty(f, func(residual float64, entries []entry) {
		for _, e := range entries {
			gradient[e.index] += residual * e.value
		}
	})
}

func (d *ridgeDescent) Accept() { d.ridges = d.trial }

// misfit returns half the sum of the squared errors, and adds to its gradient unless that is nil.
func (d *ridgeDescent) misfit(f *Ridges, gradient []float64) (sum float64) {
	p, scratch := f.newPass(), make([]float64, f.Width)
	for _, point := range d.points {
		f.run(p, point.U, nil)
		floats.Sub(p.out, point.Y)
		sum += floats.Dot(p.out, p.out) / 2
		if gradient != nil {
			d.back(f, p, p.out, scratch, gradient, 1)
		}
	}
	return sum
}

// back adds the gradient of seed·outputs at a pass to a row whose entries are that far apart.
func (d *ridgeDescent) back(f *Ridges, p *pass, seed, byRegister, row []float64, apart int) {
	clear(byRegister)
	for k, c := range seed {
		if c == 0 {
			continue
		}
		floats.AddScaled(byRegister, c, f.Readout[k][:f.Width])
		for i, x := range p.v[:f.Read] {
			row[(k*(f.Read+1)+i)*apart] += c * x
		}
		row[(k*(f.Read+1)+f.Read)*apart] += c
	}
	column, written := f.readoutSize(), byRegister[f.Write:]
	for j := d.first; j < len(f.List); j++ {
		column += f.List[j].parameters()
	}
	for j := len(f.List) - 1; j >= d.first; j-- {
		r := &f.List[j]
		column -= r.parameters()
		first, weights, slopes := r.basis(p.sides[j])
		at, bySide := first*len(written), 0.0
		for i, weight := range weights {
			for _, g := range written {
				row[(column+f.Read+at)*apart] += weight * g
				bySide += slopes[i] * r.controls[at] * g
				at++
			}
		}
		for i, a := range r.Normal {
			row[(column+i)*apart] += bySide * p.states[j*f.Read+i]
			byRegister[i] += bySide * a
		}
	}
}

// penalty returns half the sum of the penalties' squared residuals, and shows each to visit
// unless that is nil.
func (d *ridgeDescent) penalty(f *Ridges, visit func(residual float64, entries []entry)) (sum float64) {
	var entries []entry
	add := func(residual float64) {
		if sum += residual * residual / 2; visit != nil {
			visit(residual, entries)
		}
	}
	column := f.readoutSize()
	for _, r := range f.List[d.first:] {
		n, c, step, controls := r.size(), r.controls, r.step(), column+f.Read
		w := d.bending / (step * math.Sqrt(step))
		for i := n; i < len(c)-n; i++ {
			at := controls + i
			entries = append(entries[:0], entry{at - n, w}, entry{at, -2 * w}, entry{at + n, w})
			add(w * (c[i-n] - 2*c[i] + c[i+n]))
		}
		// A spline's slopes lie between those of its control polygon.
		for i := 0; f.Write == 0 && i < len(c)-n; i += n {
			slope := 1 + (floats.Dot(r.Normal, c[i+n:][:n])-floats.Dot(r.Normal, c[i:][:n]))/step
			if slope >= leastSlope {
				continue
			}
			entries, w = entries[:0], d.folding/step
			for k, a := range r.Normal {
				entries = append(entries, entry{column + k, w * (c[i+n+k] - c[i+k])})
				entries = append(entries, entry{controls + i + k, -w * a}, entry{controls + i + n + k, w * a})
			}
			add(d.folding * (slope - leastSlope))
		}
		column += r.parameters()
	}
	return sum
}

// linearise returns the matrix and the gradient of the Gauss-Newton system, unless ctx ends.
func (d *ridgeDescent) linearise(ctx context.Context) (s optimize.System, ok bool) {
	f, sums := d.ridges, newProducts(d.order, 1)
	p, seed, scratch := f.newPass(), make([]float64, len(f.Readout)), make([]float64, f.Width)
	for _, point := range d.points {
		if ctx.Err() != nil {
			return s, false
		}
		f.run(p, point.U, nil)
		for k, y := range point.Y {
			row := sums.next()
			seed[k] = 1
			d.back(f, p, seed, scratch, row, stride)
			seed[k] = 0
			row[d.order*stride] = p.out[k] - y
		}
	}
	d.penalty(f, func(residual float64, entries []entry) {
		row := sums.next()
		for _, e := range entries {
			row[e.index*stride] = e.value
		}
		row[d.order*stride] = residual
	})
	s.Matrix, s.Gradient = sums.result()
	return s, true
}
