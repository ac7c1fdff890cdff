package approximate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
)

// polygon draws a curve with no register to spare. The parameters that are still to come lie
// on a straight tail at the tip, and each corner turns that tail and leaves the rest alone.
// Where the tail would run into the curve, the corners are shaken into general position.
func (j *job) polygon() route {
	const tries, shake = 4, 0.3
	return route{"the polygon construction (Hwang's Theorem 7; Theorem 17)", j.dialect, func(ctx context.Context, tol float64) *plan {
		trace := j.trace(tol)
		for try := range tries {
			amplitude := min(float64(try), 1) * shake * tol
			edges := fit.Polyline(trace, tol-amplitude, math.Inf(-1))
			if j.tooDeep(len(edges), trace) {
				break
			}
			end := trace[len(trace)-1].U[0]
			edges = j.shaken(edges, end, amplitude)
			if turns, ok := j.turnsOf(ctx, edges, end); ok {
				return &plan{miss: tol, probes: probesAt(edges, trace), run: func(m *machine.Machine) []machine.Form {
					var line, outputs []machine.Form
					for k, constant := range edges[0].At(0) {
						line, outputs = append(line, m.Form(constant, edges[0].Slope[k])), append(outputs, m.Register(k))
					}
					m.Map(line)
					for _, turn := range turns {
						turn(m)
					}
					return outputs
				}}
			}
		}
		return nil
	}}
}

// shaken moves each coordinate of each vertex by up to amplitude.
func (j *job) shaken(edges []fit.Edge, end, amplitude float64) []fit.Edge {
	edges = append(edges, fit.Edge{T: end, Start: edges[len(edges)-1].At(end)})
	for i := range edges {
		e := &edges[i]
		e.Start = slices.Clone(e.Start)
		for k := range e.Start {
			e.Start[k] += amplitude * (2*j.target.Random.Float64() - 1)
		}
		if i > 0 {
			before := &edges[i-1]
			before.Slope = scaled(1/(e.T-before.T), plus(e.Start, -1, before.Start))
		}
	}
	return edges[:len(edges)-1]
}

// step is part of a plan.
type step func(m *machine.Machine)

// corner is a vertex at which the tail's velocity changes.
type corner struct {
	machine.Dialect
	at, from, to []float64
	// built has the earlier vertices, and rest is the length of the parameters to come.
	built [][]float64
	rest  float64
}

// turnsOf returns the cheapest way round each corner: in one layer if a plane parts the tail
// from the curve, in three if a cone does, and otherwise in six.
func (j *job) turnsOf(ctx context.Context, edges []fit.Edge, end float64) (turns []step, ok bool) {
	c := corner{Dialect: j.dialect}
	for i, e := range edges[1:] {
		c.at, c.from, c.to, c.rest = e.Start, edges[i].Slope, e.Slope, end-e.T
		c.built = append(c.built, edges[i].Start)
		var turn step
		for _, way := range []func() step{c.byPlane, c.byCone, c.byShrinking} {
			if turn == nil {
				turn = way()
			}
		}
		if turn == nil || ctx.Err() != nil {
			return nil, false
		}
		turns = append(turns, turn)
	}
	return turns, true
}

// turn changes the velocity beyond the plane through at with that normal.
func turn(m *machine.Machine, normal, at, from, to []float64) {
	push := scaled(1/floats.Dot(normal, from), plus(to, -1, from))
	m.Turn(m.Hinge(m.Form(-floats.Dot(normal, at), normal...), push...))
}

// ratios returns those by which a hinge may change the slope along its normal, the cheapest first.
func (c corner) ratios() []float64 { return []float64{c.Strong(), 1 / c.Strong(), 1} }

// byPlane looks for a plane with the curve behind it and both velocities ahead.
func (c corner) byPlane() step {
	for _, ratio := range c.ratios() {
		var held [][]float64
		if c.Ratio > 0 {
			held = append(held, unit(plus(c.to, -ratio, c.from)))
		}
		directions := [][]float64{orthogonal(unit(c.to), held)}
		for _, vertex := range c.built {
			directions = append(directions, orthogonal(unit(plus(c.at, -1, vertex)), held))
		}
		if normal := commonSide(directions); normal != nil {
			return func(m *machine.Machine) { turn(m, normal, c.at, c.from, c.to) }
		}
		if c.Ratio == 0 {
			break
		}
	}
	return nil
}

