package network

import (
	"context"
	"fmt"
	"slices"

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
// error names the node that breaks the chain. Functions that follow no matrix get a scaling layer
// that changes nothing.
func Chain(f graph.Function) (*Network, error) {
	if net, ok := f.(*Network); ok {
		return net, nil
	}
	g := f.Graph()
	layers, matrices, err := links(g)
	if err != nil {
		return nil, err
	}
	var listed [2]int // by matrices and by scalings
	for i, m := range matrices {
		if layers[i].Scaling {
			listed[1] += min(m.Rows, 1<<15) * min(m.Cols, 1<<15)
		} else {
			listed[0] += min(m.Rows, MaxWeights/m.Cols+1) * m.Cols
		}
		if listed[0] > MaxWeights {
			return nil, errTooManyZeros
		} else if listed[1] > MaxScalingEntries {
			return nil, ErrScalingTooWide
		}
	}
	for i, m := range matrices {
		layers[i].Weights = m.AsDense().Weights
	}
	net := &Network{Layers: layers, Source: g.Source}
	if err := net.Validate(); err != nil {
		return nil, err
	}
	return net, nil
}

var errTooManyZeros = fmt.Errorf("a chain of layers lists its zeros too, "+
	"and with them the network exceeds the limit of %d weights", MaxWeights)

// links returns the layers of a chain, with their matrices apart.
func links(g *graph.Graph) (layers []Layer, matrices []*graph.Matrix, err error) {
	add := func(m *graph.Matrix, bias []expr.Const, scaling bool) {
		identity := make([]activation.Activation, 1)
		layers = append(layers, Layer{Inputs: m.Cols, Outputs: m.Rows, Bias: bias, Activations: identity, Scaling: scaling})
		matrices = append(matrices, m)
	}
	addIdentity := func(size int) {
		add(graph.Diagonal(slices.Repeat([]expr.Const{expr.FromInt(1)}, size)), make([]expr.Const, size), true)
	}
	last := graph.ID(len(g.Nodes) - 1)
	for id := graph.ID(1); id <= last; id++ {
		n := &g.Nodes[id]
		follows := len(n.Operands) == 1 && n.Operands[0] == id-1
		switch {
		case follows && n.Kind == graph.Affine:
			add(n.Matrix, n.Constants, n.Scaling)
		case follows && n.Kind == graph.Apply && !slices.ContainsFunc(n.Functions, activation.Activation.IsElementary):
			if g.Nodes[id-1].Kind != graph.Affine {
				addIdentity(n.Size)
			}
			layers[len(layers)-1].Activations = n.Functions
		default:
			return nil, nil, fmt.Errorf("the network is not a chain of layers: %s breaks it", g.Describe(id))
		}
	}
	whole := len(g.Results) == g.Nodes[last].Size
	for k, result := range g.Results {
		whole = whole && result == graph.Entry{Node: last, Index: k}
	}
	if !whole {
		return nil, nil, fmt.Errorf("the network is not a chain of layers: its outputs are not those of %s", g.Describe(last))
	}
	if layers == nil {
		addIdentity(g.Inputs())
	}
	return layers, matrices, nil
}

// Simplest returns a graph as a [Network] if it is a chain of layers, unless it would then be a
// large one that is mostly zeros.
func Simplest(g *graph.Graph) graph.Function {
	const freeZeros = 1 << 16
	_, matrices, err := links(g)
	listed, dense := 0.0, 0.0
	for _, m := range matrices {
		listed += float64(len(m.Weights))
		dense += float64(m.Rows) * float64(m.Cols)
	}
	if err == nil && dense <= 2*listed+freeZeros {
		if net, err := Chain(g); err == nil {
			return net
		}
	}
	return g
}

// Enclose returns an enclosure of each output on the box, as [graph.Graph.Enclose] does.
func (n *Network) Enclose(box []*interval.Interval, prec uint) []*interval.Interval {
	return n.Graph().Enclose(box, prec)
}

// At returns the outputs at a point, as [graph.Graph.At] does.
func (n *Network) At(ctx context.Context, point []expr.Const, bits uint) ([]expr.Value, error) {
	return n.Graph().At(ctx, point, bits)
}
