package counterexample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

// MaxInputs is the most inputs for which crossings are searched.
const MaxInputs = 4

// Obstruction is a crossing that every nearby map shares, or the reason why none was proved.
type Obstruction struct {
	// Margin is nil when nothing is proved. Otherwise none of Claim.Maps is closer than this, in the
	// sup norm over the domain and the outputs.
	Margin *big.Rat
	// Reason is empty unless Margin is nil.
	Reason string
	// Given a Margin, Claim and Proof have passed [crossing.Check]. Claim.First and Claim.Second are the
	// two boxes, except for a map of the plane, which has Claim.Width and Proof.Loops or Proof.Chords.
	Claim crossing.Claim
	Proof crossing.Proof
	// Near holds two inputs that go roughly to one place, and Image that place. They are estimates,
	// meant for display, and nil without boxes.
	Near  [2][]float64
	Image []float64
}

// CheckShape explains why a map of these sizes is not searched, or returns nil if it is.
func CheckShape(inputs, outputs int) error {
	if isPlane(inputs, outputs) {
		return nil
	}
	return checkCrossable(inputs, outputs)
}

func isPlane(inputs, outputs int) bool { return inputs == 2 && outputs == 2 }

// checkCrossable is like [CheckShape], for a crossing in two boxes.
func checkCrossable(inputs, outputs int) error {
	if err := checkDimensions(inputs, outputs); err != nil {
		return err
	}
	if inputs > MaxInputs {
		return fmt.Errorf("the search for crossings takes at most %d inputs, not %d; fix some of them", MaxInputs, inputs)
	}
	return nil
}

func checkDimensions(m, n int) error {
	if m < 1 || n <= m || n-m > m {
		return fmt.Errorf("the obstruction needs m < n <= 2m for m inputs and n outputs, but m = %d and n = %d; "+
			"give a map such as a plane curve (1, 2) or a surface in R^4 (2, 4); "+
			"a margin is also proved for your own map of the plane (2, 2)", m, n)
	}
	return nil
}

// Widest returns the greatest width at which a map of these sizes is searched, or 0 if there is none.
func Widest(inputs, outputs int) int {
	switch {
	case CheckShape(inputs, outputs) != nil:
		return 0
	case isPlane(inputs, outputs):
		return 3
	}
	return outputs
}

// Options say which margin is wanted.
type Options struct {
	// Width is that of the networks to rule out. Any up to the number of outputs means that number.
	Width int
	// Above, if set, is the margin to beat. The search may then give up on a smaller one.
	Above *big.Rat
}

// Margin is [MarginFor] at a width of the number of outputs.
func Margin(ctx context.Context, target *expr.Program, domain *expr.Domain) (*Obstruction, error) {
	return MarginFor(ctx, target, domain, Options{})
}

// MarginFor looks for obstructions in the target, and proves the largest margin that it can. Sizes that
// [CheckShape] refuses, a width past [Widest] and the end of ctx prove nothing. An error means that the
// target is undefined somewhere on the domain, or does not fit it.
func MarginFor(ctx context.Context, target *expr.Program, domain *expr.Domain, options Options) (*Obstruction, error) {
	if target.Inputs != len(domain.Sides) {
		return nil, fmt.Errorf("the target has %d inputs and the domain %d", target.Inputs, len(domain.Sides))
	}
	inputs, outputs := target.Inputs, len(target.Outputs)
	width, claim := max(options.Width, outputs), crossing.Claim{Target: target.String()}
	if isPlane(inputs, outputs) {
		claim.Width = width
	}
	unproved := func(reason string) (*Obstruction, error) { return &Obstruction{Reason: reason, Claim: claim}, nil }
	if err := CheckShape(inputs, outputs); err != nil {
		return unproved(err.Error())
	}
	var unknown *defined.UnknownError
	if err := defined.Check(ctx, target, domain); errors.As(err, &unknown) {
		return unproved(err.Error())
	} else if err != nil {
		return nil, err
	}
	if width >= inputs+outputs {
		return unproved(fmt.Sprintf("width %d has room for the target's graph, which is injective", width))
	}
	if widest := Widest(inputs, outputs); width > widest {
		return unproved(fmt.Sprintf("for a map of this shape no obstruction is known past width %d", widest))
	}

	s := newSearch(ctx, estimate.Program(target), outputs, domain, claim)
	var found *Obstruction
	switch {
	case isPlane(inputs, outputs):
		found = s.provePlane(estimate.Rat(cmp.Or(options.Above, new(big.Rat))))
	case inputs == 1:
		found = s.proveBest(s.growArcs())
	default:
		found = s.proveBest(s.growBoxes())
	}
	if found == nil {
		return unproved(s.failure().Reason)
	}
	return found, nil
}
