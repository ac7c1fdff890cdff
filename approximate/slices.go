package approximate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/network"
)

// slicing is Hwang's Lemma 10 for a stage whose output τ(z,t) rises with t.
//
// Let the register be right on the slices up to t_i, and be τ(z,t_i) + c·(t - t_i) above. One bend
// at the height τ(z,t_i) lowers that slope to the least that any z needs to reach the next slice,
// and a second, at a height that depends on z, raises it to the greatest: Lemma 14, in one step.
// Lemma 13 subtracts each height before its bend. All heights are projected on one set of hinges,
// and the register is linear in them, so their errors do not add up.
type slicing struct {
	*job
	stage
	// sign makes the output rise.
	sign float64
	// bases has points of the box that spread over z.
	bases [][]float64
}

// knee is a bend of the register at a height for each base, after which its slope in t is as given.
type knee struct {
	heights []float64
	slope   float64
}

// bySlices returns the step that makes a stage, or nil if its output is not monotone in its input.
func (j *job) bySlices(ctx context.Context, s stage, tol float64) step {
	const hingeShare, wellInside = 0.3, 0.7
	c := slicing{job: j, stage: s, sign: 1}
	for _, p := range j.points[:min(len(j.points), 800*len(s.others)*len(s.others)+1)] {
		c.bases = append(c.bases, p.U)
	}
	if floats.Sum(c.slice(1)) < floats.Sum(c.slice(-1)) {
		c.sign = -1
	}
	band := (1 - hingeShare) * tol
	first := c.slice(-1)
	knees := c.knees(ctx, (1-wellInside)*band, (1+wellInside)*band)
	if knees == nil {
		return nil
	}
	units := c.hinges(ctx, hingeShare*tol)
	if ctx.Err() != nil || j.tooDeep(len(knees)*(len(units)+1), nil) {
		return nil
	}
	// Before each bend the register is the value less that knee's height. It starts as t + 1, which is
	// the value less the first slice, up to scale.
	points := make([]sample.Point, len(c.bases))
	for b, base := range c.bases {
		points[b].U = picked(base, s.others)
		before := first[b]
		for _, k := range knees[1:] {
			points[b].Y = append(points[b].Y, before-k.heights[b])
			before = k.heights[b]
		}
		points[b].Y = append(points[b].Y, before+wellInside*band)
	}
	shifts := fit.Project(units, points)
	if shifts == nil {
		return nil
	}
	return func(m *machine.Machine) {
		m.Set(s.input, m.Line(s.input, knees[0].slope, knees[0].slope))
		for i, k := range knees[1:] {
			j.addToStage(m, s, shifts, i, manyFollow)
			bendAt(m, s.input, 0, k.slope/knees[i].slope)
		}
		j.addToStage(m, s, shifts, len(knees)-1, manyFollow)
		m.Set(s.input, m.Line(s.input, c.sign, 0))
	}
}

func (c slicing) at(base []float64, t float64) float64 {
	u := slices.Clone(base)
	u[c.input] = t
	p, _ := c.target.At(u)
	return c.sign * p.Y[c.output]
}

func (c slicing) slice(t float64) []float64 {
	values := make([]float64, len(c.bases))
	for b, base := range c.bases {
		values[b] = c.at(base, t)
	}
	return values
}

// knees takes each slice as far on as it can while the register stays at most that far above and
// below the output. It returns nil if the output falls, or needs too many.
func (c slicing) knees(ctx context.Context, above, below float64) (knees []knee) {
	const thinnest = 1e-9
	for t, h := -1.0, 2.0; t < 1; {
		if h = min(h, 1-t); h < min(thinnest, 1-t) || len(knees) > network.MaxDepth/2 || ctx.Err() != nil {
			return nil
		}
		low, high := c.slice(t), c.slice(t+h)
		secants := scaled(1/h, plus(high, -1, low))
		if !(floats.Min(secants) >= -above/4) {
			return nil
		}
		least := c.allowed(max(floats.Min(secants), above/4), math.Floor)
		most := c.allowed(max(floats.Max(secants), least), math.Ceil)
		heights, fits := slices.Clone(low), true
		for b := 0; b < len(low) && fits; b++ {
			turn := h
			if most > least {
				turn = h * (most - secants[b]) / (most - least)
			}
			heights[b] += least * turn
			for _, run := range []float64{min(turn, h), h / 4, h / 2, 3 * h / 4} {
				gap := c.at(c.bases[b], t+run) - max(low[b]+least*run, high[b]-most*(h-run))
				fits = fits && -above <= gap && gap <= below
			}
		}
		if !fits {
			h *= 0.85
			continue
		}
		knees = append(knees, knee{low, least}, knee{heights, most})
		t, h = t+h, 1.3*h
	}
	return knees
}

// allowed rounds a slope to one that the dialect can make.
func (c slicing) allowed(slope float64, round func(float64) float64) float64 {
	if c.dialect.Ratio == 0 {
		return slope
	}
	return math.Pow(c.dialect.Ratio, -round(-math.Log(slope)/math.Log(c.dialect.Ratio)))
}

// hinges returns hinges of z that serve some slices spread over t.
func (c slicing) hinges(ctx context.Context, tol float64) []fit.Unit {
	count := 33
	if len(c.others) > 1 {
		count = 5
	}
	places := floats.Span(make([]float64, count), -1, 1)
	flow := c.sumOfHinges(ctx, c.stage, tol, func(u []float64) (values []float64) {
		for _, t := range places {
			values = append(values, c.at(u, t))
		}
		return values
	})
	if flow == nil {
		return nil
	}
	return flow.Units
}
