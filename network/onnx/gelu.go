package onnx

import (
	"errors"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

func (n *node) erf() (value, error) { return n.operands[0].then(stage{erf: n}), nil }

// gelu reads the product of a·x and p·(1 + erf(k·x)), in either order. Exporters store k as the
// float32 next to 1/√2, so this is not quite GELU. It is exactly (a·p·√2/k)·gelu(√2·k·x).
func (n *node) gelu(left, right value) (value, error) {
	for _, pair := range [2][2]value{{left, right}, {right, left}} {
		x := pair[0]
		if !slices.Equal(x.shape, pair[1].shape) {
			break
		}
		erf, p, sign := erfFactor(pair[1].stage)
		if erf == nil {
			continue
		}
		// The branches part at most a step before the Erf, and a step before the product.
		for _, common := range []*stage{erf.before, erf.before.before} {
			k, a := factorFrom(common, erf.before), factorFrom(common, x.stage)
			if k == nil || a == nil || common != x.stage && !isPowerOfTwo(a) {
				continue
			}
			each := func(factor *big.Rat) stage {
				return stage{scale: slices.Repeat([]expr.Const{timesRoot(factor, big.NewRat(2, 1))}, common.size)}
			}
			x.stage = common
			k.Mul(k, big.NewRat(sign, 1))
			return x.then(each(k)).activated(known(activation.GELU)).then(each(a.Quo(a.Mul(a, p), k))), n.spend(2 * common.size)
		}
	}
	if left.stage == right.stage || left.stage.before == right.stage || right.stage.before == left.stage {
		return left, errBranches
	}
	return left, errors.New("it multiplies two branches, so the graph is not a chain of layers; if this is a GELU, export the model at opset 20 or later")
}

// erfFactor recognises s as p·(1 + sign·erf), made with one shift and with scalings that round nothing.
func erfFactor(s *stage) (erf *stage, p *big.Rat, sign int64) {
	const longest = 4
	slope := big.NewRat(1, 1)
	for steps := 0; s.erf == nil; s, steps = s.before, steps+1 {
		if steps == longest || !s.isScaling() {
			return nil, nil, 0
		}
		if factor := factorFrom(s.before, s); factor != nil && isPowerOfTwo(factor) {
			slope.Mul(slope, factor)
		} else if shift := uniform(s.bias); shift != nil && s.scale == nil && p == nil {
			p = shift.Mul(shift, slope)
		} else {
			return nil, nil, 0
		}
	}
	if p == nil || new(big.Rat).Abs(p).Cmp(new(big.Rat).Abs(slope)) != 0 {
		return nil, nil, 0
	}
	return s, p, int64(p.Sign() * slope.Sign())
}

// factorFrom returns the nonzero k for which s is k times x in at most one step, or nil.
func factorFrom(x, s *stage) *big.Rat {
	switch {
	case s == x:
		return big.NewRat(1, 1)
	case s.before != x || s.bias != nil:
		return nil
	}
	return uniform(s.scale)
}

// uniform returns the nonzero rational that all of the list equals, or nil.
func uniform(list []expr.Const) *big.Rat {
	var common *big.Rat
	for _, c := range list {
		r, ok := c.Rat()
		if !ok || r.Sign() == 0 || common != nil && r.Cmp(common) != 0 {
			return nil
		}
		common = r
	}
	return common
}

// isPowerOfTwo ignores the sign of r, which is not zero.
func isPowerOfTwo(r *big.Rat) bool {
	product := new(big.Int).Mul(r.Num(), r.Denom())
	return int(product.TrailingZeroBits()) == product.BitLen()-1
}
