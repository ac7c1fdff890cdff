// Package bisect looks for a subdivision on which a [twin.Prover] gives a small bound, by
// halving the worst cells first.
package bisect

import (
	"container/heap"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// ManyInputs is a number of varying inputs past which halving them all is out of reach.
const ManyInputs = 16

// mostCoordinates limits the memory that the cells take.
const mostCoordinates = 1 << 21

// Search is a subdivision that is being refined.
type Search struct {
	// Upper is the least bound so far, and Subdivision proves it.
	Upper       *big.Float
	Subdivision twin.Subdivision

	prover    *twin.Prover[float64]
	influence []float64
	root      *node
	leaves    worstFirst
}

type node struct {
	cell         taylor.Cell
	bound        float64 // the prover's bounds are float64s
	depth, side  int
	lower, upper *node
}

// New bounds the whole domain. The network only guides the choice of sides.
func New(ctx context.Context, prover *twin.Prover[float64], f graph.Function, domain *expr.Domain) (*Search, error) {
	net, err := network.Chain(f)
	weights := slices.Repeat([]float64{1}, len(domain.Sides))
	if err == nil {
		weights = influence(net, domain)
	}
	s := &Search{prover: prover, influence: weights, root: &node{cell: twin.Whole(len(domain.Sides))}}
	if err := s.bound(ctx, s.root); err != nil {
		return nil, err
	}
	s.leaves = worstFirst{s.root}
	s.record()
	return s, nil
}

// Work is about how many multiplications the search has taken.
func (s *Search) Work() float64 { return float64(2*len(s.leaves)-1) * float64(s.prover.Work()) }

func (s *Search) bound(ctx context.Context, nodes ...*node) error {
	cells := make([]taylor.Cell, len(nodes))
	for i, n := range nodes {
		cells[i] = n.cell
	}
	bounds, err := s.prover.Bound(ctx, cells)
	for i, bound := range bounds {
		nodes[i].bound, _ = bound.Float64()
	}
	return err
}

// Double halves cells until there are twice as many or none exceeds the goal. It reports
// whether calling it again could help.
func (s *Search) Double(ctx context.Context, goal float64) bool {
	defer s.record()
	wanted := 2 * len(s.leaves)
	for len(s.leaves) < wanted {
		if len(s.leaves)*(len(s.influence)+8) > mostCoordinates || !s.step(ctx, goal) {
			return false
		}
	}
	return s.leaves[0].bound > goal
}

// step halves a batch of the worst cells, and reports whether it could.
func (s *Search) step(ctx context.Context, goal float64) bool {
	var parents, children []*node
	for len(children) < max(s.prover.Batch(), 2) && len(s.leaves) > 0 && s.leaves[0].bound > goal {
		n := s.leaves[0]
		n.side = s.widest(n.cell)
		lower, upper, ok := twin.Halve(n.cell, n.side)
		if !ok || s.influence[n.side] == 0 {
			break
		}
		heap.Pop(&s.leaves)
		parents, children = append(parents, n), append(children, &node{cell: lower, depth: n.depth + 1}, &node{cell: upper, depth: n.depth + 1})
	}
	leaves, ok := parents, len(parents) > 0 && s.bound(ctx, children...) == nil
	if ok {
		leaves = children
		for i, n := range parents {
			n.cell, n.lower, n.upper = taylor.Cell{}, children[2*i], children[2*i+1]
		}
	}
	for _, n := range leaves {
		heap.Push(&s.leaves, n)
	}
	return ok
}

func (s *Search) widest(cell taylor.Cell) (side int) {
	for i, radius := range cell.Radius {
		if radius*s.influence[i] > cell.Radius[side]*s.influence[side] {
			side = i
		}
	}
	return side
}

// record keeps the present subdivision if it is the best. Halving can make a bound worse.
func (s *Search) record() {
	// The margin lets another arithmetic, which rounds differently, prove the same number.
	upper := big.NewFloat(s.leaves[0].bound * (1 + 0x1p-30))
	if s.Upper == nil || upper.Cmp(s.Upper) < 0 {
		s.Upper, s.Subdivision = upper, s.root.appendTo(nil)
	}
}

func (n *node) appendTo(list twin.Subdivision) twin.Subdivision {
	if n.lower == nil {
		return append(list, twin.Leaf)
	}
	return n.upper.appendTo(n.lower.appendTo(append(list, n.side)))
}

// Floor estimates the least bound that any refinement could reach, by the bounds at the
// centres of a few of the worst cells.
func (s *Search) Floor(ctx context.Context) (floor float64) {
	var points []*node
	for _, n := range s.leaves[:min(len(s.leaves), s.prover.Batch())] {
		points = append(points, &node{cell: taylor.Cell{Center: n.cell.Center, Radius: make([]float64, len(s.influence))}})
	}
	if s.bound(ctx, points...) == nil {
		for _, point := range points {
			floor = max(floor, point.bound)
		}
	}
	return floor
}

// influence weighs each side by its length and its weights, up to the first activation.
func influence(net *network.Network, domain *expr.Domain) []float64 {
	last := 0
	for last < len(net.Layers)-1 && net.Layers[last].IsAffine() {
		last++
	}
	var weights []float64
	for i := last; i >= 0; i-- {
		l := &net.Layers[i]
		sums := make([]float64, l.Inputs)
		for k, w := range l.Weights {
			size, _ := w.Float64()
			if weights != nil {
				size *= weights[k/l.Inputs]
			}
			sums[k%l.Inputs] += math.Abs(size)
		}
		weights = sums
	}
	for i, side := range domain.Sides {
		low, _ := side.Lo.Float64()
		high, _ := side.Hi.Float64()
		weights[i] *= high - low
	}
	return weights
}

// worstFirst is a heap. Among equal bounds, infinite ones above all, it takes the larger cell.
type worstFirst []*node

func (h worstFirst) Len() int      { return len(h) }
func (h worstFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h worstFirst) Less(i, j int) bool {
	return h[i].bound > h[j].bound || h[i].bound == h[j].bound && h[i].depth < h[j].depth
}
func (h *worstFirst) Push(n any) { *h = append(*h, n.(*node)) }
func (h *worstFirst) Pop() any {
	n := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return n
}
