package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func init() { register(approximateCommand) }

func approximateCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "approximate",
		Usage:     "build a minimum-width network for a function and certify its error",
		UsageText: "verify approximate --target T --domain D [--where C]... --act A --eps E [--rel R] [--width W] [--out FILE]",
		Description: `Builds a network within E of T on D, names the route that it took, and certifies
the very network that it writes. Unless that is proved, it writes nothing, and
gives the reason and the nearest request that works.

Example:
  verify approximate --target 'sin(5*x)' --domain -1,1 --act relu --eps 0.01 --out sine.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target", Required: true, Usage: targetUsage},
			targetDomainFlag("the bounded domain `D`, such as -1,1 or '[-1,1]x[0,2]' or disk"),
			whereFlag(),
			&cli.StringFlag{
				Name: "act", Required: true,
				Usage: "the activation `A`; without its parameter, each layer chooses a positive one",
			},
			&neededFlag{&cli.StringFlag{
				Name: "eps", Usage: "build for, and claim, an error of at most `E`; 'E1;E2' gives one for each output",
			}, "rel="},
			relFlag(),
			&cli.StringFlag{
				Name: "width", Usage: "use `W` neurons in each hidden layer",
				DefaultText: "the least with a route for every target",
			},
			&cli.BoolFlag{
				Name: "no-fits", Usage: "take only constructions, and no training or fit of hinges", DisableDefaultText: true,
			},
			&cli.StringFlag{Name: "out", Usage: "write the network to `FILE` (.json, .onnx or .c)"},
			certificateFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: approximateTarget,
	})
}

func approximateTarget(c *cli.Context) error {
	request, err := readApproximateRequest(c)
	if err != nil {
		return err
	}
	out, plot, rec, err := readOutputs(c, request.Domain, request.Act.Kind)
	if err != nil {
		return err
	}
	request.Float32, request.Record = runsInFloat32(out), rec.recording != nil

	var erase func()
	request.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	result, err := approximate.Build(c.Context, request)
	if err != nil {
		return err
	}
	asked := askedOf(c, request.Domain, request.Eps, nil, request.Budget)
	net, bounds := result.Network, &result.Result
	if net == nil {
		return reportUnbuilt(c, asked, len(request.Target.Outputs), result, plot, rec)
	}
	if out != "" && bounds.Verdict == supnorm.Proved {
		if net, bounds, err = deliver(c, out, result.Problem, asked, bounds, nil); err != nil {
			return err
		}
	}
	a := &approximateAnswer{supAnswer: newSupAnswer(asked, net, bounds), Advice: result.Advice}
	a.Construction, a.LargestWeight = result.Route, strings.TrimPrefix(net.LargestWeight().String(), "-")
	if bounds.Verdict != supnorm.Proved {
		a.Width = result.Width
	}
	if bounds.Verdict == supnorm.Proved {
		a.Out = out
	}
	rec.finishApproximation(c, asked, result, bounds, a.supAnswer)
	drawn := supnorm.Problem{Network: net, Target: request.Target, Domain: request.Domain}
	a.showWorst(drawn.WorstOutput(c.Context, bounds), net.Outputs())
	plot.comparison(c.Context, picture.Comparison{Problem: drawn, Eps: request.Eps}, bounds, a.supAnswer)
	return printAnswer(c, a, statusOf(bounds.Verdict))
}

// reportUnbuilt answers a request that ended without a network.
func reportUnbuilt(
	c *cli.Context, asked question, outputs int, result *approximate.Result, plot plotFile, rec *recorder,
) error {
	plot.skip(c)
	// A margin refutes a budget by exceeding the most that it allows.
	asked.eps = cmp.Or(result.Exceeded, asked.eps)
	a := newUnbuiltAnswer(asked, result)
	rec.finishApproximation(c, asked, result, &result.Result, a.supAnswer)
	if a.showBudget(asked.budget); asked.budget != nil {
		// Of several outputs, a margin does not say which fails.
		each := outputAnswer{Verdict: supnorm.Undecided, Witness: []string{}}
		each.Lower, each.Upper = "0", "inf"
		if outputs == 1 {
			each.Verdict, each.enclosure = a.Verdict, a.enclosure
		}
		a.Outputs = slices.Repeat([]outputAnswer{each}, outputs)
	}
	return printAnswer(c, a, statusOf(result.Verdict))
}

func readApproximateRequest(c *cli.Context) (r approximate.Request, err error) {
	r.Threads, r.NoFits = threads(), c.Bool("no-fits")
	if r.Act, err = parseFlag(c, "act", activation.ParseFamily); err != nil {
		return r, err
	}
	if r.Width, err = parseFlag(c, "width", parseCount); err != nil {
		return r, err
	}
	aim, err := readAim(c)
	r.Target, r.Domain, r.Eps, r.Budget = aim.target, aim.domain, aim.eps, aim.budget
	return r, err
}

// approximateAnswer describes the network that was built or, if undecided, the nearest miss.
type approximateAnswer struct {
	*supAnswer
	LargestWeight string `json:"largest_weight"`
	Advice        string `json:"advice,omitempty"`
}

func (a *approximateAnswer) writeText(w io.Writer) {
	if a.Advice == "" {
		a.supAnswer.writeText(w)
		return
	}
	nearest := fmt.Sprintf("%s at depth %d, by %s", a.statement("sup"), a.Depth, a.Construction)
	writeShortfall(w, a.supAnswer, "", a.Advice, "nearest", nearest)
}

// unbuiltAnswer has no network. Its bounds are on the error of every network of that width.
type unbuiltAnswer struct {
	*supAnswer
	Margin string `json:"margin,omitempty"`
	Class  string `json:"class,omitempty"` // the activations that a refutation covers
	Advice string `json:"advice"`
}

func newUnbuiltAnswer(q question, result *approximate.Result) *unbuiltAnswer {
	a := &unbuiltAnswer{Advice: result.Advice, Class: result.Class, supAnswer: &supAnswer{
		Verdict: result.Verdict, enclosure: enclosure{Lower: "0", Upper: "inf"}, Witness: []string{}, Width: result.Width,
		Target: oneLine(q.target), Domain: q.domain, Method: result.Method, Reason: string(result.Reason),
	}}
	if q.eps != nil {
		a.Eps = number.FormatDecimal(q.eps)
	}
	if result.Margin != nil {
		a.Margin = number.FormatRat(result.Margin)
		a.Lower = a.Margin
	}
	return a
}

func (a *unbuiltAnswer) writeText(w io.Writer) {
	margin := ""
	if a.Margin != "" {
		margin = "none is closer than " + a.Margin + ", at any depth"
	}
	writeShortfall(w, a.supAnswer, a.Class, a.Advice, "margin", margin)
}

// writeShortfall tells of a request that was not met, with one row on how far off it is.
func writeShortfall(w io.Writer, a *supAnswer, class, advice, label, distance string) {
	verb, reason := "was found", a.Reason
	if a.Verdict == supnorm.Refuted {
		verb, reason = "exists for "+class, a.Method
	}
	fmt.Fprintf(w, "%s: no network of width %d within %s of the target on %s %s\n",
		a.Verdict, a.Width, a.allowed(), a.Domain, verb)
	writeRow(w, "target", a.Target)
	writeRow(w, label, distance)
	writeRow(w, "reason", reason)
	writeRow(w, "instead", advice)
	if writeRow(w, "certificate", a.Certificate); a.Certificate == "" {
		fmt.Fprintln(w, "No file was written.")
	}
}
