package crossing

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Check returns nil only if the proof establishes the claim. If ctx ends first, the error wraps ctx's.
func Check(ctx context.Context, claim Claim, proof Proof) error {
	margin, err := number.ParseRat(claim.Margin)
	if err != nil {
		return fmt.Errorf("the margin: %w", err)
	}
	if margin.Sign() <= 0 {
		return errors.New("the margin is not positive")
	}
	if claim.Width != 0 {
		return checkPlane(ctx, claim, proof, margin)
	}
	gap := margin.Add(margin, margin)
	boxes, err := readBoxes(claim.First, claim.Second)
	if err != nil {
		return err
	}
	if claim.Product != nil {
		if claim.Target != "" || len(claim.Network) > 0 || claim.Domain != "" || proof.Method != ByProduct {
			return fmt.Errorf("a product takes the method %q, and no target, network or domain", ByProduct)
		}
		return checkProduct(claim.Product, boxes, gap)
	}

	domain, err := expr.ParseDomain(claim.Domain)
	if err != nil {
		return err
	}
	f, err := readMap(ctx, claim, domain)
	if err != nil {
		return err
	}
	work := &budget{ctx: ctx}
	var patches [2]*patch
	for k, b := range boxes {
		if err := checkInside(work, b, domain); err != nil {
			return fmt.Errorf("box %d is not shown to lie in the domain: %w", k+1, err)
		}
		patches[k] = newPatch(work, f, b, 1)
	}
	switch proof.Method {
	case ByWinding:
		return checkWinding(patches, proof.Winding, gap)
	case ByMiranda:
		return checkRows(patches, proof.Rows, gap)
	case ByProduct, ByLoops, ByChords:
	}
	return fmt.Errorf("the method is %s, and must be %q or %q", number.Quote(string(proof.Method)), ByWinding, ByMiranda)
}

// ErrJumps refuses a map that may be discontinuous, about which a crossing proves nothing.
var ErrJumps = errors.New("the map must be continuous, and atan2 jumps; where x > 0, write atan(y/x) in its place")

// readMap returns the claim's target or network, once it is known to be defined on the domain.
// An operation that cannot jump is continuous where it is defined, so the map is continuous there.
func readMap(ctx context.Context, claim Claim, domain *expr.Domain) (*function, error) {
	inputs := len(domain.Sides)
	switch {
	case inputs > MaxInputs:
		return nil, fmt.Errorf("the domain has %d inputs, past the limit of %d", inputs, MaxInputs)
	case (claim.Target == "") == (len(claim.Network) == 0):
		return nil, errors.New("the claim must have exactly one of a target, a network and a product")
	case claim.Target == "":
		net, err := network.ParseJSON(claim.Network)
		if err != nil {
			return nil, err
		}
		if net.Inputs() != inputs {
			return nil, fmt.Errorf("the network has %d inputs and the domain %d", net.Inputs(), inputs)
		}
		return networkFunction(net), defined.Check(ctx, &expr.Program{Inputs: inputs}, domain)
	}
	target, err := expr.ParseFormula(claim.Target, inputs)
	if err != nil {
		return nil, err
	}
	if target.Jumps() {
		return nil, ErrJumps
	}
	return programFunction(target), defined.Check(ctx, target, domain)
}

func checkInside(work *budget, b box, domain *expr.Domain) error {
	if err := checkSides(b, domain); err != nil {
		return err
	}
	return checkConstraints(domain, func(constraint *expr.Program) *patch {
		return newPatch(work, programFunction(constraint), b, 1)
	})
}

func checkSides(b box, domain *expr.Domain) error {
	if len(b) != len(domain.Sides) {
		return fmt.Errorf("it has %d sides and the domain %d", len(b), len(domain.Sides))
	}
	for i, side := range domain.Sides {
		if !side.Contains(expr.FromRat(b[i].Lo)) || !side.Contains(expr.FromRat(b[i].Hi)) {
			return fmt.Errorf("side %d sticks out", i+1)
		}
	}
	return nil
}

// checkConstraints proves each constraint on the patch that is made of it. It takes them in order,
// as each is known to be defined where the earlier ones hold.
func checkConstraints(domain *expr.Domain, on func(constraint *expr.Program) *patch) error {
	if domain.Where == nil {
		return nil
	}
	for k, node := range domain.Where.Outputs {
		p := on(domain.Where.Select(node))
		err := p.cover(p.whole(), func(e *enclosure) bool {
			sign := e.along(axis(1, 0)).Hi().Sign()
			return sign < 0 || sign == 0 && !domain.Strict[k]
		})
		if err != nil {
			return fmt.Errorf("constraint %d: %w", k+1, err)
		}
	}
	return nil
}

func readRats(texts ...string) ([]*big.Rat, error) {
	values := make([]*big.Rat, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = number.ParseRat(text); err != nil {
			return nil, err
		}
	}
	return values, nil
}
