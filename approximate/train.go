package approximate

import (
	"context"

	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

// train is the last resort: it trains at ever greater depths, for as long as that pays. It is
// skipped where a polyline has failed, since eps is then far beyond training.
func (j *job) train(ctx context.Context) (*Result, error) {
	const name, starts, patience = "training", 48, 3
	if j.dialect.Style != machine.None && j.inputs == 1 && j.Width > j.outputs {
		return nil, nil
	}
	request := train.Request{
		Target: j.Target, Domain: j.Domain, Act: j.dialect.Member(), Width: j.Width, Eps: j.Eps,
		Float32: j.Float32, Record: j.Record, Starts: starts, Threads: j.Threads, Certifying: j.Progress,
	}
	var best *draft
	for depth, idle := 1, 0; idle < patience && ctx.Err() == nil; depth += (depth + 1) / 2 {
		if request.MinDepth = depth; depth*j.Width > train.MaxNeurons || depth*j.Width*(j.Width+1) > train.MaxParameters/2 {
			break
		}
		trained, err := train.Fit(ctx, request)
		if err != nil {
			return nil, err
		}
		if trained.Found {
			problem := supnorm.Problem{Network: trained.Network, Target: j.Target, Domain: j.Domain}
			return &Result{Result: trained.Result, Problem: problem, Network: trained.Network, Options: supnorm.Options{Eps: j.Eps}, Width: j.Width, Route: name}, nil
		}
		d := &draft{net: trained.Network, route: name}
		d.miss, _ = trained.Lower.Float64()
		if idle++; best == nil || d.miss < 0.9*best.miss {
			best, idle = d, 0
		}
		j.keep(d)
	}
	return nil, nil
}
