package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// maxRidges is the most ridges that a pursuit adds.
const maxRidges = 160

// Pursuit fits ridges by projection pursuit. It takes turns to add ridges, along the directions
// in which the error varies most, and to refine their splines. Neither loses what has been reached.
//
// A polynomial is a finite sum of ridge polynomials, so sums of ridges converge to any continuous
// function, and fast to a smooth one. Composing the terms of a small sum differs from adding them
// only in the second order, so invertible ridges likewise make any small motion of the registers.
type Pursuit struct {
	ridges *Ridges
	random *rand.Rand
	// scale divides the targets.
	scale        float64
	pool, joined []sample.Point
	cells        int
	// best has the least error so far, which is reached.
	best    *Ridges
	reached float64
}

// NewPursuit starts from no ridges and that readout, or from zero if it is nil. The points, in
// random order, are the target.
func NewPursuit(shape Shape, readout [][]float64, points []sample.Point, random *rand.Rand) *Pursuit {
	p := &Pursuit{ridges: &Ridges{Shape: shape}, random: random, scale: Radius(points), cells: 5}
	for k := range points[0].Y {
		row := make([]float64, shape.Width+1)
		if readout == nil {
			row[shape.Write+k], row[shape.Width] = 1, points[0].Y[k]/p.scale
		} else {
			floats.ScaleTo(row, 1/p.scale, readout[k])
		}
		p.ridges.Readout = append(p.ridges.Readout, row)
	}
	p.Aim(points)
	return p
}

// Aim replaces the target.
func (p *Pursuit) Aim(points []sample.Point) {
	p.pool, p.joined, p.best, p.reached = nil, nil, nil, math.Inf(1)
	for _, point := range points {
		p.pool = append(p.pool, divided(point, p.scale))
	}
}

// Join adds a point that the samples missed.
func (p *Pursuit) Join(point sample.Point) {
	point = divided(point, p.scale)
	p.pool, p.joined, p.reached = append(p.pool, point), append(p.joined, point), math.Inf(1)
}

// Reach grows the ridges until their error at every point is within tol. It gives up when twice
// the parameters gain little, or ctx ends. It returns the best ridges, each with the ends of its
// side, and their error.
func (p *Pursuit) Reach(ctx context.Context, tol float64) (*Ridges, float64) {
	const fewParameters = 250
	tol /= p.scale
	if p.reached > tol {
		p.improve(ctx, tol)
	}
	markSize, markError := p.size(), p.reached
	for refined, before := false, math.Inf(1); p.reached > tol && len(p.ridges.List) < maxRidges && ctx.Err() == nil; {
		// What has just gained nothing is not done again.
		if p.reached > 0.9*before && (refined || len(p.ridges.List) > 3) {
			refined = !refined
		} else {
			refined = p.unresolved() > 0.25
		}
		if refined {
			p.cells += (p.cells + 1) / 2
		} else {
			moving := len(p.ridges.List) - newRidgeDescent(p.ridges, nil).first
			p.add(ctx, 1+moving/4)
		}
		before = p.reached
		p.improve(ctx, tol)
		if p.size() >= 2*markSize+fewParameters {
			if p.reached > 0.7*markError || markSize > maxMoving && p.reached > 4*tol {
				break
			}
			markSize, markError = p.size(), p.reached
		}
	}
	return p.result(), p.reached * p.scale
}

func (p *Pursuit) result() *Ridges {
	f := p.best.clone()
	for k, row := range f.Readout {
		if floats.Scale(p.scale, row); f.Write > 0 { // couplings leave each output in its register
			row[f.Write+k] = 1
		}
	}
	for j := 0; f.Write > 0 && j < len(f.List); j++ {
		floats.Scale(p.scale, f.List[j].controls)
	}
	return f
}

func (p *Pursuit) size() int {
	size := p.ridges.readoutSize()
	for _, r := range p.ridges.List {
		size += r.parameters()
	}
	return size
}

// points returns those on which the ridges are fitted.
func (p *Pursuit) points() []sample.Point {
	count := 400 + 6*min(p.size(), maxMoving)/min(len(p.ridges.Readout), 5)
	return slices.Concat(p.pool[:min(count, len(p.pool))], p.joined)
}

// improve lays the splines over the ranges of their sides and descends, unless the error is within tol.
func (p *Pursuit) improve(ctx context.Context, tol float64) {
	const steps, peakToMean = 12, 12
	errors, extents := p.survey(ctx)
	if slices.Max(errors) <= tol {
		p.record(errors, extents)
		return
	}
	p.join(errors)
	for j := newRidgeDescent(p.ridges, nil).first; j < len(extents); j++ {
		lo, hi := extents[j].widened()
		p.ridges.List[j] = p.ridges.List[j].regridded(lo, hi, p.cells)
	}
	p.ridges = p.ridges.descend(ctx, p.points(), tol/peakToMean, steps)
	p.record(p.survey(ctx))
}

// record keeps the ridges if they are the best so far.
func (p *Pursuit) record(errors []float64, extents []extent) {
	worst := slices.Max(errors)
	if worst < p.reached || p.best == nil {
		p.best, p.reached = p.ridges.clone(), worst
		p.best.Ranges = nil
		for _, e := range extents {
			lo, hi := e.widened()
			p.best.Ranges = append(p.best.Ranges, [2]float64{lo, hi})
		}
	}
}

