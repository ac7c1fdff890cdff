package fit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

const (
	// maxFree is the most parameters that move at once. A step costs their square.
	maxFree = 720
	// MaxUnits is the most units that a flow grows to.
	MaxUnits = 2000
)

// Grower fits a flow by inserting units that do nothing at first, so that growth never loses
// what has been reached. It descends on a few of its points, and joins the worst of the rest.
type Grower struct {
	flow   *Flow
	random *rand.Rand
	// scale divides the targets, so that pushes and offsets are of one size.
	scale        float64
	pool, joined []sample.Point
	// best has the least error so far, which is reached.
	best    *Flow
	reached float64
}

// NewGrower starts from the affine map that fits the points, which must be in random order.
func NewGrower(shape Shape, points []sample.Point, random *rand.Rand) *Grower {
	g := &Grower{flow: &Flow{Shape: shape}, random: random, reached: math.Inf(1)}
	inputs, outputs := len(points[0].U), len(points[0].Y)
	g.scale = Radius(points)
	for _, p := range points {
		g.pool = append(g.pool, divided(p, g.scale))
	}
	for k := range outputs {
		row := make([]float64, shape.Width+1)
		for i := inputs; i < shape.Width && shape.Write == 0; i++ {
			row[i] = random.NormFloat64() / 2
		}
		if shape.Write > 0 {
			row[shape.Write+k] = 1
		}
		row[shape.Width] = g.pool[0].Y[k]
		g.flow.Readout = append(g.flow.Readout, row)
	}
	return g
}

// Radius returns about half the range of the values at the points, or 1 if they are constant.
func Radius(points []sample.Point) (radius float64) {
	for _, p := range points {
		radius = max(radius, floats.Distance(p.Y, points[0].Y, math.Inf(1))/2)
	}
	return cmp.Or(radius, 1)
}

func divided(p sample.Point, scale float64) sample.Point {
	return sample.Point{U: p.U, Y: floats.ScaleTo(make([]float64, len(p.Y)), 1/scale, p.Y)}
}

// Join adds a point that the samples missed.
func (g *Grower) Join(p sample.Point) {
	p = divided(p, g.scale)
	g.pool, g.joined = append(g.pool, p), append(g.joined, p)
	g.reached = math.Inf(1)
}

// Reach grows the flow until its error at every point is within tol. It gives up if that takes
// over limit units, if growth has stopped paying, or when ctx ends. It returns the best flow and its error.
func (g *Grower) Reach(ctx context.Context, tol float64, limit int) (*Flow, float64) {
	const near = 1.5
	tol /= g.scale
	markUnits, markError := len(g.flow.Units), math.Inf(1)
	for worst := g.reached; ; {
		power := 2
		if worst < 4*tol {
			power = 4
		}
		worst = g.improve(ctx, power)
		for power = 6; tol < worst && worst < near*tol && power <= 24; power *= 2 {
			worst = g.improve(ctx, power)
		}
		units := len(g.flow.Units)
		if units >= 2*markUnits+24 {
			if g.reached > 0.85*markError {
				break
			}
			markUnits, markError = units, g.reached
		}
		// Even in one input, the error falls only as the square of the count.
		hopeless := units >= 32 && float64(units)*math.Sqrt(g.reached/tol) > float64(limit)
		if g.reached <= tol || units >= limit || hopeless && !g.flow.Smooth || ctx.Err() != nil {
			break
		}
		share := min(0.2, max(0.04, (worst/tol-1)/8))
		g.grow(ctx, 1+int(share*float64(units)))
	}
	flow := g.best.clone()
	for _, row := range flow.Readout {
		floats.Scale(g.scale, row)
	}
	for k := 0; flow.Write > 0 && k < len(flow.Readout); k++ { // couplings leave each output in its register
		flow.Readout[k][flow.Write+k] = 1
		for _, u := range flow.Units {
			u.Push[k] *= g.scale
		}
	}
	return flow, g.reached * g.scale
}

// points returns those on which the flow is fitted.
func (g *Grower) points() []sample.Point {
	inputs := len(g.pool[0].U)
	count := min(len(g.pool), 100*inputs+(4+5*inputs)*len(g.flow.Units))
	return slices.Concat(g.pool[:count], g.joined)
}

