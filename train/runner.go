package train

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
	"github.com/minwidth/minwidth/train/internal/stepper"
)

const (
	// period steps pass between two measurements on all points.
	period = 8
	// The curvature is estimated from rowsPerParameter rows of the Jacobian for each parameter.
	// The subsample starts at twice that, and doubles when the whole loss is overfit times its own.
	rowsPerParameter, overfit = 2, 1.12
	// The weight decay is this share of the loss, so it steers the early steps and does not
	// limit the accuracy. The higher norms have smaller terms, and less decay.
	decay, supDecay = 5e-3, 2e-5

	// With a claim, the norm rises when a period leaves more than slow of the score, up to p = 18.
	slow, firstSquarings, mostSquarings = 0.8, 2, 4
	// A hard point yields its place only to one whose error is tenure times as large.
	tenure = 4
)

// runner is a candidate with the state of its Levenberg-Marquardt run.
type runner struct {
	candidate
	damping float64
	blocks  int // of the subsample
	// With a claim, the norm rises as progress slows, and the pool's worst points join the subsample.
	squarings int
	hard      []int
}

// curvedBlocks returns enough blocks to give the Jacobian a few rows for each parameter.
func (p *problem) curvedBlocks(s model.Shape) int {
	return 1 + rowsPerParameter*min(s.Size(), stepper.MaxFree)/(s.Outputs*model.Lanes)
}

func (p *problem) newRunner(c candidate, parent *candidate) *runner {
	r := &runner{candidate: c, damping: stepper.FirstDamping, blocks: 2 * p.curvedBlocks(c.net.Shape)}
	r.score = math.Inf(1)
	if parent != nil {
		// A variant starts near a minimum.
		r.damping = min(r.damping, 30*p.scaling.loss(parent.TrainMSE))
	}
	return r
}

// advance takes about that many steps, and stops sooner under the aim or when told to.
func (p *problem) advance(r *runner, o *stepper.LM, steps int, stop func() bool) {
	if math.IsInf(r.score, 1) {
		p.measure(&r.candidate, o.Tape)
	}
	for end := r.Steps + steps; r.Steps < end && r.score >= p.aim && !stop(); {
		before := r.score
		f := p.objective(r, o.Tape)
		moving := true
		o.Stop = stop
		// Hard points go out of date sooner than a subsample does.
		for left := period >> min(r.squarings, 1); left > 0 && moving; left-- {
			r.Steps++
			moving = o.Step(r.net, &r.damping, f, r.random) && !stop()
		}
		o.Stop = p.hasEnded
		if p.measure(&r.candidate, o.Tape); stop() {
			return
		}
		if seen, _ := o.Measure(r.net, f.Points); r.squarings == 0 && r.blocks < len(p.points) && p.scaling.loss(r.TrainMSE) > overfit*seen {
			r.blocks = min(2*r.blocks, len(p.points))
		} else if p.HasClaim() && r.squarings < mostSquarings && r.score > slow*before {
			r.squarings = max(firstSquarings, r.squarings+1)
		} else if !moving {
			return
		}
	}
}

// objective returns what a runner's next steps are to lower.
func (p *problem) objective(r *runner, tape *model.Tape) stepper.Objective {
	curved, loss := p.curvedBlocks(r.net.Shape), min(p.scaling.loss(r.TrainMSE), 0.01)
	if r.squarings == 0 {
		return stepper.Objective{Points: p.points[:min(r.blocks, len(p.points))], Curved: max(curved, r.blocks/8), Decay: decay * loss}
	}
	even := p.points[:min(2*curved, len(p.training.Inputs)/model.Lanes)]
	r.exchange(pointErrors(tape, r.net, p.points), even.Len(), 4*curved*model.Lanes)
	var hard dataset.Set
	for _, k := range r.hard {
		hard.Inputs, hard.Targets = append(hard.Inputs, p.pool.Inputs[k]), append(hard.Targets, p.pool.Targets[k])
	}
	points := slices.Concat(even, p.scaling.points(hard))
	norm := model.Norm{Squarings: r.squarings, Unit: r.Worst / p.scaling.unit}
	return stepper.Objective{Points: points, Curved: len(points), Norm: norm, Decay: supDecay * loss}
}

// exchange chooses count hard points among those from an index on. It favours the present ones,
// so that a peak that was pressed down stays down.
func (r *runner) exchange(errors []float64, from, count int) {
	for _, k := range r.hard {
		errors[k] *= tenure
	}
	r.hard = largest(errors[from:], count)
	for i := range r.hard {
		r.hard[i] += from
	}
}
