package search

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// At a kink a derivative has no value, but its model holds those on every side. So a model's lower
// bound there makes no witness: that must be a point close by, if the domain has one off the kink.

// kinkDirections is how many directions are tried at each distance from a kink.
const kinkDirections = 6

func skipsKinks(n *graph.Node) bool {
	isSlope := n.Op == expr.OpLookup && n.N != expr.TableValue || n.Op == expr.OpProvided && n.N == expr.IfNoKink
	return n.Kind == graph.Arithmetic && isSlope || slices.ContainsFunc(n.Functions, activation.Activation.Jumps)
}

// besideKink returns the best of some points ever closer to a witness, or nil if none has a value.
func (s *Search) besideKink(ctx context.Context, w *witness, g *Goal) (best *Witness) {
	serves, random := s.servesFor(w, g), rand.New(rand.NewPCG(0, 0))
	for _, halvings := range []int{20, int(g.bits()) + 40, 4*int(g.bits()) + 160} {
		for range kinkDirections {
			nearby := &witness{sides: w.sides, place: displaced(w.place, halvings, random)}
			point := s.pointOf(ctx, nearby, halvings*3/10+3)
			if point == nil {
				continue
			}
			e := s.atPoint(ctx, point, g, serves)
			if serves(e.Lower) {
				return new(s.witnessOf(point, e))
			}
			if !e.Lower.IsInf() && (best == nil || e.Lower.Cmp(best.Lower) > 0) {
				best = new(s.witnessOf(point, e))
			}
		}
	}
	return best
}

// displaced moves each coordinate by up to 2^-halvings, within [-1,1].
func displaced(place []*big.Float, halvings int, random *rand.Rand) []*big.Float {
	moved := make([]*big.Float, len(place))
	for v, t := range place {
		step := big.NewFloat(2*random.Float64() - 1)
		step.SetMantExp(step, -halvings)
		moved[v] = new(big.Float).SetPrec(t.Prec()+uint(halvings)+floatPrecision).Add(t, step)
		if new(big.Float).Abs(moved[v]).Cmp(big.NewFloat(1)) > 0 {
			moved[v].Sub(t, step)
		}
	}
	return moved
}
