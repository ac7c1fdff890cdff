package train

import (
	"errors"
	"math"
	"strconv"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

// export returns a candidate as a network with exact weights on the unscaled problem, and the
// nearest float64s to those weights.
func (p *problem) export(c *candidate) (*network.Network, model.Net) {
	net := p.scaling.undo(c.net)
	layers := make([]network.Layer, net.Depth+1)
	for index := range layers {
		from := net.Layer(index)
		to := network.Layer{Inputs: from.Inputs, Outputs: from.Outputs, Activations: []activation.Activation{p.Act}}
		for i := range from.Params {
			var exact expr.Const
			if exact, from.Params[i] = constant(from.Params[i], p.Float32); i%(from.Inputs+1) < from.Inputs {
				to.Weights = append(to.Weights, exact)
			} else {
				to.Bias = append(to.Bias, exact)
			}
		}
		layers[index] = to
	}
	layers[net.Depth].Activations = []activation.Activation{{}}
	return &network.Network{Layers: layers}, net
}

// constant returns x as a float32, or else as the shortest decimal that rounds to it.
// What has overflowed becomes 0.
func constant(x float64, single bool) (expr.Const, float64) {
	if single {
		x = float64(float32(x))
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return expr.Const{}, 0
	}
	if decimal, err := expr.ParseConst(strconv.FormatFloat(x, 'g', -1, 64)); err == nil && !single {
		return decimal, x
	}
	return expr.FromFloat64(x), x
}

// Loss returns the paper's loss of a network on a set: the mean over points and outputs of the
// squared error, in float64. The network must be of the kind that Fit makes.
func Loss(net *network.Network, set dataset.Set) (float64, error) {
	shape := model.Shape{Inputs: net.Inputs(), Width: net.Width(), Depth: net.Depth(), Outputs: net.Outputs()}
	if set.Len() == 0 || len(set.Inputs[0]) != shape.Inputs || len(set.Targets[0]) != shape.Outputs {
		return 0, errors.New("the set is empty, or its sizes are not the network's")
	}
	errShape := errors.New("the loss needs hidden layers of one width and one activation, and an affine last layer")
	if len(net.Layers) != shape.Depth+1 || len(net.Activations()) != 1 {
		return 0, errShape
	}
	rounded := model.NewNet(shape)
	for index, from := range net.Layers {
		to := rounded.Layer(index)
		if from.Outputs != to.Outputs {
			return 0, errShape
		}
		for i := range to.Outputs {
			for j, w := range from.Row(i) {
				to.Row(i)[j], _ = w.Float64()
			}
			to.Row(i)[to.Inputs], _ = from.Bias[i].Float64()
		}
	}
	return fitOn(model.NewTape(shape, net.Activations()[0]), rounded, set).mse, nil
}
