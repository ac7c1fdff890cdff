package counterexample

import (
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
	// Margin is nil when nothing is proved. Otherwise no injective map is closer than this, in the
	// sup norm over the domain and the outputs.
	Margin *big.Rat
	// Reason is empty unless Margin is nil.
	Reason string
	// Claim and Proof have passed [crossing.Check]. Claim.First and Claim.Second are the two boxes.
	Claim crossing.Claim
	Proof crossing.Proof
	// Near holds two inputs that go roughly to one place, and Image that place. They are estimates,
	// meant for display.
	Near  [2][]float64
	Image []float64
}

// CheckShape explains why a map of these sizes is not searched, or returns nil if it is.
func CheckShape(inputs, outputs int) error {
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
			"give a map such as a plane curve (1, 2) or a surface in R^4 (2, 4)", m, n)
	}
	return nil
}

// Margin looks for crossings of the target, and proves the largest margin that it can. Sizes that
// [CheckShape] refuses, and the end of ctx, prove nothing. An error means that the target is
// undefined somewhere on the domain, or does not fit it.
func Margin(ctx context.Context, target *expr.Program, domain *expr.Domain) (*Obstruction, error) {
	if target.Inputs != len(domain.Sides) {
		return nil, fmt.Errorf("the target has %d inputs and the domain %d", target.Inputs, len(domain.Sides))
	}
	if err := CheckShape(target.Inputs, len(target.Outputs)); err != nil {
		return &Obstruction{Reason: err.Error()}, nil
	}
	var unknown *defined.UnknownError
	if err := defined.Check(ctx, target, domain); errors.As(err, &unknown) {
		return &Obstruction{Reason: err.Error()}, nil
	} else if err != nil {
		return nil, err
	}

	s := newSearch(ctx, estimate.Program(target), len(target.Outputs), domain, crossing.Claim{Target: target.String()})
	var candidates []candidate
	if s.inputs == 1 {
		candidates = s.growArcs()
	} else {
		candidates = s.growBoxes()
	}
	if found := s.proveBest(candidates); found != nil {
		return found, nil
	}
	return s.failure(), nil
}
