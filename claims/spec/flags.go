package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// OutputName returns the name on the command line of a network's output, counted from 0.
func OutputName(index int) string { return "y" + strconv.Itoa(index+1) }

func compileFlags(ctx context.Context, source *Source, rounded *rounding) (*Spec, error) {
	net, err := source.network(Net, nil)
	if err != nil {
		return nil, fmt.Errorf("the network: %w", err)
	}
	domain, err := expr.ParseDomain(source.Domain)
	if err != nil {
		return nil, err
	}
	if len(domain.Sides) != net.Inputs() {
		const format = "the domain has dimension %d, but the network's input has dimension %d"
		return nil, fmt.Errorf(format, len(domain.Sides), net.Inputs())
	}
	c := newCompiler(ctx, net.Inputs(), rounded)
	c.scope.IgnoreCase = true
	inputs := make([]int, net.Inputs())
	for i, side := range domain.Sides {
		inputs[i] = c.addInput(expr.VariableName(i, len(inputs)), side)
		err = errors.Join(err, c.scope.Define("x"+strconv.Itoa(i+1), inputs[i]))
		if i < len("xyz") {
			err = errors.Join(err, c.scope.Define("xyz"[i:i+1], inputs[i]))
		}
	}
	outputs, callErr := c.networkFunction("the network", net)(inputs)
	for k, output := range outputs {
		err = errors.Join(err, c.scope.Define(OutputName(k), output))
	}
	if err := errors.Join(err, callErr); err != nil {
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
	return c.finish()
}
