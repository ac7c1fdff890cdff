package cutoff

import (
	"context"
	"errors"
)

// Reason says why work ended before its goal. Programs compare it with the constants; its value
// is the phrase that is printed. The empty Reason means that the goal was met.
type Reason string

// The reasons that any work may have.
const (
	TimeLimit   Reason = "the time limit was reached"
	Interrupted Reason = "the run was interrupted"
	Precision   Reason = "the limit of precision was reached"
)

// The reasons of a search for a sup.
const (
	TooSmall        Reason = "the error is zero, or too small to enclose to a relative tolerance"
	Tie             Reason = "the sup equals eps, or is too close to it to tell"
	Tail            Reason = "the error could not be bounded closely towards infinity"
	SlowGrowth      Reason = "the error grows without bound, but too slowly to show a point where it exceeds eps"
	NoPoint         Reason = "no point that meets every constraint was found"
	OtherCase       Reason = "another case has refuted the property"
	CertificateFull Reason = "the certificate reached its limit of size; divide the work into more shards"
)

// The reasons of a check.
const (
	Unchecked   Reason = "the check was stopped before its end; give it a longer --timeout"
	Loose       Reason = "the certificate is sound, but its bounds do not decide the question"
	NoMargin    Reason = "the certificate claims no margin"
	NoCollision Reason = "the certificate claims no collision"
)

// The reasons of a bound between two networks, or in float32.
const (
	ManyInputs     Reason = "the inputs are too many to subdivide; a smaller box gives closer bounds"
	Overflow       Reason = "float32 may overflow or give NaN on this domain, so no allowance was proved"
	Allowance      Reason = "the float32 allowance leaves too little of eps for the error in real arithmetic"
	WorkLimit      Reason = "the work that was set aside for the search is spent"
	RoundedWeights Reason = "rounding the weights may move the network too far"
)

// The reasons of a search for claims and ranges.
const (
	TooNarrow   Reason = "the range is a single value, or too narrow to enclose to a share of its length"
	JustHolds   Reason = "the two sides of a comparison meet, or are too close to tell apart; give the claim a little room"
	OpenTail    Reason = "it was shown neither to hold towards infinity nor to fail"
	ByAllowance Reason = "it holds in real arithmetic, but not with the allowance for float32"
)

// Why returns the reason for which a context ended, given its error. If that is nil, the work
// ended for the other reason.
func Why(err error, otherwise Reason) Reason {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return TimeLimit
	case err != nil:
		return Interrupted
	}
	return otherwise
}
