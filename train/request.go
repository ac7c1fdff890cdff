package train

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"runtime"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/internal/model"
)

// Optimizer is a method of training.
type Optimizer int

const (
	// LM is Levenberg-Marquardt with restarts.
	LM Optimizer = iota
	// Adam is the paper's method: one start, full batches, and a rate of 1e-4 that falls
	// by 5e-6 every two million steps.
	Adam
)

func (o Optimizer) String() string { return [...]string{LM: "lm", Adam: "adam"}[o] }

// Defaults and limits.
const (
	DefaultGoal = 1e-4
	// DefaultStarts is spent on a shape smaller than one that has succeeded, before giving it up.
	DefaultStarts = 400
	// MaxSteps ends the paper's schedule.
	MaxSteps = 20_000_000

	MaxCoordinates = 1024 // of the inputs, and of the outputs
	MaxNeurons     = 20_000
	MaxParameters  = 1_000_000
)

// Request asks for a network. The fields down to MinDepth are required.
type Request struct {
	Target *expr.Program
	Domain *expr.Domain // bounded
	Act    activation.Activation
	Width  int
	// MinDepth and MaxDepth are the depths to search for the least that succeeds.
	// A MaxDepth of 0 means MinDepth.
	MinDepth, MaxDepth int
	// MaxWidth, if above Width, widens that search to the shape with the fewest parameters.
	MaxWidth int
	// AnyDepth ends that search at its first success, which is much sooner.
	AnyDepth bool

	// Goal is what both mean squared errors must be under; 0 means DefaultGoal.
	Goal float64
	// Eps, if set, replaces Goal: the sup error must be proved to be at most Eps.
	Eps *big.Rat
	// Budget, if set, replaces Target and Domain. If it has a claim, that replaces Goal and must be proved.
	Budget *budget.Budget
	// Tol is as in supnorm.Options.
	Tol *big.Rat
	// Float32 keeps the weights to values that a float32 holds, and leaves room under Eps or
	// Budget for the rounding of an evaluation in float32, if that takes less than half.
	Float32 bool
	// Arithmetic is that evaluation.
	Arithmetic certificate.Arithmetic

	Optimizer Optimizer
	// Starts limits LM at each shape. With 0 it goes on until it succeeds or the context ends,
	// and then spends up to DefaultStarts on each smaller shape.
	Starts int
	// Steps limits Adam at each shape; 0 means MaxSteps.
	Steps int
	Seed  uint64
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// Record asks for the certificate of the result's bounds.
	Record bool

	// Progress, if set, is called a few times a second while training, and Certifying likewise
	// while the sup error is enclosed.
	Progress   func(Progress)
	Certifying func(supnorm.Progress)
}

// Progress is a snapshot of training: the best network so far of the shape in hand.
type Progress struct {
	Checkpoint
	Starts int
}

// HasClaim reports whether the request is for a proved error, and not for a Goal.
func (r *Request) HasClaim() bool { return r.Eps != nil || r.Budget.HasClaim() }

func (r *Request) shape(width, depth int) model.Shape {
	return model.Shape{Inputs: len(r.Domain.Sides), Width: width, Depth: depth, Outputs: len(r.Target.Outputs)}
}

// complete fills in the defaults and checks the rest.
func (r *Request) complete() (err error) {
	if r.Budget != nil {
		if r.Target, r.Domain, err = r.Budget.Programs(); err != nil {
			return err
		}
	}
	r.MaxWidth = cmp.Or(r.MaxWidth, r.Width)
	r.MaxDepth, r.Goal = cmp.Or(r.MaxDepth, r.MinDepth), cmp.Or(r.Goal, DefaultGoal)
	r.Steps, r.Threads = cmp.Or(r.Steps, MaxSteps), cmp.Or(max(r.Threads, 0), runtime.GOMAXPROCS(0))
	switch {
	case r.Target == nil || r.Domain == nil:
		return errors.New("training needs a target and a domain")
	case r.Target.Inputs != len(r.Domain.Sides):
		return fmt.Errorf("the target has %d inputs and the domain %d; make them agree", r.Target.Inputs, len(r.Domain.Sides))
	case r.Width < 1 || r.MinDepth < 1:
		return errors.New("training needs a width and a depth of at least 1")
	case r.MaxDepth < r.MinDepth:
		return fmt.Errorf("the depths %d..%d run backwards; give the lesser first", r.MinDepth, r.MaxDepth)
	case r.MaxWidth < r.Width:
		return fmt.Errorf("the widths %d..%d run backwards; give the lesser first", r.Width, r.MaxWidth)
	case r.Budget != nil && r.Eps != nil:
		return errors.New("a budget has its own eps; give one of the two")
	case max(r.Target.Inputs, len(r.Target.Outputs)) > MaxCoordinates:
		return fmt.Errorf("training takes at most %d inputs and as many outputs; give fewer", MaxCoordinates)
	case r.MaxWidth > MaxNeurons/r.MaxDepth || r.shape(r.MaxWidth, r.MaxDepth).Size() > MaxParameters:
		return fmt.Errorf("width %d and depth %d pass the limits of training, %d neurons and %d parameters; ask for less",
			r.MaxWidth, r.MaxDepth, MaxNeurons, MaxParameters)
	case !(r.Goal > 0):
		return errors.New("no loss can get under that goal; give a positive one, such as 1e-4")
	case r.Eps != nil && r.Eps.Sign() <= 0:
		return errors.New("training cannot make the error exactly 0; give a positive eps, such as 0.01")
	case r.Starts < 0 || r.Steps < 0 || r.Steps > MaxSteps:
		return fmt.Errorf("starts and steps cannot be negative, and the schedule ends at %d steps; give a count in that range", MaxSteps)
	case r.Optimizer != LM && r.Optimizer != Adam:
		return errors.New("unknown optimizer; give LM or Adam")
	}
	return nil
}
