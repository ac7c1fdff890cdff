package certificate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// AgainstZero returns the problem whose error is the size of a network's outputs.
func AgainstZero(net graph.Function, domain *expr.Domain) Problem {
	zero := &expr.Program{Inputs: net.Inputs(), Nodes: []expr.Node{{Op: expr.OpNumber, Value: new(big.Rat)}}, Outputs: make([]int, net.Outputs())}
	return Problem{net, zero, domain}
}

// Between returns the problem whose error is the distance between two networks of the same sizes.
func Between(a, b graph.Function, domain *expr.Domain) Problem {
	first := a.Graph()
	return AgainstZero(graph.Distance(first, twin.Sharing(first, b.Graph()), new(expr.Domain)).Graph, domain)
}

// provePair proves a claim about two networks.
func (c *checker) provePair(ctx context.Context) error {
	var prove func(context.Context) error
	switch c.proof.Method {
	case None:
		prove = func(context.Context) error { return c.fallsShort() }
	case Identical:
		prove = c.proveIdentical
	case Layerwise:
		prove = c.proveLayerwise
	case Composed:
		prove = c.proveComposed
	case Nearby:
		prove = c.proveNearby
	case Exact, Constant, Convexity, Point, Intervals, Subdivision, Growth:
		fallthrough
	default:
		problem := Between(c.Network, c.Against, c.Domain)
		if err := problem.Validate(); err != nil {
			return err
		}
		return c.about(&Statement{Problem: problem, Finding: c.Finding}, c.proof).proveInReals(ctx)
	}
	if c.Unbounded {
		return errNotUnbounded
	}
	for _, net := range []graph.Function{c.Network, c.Against} {
		if err := defined.Network(ctx, taylor.NewBig(MinPrecision), net, c.Domain); err != nil {
			return invalid("%v", err)
		}
	}
	if err := c.proveLower(ctx); err != nil || c.Upper == nil {
		return err
	}
	return prove(ctx)
}

func (c *checker) proveIdentical(context.Context) error {
	if !twin.Identical(c.Network, c.Against) {
		return invalid("the two networks are not identical")
	}
	return nil
}

func (c *checker) proveLayerwise(ctx context.Context) error {
	distance, err := c.distance(ctx, c.Network, c.Against, c.proof.Cells)
	if err == nil && !atMost(distance, c.Upper) {
		return c.fallsShort()
	}
	return err
}

func (c *checker) proveComposed(ctx context.Context) error {
	if c.proof.Layout == nil {
		return invalid("the proof has no layout")
	}
	old, oldErr := network.Chain(c.Against)
	converted, convertedErr := network.Chain(c.Network)
	if err := cmp.Or(oldErr, convertedErr); err != nil {
		return invalid("%v", err)
	}
	claim := composed.Claim{Old: old, New: converted, Domain: c.Domain, Upper: c.Upper}
	if err := checkLayout(claim, c.proof.Layout); err != nil {
		return err
	}
	if err := composed.Check(ctx, claim, *c.proof.Layout); err != nil {
		return invalid("%v", err)
	}
	return nil
}

// Detour makes the proof that a network is near the one of a certificate, on the cells.
func Detour(via *Sup, cells twin.Subdivision) Proof {
	inner := via.Proof
	inner.Work = Work{}
	return Proof{Method: Nearby, Cells: TreeOf(cells), Via: &Via{via.Claim.Network, inner}}
}

// proveNearby uses the triangle inequality. What the distance leaves of the bound goes to the
// other network.
func (c *checker) proveNearby(ctx context.Context) error {
	via := c.proof.Via
	switch {
	case via == nil:
		return invalid("the proof names no network that is nearby")
	case via.Proof.Method == Nearby:
		return errors.New("the proof goes by way of more than the limit of one other network")
	}
	net, err := readNetwork(via.Network)
	if err != nil {
		return fmt.Errorf("the proof's network: %w", err)
	}
	bound, err := c.distance(ctx, net, c.Network, c.proof.Cells)
	if err != nil {
		return err
	}
	distance := Above(bound)
	if !c.allows(distance) {
		return c.fallsShort()
	}
	rest := Finding{Lower: new(big.Rat), Upper: distance.Sub(c.Upper, distance)}
	nearby := &Statement{Problem: Problem{net, c.Target, c.Domain}, Against: c.Against, Finding: rest}
	return c.about(nearby, &via.Proof).proveInReals(ctx)
}
