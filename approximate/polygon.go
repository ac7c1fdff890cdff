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
// general position. Where the curve passes close to itself, the cones are steep and hard to certify, so this takes
// the best conditioned of several polygons, if that is under the limit.
func (j *job) polygon(shake, limit float64) route {
	const mostTries, cornerPairs, blunt = 12, 1e5, 300
	return route{"a polygon, turned corner by corner", j.dialect, func(ctx context.Context, tol float64) *plan {
		trace := j.trace(ctx, tol)
		end := trace[len(trace)-1].U[0]
		var edges []fit.Edge
		var turns []step
		least := limit
		for try, tries := 0, mostTries; try < tries && (edges == nil || least > blunt) && ctx.Err() == nil; try++ {
			amplitude := shake * tol
			tried := fit.Polyline(trace, (tol-amplitude)*(1-float64(try)/(4*mostTries)), math.Inf(-1))
			if j.tooDeep(len(tried), trace) {
				break
			}
			tries = min(mostTries, 6+int(cornerPairs/float64(len(tried)*len(tried))))
			tried = j.shaken(tried, end, amplitude)
			if more, condition := j.turnsOf(ctx, tried, end, least); condition < least {
				edges, turns, least = tried, more, condition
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

// shaken moves each coordinate of each vertex by up to amplitude. Most of that is a drift with the
// parameter, which parts a curve from where it has been before.
func (j *job) shaken(edges []fit.Edge, end, amplitude float64) []fit.Edge {
	edges = append(edges, fit.Edge{T: end, Start: edges[len(edges)-1].At(end)})
	const jitter = 0.1
	drift := make([]float64, j.outputs)
	for k := range drift {
		drift[k] = j.target.Random.NormFloat64()
	}
	floats.Scale((1-jitter)/floats.Norm(drift, math.Inf(1)), drift)
	for i := range edges {
		e := &edges[i]
		e.Start = slices.Clone(e.Start)
		for k := range e.Start {
			e.Start[k] += amplitude * (drift[k]*e.T + jitter*(2*j.target.Random.Float64()-1))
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

// corner is a vertex at which the tail's velocity changes, with a way round it.
type corner struct {
	at, from, to []float64
	// built has the earlier vertices, and next is the one to come.
	built [][]float64
	next  []float64
	// normal is that of a plane through the corner with both velocities ahead. The curve is behind
	// it or, if there is a cone, is outside that.
	normal []float64
	cone   cone
}

// turnsOf returns the steps round each corner: one layer if a plane parts the tail from the curve,
// and otherwise four, in a cone. The tail is shrunk to enter or leave a cone, which so need hold
// only one edge. It also returns the worst condition of a cone, or +Inf if that reaches the limit.
func (j *job) turnsOf(ctx context.Context, edges []fit.Edge, end, limit float64) (turns []step, worst float64) {
	var vertices [][]float64
	for _, e := range edges {
		vertices = append(vertices, e.Start)
	}
	vertices = append(vertices, edges[len(edges)-1].At(end))
	corners := make([]corner, len(edges))
	corners[0] = corner{at: vertices[0], to: edges[0].Slope, next: vertices[1], normal: edges[0].Slope}
	for i := 1; i < len(edges); i++ {
		c := corner{at: vertices[i], built: vertices[:i], next: vertices[i+1]}
		c.from, c.to = edges[i-1].Slope, edges[i].Slope
		if c.normal = j.partingPlane(c); c.normal == nil {
			var condition float64
			if c.cone, condition = j.partingCone(c); condition >= limit {
				return nil, math.Inf(1)
			}
			c.normal, worst = c.cone[0].Linear(), max(worst, condition)
		}
		if corners[i] = c; ctx.Err() != nil {
			return nil, math.Inf(1)
		}
	}
	entering := 1.0 // the tail's speed, over that of the edge before
	for i, c := range corners {
		leaving := 1.0
		if i+1 < len(corners) {
			tail := scaled(end-edges[i+1].T, c.to)
			leaving = j.powerUpTo(min(1, c.cone.room(c.next, tail)/2, corners[i+1].cone.room(c.next, tail)/2))
		}
		turns, entering = append(turns, c.round(entering, leaving)), leaving
	}
	return turns, worst
}

// round returns the step that turns the tail at full speed onto the next edge, and slows what
// passes its end.
func (c corner) round(entering, leaving float64) step {
	return func(m *machine.Machine) {
		restore := c.cone.sink(m)
		if c.from != nil {
			turn(m, c.normal, c.at, scaled(entering, c.from), c.to)
		}
		if leaving < 1 {
			turn(m, c.normal, c.next, c.to, scaled(leaving, c.to))
		}
		restore()
	}
}

// turn changes the velocity beyond the plane through at with that normal.
func turn(m *machine.Machine, normal, at, from, to []float64) {
	push := scaled(1/floats.Dot(normal, from), plus(to, -1, from))
	m.Turn(m.Hinge(m.Form(-floats.Dot(normal, at), normal...), push...))
}

// constraints returns sets of directions, to one of which a plane's normal must be orthogonal for
// the hinge that turns a corner to have a ratio that the dialect allows.
func (j *job) constraints(c corner) (sets [][][]float64) {
	if j.dialect.Ratio == 0 {
		return [][][]float64{nil}
	}
	for _, ratio := range []float64{j.dialect.Ratio, 1 / j.dialect.Ratio, 1} {
		sets = append(sets, [][]float64{unit(plus(c.to, -ratio, c.from))})
	}
	return sets
}

// partingPlane looks for a plane with the curve behind it and both velocities ahead.
func (j *job) partingPlane(c corner) []float64 {
	for _, held := range j.constraints(c) {
		directions := [][]float64{orthogonal(unit(c.to), held)}
		for _, vertex := range c.built {
			directions = append(directions, orthogonal(unit(plus(c.at, -1, vertex)), held))
		}
		if normal := commonSide(directions); normal != nil {
			return normal
		}
	}
	return nil
}

// commonSide returns a unit vector with a clearly positive product with every direction, or nil.
// It walks towards the point of their convex hull that is nearest 0.
func commonSide(directions [][]float64) []float64 {
	const steps, margin = 400, 0.02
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

// partingCone returns the best conditioned of some random cones that hold the next edge and miss
// the curve, and its condition. That is infinite if there is none. The cones grow thinner as tries fail.
func (j *job) partingCone(c corner) (best cone, least float64) {
	const tries, afterFirst, doublings = 3000, 150, 14
	random, constraints := j.target.Random, j.constraints(c)
	edge := plus(c.next, -1, c.at)
	least = math.Inf(1)
	for try, last := 0, tries; try < last; try++ {
		axis := make([]float64, len(edge))
		for i := range axis {
			axis[i] = random.NormFloat64()
		}
		axis = unit(axis)
		if try%3 == 0 { // where the curve runs beside itself, only a cone along the edge will do
			axis = unit(plus(unit(edge), math.Exp2(-doublings*random.Float64()), axis))
		}
		ahead := plus(unit(edge), float64(try%2), unit(c.from))
		scale := func() float64 { return math.Exp2((3 + doublings*float64(try)/tries) * random.Float64()) }
		basis, steep, gain := completed(axis, unit(orthogonal(ahead, [][]float64{axis}))), scale()/2, scale()/2
		normals := needle(basis, steep, steep*math.Pow(scale(), float64(1+try%2)/2))
		normals[0] = orthogonal(normals[0], constraints[random.IntN(len(constraints))])
		for _, wall := range normals[1:] {
			floats.Scale(gain, wall)
		}
		// The hinge is the worse conditioned the flatter the velocities cross its plane.
		crossing := min(floats.Dot(unit(normals[0]), unit(c.from)), floats.Dot(unit(normals[0]), unit(c.to)))
		if !(crossing > 0) {
			continue
		}
		k := coneRound(c.at, edge, normals)
		if condition := k.condition() / crossing; condition < least && k.misses(c.built) {
			best, least, last = k, condition, min(last, try+afterFirst)
		}
	}
	return best, least
}

// powerUpTo returns the greatest ratio up to x that the dialect allows.
func (j *job) powerUpTo(x float64) float64 {
	ratio := j.dialect.Ratio
	if ratio == 0 {
		return x
	}
	return math.Pow(ratio, math.Ceil(math.Log(x)/math.Log(ratio)))
}
