package train

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

// progressPeriod is the least time between two calls of Request.Progress.
const progressPeriod = 200 * time.Millisecond

// problem is a request with its points. Threads only read it; it changes between their stages.
type problem struct {
	Request
	training, validation dataset.Set
	scaling              scaling

	// pool is the training set, and after it the peaks of the error that have been fed back.
	pool             dataset.Set
	points, heldBack model.Points // the pool and the validation set, scaled

	// aim is the score under which a candidate is worth judging.
	aim      float64
	reported time.Time
	// hasEnded reports whether training is to stop.
	hasEnded func() bool
}

func newProblem(ctx context.Context, r Request) (p *problem, err error) {
	p = &problem{Request: r, aim: r.Goal, hasEnded: func() bool { return ctx.Err() != nil }}
	if r.HasClaim() {
		// A proof is quicker for a little slack.
		p.aim = 0.97 * p.limit()
	}
	if p.training, p.validation, err = dataset.New(ctx, r.Target, r.Domain); err != nil {
		return nil, err
	}
	if r.Budget.HasClaim() {
		if err := r.Budget.CheckRoom(p.training.Targets); err != nil {
			return nil, err
		}
	}
	p.scaling = scalingOf(p.training, r.Budget)
	p.heldBack = p.scaling.points(p.validation)
	p.addPoints(p.training)
	return p, nil
}

// limit is the greatest score that the claim allows.
func (p *problem) limit() float64 {
	if p.Eps == nil {
		return 1
	}
	return min(estimate.Rat(p.Eps), math.MaxFloat64)
}

func (p *problem) newTape(shape model.Shape) *model.Tape {
	tape := model.NewTape(shape, p.Act)
	tape.Stop = p.hasEnded
	return tape
}

func (p *problem) addPoints(set dataset.Set) {
	p.pool.Inputs, p.pool.Targets = append(p.pool.Inputs, set.Inputs...), append(p.pool.Targets, set.Targets...)
	p.scaling.add(&p.points, set)
}

// stream returns the random numbers of one start.
func (p *problem) stream(shape model.Shape, start int) *rand.Rand {
	seeds := rand.NewPCG(p.Seed+uint64(shape.Width-p.Width)<<40, uint64(shape.Depth)<<40|uint64(start))
	return rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))
}

func (p *problem) progress(best *candidate, starts int) {
	if p.Progress != nil && time.Since(p.reported) >= progressPeriod {
		p.Progress(Progress{best.Checkpoint, starts})
		p.reported = time.Now()
	}
}
