package machine

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/estimate"
)

// Style is the way in which an activation makes a hinge.
type Style int

const (
	// Curved is any other activation that is not affine. It makes no hinge, only terms: see
	// [Machine.Apply].
	Curved Style = iota
	// Kink bends by a ratio of slopes, and can undo the bend: LeakyReLU, and ELU or SELU
	// near a kink at 0.
	Kink
	// Rectifier flattens one side, with the ratio 0: ReLU, clips, and Softplus or GELU
	// seen from afar.
	Rectifier
	// Smooth is an ELU or CELU without a kink. A hinge of ratio 1 - t/2 pushes by
	// 2·(exp(-t·s) - 1 + t·s)/t² where s > 0, exactly.
	Smooth
)

// Dialect is an activation together with a way to use it.
type Dialect struct {
	Style  Style
	Family activation.Family
	// Ratio is in (0,1) if the hinges of a Kink are held to its powers, and otherwise 0.
	Ratio float64
}

// DialectOf returns the best way to use a family.
func DialectOf(family activation.Family) Dialect {
	d := Dialect{Family: family}
	a := d.activation(1)
	switch left := leftSlope(a); {
	case family.Fixed == nil && (a.Kind() == activation.LeakyReLU || a.Kind() == activation.ELU || a.Kind() == activation.SELU):
		d.Style = Kink
	case left > 0 && left != 1:
		d.Style, d.Ratio = Kink, min(left, 1/left)
	case left == 1 && a.Kind() != activation.LeakyReLU:
		d.Style = Smooth
	case left == 0:
		d.Style = Rectifier
	}
	return d
}

// Spares returns the neurons that the dialect needs beside the registers to change one of them
// monotonically: Hwang's α(σ).
func (d Dialect) Spares() int {
	switch d.Style {
	case Kink:
		return 0
	case Curved:
		return 2
	case Rectifier, Smooth:
	}
	return 1
}

// activation returns the member of the family that serves for a left slope.
func (d Dialect) activation(slope float64) activation.Activation {
	if d.Family.Fixed != nil {
		return *d.Family.Fixed
	}
	parameter, _ := decimal(slope).Rat()
	params := map[activation.Kind][]*big.Rat{
		activation.LeakyReLU: {parameter},
		activation.ELU:       {parameter},
		activation.SELU:      {big.NewRat(1, 1), parameter},
		activation.CELU:      {big.NewRat(1, 1)},
		activation.Softplus:  {big.NewRat(1, 1)},
		activation.Clip:      {new(big.Rat), nil},
	}[d.Family.Kind]
	a, _ := activation.New(d.Family.Kind, params...) // the parameters are valid
	return a
}

// leftSlope returns the slope left of the corner over that on the right, or NaN without a corner.
func leftSlope(a activation.Activation) float64 {
	if e, ok := a.Exponential(); ok {
		slope := new(big.Rat).Mul(e.Scale, e.Rate)
		return estimate.Rat(slope.Quo(slope, e.Slope))
	}
	if low, _, ok := a.Clamp(); ok && low != nil {
		return 0
	}
	if left, ok := a.Hinge(); ok {
		return estimate.Rat(left)
	}
	if a.ApproachesReLU() {
		return 0
	}
	return math.NaN()
}

// profile describes an activation σ near its corner: σ(corner + z) is corner + gain·z for z
// from straight to straight + room, and it curves on the scale of unit.
type profile struct {
	corner, gain, straight, room float64
	// unit is 0 if σ is piecewise linear.
	unit float64
}

func profileOf(a activation.Activation) profile {
	p := profile{gain: 1, room: math.Inf(1)}
	if e, ok := a.Exponential(); ok {
		p.gain, p.unit = estimate.Rat(e.Slope), 1/estimate.Rat(e.Rate)
	}
	if low, high, ok := a.Clamp(); ok {
		if p.corner = estimate.Rat(low); high != nil {
			p.room = estimate.Rat(high) - p.corner
		}
	}
	if _, linear := a.Linear(); !linear && a.ApproachesReLU() {
		// Ten units suffice for a tail like a Gaussian's, and forty for an exponential one.
		p.unit = 1 / estimate.Rat(a.Standard().In)
		if p.straight = 10 * p.unit; math.Abs(a.Estimate()(-p.straight)) > 1e-16*p.unit {
			p.straight = 40 * p.unit
		}
	}
	return p
}

// size returns the range that a neuron should have.
func (m *Machine) size(p profile) float64 {
	switch {
	case m.Style == Smooth:
		return p.unit
	case p.unit == 0:
		return min(10, p.room/2)
	case m.Style == Kink:
		return m.Fineness * p.unit
	default:
		return p.unit / m.Fineness
	}
}

// bent returns the scales with which out·σ(in·s) is the hinge's own coordinate afterwards,
// s + (ratio-1)·max(s,0). Unless the hinge is smooth, in is ±scale.
func (m *Machine) bent(a activation.Activation, ratio, scale float64) (in, out float64) {
	p := profileOf(a)
	if m.Style == Smooth {
		scale = 2 * (1 - ratio) * p.unit
	}
	if m.Style == Kink && (leftSlope(a) < 1) != (ratio < 1) {
		return scale, ratio / (scale * p.gain)
	}
	return -scale, -1 / (scale * p.gain)
}

// powerOfTen returns the greatest one up to x, which leaves decimals as short as they were.
func powerOfTen(x float64) float64 {
	return math.Pow10(int(math.Floor(math.Log10(min(max(x, 1e-300), 1e300)))))
}

// Member returns a typical activation of the family. Those of LeakyReLU have positive slopes.
func (d Dialect) Member() activation.Activation {
	if d.Family.Kind == activation.LeakyReLU {
		return d.activation(0.2)
	}
	return d.activation(1)
}
