package certificate

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// layerBits is the precision of every bound that goes layer by layer.
const layerBits = 64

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

// proveAllowance bounds what float32 adds to each network that runs in it.
func (c *checker) proveAllowance(ctx context.Context) error {
	nets := []graph.Function{c.Network}
	if c.BothFloat32 {
		nets = append(nets, c.Against)
	}
	if len(c.proof.Float32) != len(nets) {
		return invalid("the proof has cells in float32 for %d networks, and needs them for %d", len(c.proof.Float32), len(nets))
	}
	for _, margin := range []taylor.Margin{taylor.FullMargin, taylor.ThinMargin} {
		if total, err := c.allowance(ctx, nets, margin); err != nil || atMost(total, c.Allowance) {
			c.Margin = margin
			return err
		}
	}
	return invalid("the proof does not show that float32 stays within the allowance; certify the network again")
}

func (c *checker) allowance(ctx context.Context, nets []graph.Function, margin taylor.Margin) (*big.Float, error) {
	total := new(big.Float).SetPrec(2 * layerBits).SetMode(big.ToPositiveInf)
	general := margin.Runtime()
	general.ConstantRoundings = c.ConstantRoundings
	for i, net := range nets {
		net, runtime, err := c.Arithmetic.Model(net, general)
		if err != nil {
			return nil, invalid("%v", err)
		}
		bound, err := c.largestOn(ctx, c.proof.Float32[i], pair{net, net, &runtime})
		if err != nil {
			return nil, err
		}
		total.Add(total, bound)
	}
	return total, nil
}

// distance bounds that between two networks on the domain.
func (c *checker) distance(ctx context.Context, a, b graph.Function, cells Tree) (*big.Float, error) {
	return c.largestOn(ctx, cells, pair{a: a, b: b})
}

// pair is two networks or, if runtime is set, one network and itself as that runs it.
type pair struct {
	a, b    graph.Function
	runtime *taylor.Runtime
}

func proverOf[T any](arithmetic taylor.Arithmetic[T], p pair, domain *expr.Domain) (*twin.Prover[T], error) {
	if p.runtime != nil {
		return twin.Float32(arithmetic, p.a, domain, *p.runtime)
	}
	return twin.Distance(arithmetic, p.a, p.b, domain)
}

// largestOn returns the largest bound on a pair's distance among the leaves of a tree.
func (c *checker) largestOn(ctx context.Context, tree Tree, p pair) (*big.Float, error) {
	if !c.Domain.Bounded() {
		return nil, invalid("cells cannot cover an unbounded domain")
	}
	bytes, err := twinBytes(p.a, p.b)
	if err != nil {
		return nil, err
	}
	if len(tree) > MaxCellSteps {
		return nil, fmt.Errorf("the proof's cells are longer than the limit of %d characters", MaxCellSteps)
	}
	subdivision, err := tree.subdivision(len(c.Domain.Sides))
	if err != nil {
		return nil, err
	}
	leaves := (len(subdivision) + 1) / 2
	c.total.Add(int64(leaves))
	if c.floats != nil {
		prover, err := proverOf(c.floats.single(), p, c.Domain)
		if err != nil {
			return nil, err
		}
		bound, err := prover.Prove(ctx, subdivision)
		if err == nil {
			c.done.Add(int64(leaves))
		}
		return bound, err
	}

	group, ctx := parallel.NewGroup(ctx)
	cells, largest := make(chan taylor.Cell), make([]big.Float, min(c.threadsFor(bytes), leaves))
	for i := range largest {
		group.Go(func() error {
			prover, err := proverOf(taylor.NewBig(layerBits), p, c.Domain)
			if err != nil {
				return err
			}
			for cell := range cells {
				bounds, err := prover.Bound(ctx, []taylor.Cell{cell})
				if err != nil {
					return err
				}
				largest[i].Copy(number.Max(&largest[i], bounds[0]))
				c.done.Add(1)
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(cells)
		return subdivision.Walk(len(c.Domain.Sides), func(cell taylor.Cell) error {
			select {
			case cells <- cell:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	bound := new(big.Float)
	for i := range largest {
		bound = number.Max(bound, &largest[i])
	}
	return bound, nil
}

// subdivision undoes [TreeOf].
func (t Tree) subdivision(sides int) (subdivision twin.Subdivision, err error) {
	if err := t.Validate(sides, 0); err != nil {
		return nil, err
	}
	for t != "" {
		switch step := t.Next(); step.Op {
		case Split:
			subdivision = append(subdivision, step.Index)
		case Closed:
			subdivision = append(subdivision, twin.Leaf)
		case Open, Absent, Bounded, Model:
			return nil, invalid("a cell is unfinished, so the bound is not proved")
		}
	}
	return subdivision, nil
}
