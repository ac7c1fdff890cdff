package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// Bowl is a sum of functions of one input each that makes Sign times an output convex, as far
// as differences over Step can see. A smaller Step smooths a rough target less.
type Bowl struct {
	Output     int
	Sign, Step float64
	// Planes estimates the number of planes for a tolerance of 1. It falls as tol^(inputs/2).
	Planes float64

	target *sample.Target
	// terms has for each input the value, slope and curvature at the start of each cell.
	terms [][][3]float64
}

// NewBowl makes the Hessian diagonally dominant at the points, with the least curvature in
// each cell of each input. That curvature may be negative, so a separable target needs one plane.
// The bowl is of no use if ctx ends.
func NewBowl(ctx context.Context, t *sample.Target, points []sample.Point, output int, sign, step float64) *Bowl {
	b := &Bowl{Output: output, Sign: sign, Step: step, target: t}
	cells := int(math.Round(2 / step))
	needs, diagonals := make([][]float64, t.Inputs), make([][]float64, len(points))
	for i := range needs {
		needs[i] = slices.Repeat([]float64{math.Inf(-1)}, cells)
	}
	for s, p := range points {
		diagonals[s] = make([]float64, t.Inputs)
		for i, u := range p.U {
			if ctx.Err() != nil {
				break
			}
			need := 0.0
			for j := range p.U {
				if second := b.second(p.U, i, j); j == i {
					need, diagonals[s][i] = need-second, second
				} else {
					need += math.Abs(second)
				}
			}
			if cell := b.cell(u); need > needs[i][cell] {
				needs[i][cell] = need
			}
		}
	}
	for _, need := range needs {
		terms, value, slope := make([][3]float64, cells), 0.0, 0.0
		for cell, curvature := range need {
			if math.IsInf(curvature, 0) {
				curvature = 0
			}
			terms[cell] = [3]float64{value, slope, curvature}
			value, slope = value+step*(slope+curvature*step/2), slope+curvature*step
		}
		for cell := range terms { // level the bowl, which keeps the planes' slopes small
			terms[cell][0] -= value * float64(cell) / float64(cells)
			terms[cell][1] -= value / 2
		}
		b.terms = append(b.terms, terms)
	}
	for s, p := range points {
		volume := 1.0
		for i, u := range p.U {
			volume *= max(diagonals[s][i]+b.terms[i][b.cell(u)][2], 0) / 4
		}
		if volume > 0 {
			b.Planes += math.Sqrt(volume) / float64(len(points))
		}
	}
	return b
}

// Flat returns a bowl of zero, which serves if sign times the output is convex as it is.
func Flat(t *sample.Target, output int, sign float64) *Bowl {
	const cells = 1024
	return &Bowl{Output: output, Sign: sign, Step: 2.0 / cells, target: t, terms: slices.Repeat([][][3]float64{make([][3]float64, cells)}, t.Inputs)}
}

func (b *Bowl) cell(u float64) int { return min(int((u+1)/b.Step), int(math.Round(2/b.Step))-1) }

// Term returns the bowl's part in one input.
func (b *Bowl) Term(input int, u float64) float64 {
	cell := b.cell(u)
	term, run := b.terms[input][cell], u+1-float64(cell)*b.Step
	return term[0] + run*(term[1]+run*term[2]/2)
}

// shifted returns Sign times the output near u, with inputs i and j moved by those half steps.
func (b *Bowl) shifted(u []float64, i, j int, di, dj float64) float64 {
	u = slices.Clone(u)
	for k := range u {
		u[k] = min(max(u[k], b.Step-1), 1-b.Step)
	}
	u[i] += di * b.Step / 2
	u[j] += dj * b.Step / 2
	p, _ := b.target.At(u)
	return b.Sign * p.Y[b.Output]
}

// second returns a second difference quotient, or NaN if the target has no value nearby.
func (b *Bowl) second(u []float64, i, j int) float64 {
	return (b.shifted(u, i, j, 1, 1) - b.shifted(u, i, j, 1, -1) - b.shifted(u, i, j, -1, 1) + b.shifted(u, i, j, -1, -1)) / (b.Step * b.Step)
}

// height returns the convex function at a point.
func (b *Bowl) height(p sample.Point) float64 {
	sum := b.Sign * p.Y[b.Output]
	for i, u := range p.U {
		sum += b.Term(i, u)
	}
	return sum
}