// improve descends, and returns the largest error in the whole pool.
func (g *Grower) improve(ctx context.Context, power int) float64 {
	const steps = 16
	units, window := g.random.Perm(len(g.flow.Units)), max(1, maxFree/g.flow.unitSize())
	rounds := 1 + len(units)/(window+1)
	for i := 0; i < rounds && ctx.Err() == nil; i++ {
		free := units[i*len(units)/rounds : (i+1)*len(units)/rounds]
		g.flow = descend(ctx, g.flow, free, g.points(), power, max(3, steps/rounds))
	}
	if ctx.Err() != nil && g.best != nil {
		return g.reached
	}
	errors := g.flow.errors(g.pool)
	worst := slices.Max(errors)
	if worst < g.reached || g.best == nil {
		g.best, g.reached = g.flow.clone(), worst
	}
	// The worst point of each part of the pool joins, if the fitted points do not show as much.
	known := slices.Max(g.flow.errors(g.points()))
	size := max(1, len(errors)/(16+len(units)))
	for start := 0; start < len(errors); start += size {
		if i := start + floats.MaxIdx(errors[start:min(start+size, len(errors))]); errors[i] > 0.97*known {
			g.joined = append(g.joined, g.pool[i])
		}
	}
	g.joined = g.joined[max(0, len(g.joined)-200-6*len(units)):]
	return worst
}

// grow adds that many units. Couplings take many more, and then drop those that matter least.
func (g *Grower) grow(ctx context.Context, count int) {
	f := g.flow
	if f.Write == 0 {
		for ; count > 0 && ctx.Err() == nil; count-- {
			g.insert()
		}
		return
	}
	points, keep := g.points(), len(f.Units)+count
	states, gradients := f.gradientsAt(len(f.Units), points)
	var candidates []Unit
	for range 16 + min(keep, 300) {
		u := g.candidate(states, gradients)
		if len(f.Units) > 0 && g.random.IntN(2) == 0 { // what serves in one place often serves in others
			through := states[g.random.IntN(len(states))]
			floats.ScaleTo(u.Normal, float64(1-2*g.random.IntN(2)), f.Units[g.random.IntN(len(f.Units))].Normal)
			u.Offset = -floats.Dot(u.Normal, through)
		}
		candidates = append(candidates, u)
	}
	if f.prune(ctx, points, candidates, keep); f.Dragging { // the units that came and went have moved the others
		f.prune(ctx, points, nil, keep)
	}
}

// candidate returns a unit with no push whose side passes through a state, more likely one
// with a large gradient.
func (g *Grower) candidate(states, gradients [][]float64) Unit {
	u := Unit{Normal: make([]float64, g.flow.Read), Push: make([]float64, len(gradients[0]))}
	for i := range u.Normal {
		u.Normal[i] = g.random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(u.Normal, 2), u.Normal)
	through, rival := g.random.IntN(len(states)), g.random.IntN(len(states))
	if floats.Norm(gradients[rival], 2) > floats.Norm(gradients[through], 2) {
		through = rival
	}
	u.Offset = -floats.Dot(u.Normal, states[through])
	return u
}

// insert adds, of some random units, the one along which the squared error falls fastest.
func (g *Grower) insert() {
	const candidates, most = 32, 1500
	f, points := g.flow, g.points()
	points = points[max(0, len(points)-most):]
	place := g.random.IntN(len(f.Units) + 1)
	states, gradients := f.gradientsAt(place, points)
	best, bestScore := Unit{}, -1.0
	sides, values, pull := make([]float64, len(points)), make([]float64, len(points)), make([]float64, f.Width-f.Write)
	for range candidates {
		u := g.candidate(states, gradients)
		for i, state := range states {
			sides[i] = floats.Dot(u.Normal, state) + u.Offset
			values[i], _ = f.hinge(max(sides[i], 0))
		}
		// What is affine in the side is there already.
		intercept, slope := stat.LinearRegression(sides, values, nil, false)
		clear(pull)
		size := 1e-4 * floats.Dot(values, values)
		for i, value := range values {
			value -= intercept + slope*sides[i]
			floats.AddScaled(pull, value, gradients[i])
			size += value * value
		}
		if score := floats.Dot(pull, pull) / size; score > bestScore || best.Normal == nil || math.IsNaN(bestScore) {
			best, bestScore = u, score
		}
	}
	f.Units = slices.Insert(f.Units, place, best)
}

// gradientsAt returns at each point the registers that a unit at that place would read, and
// the gradient of the squared error by those that it would write.
func (f *Flow) gradientsAt(place int, points []sample.Point) (states, gradients [][]float64) {
	p, part := f.newPass(), make([]float64, f.Width)
	for _, point := range points {
		f.run(p, point.U)
		gradient := make([]float64, f.Width)
		for k, y := range point.Y {
			f.seed(part, p.out[k]-y, k)
			floats.Add(gradient, part)
		}
		state := p.last
		for j := len(f.Units) - 1; j >= place; j-- {
			f.back(p, j, gradient)
			state = p.states[j*f.Read:]
		}
		states, gradients = append(states, slices.Clone(state[:f.Read])), append(gradients, gradient[f.Write:])
	}
	return states, gradients
}
