package defined

import (
	"context"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// The work allowed to a whole check: about a second, and more for a long expression.
const baseWork, workPerNode = 1_000_000, 20

// Check returns nil only if it proves that the target is defined at every point of the domain, and
// each constraint on the box as cut by the constraints before it.
//
// It returns an [*UndefinedError] if it proves the opposite, and an [*UnknownError] if it can show
// neither or ctx ends first. The target must have as many inputs as the domain has sides.
func Check(ctx context.Context, target *expr.Program, domain *expr.Domain) error {
	if target.Inputs != len(domain.Sides) {
		return fmt.Errorf("the target has %d inputs but the domain has %d: make them agree", target.Inputs, len(domain.Sides))
	}
	if !hasPartial(target) && (domain.Where == nil || !hasPartial(domain.Where)) {
		return nil
	}
	c := newChecker(domain)
	if where := domain.Where; where != nil {
		terms, checked := c.load(where), make([]bool, len(where.Nodes))
		for k, output := range where.Outputs {
			if err := c.check(ctx, true, where, terms, newlyNeeded(where, output, checked)); err != nil {
				return err
			}
			allowed := nonPositive
			if domain.Strict[k] {
				allowed = negative
			}
			c.region = c.region.cut(condition{terms[output], allowed})
		}
	}
	terms, checked := c.load(target), make([]bool, len(target.Nodes))
	for _, output := range target.Outputs {
		if err := c.check(ctx, false, target, terms, newlyNeeded(target, output, checked)); err != nil {
			return err
		}
	}
	return nil
}

func hasPartial(p *expr.Program) bool {
	return slices.ContainsFunc(p.Nodes, func(n expr.Node) bool { return isPartial(p, n) })
}

// newlyNeeded marks and returns the unmarked nodes that the output needs, each after its operands.
func newlyNeeded(p *expr.Program, output int, marked []bool) []int {
	var nodes []int
	var visit func(int)
	visit = func(i int) {
		if !marked[i] {
			marked[i] = true
			for _, operand := range p.Nodes[i].Operands() {
				visit(operand)
			}
			nodes = append(nodes, i)
		}
	}
	visit(output)
	return nodes
}

type checker struct {
	box    []expr.Side
	region *cell // the box, cut by the constraints that have been checked
}

func newChecker(domain *expr.Domain) *checker {
	sides := make([]*side, len(domain.Sides))
	for i, s := range domain.Sides {
		sides[i] = &side{Side: s}
	}
	return &checker{domain.Sides, newAlgebra(baseWork).newCell(sides, nil, basePrec)}
}

func (c *checker) load(p *expr.Program) []*term {
	c.region.budget += workPerNode * len(p.Nodes)
	return c.region.load(p, c.box)
}

// check decides the guards of the nodes in order, so each may rely on its operands being defined.
func (c *checker) check(ctx context.Context, inConstraint bool, p *expr.Program, terms []*term, nodes []int) error {
	for _, i := range nodes {
		if !isPartial(p, p.Nodes[i]) {
			continue
		}
		g := c.region.guardOf(p.Nodes[i], terms)
		found := decide(ctx, g, c.region)
		if found == nil {
			continue
		}
		fault := Fault{Operation: p.Quote(i), Need: g.need, InConstraint: inConstraint, Place: found.String()}
		if found.kind == suspect {
			return &UnknownError{Fault: fault, Cause: ctx.Err()}
		}
		return &UndefinedError{Fault: fault, Point: found.point(), Approximate: found.kind == failsNear}
	}
	return nil
}
