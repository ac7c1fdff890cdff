package certificate

import (
	"context"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
	"github.com/minwidth/minwidth/twin"
)

const (
	// layerBits is the precision of every bound that goes layer by layer.
	layerBits = 64
	// leastRadius keeps the centres of such a bound's cells exact in float64.
	leastRadius = 0x1p-50
)

// TreeOf writes a subdivision as a tree of splits and closed leaves. Its splits count all the
// sides of the box, flat or not.
func TreeOf(subdivision twin.Subdivision) Tree {
	var text []byte
	for _, side := range subdivision {
		step := Step{Split, side}
		if side == twin.Leaf {
			step = Step{Op: Closed}
		}
		text = step.Append(text)
	}
	return Tree(text)
}

// proveAllowance bounds what float32 adds to each network of the claim.
func (c *checker) proveAllowance(ctx context.Context) error {
	nets := []*network.Network{c.Network}
	if c.Against != nil {
		nets = append(nets, c.Against)
	}
	if len(c.proof.Float32) != len(nets) {
		return invalid("the proof has cells in float32 for %d networks, and needs them for %d", len(c.proof.Float32), len(nets))
	}
	total := new(big.Float).SetPrec(2 * layerBits).SetMode(big.ToPositiveInf)
	for i, net := range nets {
		bound, err := c.largestOn(ctx, c.proof.Float32[i], net, net, func() (*twin.Prover[big.Float], error) {
			return twin.Float32(taylor.NewBig(layerBits), net, c.Domain)
		})
		if err != nil {
			return err
		}
		total.Add(total, bound)
	}
	if !atMost(total, c.Allowance) {
		return invalid("the proof does not show that float32 stays within the allowance")
	}
	return nil
}

// distance bounds that between two networks on the domain.
func (c *checker) distance(ctx context.Context, a, b *network.Network, cells Tree) (*big.Float, error) {
	return c.largestOn(ctx, cells, a, b, func() (*twin.Prover[big.Float], error) {
		return twin.Distance(taylor.NewBig(layerBits), a, b, c.Domain)
	})
}

// largestOn returns the largest bound that provers about a and b give on the leaves of a tree.
func (c *checker) largestOn(ctx context.Context, tree Tree, a, b *network.Network, newProver func() (*twin.Prover[big.Float], error)) (*big.Float, error) {
	if !c.Domain.Bounded() {
		return nil, invalid("cells cannot cover an unbounded domain")
	}
	bytes, err := twinBytes(a, b)
	if err != nil {
		return nil, err
	}
	if err := tree.Validate(len(c.Domain.Sides), 0); err != nil {
		return nil, err
	}
	if strings.ContainsAny(string(tree), string([]byte{byte(Open), byte(Absent), byte(Bounded)})) {
		return nil, invalid("a cell is unfinished, so the bound is not proved")
	}
	leaves := strings.Count(string(tree), string(Closed))
	c.total.Add(int64(leaves))

	group, ctx := errgroup.WithContext(ctx)
	cells, largest := make(chan taylor.Cell), make([]big.Float, min(c.threadsFor(bytes), leaves))
	for i := range largest {
		group.Go(guarded(func() error {
			prover, err := newProver()
			if err != nil {
				return err
			}
			for cell := range cells {
				bounds, err := prover.Bound(ctx, []taylor.Cell{cell})
				if err != nil {
					return err
				}
				largest[i].Copy(greater(&largest[i], bounds[0]))
				c.done.Add(1)
			}
			return nil
		}))
	}
	group.Go(func() error {
		defer close(cells)
		return sendLeaves(ctx, &tree, twin.Whole(len(c.Domain.Sides)), cells)
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	bound := new(big.Float)
	for i := range largest {
		bound = greater(bound, &largest[i])
	}
	return bound, nil
}

// sendLeaves takes the tree of a cell off the front of a valid one, of splits and closed leaves.
// It halves the cell in place, since copies at every level would grow with the square of the sides.
func sendLeaves(ctx context.Context, rest *Tree, cell taylor.Cell, leaves chan<- taylor.Cell) error {
	step := rest.Next()
	if step.Op == Closed {
		select {
		case leaves <- taylor.Cell{Center: slices.Clone(cell.Center), Radius: slices.Clone(cell.Radius)}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	side := step.Index
	center, radius := cell.Center[side], cell.Radius[side]
	if radius/2 < leastRadius {
		return invalid("a side is halved more than 50 times")
	}
	cell.Radius[side] = radius / 2
	for _, half := range []float64{center - radius/2, center + radius/2} {
		cell.Center[side] = half
		if err := sendLeaves(ctx, rest, cell, leaves); err != nil {
			return err
		}
	}
	cell.Center[side], cell.Radius[side] = center, radius
	return nil
}
