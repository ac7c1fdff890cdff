package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"sort"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// compiler turns the expressions of a scope into a graph, and its conditions into ones about that.
type compiler struct {
	ctx    context.Context
	spec   Spec
	inputs int
	// rounding is nil for real arithmetic.
	rounding *rounding

	scope    *expr.Scope
	spreader *spreader
	builder  *graph.Builder
	// variables has the entry for each of the scope's variables, and nodeOf leads back to its node.
	variables []graph.Entry
	nodeOf    map[graph.Entry]int
	// ids has the graph's node for each of the scope's that was needed.
	ids map[int]graph.ID
	// results are the graph's, and outputs gives a node of the scope its place among them.
	results []graph.Entry
	outputs map[int]int

	// logic has each claim as it was read, and ranges the place of each range's node.
	logic  []expr.Logic
	ranges map[int]int
	// size has the weights, entries and nodes of the calls so far.
	size     struct{ entries, nodes int }
	readings []reading
	// called has the results of each call of a network.
	called map[call][]int
	// derived has the variables that rest on derivatives, and caches derivativesIn for other nodes.
	derived map[int]derivatives
}

func newCompiler(ctx context.Context, inputs int, rounded *rounding) *compiler {
	errorInputs := 0
	if rounded != nil {
		errorInputs = rounded.exact.results
	}
	c := &compiler{
		ctx: ctx, inputs: inputs, rounding: rounded, builder: graph.NewBuilder(inputs + errorInputs),
		nodeOf: map[graph.Entry]int{}, ids: map[int]graph.ID{}, outputs: map[int]int{}, ranges: map[int]int{},
		called: map[call][]int{}, derived: map[int]derivatives{},
	}
	c.scope = expr.NewScope(map[string]expr.Callable{"diff": c.diff})
	c.spreader = newSpreader(c.scope, nil, c.jumps)
	return c
}

func (c *compiler) addInput(name string, side expr.Side) (node int) {
	entry := graph.Entry{Node: c.builder.Input(), Index: len(c.spec.Inputs)}
	c.spec.Inputs, c.spec.Sides = append(c.spec.Inputs, name), append(c.spec.Sides, side)
	return c.variable(entry)
}

// variable returns the scope's node for an entry.
func (c *compiler) variable(entry graph.Entry) int {
	node, found := c.nodeOf[entry]
	if !found {
		node = c.scope.Variable()
		c.nodeOf[entry] = node
		c.variables = append(c.variables, entry)
	}
	return node
}

// entry returns the graph's entry for a node of the scope.
func (c *compiler) entry(node int) graph.Entry {
	n := c.scope.Node(node)
	if n.Op == expr.OpVar {
		return c.variables[n.N]
	}
	id, found := c.ids[node]
	switch {
	case found:
	case n.Op.Arity() == 0:
		id = c.builder.Constant(n.Const())
	default:
		var operands []graph.ID
		for _, operand := range n.Operands() {
			operands = append(operands, c.vector(operand))
		}
		if id = c.builder.Operate(n, operands...); n.Partial() {
			c.mark(id, c.readingOf(node)(c.scope.Offset(node)))
		}
	}
	c.ids[node] = id
	return graph.Entry{Node: id}
}

// mark gives a node its origin, unless an equal one was made before.
func (c *compiler) mark(id graph.ID, origin string) {
	if n := c.builder.Node(id); n.Origin == "" {
		n.Origin = origin
	}
}

// reading is a text, which makes the scope's nodes from the first on.
type reading struct {
	first int
	// place describes a byte of the text.
	place func(offset int) string
}

// begin says that the scope is about to read a text.
func (c *compiler) begin(place func(offset int) string) {
	c.readings = append(c.readings, reading{c.scope.Len(), place})
}

func (c *compiler) readingOf(node int) func(offset int) string {
	later := sort.Search(len(c.readings), func(i int) bool { return c.readings[i].first > node })
	return c.readings[later-1].place
}

// vector returns the graph's node that lists nodes of the scope.
func (c *compiler) vector(nodes ...int) graph.ID {
	entries := make([]graph.Entry, len(nodes))
	for i, node := range nodes {
		entries[i] = c.entry(node)
	}
	return c.builder.Gather(entries...)
}

func (c *compiler) output(node int) int {
	output, found := c.outputs[node]
	if !found {
		c.spec.derivative = cmp.Or(c.spec.derivative, c.derivativesIn(node).place)
		output = len(c.results)
		c.outputs[node], c.results = output, append(c.results, c.entry(node))
	}
	return output
}

// below returns the condition that a lattice is at most 0, or below 0 if strict. Its excess is the lattice.
func (c *compiler) below(l lattice, strict bool) graph.Condition {
	if l.terms == nil {
		return graph.Condition{Output: c.output(c.spreader.value(l)), Negated: l.negated, Strict: strict}
	}
	terms := make([]graph.Condition, len(l.terms))
	for i, term := range l.terms {
		terms[i] = c.below(term, strict)
	}
	return join(terms, l.least)
}

func join(terms []graph.Condition, isAny bool) graph.Condition {
	if isAny {
		return graph.AnyOf(terms...)
	}
	return graph.AllOf(terms...)
}

