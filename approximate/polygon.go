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
// The tail must not run into the curve, so that part of the tolerance shakes the corners into
// general position. Where it passes close by, the cones are steep and hard to certify, so this takes
// the bluntest of several polygons.
func (j *job) polygon(shake float64) route {
	const mostTries, cornerPairs, blunt = 48, 1e6, 16
	return route{"a polygon, turned corner by corner", j.dialect, func(ctx context.Context, tol float64) *plan {
		trace := j.trace(ctx, tol)
		end := trace[len(trace)-1].U[0]
		var edges []fit.Edge
		var turns []step
		least := math.Inf(1)
		for try, tries := 0, mostTries; try < tries && least > blunt && ctx.Err() == nil; try++ {
			amplitude := shake * tol
			tried := fit.Polyline(trace, (tol-amplitude)*(1-float64(try)/(4*mostTries)), math.Inf(-1))
			if j.tooDeep(len(tried), trace) {
				break
			}
			tries = min(mostTries, 6+int(cornerPairs/float64(len(tried)*len(tried))))
			tried = j.shaken(tried, end, amplitude)
			if more, steepness := j.turnsOf(ctx, tried, end, least); steepness < least {
				edges, turns, least = tried, more, steepness
			}
		}
		if edges == nil {
			return nil
		}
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
// from the curve, in three if a cone does, and otherwise in six. It also returns the greatest
// steepness of a cone, which is infinite if it would reach the limit.
func (j *job) turnsOf(ctx context.Context, edges []fit.Edge, end, limit float64) (turns []step, steepest float64) {
	c := corner{Dialect: j.dialect}
	for i, e := range edges[1:] {
		c.at, c.from, c.to, c.rest = e.Start, edges[i].Slope, e.Slope, end-e.T
		c.built = append(c.built, edges[i].Start)
		turn, steepness := c.byPlane(), 0.0
		if turn == nil {
			turn, steepness = c.byCone()
		}
		if turn == nil {
			turn, steepness = c.byShrinking()
		}
		if turn == nil || steepness >= limit || ctx.Err() != nil {
			return nil, math.Inf(1)
		}
		turns, steepest = append(turns, turn), max(steepest, steepness)
	}
	return turns, steepest
}

// turn changes the velocity beyond the plane through at with that normal.
func turn(m *machine.Machine, normal, at, from, to []float64) {
	push := scaled(1/floats.Dot(normal, from), plus(to, -1, from))
	m.Turn(m.Hinge(m.Form(-floats.Dot(normal, at), normal...), push...))
}

// byPlane looks for a plane with the curve behind it and both velocities ahead.
func (c corner) byPlane() step {
	for _, ratio := range []float64{c.Strong(), 1 / c.Strong(), 1} {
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

// byCone uses a flat cone at the corner that holds both velocities, the widest first.
func (c corner) byCone() (step, float64) {
	old, ahead := unit(c.from), unit(c.to)
	angle := math.Acos(floats.Dot(old, ahead))
	sides, across := duals([][]float64{c.from, c.to}), completed(old, ahead)[2:]
	for opening := min(1, (math.Pi-angle)/3); opening > 0.01; opening /= 4 {
		// The first face lies just past the new velocity, so that the hinge shrinks errors.
		lean := math.Sin(opening) / math.Sin(angle+opening)
		speedUp := floats.Norm(c.to, 2) / floats.Norm(c.from, 2)
		first := unit(plus(sides[0], c.powerUpTo(lean*speedUp), sides[1]))
		second := unit(plus(sides[1], lean/speedUp, sides[0]))
		k := c.bluntest(func(steep float64) cone {
			return newCone(c.at, 0, append([][]float64{first}, walls(second, steep, across)...)...)
		}, 300/opening)
		if k != nil {
			return c.loosened(k).turn(c.at, c.from, c.to), k.steepness()
		}
	}
	return nil, 0
}

// byShrinking first shrinks the tail inside a thin cone round it. A thin cone round the new
// velocity, with the corner on one face, then holds the tail both before and after it turns.
// Growing the tail again magnifies its errors, so it shrinks as little as a blunt cone allows.
func (c corner) byShrinking() (step, float64) {
	old, ahead := unit(c.from), unit(c.to)
	aside := orthogonal(old, [][]float64{ahead})
	cos, sin, basis := floats.Dot(old, ahead), floats.Norm(aside, 2), completed(ahead, unit(aside))
	length, speedUp := c.rest*floats.Norm(c.from, 2), floats.Norm(c.to, 2)/floats.Norm(c.from, 2)
	first := c.bluntest(func(steep float64) cone { return newCone(c.at, 0, needle(completed(old), steep)...) }, maxSteepness)
	var second cone
	var shrink float64
	for slack := 8 * length; first != nil && slack > length/maxSteepness; slack /= 2 {
		var room float64
		k := c.bluntest(func(steep float64) cone {
			// The old velocity must enter through the first face, and both hinges have allowed ratios.
			steep += 2 * max(-cos, 0) / sin
			steep = (speedUp/c.powerUpTo(speedUp/(cos+steep*sin)) - cos) / sin
			room = min(slack/(1.25*(steep*sin+1)*length), 0.5)
			return newCone(c.at, slack, needle(basis, steep)...)
		}, maxSteepness)
		if k == nil {
			continue
		}
		if second != nil && k.steepness() >= second.steepness() {
			break
		}
		second, shrink = k, c.powerUpTo(room)
	}
	if second == nil {
		return nil, 0
	}
	first, slow := c.loosened(first), scaled(shrink, c.from)
	return func(m *machine.Machine) {
		first.turn(c.at, c.from, slow)(m)
		second.turn(c.at, slow, c.to)(m)
	}, max(first.steepness(), second.steepness())
}

// bluntest returns the first of ever steeper cones that misses the curve, or nil.
func (c corner) bluntest(of func(steep float64) cone, limit float64) cone {
	for steep := 0.5; steep < limit; steep *= 2 {
		if k := of(steep); k.misses(c.built) {
			return k
		}
	}
	return nil
}

// loosened moves a cone's walls off its corner, where all their bends at once would be hard to certify.
func (c corner) loosened(k cone) cone {
	slack := floats.Distance(c.at, c.built[len(c.built)-1], 2)
	for range 20 {
		slack /= 2
		if wider := newCone(c.at, slack, k.normals()...); wider.misses(c.built) {
			return wider
		}
	}
	return k
}

// powerUpTo returns the greatest ratio up to x that the dialect allows.
func (c corner) powerUpTo(x float64) float64 {
	if c.Ratio == 0 {
		return x
	}
	return math.Pow(c.Ratio, math.Ceil(math.Log(x)/math.Log(c.Ratio)))
}
