package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/supnorm"
)

func againstFlag() cli.Flag {
	return &cli.StringFlag{Name: "against", Usage: "compare with the network `NET2`, in place of --target"}
}

// subject is what certify measures: a network against a target or another network.
type subject struct {
	supnorm.Problem
	name string // of the target or the other network, as typed
}

// checkComparison demands just one thing to compare with.
func checkComparison(c *cli.Context) error {
	switch {
	case c.IsSet("target") && c.IsSet("against"):
		return errors.New("--target and --against both name what to compare with; keep one")
	case !c.IsSet("target") && !c.IsSet("against"):
		return fmt.Errorf("missing --target or --against; usage: %s", c.Command.UsageText)
	}
	return nil
}

func againstName(c *cli.Context) string { return "the network in " + printable(c.String("against")) }

func readSubject(c *cli.Context) (s *subject, err error) {
	s = &subject{name: cmp.Or(c.String("target"), againstName(c))}
	if s.Domain, err = readDomain(c); err != nil {
		return nil, err
	}
	if s.Network, err = readNetwork(c.Context, c.Args().First()); err != nil {
		return nil, err
	}
	if c.IsSet("against") {
		if s.Against, err = parseNetwork(c, "against"); err != nil {
			return nil, err
		}
	}
	s.Target, err = readTarget(c, s.Network.Inputs())
	return s, err
}
