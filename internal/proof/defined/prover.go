package defined

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// maxDepth is how many rules that rewrite a claim may follow one another.
const maxDepth = 5

// prover tries to show, without splitting a cell, that a term has only certain signs on it.
// Its rules close the gap that interval arithmetic leaves where a term touches zero.
type prover struct {
	*cell
	centre       *cell // pins every variable in play
	centreInside bool
	limit        int // the count of work at which it gives up
	outcomes     map[condition]outcome
	wholeBox     *prover // caches unconstrained
}

type outcome struct {
	proved bool
	depth  int
}

func newProver(c, centre *cell, limit int) *prover {
	inside := len(c.constraints) == 0 || centre.isWhole(centre.signsOn)
	return &prover{cell: c, centre: centre, centreInside: inside, limit: limit, outcomes: map[condition]outcome{}}
}

// unconstrained returns a prover for the whole box.
func (p *prover) unconstrained() *prover {
	if len(p.constraints) == 0 {
		return p
	}
	if p.wholeBox == nil {
		box := *p.cell
		box.constraints = nil
		p.wholeBox = newProver(&box, p.centre, p.limit)
	}
	return p.wholeBox
}

// prove reports whether t certainly has an allowed sign at each point of the cell where it is defined.
func (p *prover) prove(t *term, allowed signs, depth int) bool {
	possible := p.signsOn(t)
	switch {
	case possible.within(allowed):
		return true
	case depth == 0 || p.work > p.limit || possible&allowed == 0:
		return false
	case p.centreInside && p.centre.signsOn(t)&allowed == 0:
		return false
	}
	claim := condition{t, allowed}
	if before := p.outcomes[claim]; before.proved || before.depth >= depth {
		return before.proved
	}
	proved := p.tryRules(t, allowed, depth)
	p.outcomes[claim] = outcome{proved, depth}
	return proved
}

func (p *prover) tryRules(t *term, allowed signs, depth int) bool {
	// Taking a sum apart seldom works and is slow on a long one, so it comes last.
	isSum := t.Op == expr.OpAdd || t.Op == expr.OpSub
	if !isSum && p.byOperands(t, allowed, depth) {
		return true
	}
	if allowed == nonZero {
		return p.prove(t, positive, depth) || p.prove(t, negative, depth)
	}
	return p.signsOn(p.normal(t)).within(allowed) ||
		p.byConstraints(t, allowed, depth) ||
		p.byCompletingSquares(t, allowed, depth) ||
		p.bySquaringRoot(t, allowed, depth) ||
		p.byBranches(t, allowed, depth) ||
		p.byMeanValue(t, allowed) ||
		p.byMonotonicity(t, allowed, depth) ||
		isSum && p.byOperands(t, allowed, depth)
}

// byOperands looks for signs of the operands that force an allowed sign, and proves those.
func (p *prover) byOperands(t *term, allowed signs, depth int) bool {
	if root, ok := t.Act.Root(); ok && root.Sign() != 0 {
		return p.prove(p.sub(t.a, p.number(root)), allowed, depth-1)
	}
	choices := [...]signs{anySign, nonNegative, nonPositive, nonZero, positive, negative}
	secondChoices := choices[:]
	if t.b == nil {
		secondChoices = choices[:1]
	}
	for _, a := range choices {
		for _, b := range secondChoices {
			if resultSigns(t.Node, a, b).within(allowed) && p.prove(t.a, a, depth) && p.prove(t.b, b, depth) {
				return true
			}
		}
	}
	return false
}

// byBranches replaces each abs, min and max that keeps to one branch on the cell by that branch.
func (p *prover) byBranches(t *term, allowed signs, depth int) bool {
	smooth := p.rewrite(t, func(part *term) *term {
		var ifAbove, ifBelow, gap *term
		switch {
		case part.Applies(activation.Abs):
			ifAbove, ifBelow, gap = part.a, p.neg(part.a), part.a
		case part.Op == expr.OpMax:
			ifAbove, ifBelow, gap = part.a, part.b, p.sub(part.a, part.b)
		case part.Op == expr.OpMin:
			ifAbove, ifBelow, gap = part.b, part.a, p.sub(part.a, part.b)
		default:
			return part
		}
		switch {
		case p.prove(gap, nonNegative, depth-1):
			return ifAbove
		case p.prove(gap, nonPositive, depth-1):
			return ifBelow
		}
		return part
	})
	return smooth != t && p.prove(smooth, allowed, depth-1)
}
