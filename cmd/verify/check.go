package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"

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
		UsageText: "verify check CERT [--net NET] [--against NET2]",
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
			jsonFlag(),
		},
		Action: check,
	})
}

func check(c *cli.Context) error {
	type outcome struct {
		answer
		status
	}
	// The deadline holds even while a checker reads a long claim, or takes a long step.
	path := c.Args().First()
	o, err := readInTime(c.Context, func(path string) (o outcome, err error) {
		named, err := readNamedNetworks(c)
		if err != nil {
			return o, err
		}
		file, err := certificate.ReadFile(path)
		if err != nil {
			return o, err
		}
		if o.answer, o.status, err = checkKind(c, file, named); err != nil {
			return o, fmt.Errorf("%s: %w", path, err)
		}
		return o, nil
	}, path)
	if invalid, ok := errors.AsType[*certificate.InvalidError](err); ok {
		o = outcome{&verdictOnly{"invalid", invalid.Reason}, fail(c.App.ErrWriter, fmt.Errorf("%s: invalid certificate: %w", printable(path), invalid))}
	} else if err != nil {
		return err
	}
	return printAnswer(c, o.answer, o.status)
}

// checkKind also confirms that the claim is about the named networks.
func checkKind(c *cli.Context, file *certificate.File, named namedNetworks) (answer, status, error) {
	switch file.Kind {
	case certificate.KindSup:
		return checkSup(c, file, named)
	case certificate.KindFit:
		return checkFit(c, file, named)
	case certificate.KindCrossing:
		return checkCrossing(c, file, named)
	case certificate.KindTurn:
		return checkTurn(file, named)
	}
	return nil, 0, fmt.Errorf("the certificate's kind %s is unknown; use the program that wrote it", number.Quote(string(file.Kind)))
}

const reasonUnchecked = "the check was stopped before its end; give it a longer --timeout"

// verdictOnly is the answer of a check that proved nothing.
type verdictOnly struct {
	Verdict supnorm.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
}

func (a *verdictOnly) writeText(w io.Writer) { fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.Reason) }

// unproved is the outcome when a checker that does not tell damage from a gap returns an error.
func unproved(c *cli.Context, err error) (answer, status, error) {
	if errors.Is(err, c.Err()) {
		return &verdictOnly{supnorm.Undecided, reasonUnchecked}, statusUndecided, nil
	}
	return nil, 0, &certificate.InvalidError{Reason: err.Error()}
}

func checkSup(c *cli.Context, file *certificate.File, named namedNetworks) (answer, status, error) {
	sup, err := file.Sup()
	if err == nil {
		err = cmp.Or(named.confirm(sup.Claim.Network, sup.Claim.Against), named.confirmFloat32(&sup.Claim))
	}
	if err != nil {
		return nil, 0, err
	}
	options := certificate.Options{Threads: threads()}
	update, erase := watchProgress(c.App.ErrWriter)
	defer erase()
	if update != nil {
		options.Progress = func(done, total int64) {
			update(supnorm.Progress{Lower: new(big.Float), Upper: new(big.Float).SetInf(false), Boxes: done, Open: total - done})
		}
	}
	statement, err := sup.Check(c.Context, options)
	stopped := err != nil && errors.Is(err, c.Err())
	if stopped {
		statement = &certificate.Statement{
			Problem: statement.Problem, Against: statement.Against, Finding: certificate.Finding{Eps: statement.Eps, Tol: statement.Tol, Lower: new(big.Rat)},
		}
		sup.Claim.Lower, sup.Proof.Method = "0", certificate.None
	} else if err != nil {
		return nil, 0, err
	}
	a := claimAnswer(sup, statement)
	if stopped {
		a.Reason = reasonUnchecked
	} else if a.Verdict == supnorm.Undecided {
		a.Reason = "the certificate is sound, but its bounds do not decide the question"
	}
	return a, statusOf(a.Verdict), nil
}

// claimAnswer states a certificate's claim with the digits that it has.
func claimAnswer(sup *certificate.Sup, s *certificate.Statement) *supAnswer {
	a := &supAnswer{
		Verdict: s.Verdict(), enclosure: enclosure{Lower: oneLine(sup.Claim.Lower), Upper: "inf"},
		Witness: texts(s.Witness), Width: s.Network.Width(), Depth: s.Network.Depth(),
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
		a.Allowance = number.FormatDecimal(s.Allowance)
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
