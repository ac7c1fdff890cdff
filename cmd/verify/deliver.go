package main

import (
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// deliver writes problem.Network, whose error result encloses, and returns the network that
// the file denotes with the result for that very network. A non-nil eps is a promise.
// problem.Target may be nil if the target is no expression.
func deliver(_ *cli.Context, path string, problem supnorm.Problem, _ *big.Rat, result *supnorm.Result) (*network.Network, *supnorm.Result, error) {
	return problem.Network, result, problem.Network.WriteFile(path)
}
