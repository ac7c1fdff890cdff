package main

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/compare"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/rounding"
	"github.com/minwidth/minwidth/supnorm"
)

// deliver writes problem.Network, whose error result encloses, and returns the network that
// the file denotes with the result for that very network. A non-nil eps is a promise, which
// for ONNX covers the file as float32 runs it; if that is not proved, nothing is written.
// A certificate in the result becomes one about that network. problem.Target may be nil
// if the target is no expression, and rule if no earlier file can be better.
func deliver(
	c *cli.Context, path string, problem supnorm.Problem, eps *big.Rat, result *supnorm.Result, rule networkRule,
) (*network.Network, finding, error) {
	net, err := network.Chain(problem.Network)
	if err != nil {
		return nil, finding{}, err
	}
	if !isONNX(path) {
		return net, finding{Result: result}, writeNetwork(c.Context, path, net, rule)
	}
	refuse := func(why string) (*network.Network, finding, error) {
		return nil, finding{}, fmt.Errorf("%s was not written: %s; write a .json file, which holds the network exactly", path, why)
	}
	switch {
	case !problem.Domain.Bounded():
		return refuse("ONNX runs in float32, which needs a bounded domain")
	case eps != nil && result.Verdict != supnorm.Proved:
		return refuse(fmt.Sprintf("even in real arithmetic the claim is %s, with %s", result.Verdict, supEnclosure(result, eps, nil).statement("error")))
	}
	rounded, _, err := onnx.Round(net)
	if err != nil {
		return nil, finding{}, fmt.Errorf("%s was not written: %w", path, err)
	}
	options := supnorm.Options{Eps: eps, Threads: threads()}
	// The file's error is enclosed as closely as the command enclosed that of the original.
	if tol, _ := parseFlag(c, "tol", parseTol); compare.Finding(result, supnorm.Options{Tol: tol}).IsTight() {
		options.Tol = cmp.Or(tol, certificate.DefaultTol())
	}
	var erase func()
	options.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	var promised finding
	if promised.Result, promised.allowance, err = rounding.Promise(c.Context, problem, result, rounded, options); err != nil {
		return nil, finding{}, fmt.Errorf("%s was not written: %w", path, err)
	}
	if eps != nil && promised.Verdict != supnorm.Proved {
		return refuse(brokenPromise(promised, eps))
	}
	return rounded, promised, writeNetwork(c.Context, path, rounded, rule)
}

func brokenPromise(result finding, eps *big.Rat) string {
	if result.Verdict == supnorm.Refuted {
		return "with its weights rounded to float32 the error exceeds " + number.FormatDecimal(eps)
	}
	return fmt.Sprintf("an error of %s in float32 is not certified, because %s (upper bound %s, allowance %s)",
		number.FormatDecimal(eps), result.Reason, number.FormatUp(result.Upper, 2*guardDigits), result.allowance)
}
