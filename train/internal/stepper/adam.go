package stepper

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/train/internal/model"
)

// adamParts is the number of sums into which a gradient is split. It does not depend on the
// number of threads, and so neither does the rounding.
const adamParts = 8

// Rate returns the learning rate of Yang, Zhou and Zhou after that many steps:
// 1e-4, less 5e-6 for every two million.
func Rate(steps int) float64 { return 1e-4 - 5e-6*float64(steps/2_000_000) }

// Adam takes full-batch steps of Kingma and Ba's method, with their constants.
type Adam struct {
	Steps int
	// Stop, if set, cuts a step short, which then changes nothing. Several threads call it.
	Stop func() bool

	tapes        []*model.Tape // one for each thread
	gradients    [adamParts][]float64
	losses       [adamParts]float64
	mean, square []float64
}

// NewAdam returns an optimizer for one network of that shape and activation.
func NewAdam(s model.Shape, act activation.Activation, threads int) *Adam {
	o := &Adam{mean: make([]float64, s.Size()), square: make([]float64, s.Size())}
	for range min(threads, adamParts) {
		o.tapes = append(o.tapes, model.NewTape(s, act))
	}
	for part := range o.gradients {
		o.gradients[part] = make([]float64, s.Size())
	}
	return o
}

// Step changes net in place. It returns the mean of |error|^p from before the change.
func (o *Adam) Step(net model.Net, points model.Points, norm model.Norm) float64 {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	parallel.For(len(o.tapes), adamParts, func(thread, part int) {
		share := points[part*len(points)/adamParts : (part+1)*len(points)/adamParts]
		o.tapes[thread].Stop = o.Stop
		o.losses[part] = o.tapes[thread].Gradient(o.gradients[part], net, share, norm)
	})
	if o.Stop != nil && o.Stop() {
		return math.Inf(1)
	}
	for _, gradient := range o.gradients[1:] {
		floats.Add(o.gradients[0], gradient)
	}
	toMean, rate := norm.Power()/float64(points.Len()*net.Outputs), Rate(o.Steps)
	o.Steps++
	unbias1, unbias2 := 1-math.Pow(beta1, float64(o.Steps)), 1-math.Pow(beta2, float64(o.Steps))
	for i, sum := range o.gradients[0] {
		g := sum * toMean
		o.mean[i] += (1 - beta1) * (g - o.mean[i])
		o.square[i] += (1 - beta2) * (g*g - o.square[i])
		net.Params[i] -= rate / unbias1 * o.mean[i] / (math.Sqrt(o.square[i]/unbias2) + epsilon)
	}
	return floats.Sum(o.losses[:]) * toMean
}
