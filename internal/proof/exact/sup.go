package exact

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/piecewise"
)

// Answer is the exact sup of the error, which is the largest |network - target| among the outputs.
type Answer struct {
	// Sup is nil if the error is unbounded.
	Sup *big.Rat
	// Witness is a point of the domain, and AtWitness the error there. That equals Sup if Sup is finite.
	Witness, AtWitness *big.Rat
	// Pieces is the largest number of linear pieces in one output's network - target.
	Pieces int
}

// Sup returns the sup of the error over the domain. If that is infinite, the error at the
// witness exceeds beyond, where nil means 0.
//
// It returns false unless there is one input, and network, target and constraints are
// piecewise linear with rational constants. It also does so if ctx ends, past [MaxPieces] or
// [MaxWork], if the domain is empty, and if the error is largest only where a strict
// constraint or an irrational end leaves no rational witness.
func Sup(ctx context.Context, f graph.Function, target *expr.Program, domain *expr.Domain, beyond *big.Rat) (*Answer, bool) {
	if f.Inputs() != 1 || !sizesAgree(f, target, domain) {
		return nil, false
	}
	net := f.Graph()
	b := &budget{ctx: ctx, left: MaxWork}
	for i := range net.Nodes {
		if net.Nodes[i].Kind == graph.Affine {
			b.left += WorkPerLayer
		}
	}
	region, ok := b.region(domain)
	if !ok {
		return nil, false
	}
	worst, pieces := b.worstError(net, target, region.hull())
	if !b.afford(int64(worst.Pieces()+len(region.spans)), worst.Bits()) {
		return nil, false
	}

	answer := &Answer{Sup: new(big.Rat), Pieces: pieces}
	for _, span := range region.spans {
		peak, bounded := worst.Highest(span)
		if !bounded {
			answer.Sup, answer.Witness = nil, region.farPoint(worst, span, beyond)
			break
		}
		if peak.Y.Cmp(answer.Sup) > 0 {
			answer.Sup = peak.Y
		}
	}
	if answer.Sup != nil {
		answer.Witness = region.pointWhere(piecewise.Constant(answer.Sup).Sub(worst))
	}
	if answer.Witness == nil {
		return nil, false
	}
	answer.AtWitness = worst.At(answer.Witness)
	return answer, true
}

func sizesAgree(net graph.Function, target *expr.Program, domain *expr.Domain) bool {
	return target.Inputs == net.Inputs() && len(domain.Sides) == net.Inputs() && len(target.Outputs) == net.Outputs()
}

// worstError returns the error as a function on span, and the count for [Answer.Pieces].
func (b *budget) worstError(net *graph.Graph, target *expr.Program, span piecewise.Span) (*piecewise.Func, int) {
	wanted := b.outputs(graph.FromProgram(target), span)
	if b.failed {
		return b.fail(), 0
	}
	worst, pieces := piecewise.Identity(), 0
	for i, output := range b.outputs(net, span) {
		if b.failed {
			return b.fail(), 0
		}
		difference := b.add(output, wanted[i].Neg())
		pieces = max(pieces, difference.Pieces())
		if size := b.compose(piecewise.Identity().Abs(), difference).Restrict(span); i == 0 {
			worst = size
		} else {
			worst = b.max(worst, size, span)
		}
	}
	return worst, pieces
}
