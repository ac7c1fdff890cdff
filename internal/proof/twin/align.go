package twin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

var errTooLarge = errors.New("padded to one shape, the networks exceed the limit on weights")

// Comparable returns an error unless two networks are valid and agree in inputs and outputs.
func Comparable(a, b graph.Function) error {
	if err := errors.Join(a.Validate(), b.Validate()); err != nil {
		return err
	}
	if a.Inputs() != b.Inputs() || a.Outputs() != b.Outputs() {
		return fmt.Errorf("one network maps dimension %d to %d, but the other maps %d to %d; compare networks with the same inputs and outputs",
			a.Inputs(), a.Outputs(), b.Inputs(), b.Outputs())
	}
	return nil
}

// aligned returns graphs of the same two functions that are [taylor.Alike].
func aligned(f, g graph.Function) (a, b *graph.Graph) {
	if a, b = f.Graph(), g.Graph(); taylor.Alike(a, b) {
		return a, b
	}
	if first, second, err := chains(f, g); err == nil {
		if first, second, err = sameShape(first, second); err == nil {
			return first.Graph(), second.Graph()
		}
	}
	return sideBySide(a, Sharing(a, b))
}

// sideBySide returns two graphs that each compute both a and b, and differ only in which they output.
func sideBySide(a, b *graph.Graph) (withA, withB *graph.Graph) {
	builder, n := graph.NewBuilder(a.Inputs()), a.Outputs()
	both := builder.Gather(slices.Concat(builder.Call(a, builder.Input()), builder.Call(b, builder.Input()))...)
	outputs := func(first int) *graph.Graph {
		selection := graph.Diagonal(slices.Repeat([]expr.Const{expr.FromInt(1)}, n))
		selection.Cols = 2 * n
		for i := range selection.Columns {
			selection.Columns[i] += int32(first)
		}
		return builder.Finish(builder.Entries(builder.Affine(both, selection, nil))...)
	}
	return outputs(0), outputs(n)
}

// budget hands out layers of zeros until they would exceed the limit on weights.
type budget struct{ spent int }

func (b *budget) zeros(inputs, outputs int) (network.Layer, error) {
	if b.spent += inputs * outputs; b.spent > network.MaxWeights {
		return network.Layer{}, errTooLarge
	}
	return network.Layer{
		Inputs: inputs, Outputs: outputs, Activations: make([]activation.Activation, outputs),
		Weights: make([]expr.Const, inputs*outputs), Bias: make([]expr.Const, outputs),
	}, nil
}

// place copies src into dst, which is no smaller.
func place(dst, src *network.Layer) {
	copy(dst.Bias, src.Bias)
	for i := range src.Outputs {
		copy(dst.Row(i), src.Row(i))
		dst.Activations[i] = src.Activation(i)
	}
}

// sameDepth inserts identity layers into the shorter list: opposite a layer without an
// activation if there is one, so that like layers meet, and otherwise at the end.
func sameDepth(a, b []network.Layer) (alignedA, alignedB []network.Layer, err error) {
	if len(a) > len(b) {
		alignedB, alignedA, err = sameDepth(b, a)
		return alignedA, alignedB, err
	}
	var room budget
	size := a[0].Inputs
	for i := range b {
		if len(a) == len(b)-i || len(a) > 0 && (!b[i].IsAffine() || a[0].IsAffine() && a[0].Outputs == b[i].Outputs && len(a) > 1) {
			alignedA, size, a = append(alignedA, a[0]), a[0].Outputs, a[1:]
			continue
		}
		identity, err := room.zeros(size, size)
		if err != nil {
			return nil, nil, err
		}
		for j := range size {
			identity.Row(j)[j] = expr.FromInt(1)
		}
		alignedA = append(alignedA, identity)
	}
	return alignedA, b, nil
}

// sameShape returns the same two functions as networks whose layers have equal sizes. The
// neurons that it adds feed nothing.
func sameShape(a, b *network.Network) (paddedA, paddedB *network.Network, err error) {
	first, second, err := sameDepth(a.Layers, b.Layers)
	if err != nil {
		return nil, nil, err
	}
	first, second = slices.Clone(first), slices.Clone(second)
	var room budget
	for i := range first {
		inputs, outputs := max(first[i].Inputs, second[i].Inputs), max(first[i].Outputs, second[i].Outputs)
		for _, l := range []*network.Layer{&first[i], &second[i]} {
			if l.Inputs == inputs && l.Outputs == outputs {
				continue
			}
			padded, err := room.zeros(inputs, outputs)
			if err != nil {
				return nil, nil, err
			}
			place(&padded, l)
			*l = padded
		}
	}
	return &network.Network{Layers: first}, &network.Network{Layers: second}, nil
}

func chains(f, g graph.Function) (a, b *network.Network, err error) {
	if a, err = network.Chain(f); err == nil {
		b, err = network.Chain(g)
	}
	return a, b, err
}
