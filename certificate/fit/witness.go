package fit

import (
	"context"
	"errors"
	"math/big"
	"slices"
)

// Layer is x ↦ Weight·x + Bias. In a network, LeakyReLU follows every layer but the last.
type Layer struct{ Weight, Bias Surd }

// Vertex is a corner of a graph.
type Vertex struct{ X, Y Surd }

// Limits on the graph of a witness, which folds could double at each layer.
const (
	maxVertices  = 1 << 12
	maxValueBits = 1 << 22
)

// LeakyReLU returns x for x ≥ 0, and slope·x below.
func LeakyReLU(slope *big.Rat, x Surd) Surd {
	if x.Sign() < 0 {
		return x.scale(slope)
	}
	return x
}

// Distance returns the greatest size of network minus target on Outer, or nil if that is
// unbounded, and the corners of its graph with any finite ends.
func (p *Problem) Distance(ctx context.Context, layers []Layer) (*Surd, []Vertex, error) {
	lo, hi := p.Outer.Lo, p.Outer.Hi
	var graph []Vertex
	for _, x := range []*big.Rat{lo, new(big.Rat), hi} {
		if x != nil && (lo == nil || x.Cmp(lo) >= 0) && (hi == nil || x.Cmp(hi) <= 0) {
			graph = append(graph, Vertex{Rat(x), Rat(x)})
		}
	}
	// The tails are the slopes beyond the outermost vertices, walking outward.
	leftTail, rightTail := Int(-1), Int(1)
	for i, layer := range layers {
		for j, v := range graph {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			if len(graph) > maxVertices || bits(v.Y.a)+bits(v.Y.b) > maxValueBits {
				return nil, nil, errors.New("the witness has too many pieces or too long numbers")
			}
			graph[j].Y = v.Y.Mul(layer.Weight).Add(layer.Bias)
		}
		leftTail, rightTail = leftTail.Mul(layer.Weight), rightTail.Mul(layer.Weight)
		if i == len(layers)-1 {
			break
		}
		if v := graph[0]; lo == nil && v.Y.Sign()*leftTail.Sign() < 0 {
			graph = slices.Insert(graph, 0, Vertex{v.X.Add(v.Y.Quo(leftTail)), Int(0)})
		}
		if v := graph[len(graph)-1]; hi == nil && v.Y.Sign()*rightTail.Sign() < 0 {
			graph = append(graph, Vertex{v.X.Sub(v.Y.Quo(rightTail)), Int(0)})
		}
		graph = p.activate(graph)
		leftTail, rightTail = LeakyReLU(p.Slope, leftTail), LeakyReLU(p.Slope, rightTail)
	}
	distance := Int(0)
	for j, v := range graph {
		graph[j].Y = v.Y.Sub(LeakyReLU(p.TargetSlope, v.X))
		if size := graph[j].Y.Abs(); size.Cmp(distance) > 0 {
			distance = size
		}
	}
	if lo == nil && leftTail.Neg().Cmp(Rat(p.TargetSlope)) != 0 || hi == nil && rightTail.Cmp(Int(1)) != 0 {
		return nil, graph, nil
	}
	return &distance, graph, nil
}

// activate applies the activation to a graph, which gains a vertex wherever it crosses zero.
func (p *Problem) activate(graph []Vertex) (bent []Vertex) {
	for j, v := range graph {
		if u := graph[max(j-1, 0)]; u.Y.Sign()*v.Y.Sign() < 0 {
			bent = append(bent, Vertex{u.X.Mul(v.Y).Sub(v.X.Mul(u.Y)).Quo(v.Y.Sub(u.Y)), Int(0)})
		}
		bent = append(bent, Vertex{v.X, LeakyReLU(p.Slope, v.Y)})
	}
	return bent
}
