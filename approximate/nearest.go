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

// hugeDepth is that past which certification takes long.
const hugeDepth = 20_000

// keep encloses the error of a network that missed, if it may be the nearest so far. That is done
// at once, so that a time limit finds it ready. It returns a result only if eps is proved after all.
func (j *job) keep(ctx context.Context, d *draft) (*Result, error) {
	const work = 4e9 // in boxes times what one costs
	if ctx.Err() != nil || d.net.Depth() > hugeDepth || j.hasReached(1.1*d.miss) {
		return nil, nil
	}
	cost := float64((d.net.Parameters() + len(j.Target.Nodes) + 1000) * j.inputs * j.inputs)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	limit := func(p supnorm.Progress) {
		if float64(p.Boxes)*cost > work {
			cancel()
		}
	}
	result, err := j.certify(ctx, d, supnorm.Options{Eps: j.Eps, Tol: big.NewRat(1, 20), Progress: limit})
	if err != nil || result.Verdict == supnorm.Proved {
		return result, err
	}
	j.consider(result)
	return nil, nil
}

// hasReached reports whether some network is proved to be closer than that.
func (j *job) hasReached(distance float64) bool {
	return j.nearest != nil && j.reachOf(&j.nearest.Result).Cmp(big.NewFloat(distance)) < 0
}

// consider keeps the network with the least proved error.
func (j *job) consider(result *Result) {
	if j.nearest == nil || j.reachOf(&result.Result).Cmp(j.reachOf(&j.nearest.Result)) < 0 {
		j.nearest = result
	}
}

// settle finds out what a route reaches at a moderate depth, when eps itself takes a huge one.
func (j *job) settle(ctx context.Context, r route) (*Result, error) {
	const moderate = 5000
	obstacle := j.obstacle
	defer func() { j.obstacle = obstacle }()
	before := 0
	for eps := math.Pow10(int(math.Floor(math.Log10(j.size))) - 1); eps > j.eps && eps > 0; eps /= 10 {
		d := j.draft(ctx, r, eps*j.share(), eps)
		if d == nil || d.miss > eps {
			break
		}
		if result, err := j.keep(ctx, d); result != nil || err != nil {
			return result, err
		}
		// The next depth is likely to be as many times greater again.
		depth := d.net.Depth()
		if depth*depth > moderate*cmp.Or(before, depth) {
			break
		}
		before = depth
	}
	return nil, nil
}

// giveUp reports the nearest miss, and says what would work.
func (j *job) giveUp(ctx context.Context) *Result {
	result := j.nearest
	if result == nil {
		result = &Result{Width: j.Width}
		result.Lower, result.Upper = new(big.Float), new(big.Float).SetInf(false)
	}
	// The request is about every network, and a miss gives no margin against them all.
	result.Verdict = certificate.MarginVerdict(nil, j.Eps)
	result.Reason = cutoff.Why(ctx.Err(), cmp.Or(j.obstacle, "no route reached eps at this width"))
	var reached *big.Float
	// A bound that is both loose and large says nothing of what the network reaches.
	if lower, _ := result.Lower.Float64(); result.Upper.Cmp(big.NewFloat(max(2*lower, j.size/10))) <= 0 {
		reached = result.Upper
	}
	result.Advice = j.advice(reached)
	return result
}
