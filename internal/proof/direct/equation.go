package direct

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// An equation such as x² + y² = 3 may have no solution that can be written down. But if a continuous
// g is at most 0 at one point and at least 0 at another, it is 0 somewhere on the segment between
// them. What holds on a box round that segment then holds at a solution.

// equation is a pair of constraints g ≤ 0 and -g ≤ 0.
type equation struct {
	// g has one output, and is continuous wherever it is defined.
	g *graph.Graph
	// others are the remaining constraints.
	others []graph.Condition
}

// equationOf returns the first equation among the constraints, or nil.
func equationOf(p *graph.Problem) *equation {
	terms := p.Conjuncts()
	for i := 0; i+1 < len(terms); i++ {
		if !areOpposite(p.Graph, terms[i], terms[i+1]) {
			continue
		}
		if g := p.Graph.Select(p.Graph.Results[terms[i].Output]); isContinuous(g) {
			return &equation{g, slices.Delete(terms, i, i+2)}
		}
	}
	return nil
}

// areOpposite knows an output beside its negative, a - b beside b - a, and a beside 0 - a.
func areOpposite(g *graph.Graph, c, d graph.Condition) bool {
	if c.Connective != graph.Atom || d.Connective != graph.Atom || c.Strict || d.Strict {
		return false
	}
	first, second := g.Results[c.Output], g.Results[d.Output]
	if c.Negated != d.Negated || first.Index != second.Index {
		return first == second
	}
	a, b := &g.Nodes[first.Node], &g.Nodes[second.Node]
	subtracts := func(n *graph.Node) bool { return n.Kind == graph.Arithmetic && n.Op == expr.OpSub }
	negates := func(n *graph.Node, of graph.ID) bool {
		if !subtracts(n) || n.Operands[1] != of {
			return false
		}
		from := &g.Nodes[n.Operands[0]]
		return from.Kind == graph.Constant && from.Constants[first.Index].IsZero()
	}
	swapped := subtracts(a) && subtracts(b) && a.Operands[0] == b.Operands[1] && a.Operands[1] == b.Operands[0]
	return swapped || negates(a, second.Node) || negates(b, first.Node)
}

func isContinuous(g *graph.Graph) bool {
	for id := range g.Nodes {
		n := &g.Nodes[id]
		if n.Kind == graph.Choice || n.Kind == graph.Arithmetic && (n.Op == expr.OpProvided || n.Operation(0).Jumps()) {
			return false
		}
		if slices.ContainsFunc(n.Functions, activation.Activation.Jumps) {
			return false
		}
	}
	return true
}

func (e *equation) signAt(ctx context.Context, point []expr.Const, prec uint) (sign int, certain bool) {
	values, err := e.g.ValuesAt(ctx, point, prec)
	if err != nil {
		return 0, false
	}
	return values[0].Sign()
}

// HasEquation reports whether [Prover.Between] can show anything.
func (p *Prover) HasEquation() bool { return p.equation != nil }

// Between reports whether some point of the segment between two points meets the constraints, of
// which one is an equation. If so, it encloses the excess there.
func (p *Prover) Between(ctx context.Context, from, to []expr.Const) (e Excess, ok bool) {
	if p.equation == nil {
		return unknown(), false
	}
	longest := 0
	for _, x := range slices.Concat(from, to) {
		longest = max(longest, len(x.String()))
	}
	prec := uint(min(128+4*longest, interval.MaxPrec))
	first, firstCertain := p.equation.signAt(ctx, from, prec)
	second, secondCertain := p.equation.signAt(ctx, to, prec)
	if !firstCertain || !secondCertain || first*second > 0 {
		return unknown(), false
	}
	box := make([]*interval.Interval, len(from))
	for i := range box {
		box[i] = from[i].Enclose(interval.New(prec))
		box[i].Hull(box[i], to[i].Enclose(interval.New(prec)))
	}
	if g, err := p.equation.g.ValuesOn(ctx, box, prec); err != nil || !g[0].Enclosure.Defined() {
		return unknown(), false
	}
	outputs, err := p.problem.Graph.ValuesOn(ctx, box, prec)
	if err != nil {
		return unknown(), false
	}
	for _, constraint := range p.equation.others {
		if holds, certain := constraint.Holds(outputs); !holds || !certain {
			return unknown(), false
		}
	}
	return p.excessOf(outputs), true
}

// Bracket looks for two of the points between which the equation changes sign, and moves them together
// by that many bisections. It returns nil if there are none. Nothing rests on its being right.
func (p *Prover) Bracket(ctx context.Context, points [][]expr.Const, steps int, prec uint) (from, to []expr.Const) {
	var ends [2][]expr.Const
	place := func(point []expr.Const, replace bool) bool {
		sign, certain := p.equation.signAt(ctx, point, prec)
		if end := &ends[max(sign, 0)]; certain && (replace || *end == nil) {
			*end = point
		}
		return certain
	}
	for _, point := range points {
		place(point, false)
	}
	if ends[0] == nil || ends[1] == nil {
		return nil, nil
	}
	for range steps {
		if !place(nearMiddle(ends[0], ends[1]), true) {
			break
		}
	}
	return ends[0], ends[1]
}

// nearMiddle returns a point with short decimals in the middle quarter of each side of a box.
func nearMiddle(from, to []expr.Const) []expr.Const {
	middle := slices.Clone(from)
	for i := range middle {
		a, aIsRational := from[i].Rat()
		b, bIsRational := to[i].Rat()
		if !aIsRational || !bIsRational {
			continue
		}
		a, b = number.Min(a, b), number.Max(a, b)
		step := new(big.Rat).Sub(b, a)
		step.Mul(step, big.NewRat(3, 8))
		middle[i] = expr.FromRat(number.ShortestDecimal(new(big.Rat).Add(a, step), new(big.Rat).Sub(b, step)))
	}
	return middle
}
