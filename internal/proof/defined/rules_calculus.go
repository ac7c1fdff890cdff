package defined

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Each rule here takes one of the four claims >= 0, > 0, <= 0 and < 0. They follow segments across
// the box, which may leave the constraints behind, so they make no use of those.

// smoothSlope returns dt/dx if that exists on the whole box, and otherwise nil.
func (p *prover) smoothSlope(t, x *term) *term {
	if p.work > p.limit || !p.rangeOf(t).enclosure.Defined() {
		return nil
	}
	if slope := p.derivative(t, x); slope != nil && p.rangeOf(slope).enclosure.Defined() {
		return slope
	}
	return nil
}

// byMeanValue encloses t by its value at the centre plus its slopes times the distances from there.
func (p *prover) byMeanValue(t *term, allowed signs) bool {
	total, step := interval.New(p.prec).Set(p.centre.rangeOf(t).enclosure), interval.New(p.prec)
	for _, x := range p.find([]*term{t}, expr.OpVar) {
		slope := p.smoothSlope(t, x)
		if slope == nil {
			return false
		}
		step.Sub(p.rangeOf(x).enclosure, p.centre.rangeOf(x).enclosure)
		total.Add(total, step.Mul(step, p.rangeOf(slope).enclosure))
	}
	return signsOf(total).within(allowed)
}

// byMonotonicity reduces the claim to the face of the box where t is worst, if t is monotone in a
// variable. The face's coordinate is put in exactly.
func (p *prover) byMonotonicity(t *term, allowed signs, depth int) bool {
	box := p.unconstrained()
	for _, x := range p.find([]*term{t}, expr.OpVar) {
		slope, s := p.smoothSlope(t, x), p.sides[x.N]
		var worst *expr.Const
		switch {
		case slope == nil:
			continue
		case s.Lo != nil && box.prove(slope, allowed|zero, depth-1):
			worst = s.Lo
		case s.Hi != nil && box.prove(slope, (allowed|zero).negated(), depth-1):
			worst = s.Hi
		default:
			continue
		}
		face := p.rewrite(t, func(part *term) *term {
			if part == x {
				return p.constant(*worst)
			}
			return part
		})
		return box.prove(face, allowed, depth)
	}
	return false
}
