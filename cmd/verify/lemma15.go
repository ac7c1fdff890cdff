package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
)

func init() { register(lemma15Command) }

func lemma15Command() *cli.Command {
	paper := func(name, value, usage string, aliases ...string) cli.Flag {
		return &cli.StringFlag{Name: name, Aliases: aliases, Usage: usage, Value: value, DefaultText: value}
	}
	return limited(&cli.Command{
		Name:      "lemma15",
		Usage:     "prove how close a width-1 LeakyReLU network can get to another LeakyReLU",
		UsageText: "verify lemma15 [--slope B] [--target-slope A] [--interval I] [--depth N] [--eps E] [--out FILE]",
		Description: `Finds the least distance on I from LeakyReLU_A to the width-1 networks with N
hidden layers of LeakyReLU_B, a network that attains it, and a proof in exact
arithmetic that none is closer. The defaults are Lemma 15 of Yang, Zhou and Zhou.

Example:
  verify lemma15 --target-slope 0.3 --eps 0.07`,
		Flags: []cli.Flag{
			paper("slope", "0.1", "the slope `B` of the network's LeakyReLU"),
			paper("target-slope", "0.2", "the slope `A` of the target"),
			paper("domain", "[-1,1]", "the interval `I`, such as -9,inf or '[-1,1]'", "interval"),
			paper("depth", "1", "use `N` hidden layers"),
			&cli.StringFlag{Name: "eps", Usage: "claim a distance of at least `E`", DefaultText: "claim a positive one"},
			&cli.StringFlag{Name: "out", Usage: "write the best network to `FILE` (.json or .onnx)"},
			&cli.BoolFlag{Name: "cases", Usage: "list the cases of the proof past depth 1 too", DisableDefaultText: true},
			tolFlag("1e-12"),
			certificateFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: lemma15,
	})
}

func lemma15(c *cli.Context) error {
	request, err := readLemma15Request(c)
	if err != nil {
		return err
	}
	out, err := parseNetworkOutput(c)
	if err != nil {
		return err
	}
	certificatePath, err := parseOutput(c, "certificate")
	if err != nil {
		return err
	}
	plot, err := readPlot(c, nil)
	if err != nil {
		return err
	}
	result, err := lemmas.Lemma15(c.Context, request)
	if err != nil {
		return err
	}
	free, err := lemmas.FreeSlopes(c.Context, request)
	if err != nil {
		return err
	}
	a := newLemma15Answer(request, result)
	a.FreeSlopes = distanceEnclosure(free.Upper, free.Upper, request).Upper
	if request.Depth == 1 || c.Bool("cases") {
		a.Cases = result.Cases()
	}
	if out != "" {
		upper, err := writeBestNetwork(context.WithoutCancel(c.Context), out, request, result)
		if err != nil {
			return err
		}
		if a.Out = filesOf(c.Context).ifWritten(out); a.Out != "" {
			a.OutUpper = upper
		}
	}
	if certificatePath != "" {
		file := certificateFile{kind: certificate.KindFit, claim: certificate.FitClaim{Claim: result.Claim, Eps: a.Eps}, proof: result.Proof}
		file.unfinished = result.Reason != ""
		a.Certificate = file.write(c.Context, certificatePath)
	}
	plot.bestFit(c.Context, request, result, a)
	return printAnswer(c, a, statusOf(result.Verdict))
}

func readLemma15Request(c *cli.Context) (r lemmas.Request, err error) {
	if r.Slope, err = parseFlag(c, "slope", number.ParseRat); err != nil {
		return r, err
	}
	if r.TargetSlope, err = parseFlag(c, "target-slope", number.ParseRat); err != nil {
		return r, err
	}
	if r.Depth, err = parseFlag(c, "depth", parseCount); err != nil {
		return r, err
	}
	if r.Eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return r, err
	}
	if r.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
		return r, err
	}
	r.Domain, err = readDomain(c)
	return r, err
}

// writeBestNetwork returns a bound on the distance of what it wrote, if that had to be rounded.
func writeBestNetwork(ctx context.Context, path string, request lemmas.Request, result *lemmas.Result) (string, error) {
	if !isONNX(path) {
		return "", writeNetwork(ctx, path, result.Network, fittedRule(ctx, result))
	}
	rounded, _, err := onnx.Round(result.Network)
	if err != nil {
		return "", err
	}
	distance, err := result.DistanceOf(ctx, rounded)
	if err != nil {
		return "", err
	}
	return roundedDistance(distance, distance, request).Upper, writeNetwork(ctx, path, rounded, fittedRule(ctx, result))
}

type lemma15Answer struct {
	fitAnswer
	Network     [][2]string    `json:"network"`
	Alternation []lemma15Point `json:"alternation"`
	FreeSlopes  string         `json:"free_slopes"`
	Cells       int            `json:"cells"`
	Cases       []lemmas.Case  `json:"cases,omitempty"`
	Paper       *lemmas.Audit  `json:"paper,omitempty"`
	Reason      string         `json:"reason,omitempty"`
	Out         string         `json:"out,omitempty"`
	OutUpper    string         `json:"out_upper,omitempty"`
	Certificate string         `json:"certificate,omitempty"`

	result *lemmas.Result
}

type lemma15Point struct {
	X     string `json:"x"`
	Error string `json:"error"`
}

func newLemma15Answer(request lemmas.Request, result *lemmas.Result) *lemma15Answer {
	a := &lemma15Answer{
		fitAnswer: fitAnswer{
			Verdict: result.Verdict, enclosure: distanceEnclosure(result.Lower, result.Upper, request),
			Slope: number.FormatDecimal(request.Slope), TargetSlope: number.FormatDecimal(request.TargetSlope),
			Domain: result.Claim.Interval, Width: 1, Depth: request.Depth,
		},
		Network: result.Proof.Witness, Alternation: []lemma15Point{}, Cells: len(result.Proof.Cells),
		Paper: result.Audit(), Reason: string(result.Reason), result: result,
	}
	if request.Eps != nil {
		a.Eps = number.FormatDecimal(request.Eps)
	}
	for _, v := range result.Alternation() {
		a.Alternation = append(a.Alternation, lemma15Point{v.X.String(), v.Y.String()})
	}
	return a
}

// distanceEnclosure prints bounds that may be surds, or nil for infinity.
func distanceEnclosure(lower, upper *fit.Surd, request lemmas.Request) enclosure {
	e := roundedDistance(lower, upper, request)
	switch {
	case lower == nil:
		e.Exact = fit.Infinite
	case upper != nil && lower.Cmp(*upper) == 0:
		value, _, root := lower.Parts()
		if root == nil {
			return exactEnclosure(value)
		}
		e.Exact, e.decimal = lower.String(), lower.Enclose(64).Lo().Text('g', 12)
	}
	return e
}

// roundedDistance rounds outward, keeping enough digits that the printed numbers show the verdict.
func roundedDistance(lower, upper *fit.Surd, request lemmas.Request) enclosure {
	var e enclosure
	e.Lower, e.Upper = certificate.Question{Eps: request.Eps, Tol: request.Tol}.RoundSurds(lower, upper)
	return e
}
