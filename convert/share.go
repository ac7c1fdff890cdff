package convert

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
)

var errTooSensitive = errors.New("the bounds on the network's sensitivity grow past the limit of 16384 bits of precision; " +
	"raise eps or shrink the domain")

// share sets each layer's tolerance and margins, so that the errors add up to less than budget.
//
// A layer of sensitivity S and tolerance δ adds S·δ to the error. If its depth is like δ^-p,
// the total depth is least when its share of the error is like S^(p/(p+1)).
func (c *conversion) share(ctx context.Context, budget *big.Rat) error {
	sensitivities, err := c.sensitivities(ctx)
	if err != nil {
		return err
	}
	// An error that never shows must still not push later neurons far.
	loosest := max(log2(budget), -4)
	for l, size := range sensitivities {
		p := c.depthExponent(&c.sites[l])
		c.sites[l].tolerance = log2(budget) - max(size, -interval.MaxPrec)/(p+1)
	}
	// The error is close to proportional to the tolerances, and falls at least as fast.
	goal := log2(budget) + math.Log2(0.9)
	for round := 0; ; round++ {
		for l := range c.sites {
			s := &c.sites[l]
			if s.tolerance = min(s.tolerance, loosest); !(s.tolerance > -interval.MaxPrec/2) {
				return errTooSensitive
			}
		}
		total, err := c.spread(ctx)
		if err != nil || total.Sign() == 0 {
			return err
		}
		room := goal - log2Float(total)
		if round > 0 && room >= 0 {
			return nil
		}
		c.loosen(room)
		if round > 0 && room > -1 {
			return nil
		}
	}
}

// loosen multiplies every tolerance by 2^size.
func (c *conversion) loosen(size float64) {
	for l := range c.sites {
		c.sites[l].tolerance += size
	}
}

// depthExponent returns p, if the depth that replaces the layer is like tolerance^-p.
func (c *conversion) depthExponent(s *site) float64 {
	p := 0.0
	for _, group := range byActivation(s.Layer, s.lines) {
		act := s.Activation(group[0])
		_, isLinear := act.Linear()
		isFixed := c.to.Fixed != nil && construct.MakesLeaky(c.to)
		switch {
		case !s.isNoisy[group[0]]:
		case isFixed && !isLinear, (isFixed || c.Paper) && act.Kind() == activation.LeakyReLU:
			return 1
		case !isLinear:
			p = 0.5
		}
	}
	return p
}

// sensitivities estimates, as log₂, how far an error of 1 in the noisy neurons of each layer can
// move the outputs. It follows the gradients backward.
func (c *conversion) sensitivities(ctx context.Context) ([]float64, error) {
	const prec = 64
	sizes := make([]float64, len(c.sites))
	seed := slices.Repeat([]*interval.Interval{plusOrMinus(big.NewRat(1, 1), prec)}, c.padded.Outputs())
	gradients, undoings := zonotope.New(seed, c.generators, prec), composed.Undoings(c.padded)
	for l, s := range slices.Backward(c.sites) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		gradients.Affine(zonotope.Weights(&c.padded.Layers[l+1], prec).Transposed(), nil)
		sum := interval.New(prec)
		for n, gradient := range gradients.Box() {
			if s.isNoisy[n] {
				sum.Add(sum, zonotope.Around(gradient))
			}
		}
		sizes[l] = log2Float(sum.Mag())
		// A bend and its undoing count as one, as they do in the proof.
		slopes := s.slopes(s.ranges)
		for _, u := range undoings[l+1] {
			if c.bothBend(l+1, u) {
				slopes[u.Root].SetInt64(1)
			}
		}
		for _, u := range undoings[l] {
			if c.bothBend(l, u) {
				slopes[u.Neuron].Quo(u.Slopes(prec), s.Row(u.Neuron)[u.Root].Enclose(interval.New(prec)))
			}
		}
		gradients.Bend(slopes, zonotope.Zeros(s.Outputs, prec), nil)
	}
	return sizes, nil
}

func (c *conversion) bothBend(layer int, u composed.Undoing) bool {
	return c.sites[layer].lines[u.Neuron] == nil && c.sites[layer-1].lines[u.Root] == nil
}

// spread sets the margins that the tolerances cause, and returns the error in the outputs.
func (c *conversion) spread(ctx context.Context) (*big.Float, error) {
	const prec = 64
	differences := composed.NewDifferences(c.padded, c.generators, prec)
	for l := range c.sites {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := &c.sites[l]
		s.margins = differences.Enter(zonotope.Zeros(s.Outputs, prec))
		gaps, gap := zonotope.Zeros(s.Outputs, prec), plusOrMinus(exp2(s.tolerance), prec)
		for n, isNoisy := range s.isNoisy {
			if isNoisy {
				gaps[n] = gap
			}
		}
		differences.Leave(s.slopes(s.reach(0)), gaps, s.lines)
	}
	return composed.Largest(differences.Enter(nil)), nil
}
