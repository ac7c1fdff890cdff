package taylor

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Two neurons whose arguments are multiples of each other, as in relu(x) - relu(-x), have a pattern that
// holds just where both are 0, and no cell is small enough to rule it out. But a derivative, where the
// function is differentiable, is a limit of those at points off the kinks, and there the signs are tied.

// tie says that a neuron's argument is a multiple of that of its leader, which may be itself.
type tie struct {
	leader  int
	opposed bool
}

// tiesOf returns the tie of each entry of a node, or nil if it is no affine map.
func tiesOf(n *graph.Node) []tie {
	if n.Kind != graph.Affine {
		return nil
	}
	rowOf := func(i int) []expr.Const {
		row, all := n.Matrix.Row(i), make([]expr.Const, n.Matrix.Cols+1)
		for k, w := range row.Weights {
			all[row.Column(k)] = w
		}
		all[n.Matrix.Cols] = n.Constants[i]
		return all
	}
	ties, leaders := make([]tie, n.Size), map[float32]int{}
	for i := range ties {
		ties[i].leader = i
		key := direction(n.Matrix.Row(i), n.Constants[i])
		if leader, seen := leaders[key]; !seen {
			leaders[key] = i
		} else if sign := ratioSign(rowOf(leader), rowOf(i)); sign != 0 {
			ties[i] = tie{leader, sign < 0}
		}
	}
	return ties
}

// direction is a hint: a number that is nearly always the same for rows that are multiples of each other.
func direction(row graph.Row, bias expr.Const) float32 {
	first := 0.0
	total, _ := bias.Float64()
	for k, w := range row.Weights {
		x, _ := w.Float64()
		total += x * (1 + 1/(float64(row.Column(k))+0.618))
		if first == 0 {
			first = x
		}
	}
	return float32(total / first)
}

// ratioSign returns the sign of r if b = r·a for a rational r, and otherwise 0.
func ratioSign(a, b []expr.Const) int {
	var ratio *big.Rat
	proportional := slices.EqualFunc(a, b, func(u, v expr.Const) bool {
		if u.IsZero() || v.IsZero() {
			return u.IsZero() && v.IsZero()
		}
		if !u.IsRational() || !v.IsRational() {
			return false
		}
		x, _ := u.Rat()
		y, _ := v.Rat()
		next := new(big.Rat).Quo(y, x)
		same := ratio == nil || ratio.Cmp(next) == 0
		ratio = next
		return same
	})
	if !proportional || ratio == nil {
		return 0
	}
	return ratio.Sign()
}

// keepsTies reports whether a pattern gives consistent signs to the tied ones among a cell's kinks.
func keepsTies[T any](kinks []kink[T], above uint) bool {
	for i, u := range kinks {
		for j, v := range kinks[:i] {
			ties := u.step.jumping.ties
			if ties == nil || u.step != v.step || ties[u.neuron].leader != ties[v.neuron].leader {
				continue
			}
			if differ := (above>>i^above>>j)&1 == 1; differ != (ties[u.neuron].opposed != ties[v.neuron].opposed) {
				return false
			}
		}
	}
	return true
}
