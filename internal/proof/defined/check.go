package defined

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/taylor"
)

// Check is [Problem] for a target, which must have as many inputs as the domain has sides.
func Check(ctx context.Context, target *expr.Program, domain *expr.Domain) error {
	if target.Inputs != len(domain.Sides) {
		const format = "the target has %d inputs but the domain has %d: make them agree"
		return fmt.Errorf(format, target.Inputs, len(domain.Sides))
	}
	if target.Inputs == 0 {
		domain = &expr.Domain{Sides: []expr.Side{{Lo: &expr.Const{}, Hi: &expr.Const{}}}}
	}
	b := graph.NewBuilder(len(domain.Sides))
	p := b.Problem(b.Program(target, b.Input()), graph.Condition{}, domain)
	return check(ctx, p, "the target", searchWith[big.Float](taylor.NewBig(basePrec)))
}

// Network is [Problem] for the outputs of a network, on a domain of its dimension.
func Network[T any](ctx context.Context, arithmetic taylor.Arithmetic[T], f graph.Function, domain *expr.Domain) error {
	g := f.Graph()
	if !g.Partial() {
		return nil
	}
	p := graph.Extend(g).Problem(g.Results, graph.Condition{}, domain)
	return check(ctx, p, "the network", searchWith(arithmetic))
}

// Distance proves both sides of |network - target| defined.
func Distance[T any](
	ctx context.Context, arithmetic taylor.Arithmetic[T], net graph.Function, target *expr.Program, domain *expr.Domain,
) error {
	if err := Check(ctx, target, domain); err != nil {
		return err
	}
	return Network(ctx, arithmetic, net, domain)
}

// Problem returns nil only if it proves that each constraint is defined on the box as cut by the
// constraints before it, and every other output where they all hold. The terms of a conjunction that
// is a constraint count as constraints in turn. The arithmetic serves for Taylor models, if any are needed.
//
// It returns an [*UndefinedError] if it proves the opposite, and an [*UnknownError] if it can show
// neither or ctx ends first.
func Problem[T any](ctx context.Context, arithmetic taylor.Arithmetic[T], p *graph.Problem) error {
	return check(ctx, p, "the function", searchWith(arithmetic))
}

func check(ctx context.Context, p *graph.Problem, subject string, search modelSearch) error {
	if !p.Graph.Partial() {
		return nil
	}
	c := newChecker(ctx, p, search)
	return c.checkAll(p, subject, c.domainGuard)
}

// checker decides guards on the entries of one graph.
type checker struct {
	ctx    context.Context
	graph  *graph.Graph
	sides  []expr.Side
	search modelSearch
	whole  *cell
	// The three meanings of an entry, from the cheapest to the dearest.
	rough, plain *graph.Lazy[termRange]
	terms        *graph.Lazy[*term]
	// layered marks the nodes that depend on a matrix or a choice, which algebra handles poorly.
	layered []bool
}

func newChecker(ctx context.Context, p *graph.Problem, search modelSearch) *checker {
	g := newAlgebra(baseWork + workPerNode*len(p.Graph.Nodes))
	sides := make([]*side, len(p.Sides))
	inputs, ranges := make([]*term, len(p.Sides)), make([]termRange, len(p.Sides))
	for i, s := range p.Sides {
		sides[i], inputs[i] = &side{Side: s}, g.variable(i)
		if s.IsFlat() {
			inputs[i] = g.constant(*s.Lo)
		}
		ranges[i] = rangeIn(sides[i].enclose(basePrec))
	}
	layered := make([]bool, len(p.Graph.Nodes))
	for id := range layered {
		n := &p.Graph.Nodes[id]
		layered[id] = n.Kind == graph.Affine || n.Kind == graph.Choice ||
			slices.ContainsFunc(n.Operands, func(operand graph.ID) bool { return layered[operand] })
	}
	hasFlatSide := slices.ContainsFunc(p.Sides, expr.Side.IsFlat)
	return &checker{
		ctx: ctx, graph: p.Graph, sides: p.Sides, search: search, whole: g.newCell(sides, nil, basePrec),
		rough:   graph.NewLazy[termRange](p.Graph, ranger{ctx, true, hasFlatSide}, ranges),
		plain:   graph.NewLazy[termRange](p.Graph, ranger{ctx, false, hasFlatSide}, ranges),
		terms:   graph.NewLazy[*term](p.Graph, loader{ctx, g}, inputs),
		layered: layered,
	}
}

