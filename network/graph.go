package network

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// MaxExactBits is the length of a numerator or denominator past which [Network.At] gives up an
// exact value for an enclosure.
const MaxExactBits = graph.MaxExactBits

// Graph returns the network as a graph, which shares its weights.
func (n *Network) Graph() *graph.Graph {
	nodes := make([]graph.Node, 1, 1+2*len(n.Layers))
	nodes[0] = graph.Node{Kind: graph.Input, Size: n.Inputs()}
	add := func(node graph.Node) {
		node.Operands = []graph.ID{graph.ID(len(nodes) - 1)}
		nodes = append(nodes, node)
	}
	for i := range n.Layers {
		l := &n.Layers[i]
		weights := graph.Dense(l.Outputs, l.Inputs, l.Weights)
		add(graph.Node{Kind: graph.Affine, Size: l.Outputs, Matrix: weights, Constants: l.Bias, Scaling: l.Scaling})
		if !l.IsAffine() {
			add(graph.Node{Kind: graph.Apply, Size: l.Outputs, Functions: l.Activations})
		}
	}
	results := make([]graph.Entry, n.Outputs())
	for k := range results {
		results[k] = graph.Entry{Node: graph.ID(len(nodes) - 1), Index: k}
	}
	return &graph.Graph{Nodes: nodes, Results: results, Source: n.Source}
}

// Chain returns a function as a chain of layers, for the methods that need one. If it is none, the
// error names the node that breaks the chain.
func Chain(f graph.Function) (*Network, error) {
	if net, ok := f.(*Network); ok {
		return net, nil
	}
	g := f.Graph()
	last := graph.ID(len(g.Nodes) - 1)
	var layers []Layer
	entries := 0
	for id := graph.ID(1); id <= last; id++ {
		n := &g.Nodes[id]
		follows := len(n.Operands) == 1 && n.Operands[0] == id-1
		switch {
		case follows && n.Kind == graph.Apply && g.Nodes[id-1].Kind == graph.Affine:
			layers[len(layers)-1].Activations = n.Functions
		case follows && n.Kind == graph.Affine:
			if entries += n.Matrix.Rows * n.Matrix.Cols; entries > MaxWeights+MaxScalingEntries {
				return nil, errTooManyWeights
			}
			layers = append(layers, Layer{
				Inputs: n.Matrix.Cols, Outputs: n.Size, Weights: n.Matrix.AsDense().Weights, Bias: n.Constants,
				Activations: make([]activation.Activation, 1), Scaling: n.Scaling,
			})
		default:
			return nil, fmt.Errorf("the network is not a chain of layers: %s breaks it", g.Describe(id))
		}
	}
	whole := len(g.Results) == g.Nodes[last].Size
	for k, result := range g.Results {
		whole = whole && result == graph.Entry{Node: last, Index: k}
	}
	if !whole {
		return nil, fmt.Errorf("the network is not a chain of layers: its outputs are not those of %s", g.Describe(last))
	}
	net := &Network{Layers: layers, Source: g.Source}
	if err := net.Validate(); err != nil {
		return nil, err
	}
	return net, nil
}

// Enclose returns an enclosure of each output on the box, as [graph.Graph.Enclose] does.
func (n *Network) Enclose(box []*interval.Interval, prec uint) []*interval.Interval {
	return n.Graph().Enclose(box, prec)
}

// At returns the outputs at a point, as [graph.Graph.At] does.
func (n *Network) At(ctx context.Context, point []expr.Const, bits uint) ([]expr.Value, error) {
	return n.Graph().At(ctx, point, bits)
}
