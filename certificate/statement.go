package certificate

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// Statement is a [Claim] that has been read. It has either a Target or a network Against.
type Statement struct {
	Problem
	Against graph.Function
	Finding
	// Margin is that of the table with which a check proved the allowance.
	Margin taylor.Margin
}

// Statement reads the claim. It does not say whether that is true.
func (c *Claim) Statement() (s *Statement, err error) {
	s = new(Statement)
	if s.Network, err = readNetwork(c.Network); err != nil {
		return nil, unreadable("network", err)
	}
	if len(c.Against) == 0 {
		if s.Target, err = expr.ParseFormula(c.Target, s.Network.Inputs()); err != nil {
			return nil, unreadable("target", err)
		}
	} else if c.Target != "" {
		return nil, errors.New(`the claim has both a "target" and a network "against"; it may have only one`)
	} else if s.Against, err = readNetwork(c.Against); err != nil {
		return nil, unreadable("against", err)
	}
	if s.Domain, err = expr.ParseDomain(c.Domain); err != nil {
		return nil, unreadable("domain", err)
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	if n := len(c.Witness); n != 0 && n != s.Network.Inputs() {
		return nil, unreadable("witness", fmt.Errorf("it has dimension %d, and the domain %d", n, s.Network.Inputs()))
	}
	if c.BothFloat32 && (s.Against == nil || c.Allowance == "") {
		return nil, unreadable("both_float32", errors.New("it needs two networks and an allowance"))
	}
	if s.Finding, err = c.Finding(); err != nil {
		return nil, err
	}
	return s, nil
}

func readNetwork(text jsontext.Value) (graph.Function, error) {
	if text.Kind() != '{' {
		return nil, errors.New("it must be an object")
	}
	return network.Parse(text)
}

func unreadable(field string, err error) error { return fmt.Errorf("the claim's %s: %w", field, err) }

// validate reports whether the sizes agree.
func (s *Statement) validate() error {
	if s.Against == nil {
		return s.Validate()
	}
	if inputs := s.Network.Inputs(); len(s.Domain.Sides) != inputs {
		return fmt.Errorf("the domain has dimension %d, but the network's input has dimension %d", len(s.Domain.Sides), inputs)
	}
	return twin.Comparable(s.Network, s.Against)
}

// AsClaim writes the statement.
func (s *Statement) AsClaim() (c Claim, err error) {
	if c.Network, err = writeNetwork(s.Network); err != nil {
		return c, err
	}
	if s.Against == nil {
		c.Target = s.Target.String()
	} else if c.Against, err = writeNetwork(s.Against); err != nil {
		return c, err
	}
	c.Domain = s.Domain.String()
	c.State(s.Finding)
	return c, nil
}

func writeNetwork(net graph.Function) (jsontext.Value, error) {
	text, err := network.Marshal(net)
	if err != nil {
		return nil, fmt.Errorf("no certificate can hold this network: %w", err)
	}
	return text, nil
}
