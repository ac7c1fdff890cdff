package chain

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/network"
)

const (
	// maxFrameBits limits the exact affine map that runs through the layers.
	maxFrameBits = 1 << 17
	// Past slowFrameBits a deep network takes so long to rewrite that a time limit must cut in.
	slowFrameBits = 1 << 10
)

// layer keeps y ≥ knee, and takes y below it to knee + scale·expm1(rate·(y - knee)).
type layer struct{ knee, scale, rate *big.Rat }

// form is a network written as weight·Φ + bias, where Φ composes the layers.
type form struct {
	layers       []layer
	weight, bias *big.Rat
}

// formOf rewrites net exactly, if it has the shape that the package's proof needs.
func formOf(ctx context.Context, net *network.Network) (form, bool) {
	f := form{weight: big.NewRat(1, 1), bias: new(big.Rat)}
	for i := range net.Layers {
		l := &net.Layers[i]
		if l.Inputs != 1 || l.Outputs != 1 {
			return f, false
		}
		weight, weightOK := l.Weights[0].Rat()
		bias, biasOK := l.Bias[0].Rat()
		if !weightOK || !biasOK {
			return f, false
		}
		f.weight.Mul(f.weight, weight)
		f.bias.Add(f.bias.Mul(f.bias, weight), bias)
		if size := length(f.weight) + length(f.bias); size > maxFrameBits || size > slowFrameBits && ctx.Err() != nil {
			return f, false
		}
		act := l.Activation(0)
		if low, high, ok := act.Clamp(); ok && low == nil && high == nil {
			continue
		}
		e, ok := act.Exponential()
		if !ok || f.weight.Sign() <= 0 {
			return f, false
		}
		next := layer{knee: new(big.Rat).Quo(f.bias, f.weight), rate: new(big.Rat).Mul(e.Rate, f.weight)}
		next.knee.Neg(next.knee)
		f.weight.Mul(f.weight, e.Slope)
		f.bias.Mul(f.bias, e.Slope)
		next.scale = new(big.Rat).Quo(e.Scale, f.weight)
		if n := len(f.layers); n > 0 && next.knee.Cmp(f.layers[n-1].knee) > 0 {
			return f, false
		}
		f.layers = append(f.layers, next)
	}
	return f, len(f.layers) > 0 && f.weight.Sign() != 0
}

func length(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }
