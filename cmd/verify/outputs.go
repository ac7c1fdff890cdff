package main

import (
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/expr"
)

// readOutputs reads --out, --plot and --certificate for a command that builds a network.
// The domain is for [readPlot].
func readOutputs(c *cli.Context, domain *expr.Domain) (out string, plot plotFile, rec *recorder, err error) {
	if out, err = parseNetworkOutput(c); err != nil {
		return out, plot, nil, err
	}
	if plot, err = readPlot(c, domain); err != nil {
		return out, plot, nil, err
	}
	if rec, err = readRecorder(c); err != nil {
		return out, plot, nil, err
	}
	rec.builds, rec.out = true, out
	return out, plot, rec, nil
}
