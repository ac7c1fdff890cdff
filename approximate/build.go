package approximate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// job is a request being served.
type job struct {
	Request
	dialect         machine.Dialect
	target          *sample.Target
	inputs, outputs int
	// size is the largest magnitude of the target at the points.
	eps, size float64
	// scales, under a budget, divide the outputs of the target that is sampled.
	scales []*big.Rat
	// points are spread over the domain in random order. missed are those at which
	// certification refuted a network.
	points, missed []sample.Point
	// nearest is the network with the least proved error.
	nearest *Result
	// obstacle says why the last route to give a reason failed.
	obstacle supnorm.Reason
	// pastLimit is set when a route finds that eps takes too many layers.
	pastLimit bool
}

// draft is a network that has not been certified.
type draft struct {
	net   *network.Network
	route string
	miss  float64
}

// Build tries the routes that serve the request, the shallowest first, and certifies the very
// network that it returns. If none gets there, or ctx ends, the verdict is undecided. An error
// means that the request is ill-posed or past a limit.
func Build(ctx context.Context, r Request) (*Result, error) {
	ctx = cutoff.Unhurried(ctx)
	j, err := newJob(ctx, r)
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return j.giveUp(ctx), nil
	}
	if refuted, err := j.refute(ctx); refuted != nil || err != nil {
		return refuted, err
	}
	if result, err := j.follow(ctx, j.affine()); result != nil || err != nil {
		return result, err
	}
	// Training reaches an easy target in far fewer layers than a sum of terms does. It also uses all of an
	// uneven budget, where most constructions must keep to the least.
	if j.dialect.Style == machine.Curved && j.inputs <= 3 || j.isBudgetUneven() {
		if result, err := j.train(ctx, shallowTraining); result != nil || err != nil {
			return result, err
		}
	}
	for _, route := range j.routes() {
		if result, err := j.follow(ctx, route); result != nil || err != nil {
			return result, err
		}
	}
	if result, err := j.train(ctx, lastTraining); result != nil || err != nil {
		return result, err
	}
	return j.giveUp(ctx), nil
}

func newJob(ctx context.Context, r Request) (*job, error) {
	if err := r.complete(ctx); err != nil {
		return nil, err
	}
	j := &job{Request: r, dialect: machine.DialectOf(r.Act), inputs: r.Target.Inputs, outputs: len(r.Target.Outputs)}
	least, err := DefaultWidth(r.Act, j.inputs, j.outputs)
	if err != nil {
		return nil, err
	}
	j.Width = cmp.Or(r.Width, least)
	if err := r.checkDefined(ctx); err != nil && ctx.Err() == nil {
		return nil, err
	}
	if j.target, err = sample.New(r.Target, r.Domain); err != nil {
		return nil, err
	}
	j.points = j.target.Scatter(ctx, min(4000*j.inputs*j.inputs*j.inputs, 60_000))
	if r.Budget == nil {
		j.eps = estimate.Rat(r.Eps)
	} else if err := j.aimAtBudget(); err != nil {
		return nil, err
	}
	for _, p := range j.points {
		j.size = max(j.size, floats.Norm(p.Y, math.Inf(1)))
	}
	const resolution, largest = 1e-13, 1e100
	if len(j.points) == 0 && ctx.Err() == nil || j.size > largest {
		return nil, sample.ErrOverflow
	}
	if j.eps = min(j.eps, 1e200); j.eps <= resolution*j.size {
		return nil, fmt.Errorf("networks are built in float64, which cannot resolve this eps in a target of size %.3g; give an eps above %.1g", j.size, 2*resolution*j.size)
	}
	return j, nil
}

func (r *Request) checkDefined(ctx context.Context) error {
	if r.Budget != nil {
		return r.Budget.CheckDefined(ctx)
	}
	return defined.Check(ctx, r.Target, r.Domain)
}

