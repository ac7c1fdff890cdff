// Package stepper moves a network's parameters, by Levenberg-Marquardt or by Adam.
package stepper

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/optimize"
	"github.com/minwidth/minwidth/train/internal/model"
)

const (
	// MaxFree is the most parameters that one step moves, since its cost grows as their square.
	// A larger network has that many chosen at random for each step.
	MaxFree = 512
	// FirstDamping suits a network that is far from a minimum.
	FirstDamping = 0.1
)

// Objective is the mean of a norm's terms over some points, plus Decay·|parameters|²/2.
type Objective struct {
	Points model.Points
	Norm   model.Norm
	Decay  float64
	// Curved is how many blocks, from the first, are enough to estimate the curvature.
	Curved int
}

// LM puts a network to package optimize as a least-squares problem. It serves one goroutine.
type LM struct {
	*model.Tape
	curvature *model.Curvature
	optimizer *optimize.LM

	objective  Objective
	net, trial model.Net
	free       []int // the parameters that this step moves
	// whole is the gradient by all parameters, and gradient that by the free ones.
	whole, gradient []float64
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
	o.gradient = make([]float64, o.curvature.Order)
	o.optimizer = optimize.NewLM(o.curvature.Order, optimize.Schedule{Least: 1e-15, Most: 1e6, Relief: 2.5, FollowUps: 6})
	return o
}

// Step lowers the objective by changing net in place, and adapts the damping.
// It reports false if no damping gave a lower value.
func (o *LM) Step(net model.Net, damping *float64, f Objective, random *rand.Rand) bool {
	if len(o.free) < len(net.Params) {
		copy(o.free, random.Perm(len(net.Params)))
		slices.Sort(o.free)
	}
	o.net, o.objective = net, f
	curved := f.Points[:min(f.Curved, len(f.Points))]
	o.Curvature(o.curvature, net, o.free, curved, f.Norm)
	copy(o.trial.Params, net.Params)
	system := optimize.System{
		Value: o.evaluate(o.gradient), Gradient: o.gradient,
		Matrix: o.curvature.Matrix, Terms: float64(curved.Len() * o.Outputs), Decay: f.Decay,
	}
	_, moved := o.optimizer.Step(o, system, damping)
	if !moved {
		*damping = FirstDamping
	}
	return moved
}

// Try is that of [optimize.Problem].
func (o *LM) Try(move, gradient []float64) float64 {
	for r, index := range o.free {
		o.trial.Params[index] = o.net.Params[index] + move[r]
	}
	return o.evaluate(gradient)
}

// Accept is that of [optimize.Problem].
func (o *LM) Accept() { copy(o.net.Params, o.trial.Params) }

// evaluate returns the objective at the trial, and sets its gradient by the free parameters.
func (o *LM) evaluate(gradient []float64) float64 {
	f, params := o.objective, o.trial.Params
	loss, terms := o.Gradient(o.whole, o.trial, f.Points, f.Norm), float64(f.Points.Len()*o.Outputs)
	for r, index := range o.free {
		gradient[r] = o.whole[index]/terms + f.Decay*params[index]
	}
	return loss/terms + f.Decay*floats.Dot(params, params)/2
}
