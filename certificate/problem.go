package certificate

import (
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Problem asks for the sup over Domain of the largest |Network - Target| among the outputs.
// Its methods are the direct bounds, which a search uses too.
type Problem struct {
	Network graph.Function
	Target  *expr.Program
	Domain  *expr.Domain
}

// Validate reports whether the sizes agree.
func (p Problem) Validate() error {
	if p.Network == nil || p.Target == nil || p.Domain == nil {
		return errors.New("a problem needs a network, a target and a domain")
	}
	if err := p.Network.Validate(); err != nil {
		return err
	}
	inputs, outputs := p.Network.Inputs(), p.Network.Outputs()
	switch {
	case len(p.Domain.Sides) != inputs:
		return fmt.Errorf("the domain has dimension %d, but the network's input has dimension %d", len(p.Domain.Sides), inputs)
	case p.Target.Inputs != inputs:
		return fmt.Errorf("the target's input has dimension %d, but the network's has dimension %d", p.Target.Inputs, inputs)
	case len(p.Target.Outputs) != outputs:
		return fmt.Errorf("the target's output has dimension %d, but the network's has dimension %d; give one expression for each output, joined by ';'",
			len(p.Target.Outputs), outputs)
	case inputs > 1 && !p.Domain.Bounded():
		return errors.New("only a problem with one input may have an unbounded domain")
	}
	return nil
}

// Objective returns the problem in the form that package taylor bounds.
func (p Problem) Objective() *graph.Problem {
	return graph.Distance(p.Network.Graph(), graph.FromProgram(p.Target), p.Domain)
}
