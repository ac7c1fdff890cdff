package train

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
	"github.com/minwidth/minwidth/train/internal/optimize"
)

var (
	period    = int(optimize.Env("PERIOD", 8))
	decay     = optimize.Env("DECAY", 5e-3)
	overfit   = optimize.Env("OVER", 1.15)
	rowsPer   = optimize.Env("ROWS", 2)
	maxSq     = int(optimize.Env("SQ", 4))
	supFactor = optimize.Env("SUPF", 0.8)
	firstB    = int(optimize.Env("B", 2))
	vdamp     = optimize.Env("VDAMP", 1)
)

// runner is a candidate with the state of its Levenberg-Marquardt run.
type runner struct {
	candidate
	damping float64
	blocks  int // of the subsample
	// With Eps, the norm rises as progress slows, and the pool's worst points join the subsample.
	squarings int
	hard      []int
}

// curvedBlocks returns enough blocks to give the Jacobian a few rows for each parameter.
func (p *problem) curvedBlocks(s model.Shape) int {
	return 1 + int(rowsPer*float64(min(s.Size(), optimize.MaxFree)))/(s.Outputs*model.Lanes)
}

func (p *problem) newRunner(c candidate, parent *candidate) *runner {
	r := &runner{candidate: c, damping: optimize.FirstDamping, blocks: firstB * p.curvedBlocks(c.net.Shape)}
	r.score = math.Inf(1)
	if parent != nil {
		r.damping = min(r.damping, vdamp*parent.TrainMSE/p.scaling.unit()/p.scaling.unit()+1e-15)
	}
	return r
}

// advance takes about that many steps, and stops sooner under the aim or when told to.
func (p *problem) advance(r *runner, o *optimize.LM, steps int, stop func() bool) {
	if math.IsInf(r.score, 1) {
		p.measure(&r.candidate, o.Tape)
	}
	unit := p.scaling.unit()
	for end := r.Steps + steps; r.Steps < end && r.score >= p.aim && !stop(); {
		before := r.score
		f := p.objective(r, o.Tape)
		moving := true
		for range period {
			if r.Steps++; stop() || !o.Step(r.net, &r.damping, f, r.random) {
				moving = false
				break
			}
		}
		p.measure(&r.candidate, o.Tape)
		if seen, _ := o.Measure(r.net, f.Points); r.squarings == 0 && r.TrainMSE > overfit*seen*unit*unit {
			r.blocks = min(2*r.blocks, len(p.points))
		} else if p.Eps != nil && r.squarings < maxSq && r.score > supFactor*before {
			r.squarings = max(2, r.squarings+1)
		} else if !moving {
			return
		}
	}
}

// objective returns what a runner's next steps are to lower. The weight decay shrinks with the
// loss, so it steers the early steps and does not limit the accuracy.
func (p *problem) objective(r *runner, tape *model.Tape) optimize.Objective {
	unit := p.scaling.unit()
	f := optimize.Objective{
		Points: p.points[:min(r.blocks, len(p.points))], Curved: max(p.curvedBlocks(r.net.Shape), r.blocks/8),
		Decay: decay * min(r.TrainMSE/unit/unit, 0.01),
	}
	if r.squarings == 0 {
		return f
	}
	f.Points = f.Points[:min(len(f.Points), 2*p.curvedBlocks(r.net.Shape))]
	r.exchange(pointErrors(tape, r.net, p.points), f.Points.Len(), len(f.Points)*model.Lanes)
	var hard dataset.Set
	for _, k := range r.hard {
		hard.Inputs, hard.Targets = append(hard.Inputs, p.pool.Inputs[k]), append(hard.Targets, p.pool.Targets[k])
	}
	f.Points = slices.Concat(f.Points, p.scaling.points(hard))
	f.Curved, f.Norm = len(f.Points), model.Norm{Squarings: r.squarings, Unit: r.Worst / unit}
	f.Decay *= optimize.Env("SDECAY", 0.1)
	return f
}

// exchange admits to the hard points the worst of the others, from that index on, and then keeps
// the worst so many. Since they change slowly, a peak that was pressed down stays down.
func (r *runner) exchange(errors []float64, from, keep int) {
	rank := make([]float64, len(errors)-from)
	copy(rank, errors[from:])
	for _, k := range r.hard {
		rank[k-from] *= optimize.Env("STICK", 2)
	}
	r.hard = largest(rank, keep)
	for i := range r.hard {
		r.hard[i] += from
	}
}
