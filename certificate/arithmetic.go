package certificate

import (
	"fmt"

	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/taylor"
)

// Arithmetic names the way of running a network in float32 of which an allowance speaks.
type Arithmetic string

// The arithmetics.
const (
	// AnyRuntime sums in any order, and has functions as good as those that were measured.
	AnyRuntime Arithmetic = ""
	// C99 is the code that package c99 writes.
	C99 Arithmetic = "c99"
)

// Model returns the graph that the arithmetic runs for a network, and how it does. general is the
// model for [AnyRuntime].
func (a Arithmetic) Model(net graph.Function, general taylor.Runtime) (graph.Function, taylor.Runtime, error) {
	switch a {
	case AnyRuntime:
		return net, general, nil
	case C99:
		lowered, err := c99.Lower(net)
		return lowered, c99.Runtime(), err
	}
	return nil, general, fmt.Errorf("the arithmetic %q is unknown", string(a))
}