// join adds the worst point of each part of the pool to those that are fitted, which takes the fit
// towards the sup norm.
func (p *Pursuit) join(errors []float64) {
	worst := slices.Max(errors)
	const parts, kept = 64, 400
	size := max(1, len(errors)/parts)
	for start := 0; start < len(errors); start += size {
		if i := start + floats.MaxIdx(errors[start:min(start+size, len(errors))]); errors[i] > worst/2 {
			p.joined = append(p.joined, p.pool[i])
		}
	}
	p.joined = p.joined[max(0, len(p.joined)-kept):]
}

// survey returns the error at each point of the pool, and the range of each side.
func (p *Pursuit) survey(ctx context.Context) (errors []float64, extents []extent) {
	f := p.ridges
	errors = slices.Repeat([]float64{math.Inf(1)}, len(p.pool))
	extents = slices.Repeat([]extent{emptyExtent()}, len(f.List))
	pass := f.newPass()
	for i := 0; i < len(p.pool) && (i == 0 || ctx.Err() == nil); i++ {
		f.run(pass, p.pool[i].U, nil)
		errors[i] = floats.Distance(pass.out, p.pool[i].Y, math.Inf(1))
		for j, s := range pass.sides {
			extents[j].include(s)
		}
	}
	return errors, extents
}

// unresolved returns about the share of the squared error that finer splines would explain.
func (p *Pursuit) unresolved() float64 {
	const most, finer = 6000, 3
	f := p.ridges
	pass, sides := f.newPass(), make([][]float64, len(f.List))
	var errors [][]float64
	total := math.SmallestNonzeroFloat64
	for _, point := range p.pool[:min(most, len(p.pool))] {
		f.run(pass, point.U, nil)
		floats.Sub(pass.out, point.Y)
		floats.Scale(1/max(floats.Norm(pass.out, 2), p.reached/16), pass.out) // a few large errors must not decide
		errors, total = append(errors, slices.Clone(pass.out)), total+floats.Dot(pass.out, pass.out)
		for j, s := range pass.sides {
			sides[j] = append(sides[j], s)
		}
	}
	share, byChance := 0.0, float64(2*(finer-1)*p.cells)/float64(len(errors))
	for _, side := range sides {
		gain := newBinning(side, errors, finer*p.cells).explained - newBinning(side, errors, p.cells).explained
		share += max(gain/total-byChance, 0)
	}
	return share
}

// add appends that many ridges that do nothing yet. Each has the normal, among some random ones,
// that explains most of the error which those before it leave.
func (p *Pursuit) add(ctx context.Context, count int) {
	const candidates, most, slabs = 48, 3000, 24
	f := p.ridges
	var states, gradients [][]float64
	pass := f.newPass()
	for _, point := range p.pool[:min(most, len(p.pool))] {
		f.run(pass, point.U, nil)
		gradient := make([]float64, f.Width-f.Write)
		for k, y := range point.Y {
			floats.AddScaled(gradient, pass.out[k]-y, f.Readout[k][f.Write:f.Width])
		}
		states, gradients = append(states, slices.Clone(pass.v[:f.Read])), append(gradients, gradient)
	}
	for ; count > 0 && ctx.Err() == nil; count-- {
		var best binning
		var bestNormal []float64
		for i := range candidates {
			normal := make([]float64, f.Read)
			for k := range normal {
				if normal[k] = p.random.NormFloat64(); i > candidates/2 {
					normal[k] = bestNormal[k] + normal[k]/8
				}
			}
			floats.Scale(1/floats.Norm(normal, 2), normal)
			sides := make([]float64, len(states))
			for s, state := range states {
				sides[s] = floats.Dot(normal, state)
			}
			if b := newBinning(sides, gradients, slabs); i == 0 || b.explained > best.explained {
				best, bestNormal = b, normal
			}
		}
		for i, gradient := range gradients {
			floats.Sub(gradient, best.means[best.bins[i]])
		}
		f.List = append(f.List, Ridge{bestNormal, -1, 1, p.cells, make([]float64, (p.cells+3)*(f.Width-f.Write))})
	}
}

// binning sorts points into slabs by a side, and averages a vector in each.
type binning struct {
	bins  []int
	means [][]float64
	// explained is by how much the sum of the squares falls when the means are taken away.
	explained float64
}

func newBinning(sides []float64, vectors [][]float64, slabs int) binning {
	b := binning{bins: make([]int, len(sides))}
	counts, e := make([]float64, slabs), emptyExtent()
	for _, s := range sides {
		e.include(s)
	}
	for range slabs {
		b.means = append(b.means, make([]float64, len(vectors[0])))
	}
	lo, hi := e.widened()
	for i, s := range sides {
		b.bins[i] = min(max(int(float64(slabs)*(s-lo)/(hi-lo)), 0), slabs-1)
		counts[b.bins[i]]++
		floats.Add(b.means[b.bins[i]], vectors[i])
	}
	for i, mean := range b.means {
		floats.Scale(1/max(counts[i], 1), mean)
		b.explained += counts[i] * floats.Dot(mean, mean)
	}
	return b
}
