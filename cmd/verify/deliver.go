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
// the file denotes with the result for that very network. A non-nil q.eps, or a proved budget, is a
// promise, which for ONNX and C covers the file as float32 runs it; if that is not proved, nothing is written.
// A certificate in the result becomes one about that network. problem.Target may be nil
// if the target is no expression, and rule if no earlier file can be better.
func deliver(
	c *cli.Context, path string, problem supnorm.Problem, q question, result *supnorm.Result, rule networkRule,
) (*network.Network, *supnorm.Result, error) {
	net, err := network.Chain(problem.Network)
	if err != nil {
		return nil, nil, err
	}
	if q.budget != nil && runsInFloat32(path) {
		return deliverBudget(c, path, net, q, result, rule)
	}
	if isC(path) {
		result, err = deliverC(c, path, q, problem, result, rule != nil)
		return net, result, err
	}
	if !isONNX(path) {
		return net, result, writeNetwork(c.Context, path, net, rule)
	}
	options, erase := deliveryOptions(c, q.eps)
	defer erase()
	kept, err := promise.InONNX(c.Context, problem, result, options)
	if err != nil {
		return nil, nil, undelivered(path, err, result, q.eps)
	}
	return kept.Network, kept.Result, writeNetwork(c.Context, path, kept.Network, rule)
}

// deliveryOptions also returns what erases their progress line.
func deliveryOptions(c *cli.Context, eps *big.Rat) (options supnorm.Options, erase func()) {
	tol, _ := parseFlag(c, "tol", parseTol) // the command has refused a bad one
	options = supnorm.Options{Eps: eps, Tol: tol, Threads: threads()}
	options.Progress, erase = watchProgress(c.App.ErrWriter)
	return options, erase
}

// undelivered explains an error of package promise.
func undelivered(path string, err error, known *supnorm.Result, eps *big.Rat) error {
	if errors.Is(err, promise.ErrUnproved) {
		bounds := supEnclosure(known, eps, nil).statement("error")
		err = promise.BrokenError(fmt.Sprintf("even in real arithmetic the claim is %s, with %s", known.Verdict, bounds))
	}
	if _, broken := errors.AsType[promise.BrokenError](err); broken {
		err = fmt.Errorf("%w; write a .json file, which holds the network exactly", err)
	}
	return fmt.Errorf("%s was not written: %w", path, err)
}
