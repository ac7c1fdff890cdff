package construct

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// stack composes a width-1 network, merging the affine maps between two activations.
type stack struct {
	layers       []network.Layer
	weight, bias *big.Rat // the affine map since the last activation
}

func newStack() *stack { return &stack{weight: whole(1), bias: whole(0)} }

// affine appends y ↦ weight·y + bias.
func (s *stack) affine(weight, bias *big.Rat) {
	s.weight, s.bias = mul(weight, s.weight), add(mul(weight, s.bias), bias)
}

// activate appends y ↦ act(y).
func (s *stack) activate(act activation.Activation) {
	s.layers = append(s.layers, network.Layer{
		Inputs: 1, Outputs: 1,
		Weights:     []expr.Const{expr.FromRat(s.weight)},
		Bias:        []expr.Const{expr.FromRat(s.bias)},
		Activations: []activation.Activation{act},
	})
	s.weight, s.bias = whole(1), whole(0)
}

// zoomed appends y ↦ knee + act(zoom·(y - knee))/(zoom·gain).
func (s *stack) zoomed(act activation.Activation, knee, zoom, gain *big.Rat) {
	s.affine(zoom, neg(mul(zoom, knee)))
	s.activate(act)
	s.affine(inv(mul(zoom, gain)), knee)
}

// finish closes the network with its output layer.
func (s *stack) finish(name string) *Construction {
	s.activate(activation.Activation{})
	return &Construction{Network: &network.Network{Layers: s.layers}, Name: name}
}

// oneLayer builds act(zoom·x)/(zoom·gain).
func (r Request) oneLayer(act activation.Activation, zoom, gain *big.Rat, name string) (*Construction, error) {
	if err := r.onlyDepth(1, name); err != nil {
		return nil, err
	}
	s := newStack()
	s.zoomed(act, whole(0), zoom, gain)
	return s.finish(name), nil
}

// member returns the activation of a family with parameter beta. SELU gets λ = 1, which
// makes it ELU.
func member(kind activation.Kind, beta *big.Rat) (activation.Activation, error) {
	if kind == activation.SELU {
		return activation.New(kind, whole(1), beta)
	}
	return activation.New(kind, beta)
}

// leakyLayer builds one LeakyReLU layer, for the family in which any slope may be chosen.
func (r Request) leakyLayer() (*Construction, error) {
	act, err := member(activation.LeakyReLU, r.Slope)
	if err != nil {
		return nil, err
	}
	return r.oneLayer(act, whole(1), whole(1), "one layer of "+act.String())
}
