package train

import (
	"context"

	"github.com/minwidth/minwidth/train/internal/model"
	"github.com/minwidth/minwidth/train/internal/start"
	"github.com/minwidth/minwidth/train/internal/stepper"
)

const (
	adamRound = 20_000 // steps
	// adamPeriod steps pass between checkpoints, until the training loss is under the aim.
	adamPeriod = 100
	// adamPatience is spent on a shape smaller than one that has succeeded, unless Steps is given.
	adamPatience = 1_000_000
)

// adamCourse trains one start as the paper does.
type adamCourse struct {
	*problem
	adam          *stepper.Adam
	tape          *model.Tape
	current, best *candidate
}

func newAdamCourse(p *problem, shape model.Shape) *adamCourse {
	adam, random := stepper.NewAdam(shape, p.Act, p.Threads), p.stream(shape, 0)
	adam.Stop = p.hasEnded
	return &adamCourse{
		problem: p, adam: adam, tape: p.newTape(shape),
		current: &candidate{net: start.Uniform(shape, random), random: random},
	}
}

func (a *adamCourse) round(ctx context.Context, _ *candidate) *candidate {
	c, unit := a.current, a.scaling.unit
	if a.best != nil {
		a.measure(a.best, a.tape) // the pool may have grown
	}
	a.check()
	for end := min(c.Steps+adamRound, a.Steps); c.Steps < end && c.score >= a.aim && ctx.Err() == nil; {
		var norm model.Norm
		if a.HasClaim() && c.Steps >= adamRound {
			norm = model.Norm{Squarings: 1, Unit: c.Worst / unit}
		}
		loss := a.adam.Step(c.net, a.points, norm) * unit * unit
		if c.Steps++; c.Steps%adamPeriod == 0 || c.Steps == end || !a.HasClaim() && loss < a.aim && c.TrainMSE >= a.aim {
			a.check()
		}
	}
	if c.score < a.aim {
		return c.snapshot()
	}
	return nil
}

func (a *adamCourse) check() {
	if a.measure(a.current, a.tape); a.best == nil || a.current.score < a.best.score {
		a.best = a.current.snapshot()
	}
	a.progress(a.current, 1)
}

func (a *adamCourse) spent(afterSuccess bool) bool {
	return a.current.Steps >= a.Steps || afterSuccess && a.Steps == MaxSteps && a.current.Steps >= adamPatience
}

func (a *adamCourse) standing() (*candidate, int) { return a.best, 1 }
