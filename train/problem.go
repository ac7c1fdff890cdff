package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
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
}

func newProblem(ctx context.Context, r Request) (p *problem, err error) {
	p = &problem{Request: r, aim: r.Goal}
	if r.Eps != nil {
		// A proof is quicker for a little slack.
		eps, _ := r.Eps.Float64()
		p.aim = 0.97 * min(eps, math.MaxFloat64)
	}
	if p.training, p.validation, err = dataset.New(ctx, r.Target, r.Domain); err != nil {
		return nil, err
	}
	p.scaling = scalingOf(p.training)
	p.heldBack = p.scaling.points(p.validation)
	p.addPoints(p.training)
	return p, nil
}

func (p *problem) addPoints(set dataset.Set) {
	p.pool.Inputs, p.pool.Targets = append(p.pool.Inputs, set.Inputs...), append(p.pool.Targets, set.Targets...)
	p.scaling.add(&p.points, set)
}

// stream returns the random numbers of one start.
func (p *problem) stream(depth, start int) *rand.Rand {
	seeds := rand.NewPCG(p.Seed, uint64(depth)<<40|uint64(start))
	return rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))
}

func (p *problem) progress(best *candidate, starts int) {
	if p.Progress != nil && time.Since(p.reported) >= progressPeriod {
		p.Progress(Progress{best.Checkpoint, starts})
		p.reported = time.Now()
	}
}

func (p *problem) certify(ctx context.Context, net *network.Network, options supnorm.Options) (*supnorm.Result, error) {
	if options.Progress = p.Certifying; p.Record {
		options.Record = new(supnorm.Recording)
	}
	return supnorm.Certify(ctx, supnorm.Problem{Network: net, Target: p.Target, Domain: p.Domain}, options)
}

// report returns all of a candidate's result that needs no proof.
func (p *problem) report(c *candidate) *Result {
	r := &Result{Found: c.found, Training: p.training, Validation: p.validation, History: c.history}
	exact, net := p.export(c)
	tape, training := model.NewTape(net.Shape, p.Act), scaling{}.points(p.training)
	r.Network = exact
	r.TrainMSE, r.Worst = tape.Measure(net, training)
	r.ValidationMSE, _ = tape.Measure(net, scaling{}.points(p.validation))
	tape.Errors(net, training, func(errors []float64) {
		output := slices.Clone(p.training.Targets[len(r.Outputs)])
		floats.Add(output, errors)
		r.Outputs = append(r.Outputs, output)
	})
	return r
}
