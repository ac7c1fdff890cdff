package approximate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// overwriting is an order in which to build the outputs. The coordinates of a point of the graph
// are its inputs and then its outputs.
type overwriting struct {
	// reads has for each stage the coordinates that it reads, and writes those that it builds.
	reads, writes [][]int
}

// overwrite builds as many outputs as fit beside the inputs. Each of the others takes the register
// of an input, and is a function of the remaining registers, which must determine it. They do
// for almost every target once they are 2·inputs+1, by Whitney's theorem, and often when fewer.
func (j *job) overwrite(d machine.Dialect) route {
	const name = "sums of ridge functions that overwrite the inputs"
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		var graph [][]float64
		for _, p := range slices.Concat(j.missed, j.points) {
			graph = append(graph, slices.Concat(p.U, p.Y))
		}
		order, ok := j.gentlestOrder(ctx, graph, j.Width-min(d.Spares(), 1))
		if !ok {
			return nil
		}
		// The last stage is fitted first. It shows how much it magnifies the errors of the others.
		steps, gains := make([]step, len(order.reads)), make([]float64, j.inputs+j.outputs)
		miss := 0.0
		for i, reads := range slices.Backward(order.reads) {
			held := span(0, j.inputs)
			if i > 0 {
				held = slices.Concat(order.reads[i-1], order.writes[i-1])
			}
			gain := max(1, floats.Sum(picked(gains, order.writes[i])))
			s := newOverwriter(graph, reads, order.writes[i])
			pursuit := fit.NewPursuit(fit.Couplings(len(reads), len(order.writes[i])), nil, s.points, j.target.Random)
			if s.ridges = j.pursue(ctx, d, pursuit, s.points, tol/(gain*float64(len(steps)))); s.ridges == nil {
				return nil
			}
			if miss += gain * s.miss; miss > j.size {
				return nil
			}
			for k, slope := range s.slopes(ctx) {
				gains[reads[k]] += gain * slope
			}
			steps[i] = s.step(j, held)
		}
		held := slices.Concat(order.reads[len(steps)-1], order.writes[len(steps)-1])
		return &plan{miss: miss, run: func(m *machine.Machine) (outputs []machine.Form) {
			for _, step := range steps {
				step(m)
			}
			for k := range j.outputs {
				outputs = append(outputs, m.Register(slices.Index(held, j.inputs+k)))
			}
			return outputs
		}}
	}}
}

// overwriter is one stage. It reads its coordinates scaled to [-1,1].
type overwriter struct {
	*ridges
	reads          []int
	middles, radii []float64
	points         []sample.Point
}

func newOverwriter(graph [][]float64, reads, writes []int) *overwriter {
	s := &overwriter{reads: reads}
	for _, c := range reads {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, point := range graph {
			lo, hi = min(lo, point[c]), max(hi, point[c])
		}
		s.middles, s.radii = append(s.middles, (lo+hi)/2), append(s.radii, cmp.Or((hi-lo)/2, 1))
	}
	for _, point := range graph {
		u := plus(picked(point, reads), -1, s.middles)
		floats.Div(u, s.radii)
		s.points = append(s.points, sample.Point{U: u, Y: picked(point, writes)})
	}
	return s
}

// slopes returns the greatest slope of the stage in each coordinate that it reads.
func (s *overwriter) slopes(ctx context.Context) []float64 {
	const samples, step = 2000, 1e-4
	slopes, f := make([]float64, len(s.reads)), s.With(nil)
	for n := 0; n < min(samples, len(s.points)) && ctx.Err() == nil; n++ {
		u := slices.Clone(s.points[n].U)
		before := slices.Clone(f(u))
		for i := range u {
			u[i] += step
			slopes[i] = max(slopes[i], floats.Distance(f(u), before, math.Inf(1))/(step*s.radii[i]))
			u[i] -= step
		}
	}
	return slopes
}

// step takes the registers from the coordinates held to those that the stage reads and writes.
func (s *overwriter) step(j *job, held []int) step {
	return func(m *machine.Machine) {
		forms := slices.Repeat([]machine.Form{m.Form(0)}, m.Width)
		for i, c := range s.reads {
			forms[i] = m.Line(slices.Index(held, c), 1/s.radii[i], -s.middles[i]/s.radii[i])
		}
		m.Map(forms)
		s.addTo(m, j, manyFollow)
		for i := range s.reads {
			m.Set(i, m.Line(i, s.radii[i], s.middles[i]))
		}
	}
}

// gentlestOrder returns, of some random orders, the one whose steepest stage is least so.
func (j *job) gentlestOrder(ctx context.Context, graph [][]float64, registers int) (best overwriting, ok bool) {
	const tries, samples = 100, 1000
	graph = graph[:min(samples, len(graph))]
	least := math.Inf(1)
	for range tries {
		inputs, outputs := j.target.Random.Perm(j.inputs), j.target.Random.Perm(j.outputs)
		for k := range outputs {
			outputs[k] += j.inputs
		}
		beside := registers - j.inputs
		order := overwriting{[][]int{span(0, j.inputs)}, [][]int{outputs[:beside]}}
		steepest := 0.0
		for i := beside; i < j.outputs && steepest < least; i++ {
			if ctx.Err() != nil {
				return best, false
			}
			reads := slices.Concat(inputs[i-beside+1:], outputs[:i])
			order.reads, order.writes = append(order.reads, reads), append(order.writes, outputs[i:i+1])
			steepest = max(steepest, steepness(graph, reads, outputs[i], least))
		}
		if steepest < least {
			best, least, ok = order, steepest, true
		}
	}
	return best, ok
}

// steepness returns the greatest ratio of a change in one coordinate to the change in others,
// or any ratio past the limit.
func steepness(graph [][]float64, reads []int, write int, limit float64) float64 {
	most := 0.0 // squared
	for i := 0; i < len(graph) && most <= limit*limit; i++ {
		for _, other := range graph[:i] {
			run := math.SmallestNonzeroFloat64
			for _, c := range reads {
				change := graph[i][c] - other[c]
				run += change * change
			}
			rise := graph[i][write] - other[write]
			most = max(most, rise*rise/run)
		}
	}
	return math.Sqrt(most)
}
