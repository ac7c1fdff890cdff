package certificate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// InvalidError reports a proof that does not establish its claim, which may or may not be true.
type InvalidError struct{ Reason string }

func (e *InvalidError) Error() string { return e.Reason }

func invalid(format string, args ...any) error { return &InvalidError{fmt.Sprintf(format, args...)} }

// Options say how a check runs.
type Options struct {
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// Float64, if set, has the arithmetics in which cells are tried before big floats, which is far
	// quicker. They are then trusted too.
	Float64 *Floats
	// Progress, if set, is told a few times a second how many of the leaves are done.
	Progress func(done, total int64)
	// Net and Against, if set, are for [Check] to confirm as the claim's first and second network.
	Net, Against graph.Function
}

const progressPeriod = 250 * time.Millisecond

type checker struct {
	*Statement
	proof   *Proof
	threads int
	floats  *Floats
	*tally
}

// tally counts the leaves of a whole check.
type tally struct{ done, total atomic.Int64 }

// about returns the checker of a statement on which this one's rests.
func (c *checker) about(s *Statement, proof *Proof) *checker {
	return &checker{s, proof, c.threads, c.floats, c.tally}
}

// Check proves the claim, and returns it as it was read. The error is an [*InvalidError] if the
// proof falls short, and ctx's if that ends first; in both cases the statement is returned too,
// unproved. Any other error means that the certificate is damaged or past the limits.
func (s *Sup) Check(ctx context.Context, options Options) (*Statement, error) {
	return s.check(ctx, options, new(tally))
}

func (s *Sup) check(ctx context.Context, options Options, progress *tally) (*Statement, error) {
	statement, err := s.Claim.Statement()
	if err != nil {
		return nil, err
	}
	c := &checker{statement, &s.Proof, cmp.Or(max(options.Threads, 0), runtime.GOMAXPROCS(0)), options.Float64, progress}
	return statement, progress.watch(ctx, options.Progress, func() error { return c.prove(ctx) })
}

// watch runs a proof, and keeps the deadline even if one step of that is long. The report may be nil.
func (t *tally) watch(ctx context.Context, report func(done, total int64), prove func() error) error {
	outcome := make(chan error, 1)
	parallel.Go(func() { outcome <- parallel.Try(prove) })
	ticker := time.NewTicker(progressPeriod)
	defer ticker.Stop()
	for {
		select {
		case err := <-outcome:
			if err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			if report != nil {
				report(t.done.Load(), t.total.Load())
			}
		}
	}
}

