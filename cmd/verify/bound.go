package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	boundExample = "verify bound --act elu --eps 0.3 --interval -9,inf"
	// networkExample makes the file that the examples of the other commands read.
	networkExample = boundExample + " --out net.json"
)

func init() { register(boundCommand) }

func boundCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "bound",
		Usage:     "build a width-1 network for an activation and certify its error",
		UsageText: "verify bound --act A --eps E --interval I [--target T] [--depth N] [--method paper|compact] [--out FILE]",
		Description: `Builds the width-1 network of Yang, Zhou and Zhou that imitates T with the
activation A, encloses its error on I, and decides whether that is at most E.

Example:
  ` + boundExample,
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "act", Required: true,
				Usage: "the activation `A`; without its parameter, each layer chooses its own",
			},
			&cli.StringFlag{Name: "eps", Required: true, Usage: "build for, and claim, an error of at most `E`"},
			domainFlag("the interval `I`, such as -9,inf or '[-1,1]'"),
			&cli.StringFlag{
				Name: "target", Usage: "the activation `T` to imitate",
				DefaultText: "leakyrelu:0.1, or relu for celu and softplus",
			},
			&cli.StringFlag{Name: "depth", Usage: "use `N` hidden layers", DefaultText: "the construction's own count"},
			&cli.StringFlag{
				Name: "method", Value: "paper", DefaultText: "paper",
				Usage: "`M` is paper for the printed construction, compact for the fewest layers",
			},
			&cli.StringFlag{Name: "out", Usage: "write the network to `FILE` (.json, .onnx or .c)"},
			tolFlag("1e-12"),
			certificateFlag(),
			resumeFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: bound,
	})
}

func bound(c *cli.Context) error {
	request, err := readBoundRequest(c)
	if err != nil {
		return err
	}
	out, plot, rec, err := readOutputs(c, request.Domain, request.Act.Kind)
	if err != nil {
		return err
	}
	request.Record = rec.recording

	var erase func()
	request.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	result, err := construct.Bound(c.Context, request)
	if err != nil {
		return err
	}
	if result.Incomplete {
		out = ""
	}
	target := cmp.Or(c.String("target"), result.Target.String())
	asked := question{target: target, domain: request.Domain.String(), eps: request.Eps, tol: request.Tol}
	net, certified := result.Network, &result.Result
	if out != "" {
		problem := supnorm.Problem{Network: net, Target: result.Target, Domain: request.Domain}
		rule := builtRule(c.Context, request, result)
		if net, certified, err = deliver(c, out, problem, asked, certified, rule); err != nil {
			return err
		}
	}
	a := newSupAnswer(asked, net, certified)
	a.Construction, a.Out = result.Construction, filesOf(c.Context).ifWritten(out)
	rec.finish(c.Context, certified, a)
	drawn := supnorm.Problem{Network: net, Target: result.Target, Domain: request.Domain}
	plot.comparison(c.Context, picture.Comparison{Problem: drawn, Eps: request.Eps}, certified, a)
	return printAnswer(c, a, statusOf(certified.Verdict))
}

func readBoundRequest(c *cli.Context) (r construct.BoundRequest, err error) {
	r.Threads = threads()
	if r.Act, err = parseFlag(c, "act", activation.ParseFamily); err != nil {
		return r, err
	}
	if r.Eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return r, err
	}
	if r.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
		return r, err
	}
	if r.Domain, err = readDomain(c); err != nil {
		return r, err
	}
	if r.Target, err = readTarget(c, 1); err != nil {
		return r, err
	}
	if r.Depth, err = parseFlag(c, "depth", parseCount); err != nil {
		return r, err
	}
	r.Method, err = parseFlag(c, "method", parseMethod)
	return r, err
}

func parseMethod(text string) (construct.Method, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "paper":
		return construct.Paper, nil
	case "compact":
		return construct.Compact, nil
	}
	return construct.Paper, fmt.Errorf("unknown method %q; give paper or compact", text)
}
