package approximate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// stage replaces an input t with an output, which depends on t and on other inputs z.
type stage struct {
	input, output int
	others        []int
}

// stages orders the outputs so that each replaces an input that no later one reads, or returns nil.
func (j *job) stages() (stages []stage) {
	reads := make(map[int][]int)
	for k, output := range j.Target.Outputs {
		reads[k] = nil
		for _, node := range j.Target.Select(output).Nodes {
			if node.Op == expr.OpVar {
				reads[k] = append(reads[k], int(node.N))
			}
		}
	}
	for len(reads) > 0 {
		readers, reader := make([]int, j.inputs), make([]int, j.inputs)
		for k, inputs := range reads {
			for _, i := range inputs {
				readers[i], reader[i] = readers[i]+1, k
			}
		}
		t := slices.Index(readers, 1)
		if t < 0 {
			return nil
		}
		stages = append(stages, stage{t, reader[t], slices.DeleteFunc(reads[reader[t]], func(i int) bool { return i == t })})
		delete(reads, reader[t])
	}
	return stages
}

// triangular makes one stage after another. It serves those of the form a(z)·φ(t) + h(z), with φ
// monotone and a never 0, and with sliced any that is monotone in t.
func (j *job) triangular(d machine.Dialect, stages []stage, sliced bool) route {
	name := "affine couplings" + extra(d, "Hwang's Lemma 13")
	if sliced {
		name = "single-coordinate transformations, slice by slice" + extra(d, "Hwang's Lemma 10, from Lemmas 13 and 14")
	}
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		var steps []step
		anySliced := false
		for _, s := range stages {
			more := j.affineCoupling(ctx, s, tol)
			if sliced && !complete(more) {
				more, anySliced = []step{j.bySlices(ctx, s, tol)}, true
			}
			if !complete(more) {
				return nil
			}
			steps = append(steps, more...)
		}
		if sliced && !anySliced {
			return nil
		}
		return &plan{miss: tol, run: func(m *machine.Machine) []machine.Form {
			for _, step := range steps {
				step(m)
			}
			outputs := make([]machine.Form, j.outputs)
			for _, s := range stages {
				outputs[s.output] = m.Register(s.input)
			}
			return outputs
		}}
	}}
}

func complete(steps []step) bool {
	return steps != nil && !slices.ContainsFunc(steps, func(s step) bool { return s == nil })
}

// affineCoupling returns the steps of Lemma 13 for one stage: log φ, add log a, exp, add h. A step
// that cannot be made is nil, and there are none if the output has another form.
func (j *job) affineCoupling(ctx context.Context, s stage, tol float64) []step {
	const lift = 0.5 // φ runs from lift to 1 + lift
	at := func(u []float64, t float64) float64 {
		u = slices.Clone(u)
		u[s.input] = t
		p, _ := j.target.At(u)
		return p.Y[s.output]
	}
	base := j.points[0].U
	a := func(u []float64) float64 { return at(u, 1) - at(u, -1) }
	h := func(u []float64) float64 { return at(u, -1) - lift*a(u) }
	baseA, baseH := a(base), h(base)
	phi := func(t float64) float64 { return (at(base, t) - baseH) / baseA }

	sign, least, most := math.Copysign(1, baseA), math.Inf(1), 0.0
	for _, p := range j.points {
		size := sign * a(p.U)
		least, most = min(least, size), max(most, size)
		if ctx.Err() != nil || !(size > 0 && math.Abs(sign*size*phi(p.U[s.input])+h(p.U)-p.Y[s.output]) <= tol/100) {
			return nil
		}
	}
	if most-least <= tol/100 {
		share := tol / 2
		if len(s.others) == 0 {
			share = tol
		} else if len(fit.Polyline(line(ctx, phi, -1, 1, tol), tol/most/64, math.Inf(-1))) == 1 {
			share = tol / 8 // φ is straight
		}
		return []step{
			j.rise(ctx, s.input, func(t float64) float64 { return sign * baseA * phi(t) }, -1, 1, share, sign),
			j.shift(ctx, s, h, max(tol-share, tol/100)),
		}
	}
	// An error in the logarithm is a relative one.
	relative, margin := tol/4/(most*(1+lift)), 0.05
	return []step{
		j.rise(ctx, s.input, func(t float64) float64 { return math.Log(phi(t)) }, -1, 1, relative, 1),
		j.shift(ctx, s, func(u []float64) float64 { return math.Log(sign * a(u)) }, relative),
		j.rise(ctx, s.input, math.Exp, math.Log(lift*least)-margin, math.Log((1+lift)*most)+margin, tol/4, sign),
		j.shift(ctx, s, h, tol/4),
	}
}

