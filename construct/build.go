package construct

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

var errTooDeep = errors.New("the construction is too deep")

// Request asks for a width-1 network within Eps of LeakyReLU with the given Slope on Range.
type Request struct {
	Act activation.Family
	// Slope is the target's slope below 0. It is 0 for ReLU.
	Slope *big.Rat
	Range piecewise.Span
	Eps   *big.Rat
	// Tol is how far, relatively, the rounding of irrational parameters may move the
	// error from that of the ideal network. It is 1e-12 if nil.
	Tol *big.Rat
	// Depth, unless it is 0, replaces the construction's own count of layers. The network
	// may then miss Eps.
	Depth  int
	Method Method
	// Progress, if set, gets counts of layers a few times a second during long builds.
	Progress func(done, total int64)
}

// Construction is a network that has been built and not yet certified.
type Construction struct {
	Network *network.Network
	// Name gives the source, such as "Theorem 16 (B.3), Φ_3".
	Name string
}

// Build makes the network, or says why no known construction serves and what would.
// If ctx ends first, it returns the layers finished by then together with ctx's error.
func Build(ctx context.Context, r Request) (*Construction, error) {
	if r.Tol == nil {
		r.Tol = defaultTol()
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	line, isLine := r.line()
	if isLine && r.Method == Compact {
		return line, nil
	}
	built, err := r.bend(ctx)
	isPastLimit := errors.Is(err, errTooDeep) || errors.Is(err, chain.ErrPrecision)
	if built == nil && isLine && !isPastLimit {
		return line, nil
	}
	return built, err
}

func defaultTol() *big.Rat { return big.NewRat(1, 1e12) }

func (r Request) validate() error {
	switch {
	case r.Eps == nil || r.Eps.Sign() <= 0:
		return errors.New("eps must be positive, since the constructions are sized by it")
	case r.Tol.Sign() <= 0:
		return errors.New("tol must be positive")
	case r.Slope == nil || r.Slope.Sign() < 0:
		return errors.New("the target's slope must be 0 or more")
	case r.Range.Lo != nil && r.Range.Hi != nil && r.Range.Lo.Cmp(r.Range.Hi) > 0:
		return errors.New("the interval is empty; give its lower end first")
	case r.Depth < 0 || r.Depth > network.MaxDepth:
		return fmt.Errorf("depth %d is out of range; give 1 to %d", r.Depth, network.MaxDepth)
	}
	return nil
}

// line returns the target itself, if it is affine on the range and no depth is asked for.
func (r Request) line() (*Construction, bool) {
	s := newStack()
	switch {
	case r.Depth > 0:
		return nil, false
	case isOne(r.Slope), r.Range.Lo != nil && r.Range.Lo.Sign() >= 0:
	case r.Range.Hi != nil && r.Range.Hi.Sign() <= 0:
		s.affine(r.Slope, whole(0))
	default:
		return nil, false
	}
	return s.finish("an affine map, which is what the target is here"), true
}

// bend picks the construction for the activation and the target.
func (r Request) bend(ctx context.Context) (*Construction, error) {
	kind, fixed := r.Act.Kind, r.Act.Fixed
	switch {
	case r.Slope.Sign() == 0:
		return r.relu()
	case fixed == nil && (kind == activation.ELU || kind == activation.SELU):
		if r.Method == Compact {
			return r.flattenedELU()
		}
		return r.theorem16(ctx)
	case fixed == nil && kind == activation.LeakyReLU:
		return r.leakyLayer()
	case kind == activation.LeakyReLU:
		return r.theorem14(fixed.Params()[0])
	case fixed != nil && hasKink(*fixed):
		return r.theorem14ByKink(*fixed)
	case kind == activation.ELU, kind == activation.CELU, kind == activation.SELU, kind == activation.Softplus:
		return nil, fmt.Errorf("no width-1 network of %s tends to LeakyReLU: its layers never lower a cross-ratio, "+
			"which for slope 0.1 on [-9,1] forces an error of at least 3/20 at any depth; "+
			"use the family elu, or the target relu", r.Act)
	}
	return nil, fmt.Errorf("no known width-1 construction makes LeakyReLU out of %s; use leakyrelu, elu or selu", r.Act)
}

// reach returns L ≥ 0 such that the range lies in [-L, ∞). Constructions that cannot do
// without one pass the error on.
func (r Request) reach() (*big.Rat, error) {
	if r.Range.Lo == nil {
		return nil, fmt.Errorf("with %s the error grows without bound towards -inf, whatever the depth; "+
			"give the interval a finite lower end", r.Act)
	}
	return number.Max(neg(r.Range.Lo), whole(0)), nil
}

// positiveReach is reach, for formulas that divide by it.
func (r Request) positiveReach() (*big.Rat, error) {
	reach, err := r.reach()
	if err == nil && reach.Sign() == 0 {
		return whole(1), nil
	}
	return reach, err
}

// onlyDepth refuses any depth but the one that a construction has.
func (r Request) onlyDepth(depth int, what string) error {
	if r.Depth == 0 || r.Depth == depth {
		return nil
	}
	return fmt.Errorf("%s has depth %d and no other; leave the depth out", what, depth)
}

// checkDepth refuses a count of layers past the limit.
func (r Request) checkDepth(count *big.Int) (int, error) {
	if count.Cmp(big.NewInt(network.MaxDepth)) > 0 {
		return 0, r.tooDeep()
	}
	return int(count.Int64()), nil
}

func (r Request) tooDeep() error {
	fix := "raise eps or shorten the interval"
	if r.Method == Paper {
		fix = "raise eps, shorten the interval or try the compact method"
	}
	return fmt.Errorf("%w: it needs more than the limit of %d layers; %s", errTooDeep, network.MaxDepth, fix)
}

// steps returns the paper's count k ≥ 1, the least for which [-k·eps/α, ∞) covers the range.
func (r Request) steps() (*big.Int, error) {
	reach, err := r.reach()
	if err != nil {
		return nil, err
	}
	return ceil(number.Max(quo(mul(r.Slope, reach), r.Eps), whole(1))), nil
}
