package main

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/internal/promise"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// deliver writes problem.Network, whose error result encloses, and returns the network that
// the file denotes with the result for that very network. A non-nil eps is a promise, which
// for ONNX covers the file as float32 runs it; if that is not proved, nothing is written.
// A certificate in the result becomes one about that network. problem.Target may be nil
// if the target is no expression, and rule if no earlier file can be better.
func deliver(
	c *cli.Context, path string, problem supnorm.Problem, eps *big.Rat, result *supnorm.Result, rule networkRule,
) (*network.Network, *supnorm.Result, error) {
	net, err := network.Chain(problem.Network)
	if err != nil {
		return nil, nil, err
	}
	if !isONNX(path) {
		return net, result, writeNetwork(c.Context, path, net, rule)
	}
	tol, _ := parseFlag(c, "tol", parseTol) // the command has refused a bad one
	options := supnorm.Options{Eps: eps, Tol: tol, Threads: threads()}
	var erase func()
	options.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	kept, err := promise.InONNX(c.Context, problem, result, options)
	if errors.Is(err, promise.ErrUnproved) {
		bounds := supEnclosure(result, eps, nil).statement("error")
		err = promise.BrokenError(fmt.Sprintf("even in real arithmetic the claim is %s, with %s", result.Verdict, bounds))
	}
	if _, broken := errors.AsType[promise.BrokenError](err); broken {
		err = fmt.Errorf("%w; write a .json file, which holds the network exactly", err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s was not written: %w", path, err)
	}
	return kept.Network, kept.Result, writeNetwork(c.Context, path, kept.Network, rule)
}
