package lemmas

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/fit"
)

// polyline is a function whose slopes from left to right are scale times those of word.
type polyline struct {
	word   []*big.Rat
	knees  []fit.Surd
	scale  fit.Surd
	atZero fit.Surd
}

// polyline places the knees of a candidate. The error crosses the whole band ±distance on the
// slowest piece of each run, and the other pieces get no length.
func (c candidate) polyline(p *fit.Problem) polyline {
	left, right := p.Sides(c.cell)
	low, high := c.distance.Neg(), c.distance
	for _, side := range []fit.Side{left, right} {
		if side.Parallel >= 0 {
			continue
		}
		// The first run must cover what the others leave, which limits the error at 0.
		length := fit.Rat(side.Length)
		for _, run := range side.Runs[1:] {
			length = length.Sub(c.distance.Add(c.distance).Quo(run.Speed.At(c.s)))
		}
		limit := c.distance.Sub(length.Mul(side.Runs[0].Speed.At(c.s)))
		if rises := side.Runs[0].Direction > 0; rises && limit.Cmp(high) < 0 {
			high = limit
		} else if !rises && limit.Neg().Cmp(low) > 0 {
			low = limit.Neg()
		}
	}
	line := polyline{scale: c.s, atZero: low.Add(high).Quo(fit.Int(2))}
	for _, away := range slices.Backward(c.knees(left, line.atZero)) {
		line.knees = append(line.knees, away.Neg())
	}
	line.word = slices.Clone(c.cell.Left[:len(line.knees)+1])
	slices.Reverse(line.word)
	for i, away := range c.knees(right, line.atZero) {
		line.knees, line.word = append(line.knees, away), append(line.word, c.cell.Right[i+1])
	}
	return line
}

// knees returns how far from 0 the knees of a side are, given the error at 0. It leaves out
// those that the side does not need.
func (c candidate) knees(side fit.Side, err fit.Surd) []fit.Surd {
	away := fit.Int(0)
	knees := slices.Repeat([]fit.Surd{away}, max(side.Parallel, 0))
	for _, run := range side.Runs {
		for len(knees) < run.Slowest {
			knees = append(knees, away)
		}
		edge := c.distance.Mul(fit.Int(run.Direction))
		away, err = away.Add(edge.Sub(err).Abs().Quo(run.Speed.At(c.s))), edge
		if away.Cmp(fit.Rat(side.Length)) >= 0 {
			break
		}
	}
	return knees
}

// chain is a network under construction.
type chain struct {
	slope  *big.Rat
	layers []fit.Layer
}

func (c *chain) at(x fit.Surd) fit.Surd {
	for _, layer := range c.layers {
		x = fit.LeakyReLU(c.slope, x.Mul(layer.Weight).Add(layer.Bias))
	}
	return x
}

// bend adds a layer that has its knee at x and a weight of ±1.
func (c *chain) bend(x fit.Surd, weight int) {
	c.layers = append(c.layers, fit.Layer{Weight: fit.Int(weight), Bias: c.at(x).Mul(fit.Int(-weight))})
}

// layers returns a network of the problem's depth that equals the polyline on its interval.
func (line polyline) layers(p *fit.Problem) []fit.Layer {
	c := chain{slope: p.Slope}
	// The output layer is fitted on a piece that is not flat, where the chain has this slope.
	piece := max(slices.IndexFunc(line.word, func(m *big.Rat) bool { return m.Sign() != 0 }), 0)
	slope, direction := fit.Int(1), 1
	bend := func(x fit.Surd, rising, leaks bool) {
		weight := direction
		if !rising {
			weight = -direction
		}
		c.bend(x, weight)
		slope, direction = slope.Mul(fit.Int(weight)), direction*weight
		if leaks {
			slope = slope.Mul(fit.Rat(p.Slope))
		}
	}
	for i, x := range line.knees {
		rising := new(big.Rat).Mul(p.Slope, line.word[i+1]).Cmp(line.word[i]) == 0
		bend(x, rising, rising == (piece <= i))
	}
	// Spare layers leave the interval on their unbent side.
	for len(c.layers) < p.Depth {
		switch {
		case p.Slope.Sign() <= 0 && len(c.layers) > 0, p.Outer.Lo == nil && p.Outer.Hi == nil:
			c.layers = append(c.layers, fit.Layer{Weight: fit.Int(1), Bias: fit.Int(0)})
		case p.Outer.Lo != nil:
			bend(fit.Rat(p.Outer.Lo), true, false)
		default:
			bend(fit.Rat(p.Outer.Hi), false, false)
		}
	}
	weight := line.scale.Mul(fit.Rat(line.word[piece])).Quo(slope)
	return append(c.layers, fit.Layer{Weight: weight, Bias: line.atZero.Sub(weight.Mul(c.at(fit.Int(0))))})
}

// straight returns the network that is the target's right piece, or its left one if the interval
// ends at or before 0.
func straight(p *fit.Problem) []fit.Layer {
	slope := fit.Int(1)
	if p.Inner.Hi != nil && p.Inner.Hi.Sign() <= 0 {
		slope = fit.Rat(p.TargetSlope)
	}
	// The polyline is anchored at 0, so the spare knees must keep clear of 0 as well.
	wide := *p
	if lo := p.Outer.Lo; lo != nil && lo.Sign() > 0 {
		wide.Outer.Lo = new(big.Rat)
	}
	if hi := p.Outer.Hi; hi != nil && hi.Sign() < 0 {
		wide.Outer.Hi = new(big.Rat)
	}
	return polyline{word: []*big.Rat{big.NewRat(1, 1)}, scale: slope, atZero: fit.Int(0)}.layers(&wide)
}