// line traces f on [lo, hi], taken as [-1,1], for a fit to tol.
func line(ctx context.Context, f func(float64) float64, lo, hi, tol float64) []sample.Point {
	return sample.Trace(ctx, func(u []float64) (sample.Point, bool) {
		y := f(lo + (hi-lo)*(u[0]+1)/2)
		return sample.Point{U: u, Y: []float64{y}}, !math.IsNaN(y - y)
	}, tol*chordShare, nil)
}

// rise replaces a register's value in [lo, hi] with sign times a rising function of it.
func (j *job) rise(ctx context.Context, register int, f func(float64) float64, lo, hi, tol, sign float64) step {
	edges, miss := j.risingEdges(line(ctx, f, lo, hi, tol), 1, tol)
	if miss > tol*1.001 || len(edges) >= network.MaxDepth {
		return nil
	}
	return func(m *machine.Machine) {
		m.Set(register, m.Line(register, 2/(hi-lo), -(hi+lo)/(hi-lo)))
		climb(m, register, edges, sign)
	}
}

// shift adds a function of a stage's other inputs to its own.
func (j *job) shift(ctx context.Context, s stage, f func(u []float64) float64, tol float64) step {
	flow := j.sumOfHinges(ctx, s, tol, func(u []float64) []float64 { return []float64{f(u)} })
	if flow == nil {
		return nil
	}
	return func(m *machine.Machine) { j.addToStage(m, s, flow, 0, fewFollow) }
}

// sumOfHinges returns couplings within tol of a function of a stage's other inputs, or nil.
func (j *job) sumOfHinges(ctx context.Context, s stage, tol float64, f func(u []float64) []float64) *fit.Flow {
	u := slices.Clone(j.points[0].U)
	switch flow := new(fit.Flow); len(s.others) {
	case 0:
		for _, value := range f(u) {
			flow.Readout = append(flow.Readout, []float64{value})
		}
		return flow
	case 1:
		trace := sample.Trace(ctx, func(z []float64) (sample.Point, bool) {
			u[s.others[0]] = z[0]
			y := f(u)
			return sample.Point{U: z, Y: y}, !math.IsNaN(0 * floats.Sum(y))
		}, tol*chordShare, nil)
		edges := fit.Polyline(trace, tol, math.Inf(-1))
		for k, constant := range edges[0].At(0) {
			flow.Readout = append(flow.Readout, []float64{edges[0].Slope[k], constant})
		}
		flow.Units = knotsOf(edges)
		return flow
	}
	var points []sample.Point
	for i := 0; i < len(j.points) && (i == 0 || ctx.Err() == nil); i++ {
		points = append(points, sample.Point{U: picked(j.points[i].U, s.others), Y: f(j.points[i].U)})
	}
	shape := fit.Couplings(len(s.others), len(points[0].Y))
	if flow, miss := fit.NewGrower(shape, points, j.target.Random).Reach(ctx, tol, fit.MaxUnits); miss <= tol {
		return flow
	}
	return nil
}

// addToStage adds one output of couplings of a stage's other inputs to its own.
func (j *job) addToStage(m *machine.Machine, s stage, flow *fit.Flow, output int, then sequel) {
	var units []fit.Unit
	for _, u := range flow.Units {
		u.Normal, u.Push = spread(u.Normal, s.others, j.inputs), u.Push[output:][:1]
		units = append(units, u)
	}
	readout := flow.Readout[output]
	m.Add(s.input, m.Form(readout[len(readout)-1], spread(readout, s.others, j.inputs)...))
	j.couple(m, units, []int{s.input}, span(j.inputs, j.Width), then)
}
