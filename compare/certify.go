package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/bisect"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
)

// unaskedWork limits refinement to a few seconds, with many inputs and no open claim.
const unaskedWork = 2e10

// Result encloses the distance.
type Result struct {
	supnorm.Result
	// Subdivision is set if Upper is the bound that [twin.Distance] proves on it. Otherwise the
	// networks are [twin.Identical], or Upper comes from a search of their [twin.Difference].
	Subdivision twin.Subdivision
}

// Certify encloses the sup over the domain of the largest |a - b| among the outputs, with the
// conventions of [supnorm.Certify]. With more than 16 varying inputs no search could finish,
// so it ends, if need be undecided, once the layer-by-layer bound stops improving.
func Certify(ctx context.Context, f, g graph.Function, domain *expr.Domain, options supnorm.Options) (*Result, error) {
	a, errA := network.Chain(f)
	b, errB := network.Chain(g)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	if err := twin.Comparable(a, b); err != nil {
		return nil, err
	}
	if len(domain.Sides) != a.Inputs() {
		return nil, fmt.Errorf("the domain has dimension %d, but the networks' input has dimension %d", len(domain.Sides), a.Inputs())
	}
	c := &comparison{a: a, b: b, domain: domain, options: options}
	if options.Record == nil {
		return c.run(ctx)
	}
	if err := c.beginRecord(); err != nil {
		return nil, err
	}
	result, err := c.run(ctx)
	if err == nil {
		result.Certificate, err = c.certificateOf(result)
	}
	return result, err
}

func (c *comparison) run(ctx context.Context) (*Result, error) {
	a, b, domain, options := c.a, c.b, c.domain, c.options
	varying := len(taylor.Varying(domain.Sides))
	switch {
	case twin.Identical(a, b):
		return c.identical(ctx)
	case !domain.Bounded():
		return c.search(ctx, options)
	}
	var err error
	if c.layerwise, err = newLayerwise(ctx, a, b, domain); err != nil {
		return nil, err
	}
	c.lower, c.witness = farthest(ctx, a, b, domain)
	if !c.settled() {
		c.layerwise.refineBriefly(ctx, c.goal(c.lower))
	}
	switch {
	case c.witness == nil && c.layerwise.bound().Upper.Sign() == 0: // only excluded cells give 0
		return nil, supnorm.ErrEmptyDomain
	case c.settled() && varying > 0 && !c.maybeExact():
		return c.result(""), nil
	case varying > bisect.ManyInputs:
		work := math.Inf(1)
		if options.Eps == nil || c.result("").Verdict != supnorm.Undecided {
			work = unaskedWork
		}
		c.layerwise.refine(ctx, c.goal(c.lower), work)
		return c.result(cutoff.Why(ctx.Err(), supnorm.Reason(fmt.Sprintf("%d inputs are too many to subdivide; a smaller box gives closer bounds", varying)))), nil
	}
	return c.race(ctx)
}

// comparison is the state of one call of Certify.
type comparison struct {
	a, b    *network.Network
	domain  *expr.Domain
	options supnorm.Options

	layerwise layerwise
	lower     *big.Float
	witness   []expr.Const // nil if no point of the domain was found

	// If the run is recorded, claim has the problem, and searched is the certificate of any search.
	claim    certificate.Claim
	searched *certificate.Sup
}

func (c *comparison) identical(ctx context.Context) (*Result, error) {
	witness := centre(c.domain)
	if !c.domain.Contains(witness) {
		var err error
		if witness, err = supnorm.FindPoint(ctx, c.domain, c.options.Threads); err != nil {
			return nil, err
		}
	}
	result := supnorm.Result{Lower: new(big.Float), Upper: new(big.Float), Exact: new(big.Rat), Witness: witness, Method: certificate.Identical.Description()}
	result.Verdict = Finding(&result, c.options).Verdict()
	if witness == nil {
		result.Reason = cutoff.Why(ctx.Err(), supnorm.ReasonNoPoint)
	}
	return &Result{Result: result}, nil
}

// maybeExact reports whether exact arithmetic is likely to give the sup itself.
func (c *comparison) maybeExact() bool {
	for _, act := range slices.Concat(c.a.Activations(), c.b.Activations()) {
		if _, linear := act.Linear(); !linear {
			return false
		}
	}
	return c.a.Inputs() == 1
}

// goal is about the largest upper bound that would end the work, given a lower one.
func (c *comparison) goal(lowerBound *big.Float) float64 {
	const margin, share = 1 - 0x1p-20, 0.9
	lower, _ := lowerBound.Float64()
	tol, _ := certificate.Finding{Tol: c.options.Tol}.Tolerance().Float64()
	goal := lower * (1 + tol*share)
	if c.options.Eps != nil {
		if eps, _ := c.options.Eps.Float64(); c.options.Tol == nil || lower <= eps && eps < goal {
			goal = eps * margin
		}
	}
	return goal
}

// result is what the layer-by-layer bound and the witness show. The reason is kept only if
// that is less than what was asked.
func (c *comparison) result(reason supnorm.Reason) *Result {
	bound := c.layerwise.bound()
	result := &Result{Subdivision: bound.Subdivision, Result: supnorm.Result{
		Lower: c.lower, Upper: bound.Upper, Witness: c.witness, Method: certificate.Layerwise.Description(),
		Boxes: int64(len(bound.Subdivision)+1) / 2,
	}}
	result.Verdict = Finding(&result.Result, c.options).Verdict()
	if !Meets(&result.Result, c.options) {
		result.Reason = reason
	}
	return result
}

func (c *comparison) settled() bool {
	return Meets(&c.result("").Result, c.options)
}
