package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
)

func init() { register(checkCommand) }

func checkCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "check",
		Usage:     "prove a certificate's claim again, in big floats and rationals only",
		UsageText: "verify check CERT [--net NET] [--against NET2] [--float64] [--rocq FILE.v]",
		ArgsUsage: "CERT",
		Description: `Replays the proof that --certificate wrote, trusting nothing in it, and prints
the statement that it proved. A sound certificate exits as its own verdict
does. One that does not establish its claim is invalid, and exits with 2.

Example:
  ` + boundExample + ` --certificate proof.json
  verify check proof.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "net", Usage: "also confirm that the claim is about the network in `NET`"},
			&cli.StringFlag{Name: "against", Usage: "also confirm that the second, or original, network is `NET2`"},
			&cli.BoolFlag{Name: "float64", Usage: "replay cells in portable float64, far more quickly", DisableDefaultText: true},
			&cli.StringFlag{Name: "rocq", Usage: "also write the claim as a theorem for Rocq (Coq) to `FILE.v`"},
			jsonFlag(),
		},
		Action: check,
	})
}

func check(c *cli.Context) error {
	type outcome struct {
		answer
		status
		export *export
	}
	theoremPath, err := parseOutput(c, "rocq", checkRocqName)
	if err != nil {
		return err
	}
	// The deadline holds even while a checker reads a long claim, or takes a long step.
	path := c.Args().First()
	o, err := readInTime(c.Context, func(path string) (o outcome, err error) {
		options, err := readNamedNetworks(c)
		if err != nil {
			return o, err
		}
		file, err := certificate.ReadFile(path)
		if err != nil {
			return o, err
		}
		options.Threads = threads()
		if c.Bool("float64") {
			options.Float64 = supnorm.PortableFloat64()
		}
		if line := newProgressLine(c.App.ErrWriter); line != nil {
			defer line.erase()
			options.Progress = func(done, total int64) {
				line.report(checkProgress(done, total, time.Since(line.start), c.Bool("float64")))
			}
		}
		report, err := certificate.Check(c.Context, file, options)
		if err != nil {
			return o, fmt.Errorf("%s: %w", path, err)
		}
		o = outcome{answer: reportAnswer(report, options), status: statusOf(report.Conclusion())}
		if theoremPath != "" {
			o.export = newExport(c.Context, file, report)
		}
		return o, nil
	}, path)
	if invalid, ok := errors.AsType[*certificate.InvalidError](err); ok {
		o.answer = &verdictOnly{"invalid", invalid.Reason}
		o.status = fail(c.App.ErrWriter, fmt.Errorf("%s: invalid certificate: %w", printable(path), invalid))
	} else if err != nil {
		return err
	}
	if o.export != nil {
		o.answer = o.export.write(c.Context, theoremPath, o.answer)
	}
	return printAnswer(c, o.answer, o.status)
}

// checkProgress says how long the rest of the cells take, at the pace so far.
func checkProgress(done, total int64, elapsed time.Duration, inFloat64 bool) string {
	const worthAHint = 5 * time.Second
	if total == 0 {
		return "checking"
	}
	text := fmt.Sprintf("%d of %d cells", done, total)
	left := time.Duration(float64(elapsed) * float64(total-done) / float64(max(done, 1)))
	if done > 0 {
		text += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	if !inFloat64 && left >= worthAHint {
		text += "; --float64 is far quicker"
	}
	return text
}

// readNamedNetworks reads --net and --against.
func readNamedNetworks(c *cli.Context) (options certificate.Options, err error) {
	if c.IsSet("net") {
		if options.Net, err = parseNetwork(c, "net"); err != nil {
			return options, err
		}
	}
	if c.IsSet("against") {
		options.Against, err = parseNetwork(c, "against")
	}
	return options, err
}

// reportAnswer lays a report out as the command that wrote the certificate does.
func reportAnswer(report certificate.Report, options certificate.Options) answer {
	switch r := report.(type) {
	case *certificate.SupReport:
		a := claimAnswer(r.Sup, r.Statement)
		a.Reason, a.Checked = string(r.Reason), r.Checked
		if options.Float64 != nil && r.Sup.Proof.Method == certificate.Subdivision {
			a.Method = "a bound on each cell, in portable float64 or else in big floats"
		}
		return a
	case *certificate.ClaimsReport:
		return &claimsAnswer{ClaimsReport: r}
	case *certificate.FitReport:
		return newFitAnswer(r)
	case *certificate.CrossingReport:
		return newCrossingAnswer(r)
	case *certificate.TurnReport:
		return turnAnswer{r}
	}
	return plainAnswer{report}
}

// plainAnswer is a report that lays itself out.
type plainAnswer struct{ report certificate.Report }

func (a plainAnswer) MarshalJSON() ([]byte, error) { return json.Marshal(a.report) }

func (a plainAnswer) writeText(w io.Writer) {
	for line := range strings.SplitSeq(fmt.Sprintf("%s: %v", a.report.Conclusion(), a.report), "\n") {
		fmt.Fprintln(w, printable(line))
	}
}

// verdictOnly is the answer of a check that proved nothing.
type verdictOnly struct {
	Verdict supnorm.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
}

func (a *verdictOnly) writeText(w io.Writer) { fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.Reason) }

// claimAnswer states a certificate's claim with the digits that it has.
func claimAnswer(sup *certificate.Sup, s *certificate.Statement) *supAnswer {
	a := &supAnswer{
		Verdict: s.Verdict(), enclosure: enclosure{Lower: oneLine(sup.Claim.Lower), Upper: "inf"},
		Witness: texts(s.Witness), WitnessEnd: texts(s.WitnessEnd),
		Width: s.Network.Width(), Depth: s.Network.Depth(),
		Target: statedTarget(sup.Claim.Target, s.Target), Domain: s.Domain.String(), Method: sup.Proof.Method.Description(),
	}
	switch {
	case s.Unbounded:
		a.Exact = "inf"
	case s.Upper != nil && s.Allowance == nil && s.Upper.Cmp(s.Lower) == 0:
		a.enclosure = exactEnclosure(s.Upper)
	case s.Upper != nil:
		a.Upper = oneLine(sup.Claim.Upper)
	}
	if s.Eps != nil {
		a.Eps = number.FormatDecimal(s.Eps)
	} else {
		a.Tol = number.FormatDecimal(s.Tolerance())
	}
	if s.Allowance != nil {
		a.Allowance, a.Arithmetic = number.FormatDecimal(s.Allowance), s.Arithmetic
	}
	if s.Margin == taylor.ThinMargin {
		a.Method += "; float32 by the first release's table, whose margin is less than two"
	}
	if s.Against != nil {
		a.Target = fmt.Sprintf("the certificate's other network, of width %d and depth %d", s.Against.Width(), s.Against.Depth())
	}
	if s.BothFloat32 {
		a.Target += ", in float32 too"
	} else if s.Against != nil && s.Allowance != nil {
		a.Target += ", in real arithmetic"
	}
	return a
}

// statedTarget is a certificate's target as it is written or, if that could be misread, as it was read.
func statedTarget(text string, target *expr.Program) string {
	if target != nil {
		if _, err := expr.ParseTarget(text, target.Inputs); err != nil {
			return target.String()
		}
	}
	return oneLine(text)
}
