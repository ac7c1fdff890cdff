package approximate

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/width"
)

// Limits on a request.
const (
	MaxDimension = 32 // inputs, and outputs
	MaxWidth     = 256
)

// Request asks for a network within Eps of Target on a bounded Domain.
type Request struct {
	Target *expr.Program
	Domain *expr.Domain
	Act    activation.Family
	Eps    *big.Rat
	// Budget, if set, replaces the Target, the Domain and Eps. It must have a claim.
	Budget *budget.Budget
	// Width is that of every hidden layer; 0 means [DefaultWidth].
	Width int
	// Float32 spends layers to keep the weights moderate and to leave part of Eps for
	// rounding. It proves nothing about float32 by itself.
	Float32 bool
	// NoFits leaves out training and the fits of hinges, which take fewer layers when they succeed.
	NoFits bool
	// Record asks for the certificate of the network.
	Record bool
	// Threads and Progress are as in supnorm.Options.
	Threads  int
	Progress func(supnorm.Progress)
}

// Result is a network with its certified error, or the reason that there is none.
type Result struct {
	// Result holds the verdict on the request. Its bounds are on the error of Problem.Network
	// if there is one, and otherwise on the error of every network of that width.
	supnorm.Result
	// Problem and Options are those of the last certification. Unless the verdict is proved,
	// Problem.Network is the nearest miss, or nil.
	Problem supnorm.Problem
	// Network is Problem.Network, as a chain.
	Network *network.Network
	Options supnorm.Options
	// Width is the width that was asked for, or its default.
	Width int
	// Route says how the network was made.
	Route string
	// Margin and Class are set if the verdict is refuted: no network of that width, whose
	// activations are those that Class names, is closer than Margin.
	Margin *big.Rat
	Class  string
	// Exceeded is then the eps that Margin exceeds, which for a budget is the most that it allows.
	Exceeded *big.Rat
	// Turn proves Margin for a target with one output, and Crossing for any other.
	Turn     *certificate.TurnProof
	Crossing *counterexample.Obstruction
	// Advice names the nearest request that can be met, if this one was not.
	Advice string
}

// DefaultWidth returns the least width at which there is a route for every target of these sizes.
// ReLU and its variants keep a register for each input and output, which is much the surest.
func DefaultWidth(act activation.Family, inputs, outputs int) (int, error) {
	if _, err := width.Bounds(act, inputs, outputs); err != nil {
		return 0, err
	}
	spares := machine.DialectOf(act).Spares()
	if spares == 1 {
		return inputs + outputs, nil
	}
	return min(inputs+outputs+min(spares, 1), max(2*inputs+1, outputs)+spares), nil
}

// complete takes the target from any budget, with the eps that a margin must exceed to refute it, and
// checks the request.
func (r *Request) complete(ctx context.Context) (err error) {
	if r.Budget != nil {
		if r.Target, r.Domain, err = r.Budget.Programs(); err != nil {
			return err
		}
		r.Eps = r.Budget.Loosest(ctx)
	}
	return r.validate()
}

func (r Request) validate() error {
	switch {
	case r.Target == nil || r.Domain == nil || r.Eps == nil && !r.Budget.HasClaim():
		return errors.New("a request needs a target, a domain and an eps")
	case r.Target.Inputs != len(r.Domain.Sides):
		return fmt.Errorf("the target's input has dimension %d, but the domain has dimension %d", r.Target.Inputs, len(r.Domain.Sides))
	case r.Budget == nil && r.Eps.Sign() <= 0:
		return errors.New("an approximation needs a positive eps; give one such as 0.01")
	case !r.Domain.Bounded():
		return errors.New("the constructions need a bounded domain; give finite ends, or use verify bound for one activation on a half-line")
	case max(r.Target.Inputs, len(r.Target.Outputs)) > MaxDimension:
		return fmt.Errorf("the target has more than the limit of %d inputs or outputs; give a smaller one", MaxDimension)
	case r.Width < 0 || r.Width > MaxWidth:
		return fmt.Errorf("width %d is outside the limits; give one from 1 to %d", r.Width, MaxWidth)
	}
	return nil
}
