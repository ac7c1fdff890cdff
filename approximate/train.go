package approximate

import (
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

// training is a budget for training.
type training struct{ starts, depth int }

var (
	shallowTraining = training{starts: 12, depth: 3}
	lastTraining    = training{starts: 48, depth: network.MaxDepth}
)

// train trains at ever greater depths, for as long as that pays. It is skipped where a polyline has
// failed, since eps is then far beyond training.
func (j *job) train(ctx context.Context, budget training) (*Result, error) {
	const name, patience, hopeless = "training", 3, 20
	if j.NoFits || j.dialect.Style != machine.Curved && j.inputs == 1 && j.Width > j.outputs {
		return nil, nil
	}
	request := train.Request{
		Target: j.Target, Domain: j.Domain, Act: j.dialect.Member(), Width: j.Width, Eps: j.Eps, Tol: big.NewRat(1, 4),
		Float32: j.Float32, Record: j.Record, Starts: budget.starts, Threads: j.Threads, Certifying: j.Progress,
	}
	if j.Budget != nil {
		request.Budget, request.Eps = j.Budget, nil
	}
	least := math.Inf(1)
	for depth, idle := 1, 0; depth <= budget.depth && idle < patience && ctx.Err() == nil; depth += (depth + 1) / 2 {
		if request.MinDepth = depth; depth*j.Width > train.MaxNeurons || depth*j.Width*(j.Width+1) > train.MaxParameters/2 {
			break
		}
		trained, err := train.Fit(ctx, request)
		if err != nil {
			return nil, err
		}
		if trained.Found {
			problem := supnorm.Problem{Network: trained.Network, Target: j.Target, Domain: j.Domain}
			return &Result{
				Result: trained.Result, Problem: problem, Network: trained.Network,
				Options: supnorm.Options{Eps: j.Eps}, Width: j.Width, Route: name,
			}, nil
		}
		d := &draft{net: trained.Network, route: name}
		d.miss = j.missOf(&trained.Result)
		if idle++; d.miss < 0.9*least {
			least, idle = d.miss, 0
		}
		if result, err := j.keep(ctx, d); result != nil || err != nil {
			return result, err
		}
		if depth > shallowTraining.depth && j.hasReached(least/hopeless) {
			break
		}
	}
	return nil, nil
}
