package onnx

import (
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// stage is one step on the way from the input. Stages never change, so branches can share them.
// At most one of weights, scale, activations and erf is set; a bias may go with the first two.
type stage struct {
	before      *stage // nil at the input
	size        int
	weights     []expr.Const // row-major; rows are outputs
	scale, bias []expr.Const // nil for ones and for zeros
	activations []activation.Activation
	erf         *node // has no layer of its own, and must become part of a GELU
}

// then returns x after a step that keeps its shape.
func (x value) then(s stage) value {
	s.before, s.size = x.stage, x.stage.size
	x.stage = &s
	return x
}

// isScaling reports whether s maps each neuron to scale·x + bias.
func (s *stage) isScaling() bool {
	return s.before != nil && s.weights == nil && s.activations == nil && s.erf == nil
}

// network returns the chain that ends at s. An activation joins the affine map before it.
func (s *stage) network() (*network.Network, error) {
	var chain []*stage
	for ; s.before != nil; s = s.before {
		chain = append(chain, s)
	}
	if chain == nil {
		chain = []*stage{s} // the input alone makes an identity layer
	}
	var layers []network.Layer
	entries := 0
	for _, s := range slices.Backward(chain) {
		switch {
		case s.erf != nil:
			return nil, fmt.Errorf("%s: Erf is supported only within a GELU; export the model at opset 20 or later", s.erf)
		case s.activations != nil && layers != nil && s.before.activations == nil:
			layers[len(layers)-1].Activations = s.activations
			continue
		case s.weights == nil:
			if entries += min(s.size, 1<<15) * min(s.size, 1<<15); entries > network.MaxScalingEntries {
				return nil, network.ErrScalingTooWide
			}
		}
		layers = append(layers, s.layer())
	}
	return network.New(layers)
}

func (s *stage) layer() network.Layer {
	l := network.Layer{Inputs: s.size, Outputs: s.size, Weights: s.weights, Bias: s.bias, Activations: s.activations}
	if l.Bias == nil {
		l.Bias = make([]expr.Const, s.size)
	}
	if l.Activations == nil {
		l.Activations = []activation.Activation{{}}
	}
	if s.weights != nil {
		l.Inputs = s.before.size
		return l
	}
	// Pages that hold only zeros are never written, so the system does not back them with memory.
	l.Weights, l.Scaling = make([]expr.Const, s.size*s.size), true
	for i := range s.size {
		l.Weights[i*(s.size+1)] = expr.FromInt(1)
		if s.scale != nil {
			l.Weights[i*(s.size+1)] = s.scale[i]
		}
	}
	return l
}
