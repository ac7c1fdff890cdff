package spec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// derivatives describes those that an expression rests on.
type derivatives struct {
	// place is where one is written, and is empty if there is none.
	place string
	// jump says that one crosses a kink of an activation.
	jump bool
}

func (d derivatives) with(e derivatives) derivatives {
	return derivatives{cmp.Or(d.place, e.place), d.jump || e.jump}
}

// derivativesIn takes nodes of the scope.
func (c *compiler) derivativesIn(nodes ...int) (found derivatives) {
	for _, node := range nodes {
		if _, known := c.derived[node]; !known && c.scope.Node(node).Op != expr.OpVar {
			c.derived[node] = c.derivativesIn(c.scope.Node(node).Operands()...)
		}
		found = found.with(c.derived[node])
	}
	return found
}

// inherit notes that the results of a call rest on the derivatives in its arguments.
func (c *compiler) inherit(results, arguments []int) []int {
	inherited := c.derivativesIn(arguments...)
	for _, result := range results {
		c.derived[result] = c.derived[result].with(inherited)
	}
	return results
}

// derivative returns the scope's node for an entry that diff has made.
func (c *compiler) derivative(entry graph.Entry) (node int) {
	jumps := func(n graph.Node) bool { return slices.ContainsFunc(n.Functions, activation.Activation.Jumps) }
	node = c.variable(entry)
	c.derived[node] = derivatives{c.placeOfCall(), slices.ContainsFunc(c.builder.Finish(entry).Nodes, jumps)}
	return node
}

func (c *compiler) jumps(node int) bool { return c.derivativesIn(node).jump }

func noDerivativeInFloat32(place string) error {
	const format = "%s: float32 computes a step function, which has no derivative: ask that apart, without --float32"
	return fmt.Errorf(format, place)
}
