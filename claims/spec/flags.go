package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// OutputName returns the name on the command line of a network's output, counted from 0.
func OutputName(index int) string { return "y" + strconv.Itoa(index+1) }

func compileFlags(ctx context.Context, source *Source, rounded *rounding) (*Spec, error) {
	domain, err := expr.ParseDomain(source.Domain)
	if err != nil {
		return nil, err
	}
	c := newCompiler(ctx, len(domain.Sides), rounded)
	c.scope.IgnoreCase = true
	inputs := make([]int, len(domain.Sides))
	for i, side := range domain.Sides {
		inputs[i] = c.addInput(expr.VariableName(i, len(inputs)), side)
		err = errors.Join(err, c.scope.Define("x"+strconv.Itoa(i+1), inputs[i]))
		if i < len("xyz") {
			err = errors.Join(err, c.scope.Define("xyz"[i:i+1], inputs[i]))
		}
	}
	if err == nil && source.Budget == nil {
		err = c.nameOutputs(source)
	}
	if err != nil {
		return nil, err
	}

	var cuts []string
	for k := range domain.Strict {
		cuts = append(cuts, domain.Constraint(k))
	}
	for _, where := range slices.Concat(cuts, source.Where) {
		c.spec.Premises = append(c.spec.Premises, "where "+oneLine(where))
	}
	for _, list := range []struct {
		flag  string
		texts []string
		read  func(string) error
	}{
		{"domain", cuts, c.where},
		{"where", source.Where, c.where},
		{"claim", source.Claims, func(text string) error { return c.claim(text, true) }},
		{"of", source.Ranges, c.rangeOf},
	} {
		for _, text := range list.texts {
			c.begin(func(int) string { return "--" + list.flag + " " + number.Quote(text) })
			if err := list.read(text); err != nil {
				return nil, fmt.Errorf("--%s %s: %w", list.flag, number.Quote(text), err)
			}
		}
	}
	if source.Budget != nil {
		if err := c.typedBudget(source); err != nil {
			return nil, err
		}
	}
	return c.finish()
}

// nameOutputs calls the network on the inputs.
func (c *compiler) nameOutputs(source *Source) error {
	net, err := c.networkOn(source, Net)
	if err != nil {
		return err
	}
	outputs, err := c.networkFunction("the network", net)(c.inputNodes())
	for k, output := range outputs {
		err = errors.Join(err, c.scope.Define(OutputName(k), output))
	}
	return err
}

// networkOn returns a network of the command line, which must take the inputs.
func (c *compiler) networkOn(source *Source, key string) (graph.Function, error) {
	net, err := source.network(key, nil)
	if err != nil {
		return nil, fmt.Errorf("the network: %w", err)
	}
	if net.Inputs() != c.inputs {
		const format = "the domain has dimension %d, but the network's input has dimension %d"
		return nil, fmt.Errorf(format, c.inputs, net.Inputs())
	}
	return net, nil
}

func (c *compiler) inputNodes() (nodes []int) {
	for i := range c.inputs {
		nodes = append(nodes, c.variable(graph.Entry{Node: c.builder.Input(), Index: i}))
	}
	return nodes
}
