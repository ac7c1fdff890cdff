package chain

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// ErrPrecision reports that the work needs numbers longer than [interval.MaxPrec].
var ErrPrecision = errors.New("the chain needs more than the limit of 16384 bits of precision")

// Options say when the work is done and how it runs.
type Options struct {
	// Tol asks for Upper - Lower ≤ Tol·Upper. It must be positive.
	Tol *big.Rat
	// Eps, if set, claims that the sup is at most Eps. The work goes on until that is decided.
	Eps *big.Rat
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// Progress, if set, gets true bounds and counts of pieces a few times a second.
	Progress func(lower, upper *big.Float, done, open int64)
}

// Bounds enclose the sup of |network - target|.
type Bounds struct {
	// Lower ≤ sup ≤ Upper. Upper may be +Inf if the work was stopped.
	Lower, Upper *big.Float
	// Exact is the sup, when the two bounds meet.
	Exact *big.Rat
	// Witness is a point of the side where the error is at least Lower.
	Witness expr.Const
	// Within is set if the sup is at most Eps, and Exceeds if Lower is above it.
	Within, Exceeds bool
	// Pieces counts the times that a piece was bounded.
	Pieces int64
	// Stopped is nil if the goal was met, and otherwise ErrPrecision or the context's error.
	Stopped error
}

const (
	// roughBits is the accuracy that one sample of a piece usually gives.
	roughBits = 12
	// screenBits is the accuracy of the pass before one that needs much longer numbers, or has many pieces.
	screenBits = 48
	// fewPieces are cheaper to sample layer by layer than to compose runs for.
	fewPieces = 12

	progressPeriod = 250 * time.Millisecond
)

// Certify encloses the sup of |net - target| on the side. It declines, at once, a network
// that is not a chain as the package describes it, and an error that is unbounded.
// When ctx ends it returns the bounds reached so far, or declines if it is still reading
// very long weights.
func Certify(ctx context.Context, function graph.Function, target *piecewise.Func, side expr.Side, options Options) (*Bounds, bool) {
	net, err := network.Chain(function)
	if err != nil {
		return nil, false
	}
	f, ok := formOf(ctx, net)
	if !ok {
		return nil, false
	}
	segments, ok := f.segmentsOf(target, side)
	if !ok {
		return nil, false
	}
	s := &search{form: f, segments: segments, threads: options.Threads, lower: new(big.Float), upper: infinity()}
	s.witness = s.anyPoint()
	judge := judge{options, new(big.Rat).Abs(f.weight), f.ceiling(segments)}

	var latest atomic.Pointer[Bounds]
	latest.Store(judge.bounds(s))
	if options.Progress != nil {
		defer every(progressPeriod, func() {
			b := latest.Load()
			options.Progress(b.Lower, b.Upper, s.done.Load(), s.open.Load())
		})()
	}

	// Each pass seeks accuracy bits of the error, with guard bits for what cancels in it.
	wanted := max(number.ToleranceBits(options.Tol)+3, roughBits)
	accuracy, guard := min(wanted, screenBits), 3*bits.Len(uint(len(f.layers)))/2+12
	if len(f.layers) > fewPieces && s.hasPieces() {
		accuracy = roughBits
	}
	for {
		err := s.pass(ctx, accuracy, accuracy+guard)
		b := judge.bounds(s)
		latest.Store(b)
		isTight := judge.isTight(b)
		switch {
		case isTight && (options.Eps == nil || b.Within || b.Exceeds):
			return b, true
		case err == nil && accuracy+guard >= interval.MaxPrec:
			err = ErrPrecision
		case accuracy < min(wanted, screenBits) && (len(s.pieces) > fewPieces || wanted > 4*screenBits):
			accuracy = min(wanted, screenBits)
		case accuracy < wanted:
			accuracy = wanted
		case isTight:
			accuracy *= 2
		default:
			accuracy, guard = accuracy+8, 2*guard
		}
		if err != nil {
			b.Stopped = err
			return b, true
		}
		accuracy = min(accuracy, interval.MaxPrec)
	}
}

// every calls do once in each period, until stop is called.
func every(period time.Duration, do func()) (stop func()) {
	ticker, done := time.NewTicker(period), make(chan struct{})
	stopped := parallel.Go(func() {
		for {
			select {
			case <-ticker.C:
				do()
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		<-stopped
	}
}
