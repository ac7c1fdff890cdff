package composed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Check returns nil only if the claim is true. It trusts nothing in the proof.
func Check(ctx context.Context, claim Claim, proof Proof) error {
	if claim.Upper == nil {
		return errors.New("the claim has no upper bound")
	}
	upper, err := Bound(ctx, claim, proof)
	if err != nil {
		return err
	}
	if r := ratBeyond(upper, +1, proof.Precision); r == nil || r.Cmp(claim.Upper) > 0 {
		return fmt.Errorf("the proof gives the upper bound %s, which is above the one claimed", number.FormatUp(upper, 6))
	}
	if claim.Lower == nil || claim.Lower.Sign() <= 0 {
		return nil
	}
	if len(claim.Witness) != len(claim.Domain.Sides) || !claim.Domain.Contains(claim.Witness) {
		return errors.New("the witness is not a point of the domain")
	}
	lower, err := DistanceAt(ctx, claim, proof.Precision)
	if err == nil && ratBeyond(lower, -1, proof.Precision).Cmp(claim.Lower) < 0 {
		return errors.New("the distance at the witness is not shown to reach the lower bound")
	}
	return err
}

// DistanceAt bounds from below the distance between the claim's networks at its witness. It
// raises the precision, up to 16-fold, until the bound is sharp.
func DistanceAt(ctx context.Context, claim Claim, prec uint) (*big.Float, error) {
	for limit := min(16*prec, interval.MaxPrec); ctx.Err() == nil; prec *= 4 {
		point := encloseAll(claim.Witness, prec)
		before, after := claim.Old.Enclose(point, prec), claim.New.Enclose(point, prec)
		largest := interval.New(prec)
		for k, y := range after {
			largest.Max(largest, y.Abs(y.Sub(y, before[k])))
		}
		middle, radius := largest.MidRad()
		if 4*prec > limit || radius.SetMantExp(radius, 20).Cmp(middle) <= 0 {
			return largest.Lo(), nil
		}
	}
	return nil, ctx.Err()
}

// Bound returns the upper bound, perhaps +Inf, that the proof gives for the claim's networks
// and domain.
func Bound(ctx context.Context, claim Claim, proof Proof) (*big.Float, error) {
	if proof.Spare != nil {
		return boundWithSpare(ctx, claim, proof)
	}
	old, layers, err := align(claim, proof)
	if err != nil {
		return nil, err
	}
	prec := proof.Precision
	ranges, err := Ranges(ctx, old, claim.Domain, proof.Generators, prec)
	if err != nil {
		return nil, err
	}
	differences := NewDifferences(old, proof.Generators, prec)
	feed := feed{slices.Repeat([]Map{Identity()}, old.Inputs()), box(claim.Domain, prec)}
	for l, block := range proof.Blocks {
		source, run := &old.Layers[l], layers[:block.Layers]
		layers = layers[block.Layers:]
		entries, err := block.entries(source.Outputs)
		if err == nil {
			feed, err = block.bend(ctx, source, run, ranges[l], feed.drift(source, &run[0], entries, prec), differences)
		}
		if err != nil {
			return nil, fmt.Errorf("block %d: %w", l+1, err)
		}
	}
	last := &old.Layers[len(proof.Blocks)]
	entries := slices.Repeat([]Map{Identity()}, last.Outputs)
	return Largest(differences.Enter(feed.drift(last, &layers[0], entries, prec))), nil
}

// Largest returns the greatest magnitude in the box.
func Largest(box []*interval.Interval) *big.Float {
	largest := new(big.Float)
	for _, side := range box {
		if size := side.Mag(); size.Cmp(largest) > 0 {
			largest = size
		}
	}
	return largest
}

// validate checks what does not depend on the blocks.
func validate(claim Claim, proof Proof) error {
	old := claim.Old
	if old == nil || claim.New == nil || claim.Domain == nil {
		return errors.New("the claim needs two networks and a domain")
	}
	if err := cmp.Or(old.Validate(), claim.New.Validate()); err != nil {
		return err
	}
	switch {
	case proof.Precision < 32 || proof.Precision > interval.MaxPrec:
		return fmt.Errorf("the precision must lie between 32 and %d", interval.MaxPrec)
	case proof.Generators < 0 || proof.Generators > MaxGenerators:
		return fmt.Errorf("the count of generators must lie between 0 and %d", MaxGenerators)
	case old.Inputs() != claim.New.Inputs() || old.Outputs() != claim.New.Outputs() || old.Inputs() != len(claim.Domain.Sides):
		return errors.New("the networks and the domain differ in their numbers of inputs or outputs")
	}
	return nil
}

// align checks the sizes. It returns the old network, padded to the sizes of the blocks, and
// the layers of the new one. Both end with an affine map.
func align(claim Claim, proof Proof) (*network.Network, []network.Layer, error) {
	if err := validate(claim, proof); err != nil {
		return nil, nil, err
	}
	old, layers := Closed(claim.Old), Closed(claim.New).Layers
	if len(proof.Blocks) != hidden(old) {
		return nil, nil, errors.New("the proof needs one block for each layer of the old network but its closing affine map")
	}
	sizes, next := make([]int, len(proof.Blocks)), 0
	for l, block := range proof.Blocks {
		if block.Layers < 1 || block.Layers >= len(layers)-next {
			return nil, nil, fmt.Errorf("block %d does not fit in the new network", l+1)
		}
		if sizes[l] = layers[next].Outputs; sizes[l] < old.Layers[l].Outputs {
			return nil, nil, fmt.Errorf("block %d is narrower than its old layer", l+1)
		}
		for k := next + 1; k < next+block.Layers; k++ {
			if _, ok := layers[k].Diagonal(); !ok {
				return nil, nil, fmt.Errorf("layer %d of the new network is not diagonal", k+1)
			}
		}
		next += block.Layers
	}
	if next != len(layers)-1 {
		return nil, nil, errors.New("the blocks do not cover the new network")
	}
	return Padded(old, sizes), layers, nil
}

func encloseAll(list []expr.Const, prec uint) []*interval.Interval {
	enclosures := zonotope.Zeros(len(list), prec)
	for i, c := range list {
		c.Enclose(enclosures[i])
	}
	return enclosures
}
