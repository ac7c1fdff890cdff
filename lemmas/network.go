package lemmas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

func toNetwork(layers []fit.Layer, slope *big.Rat) (*network.Network, error) {
	leaky, err := activation.New(activation.LeakyReLU, slope)
	if err != nil {
		return nil, err
	}
	converted := make([]network.Layer, len(layers))
	for i, layer := range layers {
		weight, errWeight := toConst(layer.Weight)
		bias, errBias := toConst(layer.Bias)
		if err := cmp.Or(errWeight, errBias); err != nil {
			return nil, fmt.Errorf("the best network cannot be written down: %w", err)
		}
		converted[i] = network.Layer{
			Inputs: 1, Outputs: 1, Weights: []expr.Const{weight}, Bias: []expr.Const{bias},
			Activations: []activation.Activation{leaky},
		}
	}
	converted[len(layers)-1].Activations[0] = activation.Activation{}
	return network.New(converted)
}

func toConst(x fit.Surd) (expr.Const, error) {
	if a, _, root := x.Parts(); root == nil {
		return expr.FromRat(a), nil
	}
	return expr.ParseConst(x.String())
}

// DistanceOf returns the checked distance, nil if infinite, of a copy of the best network whose
// numbers were rounded to rationals.
func (r *Result) DistanceOf(ctx context.Context, rounded *network.Network) (*fit.Surd, error) {
	p, claim := *r.Problem, r.Claim
	p.Slope = big.NewRat(1, 1)
	if leak, ok := rounded.Layers[0].Activation(0).At(big.NewRat(-1, 1)); ok {
		p.Slope.Neg(leak)
	}
	layers := make([]fit.Layer, len(rounded.Layers))
	for i, layer := range rounded.Layers {
		weight, okWeight := layer.Weights[0].Rat()
		bias, okBias := layer.Bias[0].Rat()
		if !okWeight || !okBias {
			return nil, errors.New("the rounded network has an irrational number")
		}
		layers[i] = fit.Layer{Weight: fit.Rat(weight), Bias: fit.Rat(bias)}
	}
	distance, _, err := p.Distance(ctx, layers)
	if err != nil {
		return nil, err
	}
	claim.Slope, claim.Lower, claim.Upper = number.FormatRat(p.Slope), "0", extendedText(distance)
	return distance, fit.Check(ctx, claim, fit.Proof{Witness: witnessText(layers)})
}

// IsBeatenBy reports whether another network, of the best one's shape and slope, is closer to the target.
func (r *Result) IsBeatenBy(ctx context.Context, other *network.Network) bool {
	if other.Width() != 1 || len(other.Layers) != len(r.Network.Layers) {
		return false
	}
	distance, err := r.DistanceOf(ctx, other)
	return err == nil && distance != nil && (r.Upper == nil || distance.Cmp(*r.Upper) < 0)
}

func witnessText(layers []fit.Layer) (witness [][2]string) {
	for _, layer := range layers {
		witness = append(witness, [2]string{layer.Weight.String(), layer.Bias.String()})
	}
	return witness
}
