// Package optimize takes Levenberg-Marquardt steps on a least-squares problem. It works in plain
// float64, and no bound rests on it.
package optimize

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
)

// System is the quadratic model of an objective at a point. Its curvature is Matrix/Terms + Decay·I.
type System struct {
	Value    float64
	Gradient []float64
	// Matrix is JᵀJ by rows. Only its lower triangle is read.
	Matrix       []float64
	Terms, Decay float64
}

// Problem is an objective with a current point.
type Problem interface {
	// Try returns the objective at the current point plus move, or +Inf where there is none.
	// It also sets the gradient there, unless that is nil.
	Try(move, gradient []float64) float64
	// Accept makes the point last tried the current one.
	Accept()
}

// Schedule says how the damping adapts. It grows fourfold after a step that fails.
type Schedule struct {
	// Least and Most bound the damping, and a step that succeeds divides it by Relief.
	Least, Most, Relief float64
	// FollowUps is the number of trials that reuse a factorisation after its first.
	FollowUps int
}

// LM holds the memory for steps on problems of one size. It serves one goroutine.
//
// Forming and factoring JᵀJ + λI costs as much as dozens of gradients. So each factorisation,
// after the usual step, can also start a few L-BFGS steps, which follow the bend of the valley.
type LM struct {
	// Stop, if set, is asked before each trial whether to end the step.
	Stop func() bool

	schedule                  Schedule
	cholesky                  *dense.Cholesky
	gradient, next, direction []float64
	secants                   []secant
}

// secant is a move, and the change of gradient that it brought.
type secant struct {
	move, change   []float64
	product, share float64
}

// Order returns the length of the vectors for that many parameters. The entries past them stay 0.
func Order(parameters int) int { return dense.RoundUp(parameters, dense.Block) }

// NewLM returns an optimizer for systems of that [Order].
func NewLM(order int, schedule Schedule) *LM {
	o := &LM{
		schedule: schedule, cholesky: dense.New(vector.Best()).NewCholesky(order),
		gradient: make([]float64, order), direction: make([]float64, order),
	}
	if schedule.FollowUps > 0 {
		o.next = make([]float64, order)
	}
	for range schedule.FollowUps {
		o.secants = append(o.secants, secant{move: make([]float64, order), change: make([]float64, order)})
	}
	return o
}

// Step lowers a problem whose model at its current point is s, and adapts the damping. It returns
// the new value, and false if no damping gave a lower one.
func (o *LM) Step(p Problem, s System, damping *float64) (float64, bool) {
	for *damping = max(*damping, o.schedule.Least); *damping < o.schedule.Most && !o.stopped(); *damping *= 4 {
		if o.Move(s, *damping) == nil {
			continue
		}
		if value, ok := o.descend(p, s); ok {
			*damping /= o.schedule.Relief
			return value, true
		}
	}
	return s.Value, false
}

func (o *LM) stopped() bool { return o.Stop != nil && o.Stop() }

// Move returns the minimum of the damped model, or nil if the damping is too small to solve for
// it. The next call overwrites it.
func (o *LM) Move(s System, damping float64) []float64 {
	if !o.cholesky.Factor(s.Matrix, (damping+s.Decay)*s.Terms) {
		return nil
	}
	copy(o.gradient, s.Gradient)
	o.aim(0, s.Terms)
	return o.direction
}

// descend takes the steps of one factorisation, and reports whether the first was good.
func (o *LM) descend(p Problem, s System) (float64, bool) {
	value, known := s.Value, 0
	for trial := range o.schedule.FollowUps + 1 {
		lower := p.Try(o.direction, o.next)
		if !(lower < value) {
			if trial == 0 {
				return value, false
			}
			floats.Scale(0.25, o.direction)
			continue
		}
		p.Accept()
		value = lower
		if trial == o.schedule.FollowUps || o.stopped() {
			break
		}
		last := &o.secants[known]
		copy(last.move, o.direction)
		floats.SubTo(last.change, o.next, o.gradient)
		if last.product = floats.Dot(last.move, last.change); last.product > 0 {
			known++
		}
		o.gradient, o.next = o.next, o.gradient
		o.aim(known, s.Terms)
	}
	return value, true
}

// aim sets the direction by the two loops of L-BFGS, with the factored matrix between them.
func (o *LM) aim(known int, terms float64) {
	d := floats.ScaleTo(o.direction, -1, o.gradient)
	for i := range slices.Backward(o.secants[:known]) {
		s := &o.secants[i]
		s.share = floats.Dot(s.move, d) / s.product
		floats.AddScaled(d, -s.share, s.change)
	}
	o.cholesky.Solve(d)
	floats.Scale(terms, d)
	for _, s := range o.secants[:known] {
		floats.AddScaled(d, s.share-floats.Dot(s.change, d)/s.product, s.move)
	}
}
