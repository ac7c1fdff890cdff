package convert

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// errNeedsSpare reports that the new activation serves only with one neuron more.
var errNeedsSpare = errors.New("no known construction keeps the width")

// withSpare converts by way of a ReLU network with one neuron more. A network that is not made of
// single kinks first becomes one of LeakyReLUs.
func (j *job) withSpare(ctx context.Context, to activation.Family) (*Result, error) {
	isLast := to.Kind == activation.ReLU && j.Pad == 0 && !j.FullRank
	first, err := newJob(j.old, j.domain, j.eps, Options{Paper: j.Paper})
	if err != nil {
		return nil, err
	}
	spare := &composed.Spare{First: composed.Proof{Precision: first.prec, Generators: first.generators}}
	var names []string
	rest := j.eps
	rectified, err := j.rectify(ctx, first.padded, spare)
	if errors.Is(err, composed.ErrNotHinged) {
		budget := scaled(j.eps, 15, 16)
		if rest = scaled(j.eps, 15, 32); !isLast {
			budget = scaled(j.eps, 1, 2)
		}
		var leaky *draft
		if leaky, err = first.rationalLeaky(ctx, budget); err != nil {
			return nil, err
		}
		if spare.Via, err = leaky.net.MarshalJSON(); err != nil {
			return nil, err
		}
		spare.First, names = leaky.proof, leaky.names
		rectified, err = j.rectify(ctx, leaky.net, spare)
	}
	if err != nil {
		return nil, err
	}
	d := &draft{net: rectified, proof: composed.Proof{Precision: j.prec}}
	d.names = append(names, "one spare ReLU for each kink in turn")
	if !isLast {
		onward, err := To(ctx, rectified, to, j.domain, rest, j.Options)
		if err != nil {
			return nil, err
		}
		d.net, d.proof, d.names = onward.Network, onward.Proof, append(d.names, onward.Construction)
	}
	d.proof.Spare = spare
	if err := j.bound(ctx, d); err != nil {
		return nil, err
	}
	if !isWithin(d.upper, j.eps) {
		return nil, errors.New("rounding the irrational weights moves the network by more than eps; raise eps")
	}
	return j.result(ctx, d)
}

// rationalLeaky returns a draft made of LeakyReLUs with rational weights.
func (j *job) rationalLeaky(ctx context.Context, budget *big.Rat) (*draft, error) {
	d, err := j.replace(ctx, activation.Family{Kind: activation.LeakyReLU}, budget)
	if err != nil {
		return nil, err
	}
	for _, l := range d.net.Layers {
		for _, numbers := range [][]expr.Const{l.Weights, l.Bias} {
			for i, c := range numbers {
				if _, ok := c.Rat(); !ok {
					numbers[i] = expr.FromRat(rational(c, d.proof.Precision))
				}
			}
		}
	}
	return d, nil
}

// rectify sets the spare's ranges for a closed network, and returns that network in ReLUs.
func (j *job) rectify(ctx context.Context, net *network.Network, spare *composed.Spare) (*network.Network, error) {
	ranges, err := composed.Ranges(ctx, net, j.domain, spare.First.Generators, spare.First.Precision)
	if err != nil {
		return nil, err
	}
	spare.Inputs = make([][]composed.Range, len(ranges))
	for l, layer := range ranges {
		for _, z := range layer {
			spare.Inputs[l] = append(spare.Inputs[l], composed.Range(spanAround(z)))
		}
		if slices.ContainsFunc(spare.Inputs[l], func(z composed.Range) bool { return z.Lo == nil || z.Hi == nil }) {
			return nil, errors.New("a ReLU carries only values that are bounded; give a bounded domain")
		}
	}
	return composed.Rectified(ctx, net, spare.Inputs)
}
