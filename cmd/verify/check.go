package main

import (
	"errors"
	"fmt"
	"io"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

var _ = register(checkCommand)

func checkCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "check",
		Usage:     "prove a certificate's claim again, in big floats and rationals only",
		UsageText: "verify check CERT",
		ArgsUsage: "CERT",
		Description: `Replays the proof that --certificate wrote, trusting nothing in it, and prints
the statement that it proved. A sound certificate exits as its own verdict
does. One that does not establish its claim is invalid, and exits with 2.

Example:
  ` + boundExample + ` --certificate proof.json
  verify check proof.json`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: check,
	})
}

func check(c *cli.Context) error {
	path := c.Args().First()
	file, err := certificate.ReadFile(path)
	if err != nil {
		return err
	}
	var a answer
	var code status
	switch file.Kind {
	case certificate.KindSup:
		a, code, err = checkSup(c, file)
	case certificate.KindFit:
		a, code, err = checkFit(c, file)
	case certificate.KindCrossing:
		a, code, err = checkCrossing(c, file)
	default:
		err = fmt.Errorf("the certificate's kind %s is unknown; use the program that wrote it", number.Quote(string(file.Kind)))
	}
	if invalid, ok := errors.AsType[*certificate.InvalidError](err); ok {
		a, code = &verdictOnly{"invalid", invalid.Reason}, fail(c.App.ErrWriter, fmt.Errorf("%s: invalid certificate: %w", path, err))
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return printAnswer(c, a, code)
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

func checkSup(c *cli.Context, file *certificate.File) (answer, status, error) {
	sup, err := file.Sup()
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
		statement = &certificate.Statement{Problem: statement.Problem, Eps: statement.Eps, Lower: new(big.Rat)}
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
		Target: oneLine(sup.Claim.Target), Domain: s.Domain.String(), Method: sup.Proof.Method.Description(),
	}
	switch {
	case s.Unbounded:
		a.Exact = "inf"
	case s.Upper != nil && s.Upper.Cmp(s.Lower) == 0:
		a.enclosure = exactEnclosure(s.Upper)
	case s.Upper != nil:
		a.Upper = oneLine(sup.Claim.Upper)
	}
	if s.Eps != nil {
		a.Eps = number.FormatDecimal(s.Eps)
	}
	return a
}
