package graph

import (
	"math"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Functions returns the distinct functions that the graph applies, in order of first use.
func (g *Graph) Functions() []activation.Activation {
	var lists [][]activation.Activation
	for i := range g.Nodes {
		lists = append(lists, g.Nodes[i].Functions)
	}
	return Distinct(lists...)
}

// Distinct returns each function of the lists once, in order of first use.
func Distinct(lists ...[]activation.Activation) (distinct []activation.Activation) {
	var previous activation.Activation
	seen := map[string]bool{}
	for _, list := range lists {
		for _, a := range list {
			if distinct != nil && a.Equal(previous) {
				continue
			}
			previous = a
			if name := a.String(); !seen[name] {
				seen[name] = true
				distinct = append(distinct, a)
			}
		}
	}
	return distinct
}

// LargestWeight returns a matrix entry of the greatest magnitude, with its sign.
// Magnitudes are compared to 128 bits.
func (g *Graph) LargestWeight() expr.Const {
	var largest expr.Const
	record, candidate := interval.New(128), interval.New(128)
	floor := 0.0 // a weight that is below this as a float64 cannot be the largest
	for i := range g.Nodes {
		if g.Nodes[i].Kind != Affine {
			continue
		}
		for _, w := range g.Nodes[i].Matrix.Weights {
			mid, rad := w.Float64()
			if w.IsZero() || math.Abs(mid)+2*rad < floor {
				continue
			}
			if w.Enclose(candidate).Mag().Cmp(record.Mag()) > 0 {
				largest, record, candidate = w, candidate, record
				floor = math.Abs(mid) - 2*rad
			}
		}
	}
	return largest
}
