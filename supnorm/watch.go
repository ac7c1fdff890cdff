package supnorm

import (
	"context"
	"math"
	"math/big"
	"time"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

const (
	watchPeriod = 250 * time.Millisecond
	// No search can prove a tie, or enclose zero to a relative tolerance, and none can tell
	// those from a near miss. So it gets this long once its goal looks like one of them, and
	// three times as long if the error is at least known not to be zero.
	patience = 2 * time.Second
	// resolution is the binary exponent of the least relative difference that float64 settles.
	resolution = -44
)

// watch stops the run when ctx ends or patience runs out, and reports progress. The function
// that it returns waits for the last report.
func (r *run) watch(ctx context.Context) (finish func()) {
	r.ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if ctx.Err() != nil { // on one thread, the watcher might not run before a short search ends
		r.stop(cutoff.Why(ctx.Err(), ""))
	}
	done := parallel.Go(func() {
		ticker := time.NewTicker(watchPeriod)
		defer ticker.Stop()
		var stalled time.Duration
		for {
			select {
			case <-r.ctx.Done():
				return
			case <-ctx.Done():
				r.stop(cutoff.Why(ctx.Err(), ""))
			case <-ticker.C:
				r.report()
				reason, limit := r.hopeless()
				if stalled += watchPeriod; reason == "" {
					stalled = 0
				} else if stalled >= limit && !cutoff.IsUnhurried(ctx) {
					r.stop(reason)
				}
			}
		}
	})
	return func() {
		r.stop("")
		<-done
	}
}

func (r *run) report() {
	if r.options.Progress == nil {
		return
	}
	r.mu.Lock()
	progress := Progress{Lower: r.lower(), Boxes: r.boxes}
	progress.Upper = infinity()
	if r.current != nil {
		progress.Upper, _ = r.upper()
		progress.Open = r.current.open()
	}
	r.mu.Unlock()
	r.options.Progress(progress)
}

// hopeless names what seems to put the goal out of reach, if anything does, and how long to
// go on trying.
func (r *run) hopeless() (reason Reason, limit time.Duration) {
	r.mu.Lock()
	best, boxes := r.best, r.boxes
	r.mu.Unlock()
	if boxes == 0 {
		return "", 0
	}
	if best == nil {
		return ReasonNoPoint, 3 * patience
	}
	threshold := r.threshold(best, best.lower.Prec()+64)
	if r.goal.eps != nil && best.lower.Sign() > 0 && !r.goal.exceedsEps(best.lower) {
		eps := down(threshold.Prec()).SetRat(r.goal.eps)
		gap := interval.SubRounded(up(64), eps, best.lower)
		if gap.Cmp(eps.SetMantExp(eps, resolution)) <= 0 {
			return reasonTie, 2 * patience
		}
	}
	switch {
	case best.lower.Sign() == 0 && threshold.Cmp(r.negligible()) <= 0:
		return reasonZero, patience
	case threshold.Cmp(new(big.Float).SetMantExp(r.scale(), resolution)) <= 0:
		return reasonZero, 3 * patience
	}
	return "", 0
}

// negligible is the error below which a search that has found none stops looking.
func (r *run) negligible() *big.Float {
	scale := big.NewFloat(1)
	if s := r.scale(); s.Sign() > 0 && s.Cmp(scale) < 0 {
		scale.Set(s)
	}
	return scale.SetMantExp(scale, resolution)
}

// targetScale is the largest value of the target at a few scattered points of the box.
func (p Problem) targetScale() *big.Float {
	const prec = 64
	scale := new(big.Float)
	for _, start := range []float64{0.19, 0.53, 0.87} {
		point := make([]*interval.Interval, len(p.Domain.Sides))
		for i, side := range p.Domain.Sides {
			_, fraction := math.Modf(start + 0.382*float64(i))
			point[i] = along(side, interval.New(prec).SetFloat64(fraction))
		}
		for _, value := range p.Target.Enclose(point, prec) {
			if !value.IsEmpty() {
				scale = number.Max(scale, value.Mig())
			}
		}
	}
	return scale
}

// along returns the point a fraction of the way along a side, or along a unit stretch at
// the finite end of an unbounded one.
func along(side expr.Side, fraction *interval.Interval) *interval.Interval {
	enclose := func(c *expr.Const) *interval.Interval { return c.Enclose(interval.New(fraction.Prec())) }
	switch {
	case side.Lo != nil && side.Hi != nil:
		low, high := enclose(side.Lo), enclose(side.Hi)
		return low.Add(low, high.Mul(high.Sub(high, low), fraction))
	case side.Lo != nil:
		return fraction.Add(enclose(side.Lo), fraction)
	case side.Hi != nil:
		return fraction.Sub(enclose(side.Hi), fraction)
	}
	return fraction
}