// slopes returns difference quotients of the convex function over that reach.
func (b *Bowl) slopes(p sample.Point, reach float64) []float64 {
	slopes := make([]float64, len(p.U))
	for i, u := range p.U {
		ends := [2]sample.Point{p, p}
		for side, to := range [2]float64{max(u-reach, -1), min(u+reach, 1)} {
			moved := slices.Clone(p.U)
			moved[i] = to
			if end, ok := b.target.At(moved); ok {
				ends[side] = end
			}
		}
		if run := ends[1].U[i] - ends[0].U[i]; run > 0 {
			slopes[i] = (b.height(ends[1]) - b.height(ends[0])) / run
		}
	}
	return slopes
}

// Cover adds planes, each as its slopes and then its constant, until their maximum is within
// tol of the convex function at every point. It returns nil if the function is not convex enough
// for that, past limit planes, and when ctx ends.
func (b *Bowl) Cover(ctx context.Context, planes [][]float64, points []sample.Point, tol float64, limit int) [][]float64 {
	if ctx.Err() != nil {
		return nil
	}
	// Sweeping in order packs the cells more tightly than chance does.
	points = slices.Clone(points)
	slices.SortFunc(points, func(p, q sample.Point) int { return slices.Compare(p.U, q.U) })
	c := cover{Bowl: b, points: points, tol: tol, gaps: make([]float64, len(points)), covered: make([]bool, len(points))}
	c.columns = make([][]float64, b.target.Inputs)
	for _, p := range points {
		c.heights = append(c.heights, b.height(p))
		for i, u := range p.U {
			c.columns[i] = append(c.columns[i], u)
		}
	}
	for _, plane := range planes {
		if ctx.Err() != nil {
			return nil
		}
		c.measure(plane[:len(c.columns)])
		c.mark(plane[len(c.columns)])
	}
	for s := range points {
		if c.covered[s] {
			continue
		}
		plane, ok := c.planeOver(s)
		if !ok || len(planes) >= limit || ctx.Err() != nil {
			return nil
		}
		planes = append(planes, plane)
	}
	return planes
}

// cover is the state of a greedy covering of points by planes.
type cover struct {
	*Bowl
	points  []sample.Point
	columns [][]float64
	heights []float64
	covered []bool
	tol     float64
	// gaps has the heights above the linear function that was last measured.
	gaps []float64
}

// measure sets the gaps for these slopes, and returns the least.
func (c *cover) measure(slopes []float64) float64 {
	copy(c.gaps, c.heights)
	for i, column := range c.columns {
		floats.AddScaled(c.gaps, -slopes[i], column)
	}
	return floats.Min(c.gaps)
}

func (c *cover) mark(constant float64) {
	for s, gap := range c.gaps {
		if gap <= constant+c.tol {
			c.covered[s] = true
		}
	}
}

// planeOver finds and marks a plane that covers point s and many others.
func (c *cover) planeOver(s int) ([]float64, bool) {
	const candidates, witnesses = 48, 1500
	own := c.slopes(c.points[s], c.Step/2)
	c.measure(own)
	// A plane that covers s touches within 2·tol of the tangent at s, and reaches twice as far.
	var touching, near []int
	for i, gap := range c.gaps {
		if gap -= c.gaps[s]; gap <= 9*c.tol && !c.covered[i] {
			if near = append(near, i); gap <= 2*c.tol {
				touching = append(touching, i)
			}
		}
	}
	best, most := own, 0
	for range candidates {
		at := touching[c.target.Random.IntN(len(touching))]
		slopes := c.slopes(c.points[at], c.Step/2)
		top := c.heights[at] - floats.Dot(slopes, c.points[at].U) + 2*c.tol
		covers := func(i int) bool { return c.heights[i]-floats.Dot(slopes, c.points[i].U) <= top }
		count := 0
		for i := 0; i < len(near) && covers(s); i += 1 + len(near)/witnesses {
			if covers(near[i]) {
				count++
			}
		}
		if count > most {
			best, most = slopes, count
		}
	}
	for _, slopes := range [][]float64{best, own, c.slopes(c.points[s], c.Step/1024)} {
		if constant := c.measure(slopes) + c.tol; c.gaps[s] <= constant+c.tol {
			c.mark(constant)
			return append(slopes, constant), true
		}
	}
	return nil, false
}
