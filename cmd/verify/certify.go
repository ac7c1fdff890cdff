package main

import (
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/supnorm"
)

var _ = register(certifyCommand)

func certifyCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "certify",
		Usage:     "enclose the largest error of a network against a target",
		UsageText: "verify certify NET --target T --domain D [--where C]... [--eps E] [--tol R]",
		ArgsUsage: "NET",
		Description: `Encloses the sup over D of the largest |NET - T| among the outputs, and gives a
point where the error is at least the lower bound. With --eps it stops once
the claim is decided, unless --tol is given too.

Example:
  ` + networkExample + `
  verify certify net.json --target leakyrelu:0.1 --domain -12,inf --eps 0.3`,
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "target", Required: true,
				Usage: "the function `T`: an activation, rot:K, or expressions joined by ';'",
			},
			domainFlag("the domain `D`, such as -9,inf or '[-1,1]x[0,2]' or '[-1,1]^3' or disk"),
			whereFlag(),
			&cli.StringFlag{Name: "eps", Usage: "prove or refute that the error is at most `E`"},
			tolFlag("1e-3"),
			jsonFlag(),
		},
		Action: certify,
	})
}

func certify(c *cli.Context) (err error) {
	options := supnorm.Options{Threads: threads()}
	if options.Eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return err
	}
	if options.Eps == nil || c.IsSet("tol") {
		if options.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
			return err
		}
	}
	var problem supnorm.Problem
	if problem.Domain, err = readDomain(c); err != nil {
		return err
	}
	if problem.Network, err = readNetwork(c.Args().First()); err != nil {
		return err
	}
	if problem.Target, err = readTarget(c, problem.Network.Inputs()); err != nil {
		return err
	}

	var erase func()
	options.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	result, err := supnorm.Certify(c.Context, problem, options)
	if err != nil {
		return err
	}
	asked := question{c.String("target"), problem.Domain.String(), options.Eps, options.Tol}
	return printAnswer(c, newSupAnswer(asked, problem.Network, result), statusOf(result.Verdict))
}
