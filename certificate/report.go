package certificate

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
)

// Report is what a check proved: a [*SupReport], [*FitReport], [*CrossingReport], [*TurnReport] or
// [*Unfinished]. Its texts come from the file, so escape them before printing. A report that is a
// [fmt.Stringer] is ready to print, after its verdict or as JSON.
type Report interface {
	// Conclusion is the verdict that follows from what was proved.
	Conclusion() Verdict
}

// checkers has an entry for each kind, made by that kind's own file.
var checkers = map[Kind]func(context.Context, *File, Options) (Report, error){}

// Check proves the claim of any certificate again. If ctx ends first, the report is undecided and
// says how far the check got. The error is an [*InvalidError] if the proof falls short, or the claim
// is not about the networks in the options. Any other error means that the file is damaged or past
// the limits.
func Check(ctx context.Context, file *File, options Options) (Report, error) {
	check, known := checkers[file.Kind]
	if !known {
		kind := number.Quote(string(file.Kind))
		return nil, fmt.Errorf("the certificate's kind %s is unknown; use the program that wrote it", kind)
	}
	return check(ctx, file, options)
}

// The reasons for which a check is undecided.
const (
	ReasonUnchecked   = cutoff.Unchecked
	ReasonLoose       = cutoff.Loose
	ReasonNoMargin    = cutoff.NoMargin
	ReasonNoCollision = cutoff.NoCollision
)

// Unfinished is the report of a check that was stopped, and has no bounds to give.
type Unfinished struct {
	Verdict Verdict `json:"verdict"`
	Reason  Reason  `json:"reason"`
	// Checked says how far it got.
	Checked string `json:"checked"`
}

// Conclusion implements [Report].
func (r *Unfinished) Conclusion() Verdict { return r.Verdict }

func (r *Unfinished) String() string { return fmt.Sprintf("%s (checked: %s)", r.Reason, r.Checked) }

// unproved is the outcome when a checker that does not tell damage from a gap returns an error.
func unproved(ctx context.Context, err error, checked string) (Report, error) {
	if errors.Is(err, ctx.Err()) {
		return &Unfinished{Undecided, ReasonUnchecked, checked}, nil
	}
	return nil, &InvalidError{err.Error()}
}

// parseEps reads a claim's eps, which is nil if absent.
func parseEps(text string) (*big.Rat, error) {
	if text == "" {
		return nil, nil
	}
	eps, err := number.ParseRat(text)
	if err == nil && eps.Sign() < 0 {
		err = errors.New("an error bound cannot be negative; give one such as 0.01")
	}
	if err != nil {
		return nil, unreadable("eps", err)
	}
	return eps, nil
}
