package main

import (
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// delivered serves the commands that do not yet pass a finding from deliver to their answer.
var delivered finding

func deliver(c *cli.Context, path string, problem supnorm.Problem, eps *big.Rat, result *supnorm.Result) (net *network.Network, _ *supnorm.Result, err error) {
	net, delivered, err = deliverFinding(c, path, problem, eps, result)
	return net, delivered.Result, err
}

func newSupAnswer(q question, net *network.Network, result *supnorm.Result) *supAnswer {
	if delivered.Result == result {
		return findingAnswer(q, net, delivered)
	}
	return findingAnswer(q, net, finding{Result: result})
}
