package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/network"
)

func isProperty(path string) bool { return hasExtension(network.Uncompressed(path), ".vnnlib") }

// readProperty compiles the two arguments, a network and a VNN-LIB property of it.
func readProperty(c *cli.Context) (compiledSource, error) {
	netPath, path := c.Args().Get(0), c.Args().Get(1)
	if given := slices.IndexFunc(questionFlags, c.IsSet); given >= 0 && isProperty(path) {
		return compiledSource{}, fmt.Errorf("--%s does not go with a property: write it in the file", questionFlags[given])
	} else if given >= 0 && path != "" {
		return compiledSource{}, fmt.Errorf("unexpected argument %q; remove it, or quote a value that holds spaces", path)
	} else if isProperty(netPath) {
		return compiledSource{}, errors.New("a property comes after its network: verify prove NET PROPERTY.vnnlib")
	}
	net, err := readNetwork(c.Context, netPath)
	if err != nil {
		return compiledSource{}, err
	}
	return readInTime(c.Context, func(path string) (compiledSource, error) {
		data, err := network.ReadAtMost(path, spec.MaxPropertyBytes, spec.ErrPropertyTooLarge)
		if err != nil {
			return compiledSource{}, err
		}
		source, err := spec.FromFile(path, data)
		if err != nil {
			return compiledSource{}, err
		}
		source.Language, source.Networks = spec.VNNLIB, map[string]graph.Function{spec.Net: net}
		s, err := source.Compile(context.WithoutCancel(c.Context), nil)
		return compiledSource{source, s}, err
	}, path)
}

func resultsFlag() cli.Flag {
	return &cli.StringFlag{Name: "results", Usage: "write the answer on a property to `FILE`, in VNN-COMP's format"}
}

func parseResultsOutput(c *cli.Context) (string, error) {
	return parseOutput(c, "results", func(string) error {
		if c.NArg() < 2 {
			return errors.New("it is for a property: verify prove NET PROPERTY.vnnlib")
		}
		return nil
	})
}

// writeResults returns the path, or "" if nothing was written. It replaces any earlier answer, which
// names no instance and so might pass for this one's.
func writeResults(ctx context.Context, path, text string) string {
	if path == "" {
		return ""
	}
	return filesOf(ctx).writeAside(path, nil, func(path string) error { return atomicfile.Write(path, []byte(text)) })
}

// answerDespite returns an error, and first writes the results if the format has a word for it. A vacuous
// property is unsat by the standard, so a harness gets that answer, while the exit status is no proof's.
func answerDespite(ctx context.Context, path string, err error) error {
	switch {
	case errors.Is(err, errStillReading):
		writeResults(ctx, path, undecidedResults(ctx))
	case errors.Is(err, spec.ErrVacuous):
		writeResults(ctx, path, "unsat\n")
	}
	return err
}

// undecidedResults is the competition's word for a run that has no verdict.
func undecidedResults(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "timeout\n"
	}
	return "unknown\n"
}

func resultsOf(ctx context.Context, asked compiledSource, result *claims.Result) string {
	if result.Verdict == certificate.Proved {
		return "unsat\n"
	}
	for _, claim := range result.Findings.Claims {
		if claim.Witness != nil {
			return "sat\n" + asked.spec.Assignment(valuesAt(asked.source.Networks[spec.Net], claim.Witness))
		}
	}
	return undecidedResults(ctx)
}

// valuesAt lists the inputs, exactly if they have decimals, and then the outputs as float64 gives them.
func valuesAt(net graph.Function, point []expr.Const) (values []string) {
	inputs := make([]float64, len(point))
	for i, x := range point {
		inputs[i], _ = x.Float64()
		text := strconv.FormatFloat(inputs[i], 'f', -1, 64)
		if exact, ok := x.Rat(); ok {
			if digits, ends := exact.FloatPrec(); ends {
				text = exact.FloatString(max(digits, 1))
			}
		}
		values = append(values, text)
	}
	for _, y := range estimate.Network(net)(inputs) {
		values = append(values, strconv.FormatFloat(y, 'f', -1, 64))
	}
	return values
}
