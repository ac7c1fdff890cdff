package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Limits on a network and its file.
const (
	MaxFileBytes = 320 << 20
	MaxWeights   = 10_000_000 // in all matrices together; biases do not count
	MaxDepth     = 100_000    // scaling layers count here

	// MaxScalingEntries limits the matrices of all scaling layers together, zeros included.
	MaxScalingEntries = 40_000_000
)

var (
	errTooLarge       = fmt.Errorf("the file exceeds the limit of %d MiB; use fewer weights or digits", MaxFileBytes>>20)
	errTooManyWeights = fmt.Errorf("the network exceeds the limit of %d weights; use a smaller one", MaxWeights)
	errTooDeep        = fmt.Errorf("the network exceeds the depth limit of %d; use a shallower one", MaxDepth)
)

// ErrScalingTooWide is the error past [MaxScalingEntries].
var ErrScalingTooWide = fmt.Errorf("the squared sizes of the scaling operators exceed the limit of %d; export the model with them folded into its weights", MaxScalingEntries)

// Layer is the map x ↦ activation(Weights x + Bias).
type Layer struct {
	Inputs, Outputs int
	Weights         []expr.Const            // row-major; rows are outputs
	Bias            []expr.Const            // one per output
	Activations     []activation.Activation // one for all neurons, or one for each

	// Scaling marks a diagonal layer that only rescales its neighbour's neurons. It changes how
	// the layer is counted and written, never what it computes.
	Scaling bool
}

// Activation returns the activation of a neuron, counted from 0.
func (l *Layer) Activation(neuron int) activation.Activation {
	if len(l.Activations) == 1 {
		return l.Activations[0]
	}
	return l.Activations[neuron]
}

// IsAffine reports whether every activation of the layer is the identity.
func (l *Layer) IsAffine() bool {
	return !slices.ContainsFunc(l.Activations, func(a activation.Activation) bool { return a.Kind() != activation.Identity })
}

// Row returns the weights of a neuron, counted from 0.
func (l *Layer) Row(neuron int) []expr.Const {
	return l.Weights[neuron*l.Inputs : (neuron+1)*l.Inputs]
}

// Diagonal returns the diagonal of the weights, if they are square and zero elsewhere.
func (l *Layer) Diagonal() ([]expr.Const, bool) {
	return graph.Dense(l.Outputs, l.Inputs, l.Weights).Diagonal()
}

// Network applies its layers in order. The last may have an activation too.
// The methods that evaluate or describe a network need it to be valid.
type Network struct {
	Layers []Layer
	Source graph.Source
}

// New returns the network of these layers, which it keeps, if it is valid.
func New(layers []Layer) (*Network, error) {
	n := &Network{Layers: layers}
	if err := n.Validate(); err != nil {
		return nil, err
	}
	return n, nil
}

// Inputs returns the number of inputs.
func (n *Network) Inputs() int { return n.Layers[0].Inputs }

// Outputs returns the number of outputs.
func (n *Network) Outputs() int { return n.Layers[len(n.Layers)-1].Outputs }

// Validate checks that the sizes agree and are within the limits. Its errors
// count layers from 1.
func (n *Network) Validate() error {
	if len(n.Layers) == 0 {
		return errors.New("the network has no layers; give at least one")
	}
	weights, scalings, inputs := 0, 0, n.Inputs()
	for i := range n.Layers {
		l := &n.Layers[i]
		if err := l.validate(inputs); err != nil {
			return fmt.Errorf("layer %d: %w", i+1, err)
		}
		if l.Scaling {
			if scalings += len(l.Weights); scalings > MaxScalingEntries {
				return ErrScalingTooWide
			}
		} else if weights += len(l.Weights); weights > MaxWeights {
			return errTooManyWeights
		}
		inputs = l.Outputs
	}
	if last := len(n.Layers) - 1; last > MaxDepth || last == MaxDepth && !n.Layers[last].IsAffine() {
		return errTooDeep
	}
	return nil
}

func (l *Layer) validate(inputs int) error {
	switch {
	case l.Inputs < 1 || l.Outputs < 1:
		return errors.New("the weights are empty; give at least one row and one column")
	case len(l.Weights)%l.Inputs != 0 || len(l.Weights)/l.Inputs != l.Outputs:
		return fmt.Errorf("%d weights do not fill a %d by %d matrix", len(l.Weights), l.Outputs, l.Inputs)
	case l.Inputs != inputs:
		return fmt.Errorf("the rows of weights have length %d, but the layer before has size %d; give one row per output and one column per input", l.Inputs, inputs)
	case len(l.Bias) != l.Outputs:
		return fmt.Errorf("the bias has length %d, but the weights are %d by %d; give one row and one bias per output", len(l.Bias), l.Outputs, l.Inputs)
	case len(l.Activations) != 1 && len(l.Activations) != l.Outputs:
		return l.activationCountError()
	}
	return nil
}

func (l *Layer) activationCountError() error {
	return fmt.Errorf("the list of activations has length %d, but the layer has size %d; give one name, or a list with one per neuron", len(l.Activations), l.Outputs)
}
