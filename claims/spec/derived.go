package spec

import (
	"fmt"

	"github.com/minwidth/minwidth/expr"
)

// derivativeIn returns where a derivative is written that one of these nodes of the scope rests on, or "".
func (c *compiler) derivativeIn(nodes ...int) string {
	for _, node := range nodes {
		place, known := c.derivatives[node]
		if n := c.scope.Node(node); !known && n.Op != expr.OpVar {
			place = c.derivativeIn(n.Operands()...)
			c.derivatives[node] = place
		}
		if place != "" {
			return place
		}
	}
	return ""
}

// inherit notes that the results of a call rest on any derivative among its arguments.
func (c *compiler) inherit(results, arguments []int) []int {
	if place := c.derivativeIn(arguments...); place != "" {
		for _, result := range results {
			c.derivatives[result] = place
		}
	}
	return results
}

func noDerivativeInFloat32(place string) error {
	const format = "%s: float32 computes a step function, which has no derivative: ask that apart, without --float32"
	return fmt.Errorf(format, place)
}