func (c *compiler) condition(logic expr.Logic) graph.Condition {
	if logic.Terms == nil {
		return c.below(c.spreader.excess(logic.Smaller, logic.Larger), logic.Strict)
	}
	terms := make([]graph.Condition, len(logic.Terms))
	for i, term := range logic.Terms {
		terms[i] = c.condition(term)
	}
	return join(terms, logic.Any)
}

func (c *compiler) where(text string) error {
	logic, err := c.scope.Condition(text)
	if err == nil {
		c.spec.Where = append(c.spec.Where, c.condition(logic))
	}
	return err
}

// claim reads a claim, and drops it unless it is wanted.
func (c *compiler) claim(text string, wanted bool) error {
	logic, err := c.scope.Condition(text)
	if err != nil || !wanted {
		return err
	}
	c.addClaim(oneLine(text), logic)
	return c.checkQuestions()
}

func (c *compiler) addClaim(text string, logic expr.Logic) {
	c.logic = append(c.logic, logic)
	claim := Claim{Text: text, Holds: c.condition(logic)}
	if logic.Any && c.isPartial(claim.Holds) {
		// "a or b" holds just if b holds wherever a fails.
		for ; logic.Any; logic = logic.Terms[len(logic.Terms)-1] {
			for _, term := range logic.Terms[:len(logic.Terms)-1] {
				claim.given = append(claim.given, c.condition(term).Not())
			}
		}
		claim.then = c.condition(logic)
	}
	c.spec.Claims = append(c.spec.Claims, claim)
}

// isPartial reports whether a condition rests on an operation that may be undefined.
func (c *compiler) isPartial(condition graph.Condition) bool {
	var results []graph.Entry
	for atom := range condition.Atoms() {
		results = append(results, c.results[atom.Output])
	}
	return c.builder.Finish(results...).Partial()
}

func (c *compiler) rangeOf(text string) error {
	var part string
	for offset := 0; offset < len(text) || offset == 0; offset += len(part) + 1 {
		part, _, _ = strings.Cut(text[offset:], ";")
		nodes, err := c.scope.Expressions(part)
		if err == nil && len(nodes) > 1 {
			err = fmt.Errorf("it has %d values: name them, and ask for the range of each", len(nodes))
		}
		if err != nil {
			return at(span{part, offset}, err)
		}
		c.addRange(oneLine(part), nodes[0])
	}
	return c.checkQuestions()
}

func (c *compiler) addRange(text string, node int) {
	r := Range{Text: text}
	r.Ends[Min] = c.below(c.spreader.spread(node, true), false)
	r.Ends[Max] = c.below(c.spreader.spread(node, false), false)
	c.ranges[node], c.spec.Ranges = len(c.spec.Ranges), append(c.spec.Ranges, r)
}

func (c *compiler) checkQuestions() error {
	if len(c.spec.Claims)+len(c.spec.Ranges) > MaxQuestions {
		return fmt.Errorf("the limit is %d claims and ranges: ask in several runs", MaxQuestions)
	}
	return nil
}

func (c *compiler) target(text string) error {
	if c.spec.Target != nil {
		return errors.New(`there is a target already: list all its outputs on one line, joined by ";"`)
	}
	nodes, err := c.scope.Expressions(text)
	for _, node := range nodes {
		c.spec.Target = append(c.spec.Target, c.output(node))
	}
	return err
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c *compiler) finish() (*Spec, error) {
	if len(c.results) == 0 || len(c.spec.Claims)+len(c.spec.Ranges)+len(c.spec.Target) == 0 {
		return nil, errors.New("it asks nothing: add a claim or a range")
	}
	c.addErrorInputs()
	c.spec.Graph = c.builder.Finish(c.results...)
	c.spec.Graph.InputNames = c.spec.Inputs
	if len(c.ranges) > 0 {
		byRanges := newSpreader(c.scope, c.ranges, func(int) bool { return false })
		for i, logic := range c.logic {
			c.spec.Claims[i].Limits = c.limits(byRanges, logic)
		}
	}
	return &c.spec, nil
}

// limits returns nil unless the condition is a conjunction of rational bounds on ranges.
func (c *compiler) limits(byRanges *spreader, logic expr.Logic) (limits []Limit) {
	var addLattice func(l lattice, strict bool) bool
	addLattice = func(l lattice, strict bool) bool {
		if l.terms != nil {
			return !l.least && all(l.terms, func(term lattice) bool { return addLattice(term, strict) })
		}
		index, isRange := c.ranges[l.node]
		limit := Limit{Range: index, End: Max, Bound: new(big.Rat).Neg(l.shift), Strict: strict}
		if l.negated {
			limit.End = Min
		}
		limits = append(limits, limit)
		return isRange
	}
	var add func(logic expr.Logic) bool
	add = func(logic expr.Logic) bool {
		if logic.Terms != nil {
			return !logic.Any && all(logic.Terms, add)
		}
		return addLattice(byRanges.excess(logic.Smaller, logic.Larger), logic.Strict)
	}
	if !add(logic) {
		return nil
	}
	return limits
}

func all[T any](list []T, holds func(T) bool) bool {
	for _, item := range list {
		if !holds(item) {
			return false
		}
	}
	return true
}