// follow fits, compiles and certifies along one route, a little more tightly after each
// refutation. It returns nil if the route does not get there.
func (j *job) follow(ctx context.Context, r route) (*Result, error) {
	const attempts = 8
	var last *draft
	tol := j.eps * j.share()
	for attempt := range attempts {
		j.pastLimit = false
		d := j.draft(ctx, r, tol, j.eps)
		if attempt == 0 && (j.pastLimit && d == nil || d != nil && d.net.Depth() > hugeDepth) {
			if result, err := j.settle(ctx, r); result != nil || err != nil {
				return result, err
			}
		}
		if d == nil {
			break
		}
		if last = d; d.miss > j.eps {
			break
		}
		result, err := j.certify(ctx, d, supnorm.Options{Eps: j.Eps})
		if err != nil || result.Verdict == supnorm.Proved {
			return result, err
		}
		if j.consider(result); result.Verdict != supnorm.Refuted {
			j.obstacle = "certification stopped: " + result.Reason
			return nil, nil
		}
		d.miss = j.missOf(&result.Result)
		if p, ok := j.target.At(j.target.Unit(result.Witness)); ok {
			j.missed = append(j.missed, p)
		}
		tol *= 0.92
	}
	if last == nil {
		return nil, nil
	}
	return j.keep(ctx, last)
}

// draft plans for tol and compiles for eps. It returns nil if there is no network.
func (j *job) draft(ctx context.Context, r route, tol, eps float64) *draft {
	if ctx.Err() != nil {
		return nil
	}
	plan := r.fit(ctx, tol)
	if plan == nil {
		return nil
	}
	d := j.compile(ctx, r, plan, eps)
	if d != nil && plan.convert != nil {
		d.net = plan.convert(d.net)
	}
	if d == nil || d.net == nil || math.IsNaN(d.miss) {
		return nil
	}
	d.net = j.unscaled(d.net)
	return d
}

// share is the part of eps that a fit may use up. The rest is for what the samples miss and
// for inexact hinges, and it keeps certification quick.
func (j *job) share() float64 {
	switch {
	case j.Float32:
		return 0.7
	case j.inputs == 1:
		return 0.95
	default:
		return 0.9
	}
}

// compile runs the plan with ever finer hinges, until that no longer changes the network's
// values, and takes the coarsest that will do, since its weights are the most moderate.
func (j *job) compile(ctx context.Context, r route, p *plan, eps float64) *draft {
	probes := slices.Concat(j.points[:min(len(j.points), 300*j.inputs*j.inputs, 10_000)], j.missed, p.probes)
	var best *draft
	var last *network.Network
	var lastValues [][]float64
	for fineness := 1e-2; fineness > 1e-14 && ctx.Err() == nil; fineness /= 10 {
		m := machine.New(ctx, r.dialect, j.Width, fineness, j.target, probes)
		net, values := m.Finish(p.run(m))
		if net == nil {
			break
		}
		change, miss := 0.0, p.miss
		for i, value := range lastValues {
			change = max(change, floats.Distance(value, values[i], math.Inf(1)))
			miss = max(miss, j.distance(value, probes[i].Y))
		}
		if last != nil && change <= max(eps, p.miss)/40 {
			return &draft{last, r.name, miss}
		}
		if last != nil && (best == nil || miss < best.miss) {
			best = &draft{last, r.name, miss}
		}
		last, lastValues = net, values
	}
	j.obstacle = "the weights of the construction are beyond float64"
	return best
}

func (j *job) certify(ctx context.Context, d *draft, options supnorm.Options) (*Result, error) {
	options.Threads = j.Threads
	if options.Progress == nil {
		options.Progress = j.Progress
	}
	if j.Record {
		options.Record = new(supnorm.Recording)
	}
	problem := supnorm.Problem{Network: d.net, Target: j.Target, Domain: j.Domain}
	var result *supnorm.Result
	var err error
	if j.Budget == nil {
		result, err = supnorm.Certify(ctx, problem, options)
	} else {
		result, err = j.Budget.Certify(ctx, d.net, budget.Like(options))
	}
	if err != nil {
		return nil, err
	}
	return &Result{
		Result: *result, Problem: problem, Network: d.net, Options: options, Width: j.Width, Route: d.route,
	}, nil
}
