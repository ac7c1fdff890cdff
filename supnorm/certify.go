package supnorm

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/defined"
	"github.com/minwidth/minwidth/taylor"
)

// ErrEmptyDomain reports that no point meets the constraints.
var ErrEmptyDomain = errors.New("the domain is empty: no point of the box meets every constraint")

// Certify encloses the sup. When ctx ends it returns the bounds reached so far, not an
// error. An error means that the problem is ill-posed: its sizes disagree, the domain is
// empty, or the target is undefined somewhere on it.
func Certify(ctx context.Context, problem Problem, options Options) (*Result, error) {
	if err := errors.Join(problem.validate(), options.validate()); err != nil {
		return nil, err
	}
	goal := goal{eps: options.Eps, tol: options.Tol}
	if result := solveExactly(ctx, problem, goal); result != nil {
		return result, nil
	}
	if result := solveChain(ctx, problem, options); result != nil {
		return result, nil
	}
	if err := defined.Check(ctx, problem.Target, problem.Domain); err != nil {
		if _, unknown := errors.AsType[*defined.UnknownError](err); !unknown {
			return nil, err
		}
		return unbounded(ctx, problem, options, err.Error())
	}
	if problem.Domain.Bounded() && len(taylor.Varying(problem.Domain.Sides)) == 0 {
		return solveAtPoint(ctx, problem, goal)
	}
	r := newRun(problem, options)
	defer r.watch(ctx)()
	if problem.Domain.Bounded() {
		r.searchBox()
	} else {
		r.searchLine()
	}
	return r.result(ctx)
}

// unbounded is the result when the target may be undefined somewhere: nothing bounds it from
// above, but a point at which it is defined can still refute a claim.
func unbounded(ctx context.Context, problem Problem, options Options, reason string) (*Result, error) {
	r := newRun(problem, options)
	r.closed = infinity()
	defer r.watch(ctx)()
	if problem.Domain.Bounded() && len(taylor.Varying(problem.Domain.Sides)) > 0 {
		s := newSearch(r, problem.Domain.Sides)
		r.await(func() { s.tiers[0].explore(0) })
	}
	r.stop(reason)
	r.distrustTiers = true
	return r.result(ctx)
}

func (p Problem) validate() error {
	if p.Network == nil || p.Target == nil || p.Domain == nil {
		return errors.New("a problem needs a network, a target and a domain")
	}
	if err := p.Network.Validate(); err != nil {
		return err
	}
	inputs, outputs := p.Network.Inputs(), p.Network.Outputs()
	switch {
	case len(p.Domain.Sides) != inputs:
		return fmt.Errorf("the domain has dimension %d, but the network's input has dimension %d", len(p.Domain.Sides), inputs)
	case p.Target.Inputs != inputs:
		return fmt.Errorf("the target's input has dimension %d, but the network's has dimension %d", p.Target.Inputs, inputs)
	case len(p.Target.Outputs) != outputs:
		return fmt.Errorf("the target's output has dimension %d, but the network's has dimension %d; give one expression for each output, joined by ';'",
			len(p.Target.Outputs), outputs)
	case inputs > 1 && !p.Domain.Bounded():
		return errors.New("only a problem with one input may have an unbounded domain")
	}
	return nil
}

func (o Options) validate() error {
	switch {
	case o.Eps != nil && o.Eps.Sign() < 0:
		return errors.New("eps must not be negative")
	case o.Tol != nil && o.Tol.Sign() <= 0:
		return errors.New("the tolerance must be positive")
	case o.Threads < 0:
		return errors.New("the number of threads must not be negative")
	}
	return nil
}

func infinity() *big.Float { return new(big.Float).SetInf(false) }

func greater(a, b *big.Float) *big.Float {
	if a.Cmp(b) < 0 {
		return b
	}
	return a
}

func rounding(prec uint, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetPrec(prec).SetMode(mode)
}

func down(prec uint) *big.Float { return rounding(prec, big.ToNegativeInf) }
func up(prec uint) *big.Float   { return rounding(prec, big.ToPositiveInf) }
