package supnorm

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// ErrUnbounded reports that float32 was asked for on a domain with an infinite end.
var ErrUnbounded = errors.New("float32 overflows on an unbounded domain; give a bounded one")

// Refinement ends once the bound is within a factor of what single points give. The more
// multiplications it has spent, the larger the factor that it settles for.
const (
	closeFactor, closeWork = 1.0625, 5e7
	fairFactor, fairWork   = 1.25, 7e8
	poorFactor, mostWork   = 3, 6e10
	// leastGain is what doubling the cells must bring, when there are many inputs.
	leastGain       = 0.95
	allowanceDigits = 3
)

// Allowance bounds how far float32 evaluation is from real arithmetic, in every output and
// at every point of a domain.
type Allowance struct {
	// Bound is a short decimal, or nil if none was proved: float32 may overflow or give NaN, or the
	// time ran out.
	Bound *big.Rat
	// Arithmetic is the run in float32 that it speaks of.
	Arithmetic certificate.Arithmetic
	// cells has an entry for each network, and constantRoundings is the greatest of theirs.
	cells             []twin.Subdivision
	constantRoundings int
}

// String returns the bound exactly, or "inf".
func (a *Allowance) String() string {
	if a.Bound == nil {
		return "inf"
	}
	return number.FormatDecimal(a.Bound)
}

// Cells returns the proof of the allowance, with a tree for each network.
func (a *Allowance) Cells() (trees []certificate.Tree) {
	for _, cells := range a.cells {
		trees = append(trees, certificate.TreeOf(cells))
	}
	return trees
}

// Float32Allowance returns the sum of the networks' allowances on a bounded domain. When ctx ends it
// returns the best so far.
func Float32Allowance(ctx context.Context, domain *expr.Domain, nets ...graph.Function) (*Allowance, error) {
	return AllowanceIn(ctx, certificate.AnyRuntime, domain, nets...)
}

// AllowanceIn is [Float32Allowance] for one arithmetic, such as the C code of package c99.
func AllowanceIn(
	ctx context.Context, arithmetic certificate.Arithmetic, domain *expr.Domain, nets ...graph.Function,
) (*Allowance, error) {
	if !domain.Bounded() {
		return nil, ErrUnbounded
	}
	allowance, total := &Allowance{Arithmetic: arithmetic}, new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf)
	for _, net := range nets {
		if err := net.Validate(); err != nil {
			return nil, err
		}
		if arithmetic == certificate.AnyRuntime {
			allowance.constantRoundings = max(allowance.constantRoundings, net.Graph().Source.Roundings)
		}
	}
	for _, net := range nets {
		net, runtime, err := arithmetic.Model(net, taylor.Runtime{ConstantRoundings: allowance.constantRoundings})
		if err != nil {
			return nil, err
		}
		prover, err := twin.Float32(vector.New(vector.Best()), net, domain, runtime)
		if err != nil {
			return nil, err
		}
		l := newLayerwise(ctx, prover, net, domain, true)
		l.refineToPoints(ctx)
		ctx = cutoff.Graced(ctx) // the first network has had the grace
		total.Add(total, l.bound())
		allowance.cells = append(allowance.cells, l.subdivision())
	}
	if total.IsInf() {
		return &Allowance{Arithmetic: arithmetic}, nil
	}
	var err error
	allowance.Bound, err = number.ParseRat(number.FormatUp(total, allowanceDigits))
	return allowance, err
}

func (l *layerwise) refineToPoints(ctx context.Context) {
	goal := func() float64 {
		switch work := l.work(); {
		case work > fairWork:
			return poorFactor * l.floor()
		case work > closeWork:
			return fairFactor * l.floor()
		}
		return closeFactor * l.floor()
	}
	for previous := math.Inf(1); l.work() < mostWork/2; {
		if len(l.cells.varying) > manyInputs && l.upper > leastGain*previous {
			return
		}
		if previous = l.upper; !l.double(ctx, goal) {
			return
		}
	}
}