// commonSide returns a unit vector with a clearly positive product with every direction, or nil.
// It walks towards the point of their convex hull that is nearest 0.
func commonSide(directions [][]float64) []float64 {
	const steps, margin = 400, 0.004
	point := slices.Clone(directions[0])
	for range steps {
		length := floats.Norm(point, 2)
		if !(length > margin) {
			break
		}
		worst, least := point, math.Inf(1)
		for _, d := range directions {
			if product := floats.Dot(d, point); product < least {
				worst, least = d, product
			}
		}
		if least > max(margin, length/4)*length {
			return unit(point)
		}
		towards := plus(worst, -1, point)
		floats.AddScaled(point, min(1, -floats.Dot(point, towards)/floats.Dot(towards, towards)), towards)
	}
	return nil
}

// byCone uses a flat cone at the corner that holds both velocities.
func (c corner) byCone() step {
	for _, ratio := range c.ratios() {
		// A hinge across the axis then has this ratio.
		from := scaled(ratio, c.from)
		basis := completed(scaled(0.5, plus(c.to, 1, from)), scaled(0.5, plus(c.to, -1, from)))
		for _, width := range []float64{0.5, 0.95} {
			for steep := 1.0; steep < maxSteepness; steep *= 4 {
				if k := newCone(c.at, basis, width, steep); k.misses(c.built) {
					return k.turn(c.at, c.from, c.to, c.rest)
				}
			}
		}
	}
	return nil
}

// byShrinking first shrinks the tail inside a thin cone round it. A thin cone round the new
// velocity, with the corner on one face, then holds the tail both before and after it turns.
func (c corner) byShrinking() step {
	old, ahead := unit(c.from), unit(c.to)
	aside := orthogonal(old, [][]float64{ahead})
	cos, sin := floats.Dot(old, ahead), floats.Norm(aside, 2)
	speedUp, back := floats.Norm(c.to, 2)/floats.Norm(c.from, 2), floats.Distance(c.at, c.built[len(c.built)-1], 2)
	first := c.thinCone(func(steep float64) *cone { return newCone(c.at, completed(old), steep, steep) })
	var shrink float64
	second := c.thinCone(func(steep float64) *cone {
		steep += 2 * math.Abs(cos) / sin
		if c.Ratio > 0 { // both hinges must have a power of the ratio
			steep = (speedUp/c.powerUpTo(speedUp/(cos+steep*sin)) - cos) / sin
		}
		offset := back / (4 * steep * math.Sqrt(math.Sqrt(steep)))
		shrink = c.powerUpTo(min(offset/(2*sin*c.rest*floats.Norm(c.from, 2)), 0.5))
		apex := plus(plus(c.at, offset, unit(aside)), -steep*offset, ahead)
		return newCone(apex, completed(ahead, unit(aside)), steep, steep)
	})
	if first == nil || second == nil {
		return nil
	}
	slow := scaled(shrink, c.from)
	return func(m *machine.Machine) {
		first.turn(c.at, c.from, slow, c.rest)(m)
		second.turn(c.at, slow, c.to, c.rest)(m)
	}
}

// thinCone returns the bluntest of these cones that misses the curve, or nil.
func (c corner) thinCone(of func(steep float64) *cone) *cone {
	for steep := 1.0; steep < maxSteepness; steep *= 2 {
		if k := of(steep); k.misses(c.built) {
			return k
		}
	}
	return nil
}

// powerUpTo returns the greatest ratio up to x that the dialect allows.
func (c corner) powerUpTo(x float64) float64 {
	if c.Ratio == 0 {
		return x
	}
	return math.Pow(c.Ratio, math.Ceil(math.Log(x)/math.Log(c.Ratio)))
}
