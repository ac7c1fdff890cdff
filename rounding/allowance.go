package rounding

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/bisect"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// ErrUnbounded reports a domain with an infinite end.
var ErrUnbounded = errors.New("float32 overflows on an unbounded domain; give a bounded one")

// The search ends once the bound is within a factor of what single points give. The more
// multiplications it has spent, the larger the factor that it settles for.
const (
	closeFactor, closeWork = 1.125, 3e7
	fairFactor, fairWork   = 1.5, 5e8
	poorFactor, mostWork   = 3, 6e10
	// leastGain is what doubling the cells must bring, when there are many inputs.
	leastGain = 0.95
	digits    = 3
)

// Allowance bounds how far float32 evaluation is from real arithmetic, in every output and
// at every point of a domain.
type Allowance struct {
	// Bound is a short decimal, or nil if none was proved: float32 may overflow, or ctx ended.
	Bound *big.Rat
	// Subdivisions has one entry for each network. The bounds that [twin.Float32] proves on them
	// add up to at most Bound.
	Subdivisions []twin.Subdivision
}

// String returns the bound exactly, or "inf".
func (a *Allowance) String() string {
	if a.Bound == nil {
		return "inf"
	}
	return number.FormatDecimal(a.Bound)
}

// Allow returns the sum of the networks' allowances on a bounded domain. When ctx ends it
// returns the best so far.
func Allow(ctx context.Context, domain *expr.Domain, nets ...graph.Function) (*Allowance, error) {
	if !domain.Bounded() {
		return nil, ErrUnbounded
	}
	first, cancel := cutoff.Grace(ctx)
	defer cancel()
	allowance, total := new(Allowance), new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf)
	for _, net := range nets {
		prover, err := twin.Float32(vector.New(vector.Best()), net, domain, taylor.Runtime{})
		if err != nil {
			return nil, err
		}
		search, err := bisect.New(first, prover, net, domain)
		if err != nil {
			return new(Allowance), nil //nolint:nilerr // running out of time is no error
		}
		refine(ctx, search, len(taylor.Varying(domain.Sides)) > bisect.ManyInputs)
		total.Add(total, search.Upper)
		allowance.Subdivisions = append(allowance.Subdivisions, search.Subdivision)
	}
	if total.IsInf() {
		return allowance, nil
	}
	var err error
	allowance.Bound, err = number.ParseRat(number.FormatUp(total, digits))
	return allowance, err
}

func refine(ctx context.Context, search *bisect.Search, manyInputs bool) {
	floor, previous := 0.0, math.Inf(1)
	for search.Work() < mostWork/2 {
		factor := closeFactor
		if work := search.Work(); work > fairWork {
			factor = poorFactor
		} else if work > closeWork {
			factor = fairFactor
		}
		upper, _ := search.Upper.Float64()
		if manyInputs && upper > leastGain*previous {
			return
		}
		floor, previous = max(floor, search.Floor(ctx)), upper
		if !search.Double(ctx, factor*floor) {
			return
		}
	}
}
