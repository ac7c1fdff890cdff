package approximate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// isotopy reaches an injective target F by small steps along F_t(u) = F(c) + (F(c + t(u-c)) - F(c))/t.
// Every F_t is injective too, F_1 is F, and F_t tends to an affine map as t falls to 0. A small
// step is near the identity, so a few invertible ridges make it. Each is a coupling followed by a
// monotone change of its side. The steps are aimed from where the samples are and not from where
// they should be, so their errors do not add up.
func (j *job) isotopy(d machine.Dialect) route {
	name := "small steps along an isotopy, by couplings and monotone maps" + extra(d, "")
	pursue := j.pursuer(d, func(ctx context.Context) *fit.Pursuit { return j.followIsotopy(ctx, j.Width-d.Spares()) })
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		r := pursue(ctx, tol)
		if r == nil {
			return nil
		}
		nudge := 0.0
		if d.Style == machine.Kink && d.Ratio == 0 && !j.Float32 {
			nudge = r.tol / r.gain() / 16
		}
		return &plan{miss: r.miss, run: func(m *machine.Machine) []machine.Form {
			for i, p := range r.profiles {
				normal, offset := r.side(i)
				p.move(m, m.Form(offset, normal...), nudge)
			}
			return readOut(m, r.Readout)
		}}
	}}
}

// followIsotopy returns a pursuit in that many registers that has come to the last step, or as
// far as it could, and is aimed at the target.
func (j *job) followIsotopy(ctx context.Context, registers int) *fit.Pursuit {
	const samples, stride, slack, shortest = 4000, 0.2, 0.03, 1.0 / 256
	centre, readout := j.tangentMap(registers)
	pursuit := fit.NewPursuit(fit.Invertible(registers, false), readout, j.points, j.target.Random)
	places := j.points[:min(samples, len(j.points))]
	last := j.waypoint(centre, places, shortest)
	for t, step := shortest, 0.25; ctx.Err() == nil; {
		next := j.waypoint(centre, places, min(t+step, 1))
		radius, moved := fit.Radius(next), 0.0
		for i, p := range next {
			moved = max(moved, floats.Distance(p.Y, last[i].Y, math.Inf(1)))
		}
		if moved > stride*radius && step > shortest {
			step *= 0.75
			continue
		}
		if t += step; t >= 1 {
			break
		}
		pursuit.Aim(next)
		if _, reached := pursuit.Reach(ctx, slack*radius); reached > 4*slack*radius {
			break
		}
		last, step = next, 1.5*step
	}
	pursuit.Aim(j.points)
	return pursuit
}

// waypoint returns F_t at the places. Where the target has no value, they keep their own.
func (j *job) waypoint(centre sample.Point, places []sample.Point, t float64) []sample.Point {
	points := slices.Clone(places)
	for i, p := range places {
		if q, ok := j.target.At(plus(centre.U, t, plus(p.U, -1, centre.U))); ok {
			points[i].Y = plus(centre.Y, 1/t, plus(q.Y, -1, centre.Y))
		}
	}
	return points
}

// tangentMap returns a point near the middle at which the target is far from singular, and the
// readout that gives its tangent map there. The registers past the inputs lead across that.
func (j *job) tangentMap(registers int) (centre sample.Point, readout [][]float64) {
	const candidates = 200
	var columns [][]float64
	best := -1.0
	for _, p := range j.points[:min(candidates, len(j.points))] {
		jacobian := j.target.Jacobian(p)
		var basis [][]float64
		score := math.Exp(-4 * floats.Dot(p.U, p.U))
		for _, column := range jacobian[:min(j.inputs, j.outputs)] {
			across := orthogonal(column, basis)
			score *= math.Sqrt(floats.Norm(across, 2)) / math.Sqrt(floats.Norm(column, 2)+j.size)
			basis = append(basis, unit(across))
		}
		if score > best || columns == nil {
			centre, columns, best = p, jacobian, max(-1, score)
		}
	}
	var basis [][]float64
	for i := range registers {
		if i >= j.inputs {
			column := make([]float64, j.outputs)
			for k := range column {
				column[k] = j.target.Random.NormFloat64()
			}
			if len(basis) < j.outputs {
				column = orthogonal(column, basis)
			}
			columns = append(columns, scaled(fit.Radius(j.points), unit(column)))
		}
		if across := orthogonal(columns[i], basis); len(basis) < j.outputs && floats.Norm(across, 2) > 1e-9*j.size {
			basis = append(basis, unit(across))
		}
	}
	for k, y := range centre.Y {
		row := make([]float64, registers+1)
		for i, column := range columns {
			row[i] = column[k]
		}
		row[registers] = y - floats.Dot(row[:j.inputs], centre.U)
		readout = append(readout, row)
	}
	return centre, readout
}

// readOut returns the forms of a flow's outputs, whose rows may leave out the spare registers.
func readOut(m *machine.Machine, rows [][]float64) (outputs []machine.Form) {
	for _, row := range rows {
		outputs = append(outputs, m.Form(row[len(row)-1], row[:len(row)-1]...))
	}
	return outputs
}

// extra ends the name of a route for a Kink with its source, if it has one, and with how another
// dialect makes up for the lack of a kink.
func extra(d machine.Dialect, source string) string {
	switch {
	case d.Style == machine.Rectifier:
		return ", with one spare neuron for each hinge"
	case d.Style == machine.Curved:
		return ", with two spare neurons for sums of terms"
	case source == "":
		return ""
	}
	return " (" + source + ")"
}
