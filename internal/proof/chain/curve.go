package chain

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// curves encloses each F_j, anywhere on the line.
type curves struct {
	prec         precision
	knee, rate   *interval.Interval // of the first layer
	floors       []floor
	lower, upper *ladder
}

// sample encloses F_j at x.
type sample struct {
	x, value, slope *interval.Interval
	height          *interval.Interval // of the value above the floor
	halfCurvature   *big.Float         // at least F_j″(x)/2
}

func newCurves(layers []layer, floors []floor, bits int) (*curves, error) {
	p := precisionFor(bits)
	c := &curves{
		prec: p, knee: p.rat(layers[0].knee), rate: p.rat(layers[0].rate), floors: floors,
		lower: newLadder(rounding{bits: bits}), upper: newLadder(rounding{bits: bits, isUp: true}),
	}
	for j := 1; j < len(floors); j++ {
		gain := p.mul(p.rat(layers[j].rate), floors[j-1].gain)
		for _, l := range c.ladders() {
			if err := l.push(gain); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c *curves) ladders() [2]*ladder { return [2]*ladder{c.lower, c.upper} }

// leftmost returns about the least x at which W_1 is moderate.
func (c *curves) leftmost() *big.Float {
	p := c.prec
	return p.sub(c.knee, p.quo(p.new().SetInt64(maxExponent/2), c.rate)).Hi()
}

// at samples the curve that ends with the layer of the given index. Right of leftmost, it
// fails only if the value is immoderately large, or ctx ends.
func (c *curves) at(ctx context.Context, index int, x *big.Float) (sample, bool) {
	p := c.prec
	s := sample{x: p.point(x)}
	var first [3]*interval.Interval
	first[0] = p.new().Exp(p.mul(c.rate, p.sub(s.x, c.knee)))
	first[1] = p.mul(first[0], c.rate)
	first[2] = p.new().Scale2(p.mul(first[1], c.rate), -1)
	if !first[2].IsBounded() {
		return s, false
	}

	lower, upper := c.lower.zeros(2), c.upper.zeros(3)
	for k := range lower {
		c.lower.setFloat(&lower[k], first[k].Lo())
	}
	for k := range upper {
		c.upper.setFloat(&upper[k], first[k].Hi())
	}
	if !c.upper.climb(ctx, upper, index) || !c.lower.climb(ctx, lower, index) {
		return s, false
	}
	f := c.floors[index]
	s.height = p.mul(f.gain, p.new().SetBounds(lower[0].float(), upper[0].float()))
	s.value = p.add(f.level, s.height)
	s.slope = p.mul(f.gain, p.new().SetBounds(lower[1].float(), upper[1].float()))
	s.halfCurvature = p.mul(f.gain, p.point(upper[2].float())).Hi()
	return s, isModerate(s.height.Lo()) && isModerate(s.slope.Lo()) && isModerate(s.halfCurvature)
}