// CheckLower proves only what the statement says from below: the error at the witness, and that
// the sup is infinite if it says so. That replays no cells, so whoever builds on a certificate
// can afford it. The statement must have a target. The errors are those of [Sup.Check].
func (s *Statement) CheckLower(ctx context.Context, proof *Proof) error {
	c := &checker{s, proof, 1, nil, new(tally)}
	err := c.proveFromBelow(ctx, s.Unbounded)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (c *checker) prove(ctx context.Context) error {
	switch {
	case c.Upper != nil && c.Unbounded:
		return invalid("the claim is both that the sup is infinite and that it is not")
	case c.Upper != nil && c.Lower.Cmp(c.Upper) > 0:
		return invalid("the upper bound, less any allowance, is below the lower one")
	}
	if err := c.proveInReals(ctx); err != nil || c.Allowance == nil {
		return err
	}
	return c.proveAllowance(ctx)
}

func (c *checker) proveInReals(ctx context.Context) error {
	if c.Against != nil {
		return c.provePair(ctx)
	}
	pieces, err := c.proof.Pieces(c.Problem)
	if err != nil {
		return err
	}
	if err := c.proveFromBelow(ctx, c.Upper != nil || c.Unbounded); err != nil || c.Unbounded {
		return err
	}
	return c.proveUpper(ctx, pieces)
}

func (c *checker) proveFromBelow(ctx context.Context, definedEverywhere bool) error {
	if err := c.proveDefined(ctx, definedEverywhere); err != nil {
		return err
	}
	if err := c.proveLower(ctx); err != nil || !c.Unbounded {
		return err
	}
	return c.proveUnbounded(ctx)
}

// proveDefined shows that network and target are defined on the whole domain or, unless that is needed,
// at the witness. Algebra cannot stand in for this: it takes 0*log(0) for 0.
func (c *checker) proveDefined(ctx context.Context, everywhere bool) error {
	err := defined.Distance(ctx, taylor.NewBig(MinPrecision), c.Network, c.Target, c.Domain)
	_, unknown := errors.AsType[*defined.UnknownError](err)
	switch {
	case err == nil:
		return nil
	case everywhere || !unknown:
		return invalid("%v", err)
	case c.Witness != nil && c.Lower.Sign() > 0 && !c.DefinedAt(ctx, c.Witness):
		return invalid("the network or the target is not shown to be defined at the witness")
	}
	return nil
}

func (c *checker) proveUpper(ctx context.Context, pieces []Piece) error {
	var proves func() bool
	switch c.proof.Method {
	case Subdivision:
		if c.Upper != nil {
			return c.provePieces(ctx, pieces)
		}
	case Nearby:
		if c.Upper != nil {
			return c.proveNearby(ctx)
		}
	case None, Growth, Identical, Layerwise, Composed:
		proves = func() bool { return false }
	case Exact:
		proves = func() bool {
			answer, ok := exact.Sup(ctx, c.Network, c.Target, c.Domain, nil)
			return ok && c.allows(answer.Sup)
		}
	case Constant:
		proves = func() bool { return c.allows(c.ConstantError(ctx)) }
	case Convexity:
		proves = func() bool { return c.isWithinByConvexity(ctx) }
	case Point:
		proves = func() bool { return c.isWithinAtOnlyPoint(ctx) }
	case Intervals:
		proves = func() bool { return atMost(c.PlainBound(), c.Upper) }
	default:
		return fmt.Errorf("the proof's method %s is unknown; use the program that wrote it", number.Quote(string(c.proof.Method)))
	}
	if c.Upper != nil && !proves() {
		return c.fallsShort()
	}
	return nil
}

func (c *checker) fallsShort() error {
	return invalid("the method %q does not show that the error is at most the upper bound", c.proof.Method)
}

// allows reports whether there is a bound, and it is at most the claimed one.
func (c *checker) allows(bound *big.Rat) bool { return bound != nil && bound.Cmp(c.Upper) <= 0 }

func (c *checker) isWithinByConvexity(ctx context.Context) bool {
	if c.Network.Inputs() != 1 || c.Network.Outputs() != 1 || c.Network.Width() != 1 {
		return false
	}
	target, ok := exact.Piecewise(ctx, c.Target)
	if !ok {
		return false
	}
	// Aiming at the claim's own accuracy saves passes.
	tol := DefaultTol()
	if c.Lower.Sign() > 0 && c.Lower.Cmp(c.Upper) < 0 {
		tol.Quo(tol.Sub(c.Upper, c.Lower), c.Upper)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	bounds, ok := chain.Certify(ctx, c.Network, target, c.Domain.Sides[0], chain.Options{
		Eps: c.Upper, Tol: tol, Threads: c.threads,
		Progress: func(_, upper *big.Float, done, open int64) {
			if atMost(upper, c.Upper) { // as for the weak bound of an interrupted run
				stop()
			}
			c.done.Store(done)
			c.total.Store(done + open)
		},
	})
	return ok && bounds.Within
}

func (c *checker) proveUnbounded(ctx context.Context) error {
	switch ray := c.proof.Ray; {
	case c.Domain.Bounded():
		return errNotUnbounded // both methods follow the error along a half-line
	case c.proof.Method == Exact:
		if answer, ok := exact.Sup(ctx, c.Network, c.Target, c.Domain, nil); ok && answer.Sup == nil {
			return nil
		}
	case c.proof.Method == Growth && ray != nil:
		from, err := number.ParseRat(ray.From)
		if err := cmp.Or(err, checkPrecision(ray.Precision)); err != nil {
			return fmt.Errorf("the proof's ray: %w", err)
		}
		if !c.holdsRay(from, ray.Direction) {
			return invalid("the proof's ray does not lie in the domain")
		}
		if tail, _ := c.Tail(from, ray.Direction, ray.Precision); tail.Unbounded {
			return nil
		}
	}
	return errNotUnbounded
}

var errNotUnbounded = &InvalidError{"the proof does not show that the error is unbounded"}
