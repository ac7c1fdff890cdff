package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/internal/promise"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

const cArithmetic = "The upper bound includes the allowance, and so covers the C code; " +
	"the lower bound is for real arithmetic."

func isC(path string) bool { return hasExtension(path, ".c") }

// runsInFloat32 reports whether a promise about the file must cover rounding.
func runsInFloat32(path string) bool { return isONNX(path) || isC(path) }

// deliverC is [deliver] for C, which takes any graph. The result has an allowance even without an eps.
// missed says that the run fell short of a goal which the known bounds do not show.
func deliverC(
	c *cli.Context, path string, q question, problem supnorm.Problem, known *supnorm.Result, missed bool,
) (*supnorm.Result, error) {
	options, erase := deliveryOptions(c, q.eps)
	defer erase()
	result, err := promise.InC(c.Context, problem, known, options)
	if err != nil {
		return nil, undelivered(path, err, known, q.eps)
	}
	keep := keepC(missed || statusOf(result.Verdict) != statusOK)
	return result, writeC(c, path, problem.Network, keep, statementInC(q, result)...)
}

// keepC keeps any earlier file if the run missed its goal.
func keepC(missed bool) reasonToKeep {
	if !missed {
		return nil
	}
	return func(string) string {
		return "this run did not reach its goal, and C is not read back to compare the two"
	}
}

// statementInC says what is proved of the code.
func statementInC(q question, result *supnorm.Result) []string {
	if result.Allowance.Bound == nil {
		return []string{"No bound is proved: on " + q.domain + " this code may overflow or give NaN, or the time ran out."}
	}
	bound := supEnclosure(result, q.eps, q.tol).Upper
	if q.eps != nil {
		bound = number.FormatDecimal(q.eps)
	}
	statement := []string{
		"Domain: " + q.domain,
		"Proved by minwidth: on the domain, rounding moves no output of the network by more than " +
			result.Allowance.String() + ", the allowance.",
	}
	if !result.Upper.IsInf() {
		statement = append(statement,
			"Target: "+q.target, "Proved with the allowance: each output is within "+bound+" of the target.")
	}
	return statement
}

func writeC(c *cli.Context, path string, net graph.Function, keep reasonToKeep, statement ...string) error {
	name, _ := c99.NameOf(path) // Source refuses a bad one
	source, err := c99.Source(net, name, statement...)
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return filesOf(c.Context).write(path, keep, func(path string) error { return atomicfile.Write(path, source) })
}

// copyToC writes any graph as it is, and bounds how far the code is from it if there is a domain.
func (r conversionRequest) copyToC(c *cli.Context, net graph.Function) error {
	if r.domain == nil {
		if err := writeC(c, r.out, net, nil, "No bound is proved, because no domain was given."); err != nil {
			return err
		}
		return printAnswer(c, unboundedCopy{net.Width(), net.Depth(), r.out}, statusOK)
	}
	if _, err := c99.Lower(net); err != nil {
		return fmt.Errorf("%s was not written: %w", r.out, err)
	}
	options := supnorm.Options{Eps: r.eps, Threads: threads()}
	if r.rec.recording != nil {
		options.Record = new(supnorm.Recording)
	}
	problem := supnorm.Problem{Network: net, Against: net, Domain: r.domain}
	result, err := supnorm.Certify(c.Context, problem, options)
	if err != nil {
		return err
	}
	if result, err = deliverC(c, r.out, r.question(), problem, result, false); err != nil {
		return err
	}
	a := newSupAnswer(r.question(), net, result)
	a.Out = filesOf(c.Context).ifWritten(r.out)
	r.rec.finish(c.Context, result, a)
	return printAnswer(c, a, statusOf(result.Verdict))
}

// unboundedCopy tells of C code about which nothing is proved.
type unboundedCopy struct {
	Width int    `json:"width"`
	Depth int    `json:"depth"`
	Out   string `json:"out"`
}

func (a unboundedCopy) writeText(w io.Writer) {
	fmt.Fprintf(w, "written: %s\n", printable(a.Out))
	writeRow(w, "network", fmt.Sprintf("width %d, depth %d", a.Width, a.Depth))
	fmt.Fprintln(w, "No bound is proved for the C code; give --domain for one.")
}
