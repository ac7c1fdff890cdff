package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

var errTooLarge = fmt.Errorf("the result would exceed the limit of %d layers or of %d weights", network.MaxDepth, network.MaxWeights)

// replace returns a draft made of the activation to that is within budget.
func (j *job) replace(ctx context.Context, to activation.Family, budget *big.Rat) (*draft, error) {
	c, err := j.survey(ctx, to)
	if err != nil {
		return nil, err
	}
	if err := c.share(ctx, budget); err != nil {
		return nil, err
	}
	// The plan rests on estimates. Where the proof falls short of it, aim lower and wider.
	const attempts = 4
	for doublings := 1; ; doublings++ {
		chains, err := c.imitateAll(ctx, doublings, true)
		if err == nil && c.takesSeries() {
			chains, err = c.imitateAll(ctx, doublings, false)
		}
		if isTooLarge(err) {
			return nil, c.explainSize(ctx)
		} else if err != nil {
			return nil, err
		}
		d, err := c.assemble(ctx, chains, doublings)
		if err != nil {
			return nil, err
		}
		if err := j.bound(ctx, d); err != nil || isWithin(d.upper, budget) {
			return d, err
		}
		switch {
		case budget.Sign() == 0:
			return nil, fmt.Errorf("the conversion to %s is not exact; give an eps above 0", to)
		case d.upper.IsInf():
			return nil, errors.New("no finite bound was proved; give a smaller, bounded domain")
		case doublings == attempts:
			return nil, fmt.Errorf("the least error proved is %s; raise eps to that, or shrink the domain", number.FormatUp(d.upper, 2))
		}
		c.loosen(max(log2(budget)-log2Float(d.upper), -16) - 0.25)
	}
}

func isTooLarge(err error) bool { return errors.Is(err, errTooLarge) || construct.IsTooDeep(err) }

// imitateAll returns a chain for each group of bending neurons in each layer.
func (c *conversion) imitateAll(ctx context.Context, doublings int, sizeOnly bool) ([][]imitation, error) {
	all := make([][]imitation, len(c.sites))
	depth, weights := 0, len(c.padded.Layers[len(c.sites)].Weights)
	for l := range c.sites {
		s := &c.sites[l]
		reach := s.reach(doublings)
		for _, group := range byActivation(s.Layer, s.lines) {
			act, z := s.Activation(group[0]), composed.Hull(reach, group)
			made, err := c.imitate(ctx, act, z, exp2(s.tolerance), sizeOnly)
			if err != nil && !z.IsBounded() && !isTooLarge(err) {
				err = fmt.Errorf("%s imitates %s only where a neuron's input is bounded; give a bounded domain", c.to, act)
			}
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return nil, fmt.Errorf("layer %d: %w", l+1, err)
			}
			all[l] = append(all[l], made)
		}
		acts, _ := s.schedule(all[l])
		depth += len(acts)
		if !s.Scaling {
			weights += len(s.Weights)
		}
		if weights += (len(acts) - 1) * s.Outputs * s.Outputs; depth > network.MaxDepth || weights > network.MaxWeights {
			return nil, errTooLarge
		}
	}
	return all, nil
}

// explainSize names the nearest requests whose result is within the limits.
func (c *conversion) explainSize(ctx context.Context) error {
	var fixes []string
	const decades = 30
	for k := 1; k <= decades && ctx.Err() == nil; k++ {
		c.loosen(math.Log2(10))
		if _, err := c.imitateAll(ctx, 1, true); err == nil {
			eps := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(k)), nil))
			fixes = append(fixes, "raise eps to about "+number.FormatDecimal(eps.Mul(eps, c.eps)))
			break
		}
	}
	if c.Paper {
		fixes = append(fixes, "use the compact method")
	}
	if c.to.Fixed != nil {
		fixes = append(fixes, "convert to the family leakyrelu or elu, in which each layer chooses its parameter")
	}
	return fmt.Errorf("%w; %s", errTooLarge, strings.Join(append(fixes, "shrink the domain"), ", or "))
}

// schedule returns the activation of each layer of a block, and the layer at which each chain
// starts. A layer has one activation, so chains run side by side only where theirs agree.
func (s *site) schedule(chains []imitation) (acts []activation.Activation, starts []int) {
	for _, chain := range chains {
		start := 0
		for i, step := range chain.Steps[:min(len(chain.Steps), len(acts))] {
			if !step.Act.Equal(acts[i]) {
				start = len(acts)
			}
		}
		for _, step := range chain.Steps[min(len(acts)-start, len(chain.Steps)):] {
			acts = append(acts, step.Act)
		}
		starts = append(starts, start)
	}
	if len(acts) == 0 {
		acts = append(acts, s.carrier)
	}
	return acts, starts
}

// strand is a part with its chain through a whole block.
type strand struct {
	composed.Part
	composed.Chain
}

// strands extends the chains of a layer to one length, and adds those of the neurons that pass.
func (s *site) strands(chains []imitation, doublings int) ([]strand, error) {
	acts, starts := s.schedule(chains)
	reach := s.reach(doublings)
	var strands []strand
	for g, group := range byActivation(s.Layer, s.lines) {
		z := composed.Hull(reach, group)
		whole, err := pass(acts[:starts[g]], z, s.tolerance)
		if err != nil {
			return nil, err
		}
		whole.Append(chains[g].Chain)
		s.Activation(group[0]).Enclose(z, z)
		rest, err := pass(acts[len(whole.Steps):], z.Add(z, plusOrMinus(exp2(s.tolerance+1), z.Prec())), s.tolerance)
		if err != nil {
			return nil, err
		}
		whole.Append(rest)
		strands = append(strands, strand{composed.Part{Neurons: group, Series: chains[g].isSeries}, whole})
	}
	for n, line := range s.lines {
		if line == nil {
			continue
		}
		z := reach[n]
		if line.Scale.Sign() == 0 {
			z = interval.New(z.Prec()).SetInt64(1) // its value is dropped, so it need not survive
		}
		whole, err := pass(acts, z, s.tolerance-max(0, log2(line.Scale)))
		if err != nil {
			return nil, err
		}
		whole.Append(composed.Chain{Exit: *line})
		strands = append(strands, strand{composed.Part{Neurons: []int{n}, Line: line}, whole})
	}
	return strands, nil
}
