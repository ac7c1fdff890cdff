package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

func init() { register(evalCommand) }

func evalCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "eval",
		Usage:     "enclose the outputs of a network at a point",
		UsageText: "verify eval NET --at X1,X2,... [--tol R]",
		ArgsUsage: "NET",
		Description: `Prints each output as a fraction where it is rational, and otherwise between
two decimals.

Example:
  ` + networkExample + `
  verify eval net.json --at -7`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "at", Required: true, Usage: "the point `X1,X2,...`, such as 0.5,-pi/2"},
			tolFlag("1e-17"),
			jsonFlag(),
		},
		Action: eval,
	})
}

type evalAnswer struct {
	Outputs []enclosure `json:"outputs"`
	Reason  string      `json:"reason,omitempty"`
	At      []string    `json:"at"`
}

func eval(c *cli.Context) error {
	point, err := parseFlag(c, "at", expr.ParsePoint)
	if err != nil {
		return err
	}
	tol, err := parseFlag(c, "tol", parseTol)
	if err != nil {
		return err
	}
	net, err := readNetwork(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	// Spare bits leave room for rounding to decimals.
	values, err := net.At(c.Context, point, uint(number.ToleranceBits(tol))+16)
	a := evalAnswer{At: texts(point)}
	if err != nil {
		if c.Err() == nil {
			return err
		}
		// Nothing is known, and the whole line is a true enclosure.
		a.Reason = "interrupted, or out of time"
		values = slices.Repeat([]expr.Value{{Enclosure: interval.New(64).SetEntire()}}, net.Outputs())
	}
	for k, value := range values {
		if value.Enclosure.IsEmpty() {
			return fmt.Errorf("output %d of the network is undefined at %s", k+1, describePoint(a.At))
		}
		output := roundedEnclosure(value.Enclosure.Lo(), value.Enclosure.Hi(), number.DigitsFor(tol))
		if value.Exact != nil {
			output = exactEnclosure(value.Exact)
		} else if a.Reason == "" && !value.Enclosure.Defined() {
			a.Reason = "a value is undefined, or too nearly so to tell"
		} else if !value.Enclosure.IsBounded() {
			a.Reason = cmp.Or(a.Reason, "a value is beyond the range of the arithmetic")
		}
		a.Outputs = append(a.Outputs, output)
	}
	if a.Reason != "" {
		return printAnswer(c, a, statusUndecided)
	}
	return printAnswer(c, a, statusOK)
}

func (a evalAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "the outputs at %s\n", describePoint(a.At))
	for i, output := range a.Outputs {
		fmt.Fprintf(w, "  %s\n", output.statement("y"+strconv.Itoa(i+1)))
	}
	writeRow(w, "stopped", a.Reason)
	fmt.Fprintln(w, realArithmetic)
}
