package main

import (
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/supnorm"
)

func init() { register(certifyCommand) }

func certifyCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "certify",
		Usage:     "enclose the largest error of a network against a target or another network",
		UsageText: "verify certify NET (--target T | --against NET2) --domain D [--where C]... [--eps E] [--rel R] [--tol R] [--float32]",
		ArgsUsage: "NET",
		Description: `Encloses the sup over D of the largest |NET - T| among the outputs, and gives a
point where the error is at least the lower bound. With --eps it stops once
the claim is decided, unless --tol is given too. With --against, T is another
network. With --float32, an allowance for rounding is added to the upper bound.
With --rel, or an E for each output, each output gets its own verdict.

Example:
  ` + networkExample + `
  verify certify net.json --target leakyrelu:0.1 --domain -12,inf --eps 0.3`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target", Usage: targetUsage},
			againstFlag(),
			targetDomainFlag("the domain `D`, such as -9,inf or '[-1,1]x[0,2]' or '[-1,1]^3' or disk"),
			whereFlag(),
			&cli.StringFlag{Name: "eps", Usage: "prove or refute that the error is at most `E`; 'E1;E2' gives one for each output"},
			relFlag(),
			tolFlag("1e-3"),
			float32Flag(),
			certificateFlag(),
			resumeFlag(),
			shardFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: certify,
	})
}

func certify(c *cli.Context) (err error) {
	if err := checkComparison(c); err != nil {
		return err
	}
	if asksForBudget(c) {
		return certifyBudget(c)
	}
	options := supnorm.Options{Threads: threads(), Float32: c.Bool("float32")}
	if options.Eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return err
	}
	if options.Eps == nil || c.IsSet("tol") {
		if options.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
			return err
		}
	}
	rec, err := readRecorder(c)
	if err != nil {
		return err
	}
	options.Record = rec.recording
	s, err := readSubject(c)
	if err != nil {
		return err
	}
	if options.Float32 {
		if err := s.refuseUncovered(c); err != nil {
			return err
		}
	}
	plot, err := readPlot(c, s.Domain)
	if err != nil {
		return err
	}

	var erase func()
	options.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	found, err := supnorm.Certify(c.Context, s.Problem, options)
	if err != nil {
		return err
	}
	asked := question{target: s.name, domain: s.Domain.String(), eps: options.Eps, tol: options.Tol}
	a := newSupAnswer(asked, s.Network, found)
	a.showWorst(s.WorstOutput(c.Context, found), s.Network.Outputs())
	rec.finish(c.Context, found, a)
	plot.comparison(c.Context, picture.Comparison{Problem: s.Problem, Other: s.Against, Eps: options.Eps}, found, a)
	return printAnswer(c, a, statusOf(found.Verdict))
}
