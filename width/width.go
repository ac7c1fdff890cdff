package width

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/activation"
)

// MaxDimension is the most inputs or outputs that [Bounds] takes.
const MaxDimension = 1_000_000_000

// ErrAffine is the error for an activation whose networks are all affine maps.
var ErrAffine = errors.New("its networks are affine at every width, so no width is universal; choose an activation that bends")

// Side tells a lower bound from an upper one.
type Side string

// The sides.
const (
	Lower Side = "lower"
	Upper Side = "upper"
)

// Standing says what a bound rests on.
type Standing string

// The standings, from the firmest.
const (
	Cited   Standing = "cited"   // a paper states it, with a proof or a reference to one
	Derived Standing = "derived" // a written argument proves it, or carries a cited bound over
)

// Bound is one rule, applied.
type Bound struct {
	Side       Side     `json:"side"`
	Width      int      `json:"width"`
	Formula    string   `json:"formula"` // in m inputs and n outputs
	Source     string   `json:"source"`
	Hypotheses string   `json:"hypotheses"`
	Standing   Standing `json:"standing"`
	Argument   string   `json:"argument,omitempty"` // for a derived bound
}

// Result encloses the minimum width.
type Result struct {
	Lower, Upper int
	Sources      []Bound // those that attain Lower, then those that attain Upper
	Weaker       []Bound // the other rules that apply
}

// Open reports whether the rules leave a gap.
func (r *Result) Open() bool { return r.Lower < r.Upper }

// String returns "4", or "4-6" for a gap.
func (r *Result) String() string {
	if r.Open() {
		return fmt.Sprintf("%d-%d", r.Lower, r.Upper)
	}
	return fmt.Sprint(r.Lower)
}

// Best returns the first source of one side.
func (r *Result) Best(side Side) Bound {
	return r.Sources[slices.IndexFunc(r.Sources, func(b Bound) bool { return b.Side == side })]
}

// Bounds returns the best bounds that the rules give. The error wraps
// [ErrAffine] if there is no minimum width.
func Bounds(act activation.Family, inputs, outputs int) (*Result, error) {
	if min(inputs, outputs) < 1 || max(inputs, outputs) > MaxDimension {
		return nil, fmt.Errorf("the numbers of inputs and outputs must be from 1 to %d", MaxDimension)
	}
	if act.Fixed != nil {
		act.Kind = act.Fixed.Kind()
	} else if only, err := activation.New(act.Kind); err == nil && len(only.Params()) == 0 {
		act.Fixed = &only // a kind without parameters has one member, and Theorem 21 does not name it
	}
	if isAffine(act) {
		return nil, fmt.Errorf("%s has no minimum width: %w", act, ErrAffine)
	}
	lower, upper := lowerBounds(act, inputs, outputs), upperBounds(act, inputs, outputs)
	r := &Result{Upper: math.MaxInt}
	for _, b := range lower {
		r.Lower = max(r.Lower, b.Width)
	}
	for _, b := range upper {
		r.Upper = min(r.Upper, b.Width)
	}
	for _, b := range slices.Concat(lower, upper) {
		if b.Side == Lower && b.Width == r.Lower || b.Side == Upper && b.Width == r.Upper {
			r.Sources = append(r.Sources, b)
		} else {
			r.Weaker = append(r.Weaker, b)
		}
	}
	return r, nil
}
