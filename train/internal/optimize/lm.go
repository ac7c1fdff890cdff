// Package optimize holds the two optimizers: Levenberg-Marquardt and Adam.
package optimize

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/train/internal/model"
)

const (
	// MaxFree is the most parameters that one step moves, since its cost grows as their square.
	// A larger network has that many chosen at random for each step.
	MaxFree = 512
	// followUps is the number of trials that reuse a factorisation after its first.
	followUps = 6
	// FirstDamping suits a network that is far from a minimum.
	FirstDamping = 0.1
	leastDamping = 1e-15
	mostDamping  = 1e6
)

// Objective is the mean of a norm's terms over some points, plus Decay·|parameters|²/2.
type Objective struct {
	Points model.Points
	Norm   model.Norm
	Decay  float64
	// Curved is how many blocks, from the first, are enough to estimate the curvature.
	Curved int
}

// LM takes Levenberg-Marquardt steps. It serves one goroutine.
//
// Forming and factoring JᵀJ + λI costs as much as dozens of gradients. So each factorisation,
// after the usual step, also starts a few L-BFGS steps, which follow the bend of the valley.
type LM struct {
	*model.Tape
	curvature *model.Curvature
	cholesky  *dense.Cholesky
	trial     model.Net
	whole     []float64 // the gradient by all parameters

	free                      []int // the parameters that this step moves; the vectors below follow it
	gradient, next, direction []float64
	secants                   [followUps + 1]secant
}

// secant is a move, and the change of gradient that it brought.
type secant struct {
	move, change []float64
	product      float64
}

// NewLM returns an optimizer for networks of that shape and activation.
func NewLM(s model.Shape, act activation.Activation) *LM {
	o := &LM{
		Tape: model.NewTape(s, act), trial: model.NewNet(s), whole: make([]float64, s.Size()),
		free: make([]int, min(s.Size(), MaxFree)),
	}
	for i := range o.free {
		o.free[i] = i
	}
	o.curvature = model.NewCurvature(len(o.free))
	n := o.curvature.Order
	o.cholesky = dense.New(vector.Best()).NewCholesky(n)
	o.gradient, o.next, o.direction = make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range o.secants {
		o.secants[i] = secant{move: make([]float64, n), change: make([]float64, n)}
	}
	return o
}

// Step lowers the objective by changing net in place, and adapts the damping.
// It reports false if no damping gave a lower value.
func (o *LM) Step(net model.Net, damping *float64, f Objective, random *rand.Rand) bool {
	if len(o.free) < len(net.Params) {
		copy(o.free, random.Perm(len(net.Params)))
		slices.Sort(o.free)
	}
	curved := f.Points[:min(f.Curved, len(f.Points))]
	terms := float64(curved.Len() * o.Outputs)
	o.Curvature(o.curvature, net, o.free, curved, f.Norm)
	copy(o.trial.Params, net.Params)
	value := o.evaluate(o.gradient, net, f)
	for *damping = max(*damping, leastDamping); *damping < mostDamping; *damping *= 4 {
		if o.cholesky.Factor(o.curvature.Matrix, (*damping+f.Decay)*terms) && o.descend(net, value, f, terms) {
			*damping /= 2.5
			return true
		}
	}
	*damping = FirstDamping
	return false
}

// evaluate returns the objective, and sets its gradient by the free parameters.
func (o *LM) evaluate(gradient []float64, net model.Net, f Objective) float64 {
	loss, terms := o.Gradient(o.whole, net, f.Points, f.Norm), float64(f.Points.Len()*o.Outputs)
	for r, index := range o.free {
		gradient[r] = o.whole[index]/terms + f.Decay*net.Params[index]
	}
	return loss/terms + f.Decay*floats.Dot(net.Params, net.Params)/2
}

// descend takes the steps of one factorisation, and reports whether the first was good.
func (o *LM) descend(net model.Net, value float64, f Objective, terms float64) bool {
	known := 0
	o.aim(known, terms)
	for trial := range followUps + 1 {
		for r, index := range o.free {
			o.trial.Params[index] = net.Params[index] + o.direction[r]
		}
		lower := o.evaluate(o.next, o.trial, f)
		if !(lower < value) {
			if trial == 0 {
				return false
			}
			floats.Scale(0.25, o.direction)
			continue
		}
		s := &o.secants[known]
		copy(s.move, o.direction)
		if s.product = floats.Dot(s.move, floats.SubTo(s.change, o.next, o.gradient)); s.product > 0 {
			known++
		}
		copy(net.Params, o.trial.Params)
		value, o.gradient, o.next = lower, o.next, o.gradient
		if trial < followUps {
			o.aim(known, terms)
		}
	}
	return true
}

// aim sets the direction by the two loops of L-BFGS, with the factored matrix between them.
// That matrix is a sum of so many terms, where the objective is a mean.
func (o *LM) aim(known int, terms float64) {
	var shares [followUps + 1]float64
	d := floats.ScaleTo(o.direction, -1, o.gradient)
	for i, s := range slices.Backward(o.secants[:known]) {
		shares[i] = floats.Dot(s.move, d) / s.product
		floats.AddScaled(d, -shares[i], s.change)
	}
	o.cholesky.Solve(d)
	floats.Scale(terms, d)
	for i, s := range o.secants[:known] {
		floats.AddScaled(d, shares[i]-floats.Dot(s.change, d)/s.product, s.move)
	}
}
