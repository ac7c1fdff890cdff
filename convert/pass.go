package convert

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// carrier returns the member of the family for a layer in which no neuron bends.
func (c *conversion) carrier() activation.Activation {
	if c.to.Fixed != nil {
		return *c.to.Fixed
	}
	one := big.NewRat(1, 1)
	params := map[activation.Kind][]*big.Rat{
		activation.LeakyReLU: {big.NewRat(1, 2)}, activation.ELU: {one}, activation.CELU: {one},
		activation.Softplus: {one}, activation.SELU: {one, one}, activation.Clip: {new(big.Rat), nil},
	}
	act, _ := activation.New(c.to.Kind, params[c.to.Kind]...)
	return act
}

// linearPiece returns the ends, nil if infinite, of a stretch where act is a positive multiple
// of its input.
func linearPiece(act activation.Activation) (low, high *big.Rat, ok bool) {
	if low, high, ok := act.Clamp(); ok {
		return low, high, low == nil || high == nil || low.Cmp(high) < 0
	}
	_, isExponential := act.Exponential()
	return new(big.Rat), nil, isExponential || act.Kind() == activation.LeakyReLU
}

// pass returns a chain of these activations that leaves z alone. It is exact, except that
// those like Softplus only come close to a line: they stay within 2^tolerance/64 in all.
func pass(acts []activation.Activation, z *interval.Interval, tolerance float64) (composed.Chain, error) {
	chain := composed.Chain{Exit: composed.Identity()}
	var layer composed.Chain
	for i, act := range acts {
		if i == 0 || !act.Equal(acts[i-1]) {
			in, err := intoLinearPiece(act, z, tolerance-6-math.Log2(float64(len(acts))))
			if err != nil {
				return chain, err
			}
			out := in.Inverse()
			if e, ok := act.Exponential(); ok {
				out.Scale.Quo(out.Scale, e.Slope)
			}
			layer = composed.Chain{Steps: []composed.Step{{Map: in, Act: act}}, Exit: out}
		}
		chain.Append(layer)
	}
	return chain, nil
}

// nearlyLinearFrom returns a point beyond which act, which approaches ReLU, is within 2^tolerance of x.
func nearlyLinearFrom(act activation.Activation, tolerance float64) *big.Rat {
	// The first guess is right for Softplus_β, which past 1 is within exp(-βx)/β of x.
	beta := act.Standard().In
	for n := int64(max(1, 1-(tolerance+log2(beta))*math.Ln2)); ; n += 1 + n/8 {
		start := new(big.Rat).Quo(big.NewRat(n, 1), beta)
		gap := interval.New(64).SetRat(start)
		gap.SetBounds(gap.Lo(), big.NewFloat(math.Inf(1)))
		if size := act.Residual(gap, gap, +1).Mag(); size.Sign() == 0 || float64(size.MantExp(nil)-1) <= tolerance {
			return start
		}
	}
}

// intoLinearPiece returns a map that takes z to where act is linear, within 2^tolerance.
func intoLinearPiece(act activation.Activation, z *interval.Interval, tolerance float64) (composed.Map, error) {
	low, high, isExact := linearPiece(act)
	if !isExact {
		if !act.ApproachesReLU() {
			return composed.Map{}, fmt.Errorf("%s has no linear piece to carry the linear neurons; convert to leakyrelu, elu or selu", act)
		}
		low = nearlyLinearFrom(act, tolerance)
	}
	span, in := spanAround(z), composed.Identity()
	isBounded := span.Lo != nil && span.Hi != nil
	switch {
	case (low == nil || span.Lo != nil && span.Lo.Cmp(low) >= 0) && (high == nil || span.Hi != nil && span.Hi.Cmp(high) <= 0):
		return in, nil
	case span.Lo == nil && span.Hi == nil, low != nil && high != nil && !isBounded:
		return in, errors.New("a linear neuron takes unbounded values, which do not fit in a linear piece of " + act.String() +
			"; give a bounded domain")
	case low != nil && high != nil:
		width := new(big.Rat).Sub(span.Hi, span.Lo)
		in.Scale = exp2(min(0, log2(new(big.Rat).Sub(high, low))-log2(width)-1))
	case low != nil && span.Lo == nil, high != nil && span.Hi == nil:
		in.Scale.Neg(in.Scale)
	}
	// Move the nearer end of the image just inside the piece.
	image := spanAround(in.Enclose(z))
	room := new(big.Rat)
	if isBounded {
		room = scaled(room.Sub(image.Hi, image.Lo), 1, 64)
	}
	if low == nil {
		in.Shift.Sub(in.Shift.Sub(high, image.Hi), scaled(room, 5, 1))
	} else {
		in.Shift.Add(in.Shift.Sub(low, image.Lo), room)
	}
	in.Shift = number.ShortestDecimal(in.Shift, new(big.Rat).Add(in.Shift, scaled(room, 4, 1)))
	return in, nil
}
