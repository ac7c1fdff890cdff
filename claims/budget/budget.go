package budget

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/vector"
)

// Budget is a target on a domain, with the error that each output is allowed.
type Budget struct {
	source spec.Source
	// target has no network, and no question.
	target *spec.Spec
	// eps and rel are nil if nothing is claimed.
	eps, rel           []*big.Rat
	floatEps, floatRel []float64
}

// New reads a source that has a [spec.Budget], and lacks the network. Files is as for [spec.Source.Compile].
func New(ctx context.Context, source spec.Source, files spec.Files) (b *Budget, err error) {
	if source.Budget == nil {
		return nil, errors.New("the source has no budget")
	}
	asked := source.Budget
	source.Budget = &spec.Budget{Target: asked.Target}
	b = new(Budget)
	if b.target, err = source.Compile(ctx, files); err != nil {
		return nil, err
	}
	b.source, b.source.Budget = source, asked
	if !(&expr.Domain{Sides: b.target.Sides}).Bounded() {
		return nil, errors.New("a budget, or a target from a file, needs a bounded domain; give the input finite ends")
	}
	if b.eps, b.rel, err = asked.Limits(len(b.target.Target)); err != nil {
		return nil, err
	}
	for k := range b.eps {
		b.floatEps = append(b.floatEps, estimate.Rat(b.eps[k]))
		b.floatRel = append(b.floatRel, estimate.Rat(b.rel[k]))
	}
	return b, nil
}

// HasClaim reports whether there is a budget, and it has an eps or a rel. Otherwise it only gives a target.
func (b *Budget) HasClaim() bool { return b != nil && b.eps != nil }

// Limits returns the eps and the rel as they were given. Either may be empty.
func (b *Budget) Limits() (eps, rel []string) { return b.source.Budget.Eps, b.source.Budget.Rel }

// Inputs returns the user's names for the inputs.
func (b *Budget) Inputs() []string { return b.target.Inputs }

// Premises returns the lines that define the target and cut the domain.
func (b *Budget) Premises() []string { return b.target.Premises }

// Sides returns the box of the domain.
func (b *Budget) Sides() []expr.Side { return b.target.Sides }

// Allowed estimates the error that an output, counted from 0, may have where its target has that value.
// It stays within the range in which its square is a float64.
func (b *Budget) Allowed(output int, target float64) float64 {
	const least, most = 1e-150, 1e150
	return min(max(b.floatEps[output]+min(b.floatRel[output], most)*math.Abs(target), least), most)
}

// CheckDefined returns an error if the target is surely undefined somewhere on the domain.
func (b *Budget) CheckDefined(ctx context.Context) error {
	err := defined.Problem(ctx, vector.New(vector.Best()), b.target.Whole())
	if undefined, ok := errors.AsType[*defined.UndefinedError](err); ok {
		undefined.Subject = "the target"
		return err
	}
	return nil
}

// CheckRoom returns an error if some values of the target show a point at which no error is allowed. No
// fit in floating point could meet such a budget.
func (b *Budget) CheckRoom(targets [][]float64) error {
	for k, eps := range b.eps {
		if eps.Sign() > 0 {
			continue
		}
		if b.rel[k].Sign() == 0 {
			return fmt.Errorf("the budget allows output %d no error at all; give it a positive eps or rel", k+1)
		}
		least, most := math.Inf(1), math.Inf(-1)
		reachesZero := false
		for _, y := range targets {
			least, most = min(least, y[k]), max(most, y[k])
			reachesZero = reachesZero || y[k] == 0
		}
		// A constraint may cut out the points between the two signs.
		if reachesZero || least < 0 && most > 0 && len(b.target.Where) == 0 {
			const format = "output %d of the target reaches 0, where a relative budget allows no error; give an eps too"
			return fmt.Errorf(format, k+1)
		}
	}
	return nil
}

// Loosest returns an eps that any network within the budget meets, for a proof about the target's formula.
// It returns nil if there is no such formula, or no such eps.
func (b *Budget) Loosest(ctx context.Context) *big.Rat {
	if !b.HasClaim() || b.source.Budget.Target == "" {
		return nil
	}
	sizes, loosest := magnitudes(ctx, b.target), new(big.Rat)
	for k, output := range b.target.Target {
		most := b.mostAllowed(k, sizes[output])
		if most == nil {
			return nil
		}
		if most.Cmp(loosest) > 0 {
			loosest = most
		}
	}
	return loosest
}

// mostAllowed bounds what an output is allowed, given a bound on its target. Nil stands for infinity.
func (b *Budget) mostAllowed(output int, size *big.Rat) *big.Rat {
	switch {
	case b.rel[output].Sign() == 0:
		return b.eps[output]
	case size == nil:
		return nil
	}
	most := new(big.Rat).Mul(b.rel[output], size)
	return most.Add(most, b.eps[output])
}

// about returns the source of some questions about a network.
func (b *Budget) about(net graph.Function, claims, ranges bool) *spec.Source {
	source := b.source
	source.Networks = map[string]graph.Function{spec.Net: net}
	maps.Copy(source.Networks, b.source.Networks)
	source.Budget = &spec.Budget{Target: b.source.Budget.Target, Ranges: ranges}
	if claims {
		source.Budget.Eps, source.Budget.Rel = b.Limits()
	}
	return &source
}

// IsMetIn reports whether a certificate says that some network meets the budget. It checks no proof.
func (b *Budget) IsMetIn(c *certificate.Claims) bool {
	stated := &c.Claim.Source
	fails := func(answer certificate.ClaimAnswer) bool { return !answer.Holds }
	return b.HasClaim() && stated.Budget != nil && stated.ReadsLike(b.about(nil, true, stated.Budget.Ranges)) &&
		!slices.ContainsFunc(c.Claim.Answers.Claims, fails)
}
