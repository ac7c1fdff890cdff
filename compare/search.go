package compare

import (
	"context"
	"errors"
	"math"
	"math/big"
	"sync/atomic"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/supnorm"
)

// headStart is how long the search runs before the layer-by-layer bound is refined beside it.
const headStart = 500 * time.Millisecond

// race searches the difference. If that takes long, it refines the layer-by-layer bound
// meanwhile, and whichever meets the goal first stops the other.
func (c *comparison) race(ctx context.Context) (*Result, error) {
	both, stop := context.WithCancel(ctx)
	defer stop()
	var lower atomic.Pointer[big.Float]
	lower.Store(c.lower)
	options := c.options
	options.Progress = func(p supnorm.Progress) {
		if p.Lower.Cmp(lower.Load()) > 0 {
			lower.Store(new(big.Float).Copy(p.Lower))
		}
		if c.options.Progress != nil {
			c.options.Progress(p)
		}
	}
	refined := parallel.Go(func() {
		select {
		case <-both.Done():
		case <-time.After(headStart):
			if c.layerwise.pursue(both, func() float64 { return c.goal(lower.Load()) }) {
				stop()
			}
		}
	})
	found, err := c.search(both, options)
	stop()
	<-refined
	switch {
	case errors.Is(err, twin.ErrTooLarge):
		c.layerwise.refine(ctx, c.goal(c.lower), math.Inf(1))
		return c.result(cutoff.Why(ctx.Err(), "the two networks are too large to search together")), nil
	case err != nil:
		return nil, err
	case found.Reason == "":
		return c.tightened(found), nil
	}
	if found.Witness != nil && (c.witness == nil || found.Lower.Cmp(c.lower) > 0) {
		c.lower, c.witness = found.Lower, found.Witness
	}
	result := c.tightened(found)
	result.Lower, result.Witness = c.lower, c.witness
	if verdict := Finding(&result.Result, c.options).Verdict(); verdict != supnorm.Undecided {
		result.Verdict = verdict
	}
	if Meets(&result.Result, c.options) {
		result.Reason = ""
	}
	return result, nil
}

// tightened takes the layer-by-layer bound where it is the better one.
func (c *comparison) tightened(found *Result) *Result {
	own := c.result("")
	if found.Exact != nil || found.Upper.Cmp(own.Upper) <= 0 {
		return found
	}
	own.Verdict, own.Lower, own.Witness, own.Reason = found.Verdict, found.Lower, found.Witness, found.Reason
	return own
}

func (c *comparison) search(ctx context.Context, options supnorm.Options) (*Result, error) {
	difference, err := twin.Difference(c.a, c.b)
	if err != nil {
		return nil, err
	}
	problem := certificate.AgainstZero(difference, c.domain)
	if options.Record, err = c.searchRecording(problem); err != nil {
		return nil, err
	}
	found, err := supnorm.Certify(ctx, supnorm.Problem(problem), options)
	if err != nil {
		return nil, err
	}
	c.searched = found.Certificate
	return &Result{Result: *found}, nil
}
