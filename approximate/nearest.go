package approximate

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/supnorm"
)

// keep encloses the error of a network that missed, if it may be the nearest so far. That is done
// at once, so that a time limit finds it ready. It returns a result only if eps is proved after all.
func (j *job) keep(ctx context.Context, d *draft) (*Result, error) {
	const work = 4e9 // in boxes times what one costs
	if j.nearest != nil && j.nearest.Upper.Cmp(big.NewFloat(1.1*d.miss)) < 0 {
		return nil, nil
	}
	cost := float64((d.net.Parameters() + len(j.Target.Nodes) + 1000) * j.inputs * j.inputs)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result, err := j.certify(ctx, d, supnorm.Options{Eps: j.Eps, Tol: big.NewRat(1, 20), Progress: func(p supnorm.Progress) {
		if float64(p.Boxes)*cost > work {
			cancel()
		}
	}})
	if err != nil || result.Verdict == supnorm.Proved {
		return result, err
	}
	j.consider(result)
	return nil, nil
}

// consider keeps the network with the least proved error.
func (j *job) consider(result *Result) {
	if j.nearest == nil || result.Upper.Cmp(j.nearest.Upper) < 0 {
		j.nearest = result
	}
}

// settle finds out what a route reaches at a moderate depth, when eps itself takes a huge one.
func (j *job) settle(ctx context.Context, r route) (*Result, error) {
	const moderate = 5000
	obstacle := j.obstacle
	defer func() { j.obstacle = obstacle }()
	var last *draft
	for eps := math.Pow10(int(math.Floor(math.Log10(j.size))) - 1); eps > j.eps && eps > 0; eps /= 10 {
		d := j.draft(ctx, r, eps*j.share(), eps)
		if d == nil || d.miss > eps {
			break
		}
		depth, before := d.net.Depth(), d.net.Depth()
		if last != nil {
			before = last.net.Depth()
		}
		// The next depth is likely to be as many times greater again.
		if last = d; depth*depth > moderate*max(before, 1) {
			break
		}
	}
	if last == nil {
		return nil, nil
	}
	return j.keep(ctx, last)
}

// giveUp reports the nearest miss, and says what would work.
func (j *job) giveUp(ctx context.Context) *Result {
	result := j.nearest
	if result == nil {
		result = &Result{Result: supnorm.Result{Lower: new(big.Float), Upper: new(big.Float).SetInf(false)}, Width: j.Width}
	}
	// The request is about every network, and a miss gives no margin against them all.
	result.Verdict = certificate.MarginVerdict(nil, j.Eps)
	result.Reason = cutoff.Why(ctx.Err(), cmp.Or(j.obstacle, "no route reached eps at this width"))
	var reached *big.Float
	if !result.Upper.IsInf() && result.Upper.Cmp(new(big.Float).Add(result.Lower, result.Lower)) <= 0 {
		reached = result.Upper
	}
	result.Advice = j.advice(reached)
	return result
}
