package supnorm

import "github.com/minwidth/minwidth/internal/cutoff"

// Reason says why work ended before its goal, and is empty if it did not. It prints as a phrase.
type Reason = cutoff.Reason

// The reasons.
const (
	ReasonTimeLimit       = cutoff.TimeLimit       // the context's deadline passed
	ReasonInterrupted     = cutoff.Interrupted     // the context was cancelled
	ReasonPrecision       = cutoff.Precision       // more bits would be needed than the limit allows
	ReasonTooSmall        = cutoff.TooSmall        // the error is zero, or too small for a relative tolerance
	ReasonTie             = cutoff.Tie             // the sup cannot be told from eps
	ReasonTail            = cutoff.Tail            // an infinite end could not be bounded closely
	ReasonSlowGrowth      = cutoff.SlowGrowth      // the sup is infinite, but no witness exceeds eps
	ReasonNoPoint         = cutoff.NoPoint         // the domain may be empty
	ReasonCertificateFull = cutoff.CertificateFull // the certificate reached its limit of size
	ReasonManyInputs      = cutoff.ManyInputs      // two networks have too many inputs to subdivide
	ReasonOverflow        = cutoff.Overflow        // no allowance for float32 was proved
	ReasonAllowance       = cutoff.Allowance       // the claim fails only by the allowance, if at all
	ReasonWorkLimit       = cutoff.WorkLimit       // a search that could only refute has had its share of work
)
