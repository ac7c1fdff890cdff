package supnorm

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// FindPoint searches for a point that meets the domain's constraints. It returns [ErrEmptyDomain]
// if it proves that there is none, and no point if it can show neither or ctx ends first.
func FindPoint(ctx context.Context, domain *expr.Domain, threads int) ([]expr.Const, error) {
	inputs := len(domain.Sides)
	if inputs > 1 && !domain.Bounded() {
		return nil, nil // no search covers such a box
	}
	// Any point refutes that the constant 1 is within 0 of 0, so the search ends at the first.
	one := &network.Network{Layers: []network.Layer{{
		Inputs: inputs, Outputs: 1, Weights: make([]expr.Const, inputs),
		Bias: []expr.Const{expr.FromFloat64(1)}, Activations: make([]activation.Activation, 1),
	}}}
	zero := certificate.AgainstZero(one, domain).Target
	problem := Problem{Network: one, Target: zero, Domain: domain}
	found, err := Certify(ctx, problem, Options{Eps: new(big.Rat), Threads: threads, pointsOnly: true})
	if err != nil {
		return nil, err
	}
	return found.Witness, nil
}
