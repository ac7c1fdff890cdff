package convert

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// assemble builds the new network and its proof.
func (c *conversion) assemble(ctx context.Context, chains [][]imitation, doublings int) (*draft, error) {
	d := &draft{net: &network.Network{}, proof: composed.Proof{Precision: c.precision(), Generators: c.generators}}
	exits := slices.Repeat([]composed.Map{composed.Identity()}, c.padded.Inputs())
	for l := range c.sites {
		s := &c.sites[l]
		strands, err := s.strands(chains[l], doublings)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("layer %d: %w", l+1, err)
		}
		block := composed.Block{Layers: len(strands[0].Steps)}
		entries, nextExits := make([]composed.Map, s.Outputs), make([]composed.Map, s.Outputs)
		for _, strand := range strands {
			part := strand.Part
			part.Entry, part.Exit = strand.Steps[0].Map, strand.Chain.Exit
			block.Parts = append(block.Parts, part)
			for _, n := range part.Neurons {
				entries[n], nextExits[n] = part.Entry, part.Exit
			}
		}
		for i, step := range strands[0].Steps {
			var layer network.Layer
			if i == 0 {
				layer = between(exits, s.Layer, entries, d.proof.Precision)
			} else {
				layer = diagonal(strands, i, s.Outputs)
			}
			layer.Activations[0] = step.Act
			d.net.Layers = append(d.net.Layers, layer)
		}
		for _, chain := range chains[l] {
			if !slices.Contains(d.names, chain.name) {
				d.names = append(d.names, chain.name)
			}
		}
		d.proof.Blocks, exits = append(d.proof.Blocks, block), nextExits
	}
	entries := slices.Repeat([]composed.Map{composed.Identity()}, c.padded.Outputs())
	d.net.Layers = append(d.net.Layers, between(exits, &c.padded.Layers[len(c.sites)], entries, d.proof.Precision))
	if d.names == nil {
		d.names = append(d.names, "no neuron bends on this domain")
	}
	return d, nil
}

// precision returns enough bits to resolve each tolerance beside the values, which a flattened
// layer squares.
func (c *conversion) precision() uint {
	bits := 0.0
	for _, s := range c.sites {
		size := log2Float(composed.Largest(s.ranges))
		if math.IsInf(size, 0) {
			size = 0
		}
		bits = max(bits, 2*max(size, 0)-s.tolerance)
	}
	return min(max(c.prec, 96+uint(min(bits, interval.MaxPrec))), interval.MaxPrec)
}

// diagonal returns the affine part of step i of the strands.
func diagonal(strands []strand, i, size int) network.Layer {
	l := composed.Blank(size, size)
	for _, strand := range strands {
		m := strand.Steps[i].Map
		weight, bias := expr.FromRat(m.Scale), expr.FromRat(m.Shift)
		for _, n := range strand.Neurons {
			l.Row(n)[n], l.Bias[n] = weight, bias
		}
	}
	return l
}

// between returns the affine map entries ∘ old ∘ exits. It is exact, except that irrational
// numbers are rounded to prec bits where they have to be scaled.
func between(exits []composed.Map, old *network.Layer, entries []composed.Map, prec uint) network.Layer {
	l := composed.Blank(old.Inputs, old.Outputs)
	l.Scaling = old.Scaling
	identity, factor := composed.Identity(), new(big.Rat)
	for n, entry := range entries {
		shift := new(big.Rat)
		for k, w := range old.Row(n) {
			if w.IsZero() {
				continue
			}
			if factor.Mul(entry.Scale, exits[k].Scale).Cmp(identity.Scale) == 0 {
				l.Row(n)[k] = w
			} else {
				l.Row(n)[k] = expr.FromRat(factor.Mul(factor, rational(w, prec)))
			}
			if exits[k].Shift.Sign() != 0 {
				shift.Add(shift, factor.Mul(rational(w, prec), exits[k].Shift))
			}
		}
		if m := entry.After(composed.Map{Scale: identity.Scale, Shift: shift}); m.Equal(identity) {
			l.Bias[n] = old.Bias[n]
		} else {
			l.Bias[n] = expr.FromRat(shift.Add(m.Shift, factor.Mul(m.Scale, rational(old.Bias[n], prec))))
		}
	}
	return l
}

// rational returns c, or a decimal that agrees with it to about prec bits.
func rational(c expr.Const, prec uint) *big.Rat {
	if r, ok := c.Rat(); ok {
		return r
	}
	span := composed.Span(c.Enclose(interval.New(prec)))
	if span.Lo == nil || span.Hi == nil {
		return new(big.Rat) // beyond every limit; the proof will fail
	}
	return number.ShortestDecimal(span.Lo, span.Hi)
}
