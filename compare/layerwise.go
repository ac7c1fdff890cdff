package compare

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/bisect"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/network"
)

const (
	// briefWork is a few hundredths of a second, in multiplications.
	briefWork = 1e8
	// Refinement has stalled if doubling the cells that many times leaves that share of the gap.
	stallDoublings, stallShare = 4, 0.8
)

// Bound is an upper bound on a distance, which [twin.Distance] proves on Subdivision.
type Bound struct {
	Upper       *big.Float
	Subdivision twin.Subdivision // nil if ctx ended before any bound, which is then +Inf
}

// Layerwise quickly bounds sup |a - b| on a bounded domain, layer by layer.
func Layerwise(ctx context.Context, f graph.Function, b *network.Network, domain *expr.Domain) (Bound, error) {
	a, err := network.Chain(f)
	if err != nil {
		return Bound{}, err
	}
	l, err := newLayerwise(ctx, a, b, domain)
	if err != nil {
		return Bound{}, err
	}
	l.refineBriefly(ctx, 0)
	return l.bound(), nil
}

// layerwise is a bound that can be refined. The zero value is +Inf, and cannot.
type layerwise struct{ search *bisect.Search }

func newLayerwise(ctx context.Context, a, b *network.Network, domain *expr.Domain) (layerwise, error) {
	prover, err := twin.Distance(vector.New(vector.Best()), a, b, domain)
	if err != nil {
		return layerwise{}, err
	}
	first, cancel := cutoff.Grace(ctx)
	defer cancel()
	search, _ := bisect.New(first, prover, a, domain) // nil if the time is up
	return layerwise{search}, nil
}

func (l layerwise) bound() Bound {
	if l.search == nil {
		return Bound{Upper: new(big.Float).SetInf(false)}
	}
	return Bound{l.search.Upper, l.search.Subdivision}
}

func (l layerwise) refineBriefly(ctx context.Context, goal float64) {
	for more := l.search != nil; more && 2*l.search.Work() < briefWork; {
		more = l.search.Double(ctx, goal)
	}
}

// refine goes on until the bound meets the goal, stalls, or has taken the given work.
func (l layerwise) refine(ctx context.Context, goal, work float64) {
	var gaps []float64
	for more := l.search != nil; more && 2*l.search.Work() < work; {
		upper, _ := l.search.Upper.Float64()
		gaps = append(gaps, upper-goal)
		if past := len(gaps) - 1 - stallDoublings; past >= 0 && upper-goal > stallShare*gaps[past] {
			return
		}
		more = l.search.Double(ctx, goal)
	}
}

// pursue refines until the bound meets a goal that may move, and reports whether it does.
func (l layerwise) pursue(ctx context.Context, goal func() float64) bool {
	for more := l.search != nil; more; {
		more = l.search.Double(ctx, goal())
	}
	upper, _ := l.bound().Upper.Float64()
	return upper <= goal()
}
