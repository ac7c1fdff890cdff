package train

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

// report returns all of a candidate's result that needs no proof. If ctx ends, the sets are cut down to
// the points that were measured.
func (p *problem) report(ctx context.Context, c *candidate) *Result {
	exact, net := p.export(c)
	r := &Result{Network: exact, History: c.history}
	tape := model.NewTape(net.Shape, p.Act)
	tape.Stop = func() bool { return ctx.Err() != nil }
	validation := fitOn(tape, net, p.validation)
	training := fitOn(tape, net, p.training)
	r.Validation, r.ValidationMSE = validation.set, validation.mse
	r.Training, r.TrainMSE, r.Worst, r.Outputs = training.set, training.mse, training.worst, training.outputs
	return r
}

// setFit is what a network makes of a set. Neither figure is NaN.
type setFit struct {
	set        dataset.Set
	outputs    [][]float64
	mse, worst float64
}

// fitOn passes the points of a set through a network, unscaled, until the tape is stopped.
func fitOn(tape *model.Tape, net model.Net, set dataset.Set) (f setFit) {
	tape.Errors(net, scaling{}.points(set), func(errors []float64) {
		output := slices.Clone(set.Targets[len(f.outputs)])
		floats.Add(output, errors)
		f.outputs = append(f.outputs, output)
		f.mse += floats.Dot(errors, errors)
		f.worst = max(f.worst, floats.Norm(errors, math.Inf(1)))
	})
	count := len(f.outputs)
	f.set = dataset.Set{Inputs: set.Inputs[:count], Targets: set.Targets[:count]}
	if f.mse /= float64(count * net.Outputs); math.IsNaN(f.mse) {
		f.mse, f.worst = math.Inf(1), math.Inf(1)
	}
	return f
}