// domainGuard is the [rule] that an operation is defined.
func (c *checker) domainGuard(e graph.Entry, a, b *term) (guard, bool) {
	n := &c.graph.Nodes[e.Node]
	if n.Kind == graph.Choice || !n.Operation(e.Index).Partial() {
		return guard{}, false
	}
	return c.whole.guardOf(n.Operation(e.Index), a, b), true
}

// checkAll proves the rule's guards for the constraints in turn, and then for all the outputs.
func (c *checker) checkAll(p *graph.Problem, subject string, r rule) error {
	needs := c.newNeeds(r)
	var known *premise
	for _, constraint := range p.Conjuncts() {
		var outputs []graph.Entry
		for atom := range constraint.Atoms() {
			outputs = append(outputs, c.graph.Results[atom.Output])
		}
		if err := c.discharge(needs.of(outputs, known), r, inConstraint); err != nil {
			return err
		}
		known = &premise{before: known, condition: constraint, outputs: c.graph.Results}
	}
	return c.discharge(needs.of(c.graph.Results, known), r, subject)
}

// discharge decides the obligations in order, so each may rely on its operands being defined.
func (c *checker) discharge(obligations []obligation, r rule, subject string) error {
	for len(obligations) > 0 {
		// The entries of one vector share a search.
		first, count := obligations[0], 1
		joins := func(o obligation) bool { return o.Node == first.Node && o.known == first.known }
		for count < len(obligations) && joins(obligations[count]) {
			count++
		}
		isPlain := func(o obligation) bool { return c.isPlain(c.plain, o.Entry, r) }
		open := slices.DeleteFunc(obligations[:count], isPlain)
		obligations = obligations[count:]
		suspect, proved := c.byModels(open, r)
		if proved {
			continue
		}
		if err := c.byAlgebra(open, r, suspect, subject); err != nil {
			return err
		}
	}
	return nil
}

// byAlgebra first seeks a failure in the suspect box, which may be nil.
func (c *checker) byAlgebra(open []obligation, r rule, suspect []*side, subject string) error {
	report := func(o obligation, g guard, found *finding) error {
		fault := Fault{
			Subject: subject, Operation: c.graph.Quote(o.Entry), Need: g.need, Place: found.describe(c.graph.InputNames),
			InConstraint: subject == inConstraint,
		}
		if found.kind == undecided {
			return &UnknownError{Fault: fault, Cause: c.ctx.Err()}
		}
		return &UndefinedError{Fault: fault, Point: found.point(), Approximate: found.kind == failsNear}
	}
	for _, o := range open {
		a, b := c.operands(o.Entry)
		g, _ := r(o.Entry, c.terms.At(a), c.terms.At(b))
		cases := c.casesOf(o.known)
		for _, region := range cases.cells {
			found := refuteIn(c.ctx, g, region, suspect)
			if found == nil {
				found = decide(c.ctx, g, region)
			}
			if found == nil && c.ctx.Err() != nil {
				found = &finding{undecided, region, nil} // the terms may not have been loaded in full
			}
			if found == nil {
				continue
			}
			if cases.widened || c.ctx.Err() != nil {
				found.kind = undecided
			}
			return report(o, g, found)
		}
	}
	return nil
}

// operands returns the first two entries that an operation or a choice reads, or the only one twice.
func (c *checker) operands(e graph.Entry) (a, b graph.Entry) {
	reads := c.graph.Reads(e)
	if c.graph.Nodes[e.Node].Kind == graph.Choice {
		return reads[0], reads[0]
	}
	return reads[0], reads[len(reads)-1]
}
