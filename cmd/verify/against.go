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

func readSubject(c *cli.Context) (s *subject, err error) {
	switch {
	case c.IsSet("target") && c.IsSet("against"):
		return nil, errors.New("--target and --against both name what to compare with; keep one")
	case !c.IsSet("target") && !c.IsSet("against"):
		return nil, fmt.Errorf("missing --target or --against; usage: %s", c.Command.UsageText)
	}
	s = &subject{name: cmp.Or(c.String("target"), "the network in "+printable(c.String("against")))}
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
