package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

func init() { register(trainCommand) }

func trainCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "train",
		Usage:     "train a network on a function and certify its error",
		UsageText: "verify train --target T --domain D --width W|A..B --depth N|A..B [--act A] [--goal G | --eps E --rel R] [--optimizer lm|adam] [--seed S] [--out FILE]",
		Description: `Trains until the mean squared errors on the training and validation points are
both under G or, with --eps, until the sup error is proved to be at most E.
At the time limit it keeps the best network so far, undecided. Either way it
encloses the sup error of the network that it writes. An E below the margin
that lemma11 proves for this width is refuted at once, and nothing is trained.
Given ranges, it finds the network with the fewest parameters that succeeds.

Example:
  verify train --target rot:2 --domain disk --width 4 --depth 4 --out rot2.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target", Required: true, Usage: targetUsage},
			targetDomainFlag("the bounded domain `D`, such as -1,1 or '[-1,1]x[0,2]' or disk"),
			whereFlag(),
			&cli.StringFlag{Name: "width", Required: true, Usage: "use `W` neurons in each hidden layer; A..B searches for the fewest parameters"},
			&cli.StringFlag{Name: "depth", Required: true, Usage: "use `N` hidden layers; A..B searches for the least that succeeds"},
			&cli.StringFlag{Name: "act", Value: "elu:1", DefaultText: "elu:1", Usage: "the activation `A` of every hidden layer"},
			&cli.StringFlag{Name: "goal", DefaultText: "1e-4", Usage: "stop when both mean squared errors are under `G`"},
			&cli.StringFlag{Name: "eps", Usage: "train for the sup error instead, until it is proved at most `E` or 'E1;E2'"},
			relFlag(),
			&cli.StringFlag{
				Name: "optimizer", Value: "lm", DefaultText: "lm",
				Usage: "`O` is lm for Levenberg-Marquardt with restarts, adam for the paper's method",
			},
			&cli.StringFlag{Name: "seed", DefaultText: "0", Usage: "the whole number `S` that fixes every random choice"},
			&cli.StringFlag{Name: "starts", DefaultText: "no limit", Usage: "with lm, give up a shape after `N` starts"},
			&cli.StringFlag{Name: "steps", DefaultText: strconv.Itoa(train.MaxSteps), Usage: "with adam, give up a shape after `N` steps"},
			&cli.StringFlag{Name: "out", Usage: "write the network to `FILE` (.json, .onnx or .c)"},
			tolFlag("1e-3"),
			certificateFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: trainNetwork,
	})
}

func trainNetwork(c *cli.Context) error {
	request, err := readTrainRequest(c)
	if err != nil {
		return err
	}
	out, plot, rec, err := readOutputs(c, nil, request.Act.Kind())
	if err != nil {
		return err
	}
	request.Float32, request.Record = runsInFloat32(out), rec.recording != nil
	rec.budget = request.Budget
	if isC(out) {
		request.Arithmetic = certificate.C99
	}

	asked := askedOf(c, request.Domain, request.Eps, request.Tol, request.Budget)
	if refuted := approximate.Obstructed(c.Context, approximate.Request{
		Target: request.Target, Domain: request.Domain, Eps: request.Eps, Budget: request.Budget,
		Width: request.MaxWidth, Act: activation.Family{Kind: request.Act.Kind(), Fixed: &request.Act},
	}); refuted != nil {
		return reportUnbuilt(c, asked, len(request.Target.Outputs), refuted, plot, rec)
	}

	defer watchTraining(c.App.ErrWriter, &request)()
	result, err := train.Fit(c.Context, request)
	if err != nil {
		return err
	}
	net, bounds := result.Network, &result.Result
	problem := supnorm.Problem{Network: net, Target: request.Target, Domain: request.Domain}
	if out != "" {
		// A network that missed eps promises nothing, and is still the best so far.
		promise := asked
		if !result.Found {
			promise.eps = nil
		}
		if net, bounds, err = deliver(c, out, problem, promise, bounds, trainedRule(request, result)); err != nil {
			return err
		}
	}
	a := newTrainAnswer(newSupAnswer(asked, net, bounds), request, result)
	a.showWorst(problem.WorstOutput(c.Context, bounds), net.Outputs())
	a.Out = filesOf(c.Context).ifWritten(out)
	rec.finish(c.Context, bounds, a.supAnswer)
	plot.training(c.Context, request, result, a)
	return printAnswer(c, a, statusOf(a.Verdict))
}

func readTrainRequest(c *cli.Context) (r train.Request, err error) {
	r.Threads = threads()
	var widths, depths [2]int
	// Each line reads one flag; the first error is the one to report.
	for _, err := range []error{
		readInto(&widths, c, "width", parseCounts),
		readInto(&depths, c, "depth", parseCounts),
		readInto(&r.Act, c, "act", parseTrainedActivation),
		readInto(&r.Goal, c, "goal", parseGoal),
		readInto(&r.Tol, c, "tol", parseTol),
		readInto(&r.Optimizer, c, "optimizer", parseOptimizer),
		readInto(&r.Seed, c, "seed", parseSeed),
		readInto(&r.Starts, c, "starts", parseCount),
		readInto(&r.Steps, c, "steps", parseCount),
	} {
		if err != nil {
			return r, err
		}
	}
	r.Width, r.MaxWidth, r.MinDepth, r.MaxDepth = widths[0], widths[1], depths[0], depths[1]
	aim, err := readAim(c)
	if err != nil {
		return r, err
	}
	r.Target, r.Domain, r.Eps, r.Budget = aim.target, aim.domain, aim.eps, aim.budget
	switch {
	case c.IsSet("rel") && r.Goal != 0:
		return r, errors.New("--rel trains for a budget instead of --goal; give one of them")
	case r.HasClaim() && r.Goal != 0:
		return r, errors.New("--eps trains for the sup error instead of --goal; give one of them")
	case r.Optimizer == train.Adam && r.Starts != 0:
		return r, errors.New("adam makes one start; limit it with --steps")
	case r.Optimizer == train.LM && r.Steps != 0:
		return r, errors.New("--steps is for --optimizer adam; limit lm with --starts")
	case !r.HasClaim() && r.Goal == 0:
		r.Goal = train.DefaultGoal
	case r.HasClaim() && !c.IsSet("tol"):
		r.Tol = nil
	}
	return r, nil
}

func readInto[T any](value *T, c *cli.Context, name string, parse func(string) (T, error)) (err error) {
	*value, err = parseFlag(c, name, parse)
	return err
}

// parseCounts reads N or A..B.
func parseCounts(text string) (ends [2]int, err error) {
	least, most, isRange := strings.Cut(text, "..")
	if !isRange {
		most = least
	}
	for i, end := range []string{least, most} {
		if ends[i], err = parseCount(end); err != nil {
			return ends, fmt.Errorf("%w, or a range such as 2..8", err)
		}
	}
	return ends, nil
}

// parseTrainedActivation lets a family stand for its usual member, since training fixes one.
func parseTrainedActivation(text string) (activation.Activation, error) {
	if family, err := activation.ParseFamily(text); err == nil && family.Kind == activation.LeakyReLU && family.Fixed == nil {
		text = "leakyrelu:0.2" // as in the paper's Figure 2
	}
	return activation.Parse(text)
}

func parseGoal(text string) (float64, error) {
	exact, err := number.ParseRat(text)
	if err != nil {
		return 0, err
	}
	if goal, _ := exact.Float64(); goal > 0 {
		return min(goal, math.MaxFloat64), nil
	}
	return 0, errors.New("no loss can get under that; give a positive goal, such as 1e-4")
}

func parseOptimizer(text string) (train.Optimizer, error) {
	for _, optimizer := range []train.Optimizer{train.LM, train.Adam} {
		if strings.EqualFold(strings.TrimSpace(text), optimizer.String()) {
			return optimizer, nil
		}
	}
	return train.LM, fmt.Errorf("unknown optimizer %q; give lm or adam", text)
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a seed; give a whole number from 0 to 2^64-1", text)
	}
	return seed, nil
}

// watchTraining has the request show its progress on a terminal, and returns what erases it.
func watchTraining(stderr io.Writer, r *train.Request) (erase func()) {
	showBounds, eraseBounds := watchProgress(stderr)
	if showBounds == nil {
		return eraseBounds
	}
	line := &progressLine{terminal: stderr, columns: 80, start: time.Now()}
	r.Progress = func(p train.Progress) {
		if elapsed := time.Since(line.start); elapsed >= quietPeriod {
			eraseBounds()
			line.show(fmt.Sprintf("%v  width %d, depth %d, start %d: losses %.2e and %.2e, worst point %.3g",
				elapsed.Truncate(time.Second), p.Width, p.Depth, p.Starts, p.TrainMSE, p.ValidationMSE, p.Worst))
		}
	}
	r.Certifying = func(p supnorm.Progress) {
		line.show("")
		showBounds(p)
	}
	return func() {
		line.show("")
		eraseBounds()
	}
}
