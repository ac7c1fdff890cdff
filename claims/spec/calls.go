package spec

import (
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// call is a network with the vector of its arguments.
type call struct {
	network   graph.Function
	arguments graph.ID
}

func (c *compiler) networkFunction(name string, net graph.Function) expr.Callable {
	g := net.Graph()
	return func(arguments []int) ([]int, error) {
		if len(arguments) != net.Inputs() {
			return nil, fmt.Errorf("%s takes %s, not %d", name, counted(net.Inputs(), "argument"), len(arguments))
		}
		key := call{net, c.vector(arguments...)}
		if results, found := c.called[key]; found {
			return results, nil
		}
		if err := c.charge(g); err != nil {
			return nil, err
		}
		entries, err := c.rounded(key, c.builder.Call(g, key.arguments))
		if err != nil {
			return nil, err
		}
		var results []int
		for _, entry := range entries {
			results = append(results, c.variable(entry))
		}
		c.spec.results += len(results)
		c.called[key] = results
		return c.inherit(results, arguments), nil
	}
}

// charge counts a copy of a graph against the limits.
func (c *compiler) charge(g *graph.Graph) error {
	c.size.nodes += len(g.Nodes)
	c.size.entries += g.Parameters()
	for i := range g.Nodes {
		c.size.entries += g.Nodes[i].Size
	}
	if c.size.nodes > MaxNodes || c.size.entries > MaxEntries {
		const format = "with each call and derivative written out, the networks pass the limit of %d weights or %d layers"
		return fmt.Errorf(format, MaxEntries, MaxNodes)
	}
	return c.ctx.Err()
}

func (c *compiler) tableFunction(table *expr.Table) expr.Callable {
	return func(arguments []int) ([]int, error) {
		if wanted := table.Arguments(); len(arguments) != wanted {
			return nil,
				fmt.Errorf("the table %s takes %s, not %d", table.Name(), counted(wanted, "argument"), len(arguments))
		}
		var operands []graph.ID
		for _, argument := range arguments {
			operands = append(operands, c.vector(argument))
		}
		id := c.builder.Lookup(table, operands...)
		c.mark(id, c.placeOfCall())
		return c.inherit([]int{c.variable(graph.Entry{Node: id})}, arguments), nil
	}
}

// placeOfCall describes the text that the scope is reading.
func (c *compiler) placeOfCall() string { return c.readingOf(c.scope.Len())(0) }

// diff compiles diff(u, x) and diff(u, x, t).
func (c *compiler) diff(arguments []int) ([]int, error) {
	switch len(arguments) {
	case 1:
		return nil, errors.New("diff needs the input to differentiate by, as in diff(u, x)")
	case 2, 3:
	default:
		return nil, graph.ErrThirdDerivative
	}
	result := c.entry(arguments[0])
	for _, by := range arguments[1:] {
		input := c.entry(by)
		if input.Node != c.builder.Input() {
			return nil, errors.New("diff differentiates by an input, and by no other expression, as in diff(u, x)")
		}
		if err := c.charge(c.builder.Finish(result)); err != nil {
			return nil, err
		}
		first := c.builder.Len()
		derivative, err := c.builder.Derivative(input.Index, result)
		if err != nil {
			return nil, err
		}
		for id := graph.ID(first); int(id) < c.builder.Len(); id++ {
			// The slope of a named node goes by that name.
			if n := c.builder.Node(id); n.Partial() && n.Name == "" {
				c.mark(id, c.placeOfCall())
			}
		}
		result = derivative[0]
	}
	return []int{c.derivative(result)}, nil
}
