package convert

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// Options choose among the conversions. The zero value takes the compact constructions.
type Options struct {
	// Paper takes the constructions as printed.
	Paper bool
}

// Result is a new network with its certified distance from the old one.
type Result struct {
	supnorm.Result
	Network *network.Network
}

// To returns a network of the same width, made of the activation to, that is within eps of
// net on the domain.
func To(_ context.Context, _ *network.Network, _ activation.Family, _ *expr.Domain, _ *big.Rat, _ Options) (*Result, error) {
	return nil, errors.New("no conversion is available yet")
}
