package main

import (
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// readOutputs reads --out, --plot and --certificate for a command that builds a network
// out of one kind of activation.
// The domain is for [readPlot].
func readOutputs(
	c *cli.Context, domain *expr.Domain, kind activation.Kind,
) (out string, plot plotFile, rec *recorder, err error) {
	if out, err = parseDeliveredOutput(c); err != nil {
		return out, plot, nil, err
	}
	if plot, err = readPlot(c, domain); err != nil {
		return out, plot, nil, err
	}
	if rec, err = readRecorder(c); err != nil {
		return out, plot, nil, err
	}
	rec.builtFrom, rec.out = &kind, out
	return out, plot, rec, nil
}
