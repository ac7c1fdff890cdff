package expr

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// angleGuardBits absorbs the growth of an angle's error when an int64 multiplies it.
const angleGuardBits = 80

// encloseRot encloses OpRotX or OpRotY on the box x by y, through polar coordinates.
func (n Node) encloseRot(z, x, y *interval.Interval) *interval.Interval {
	prec := z.Prec() + angleGuardBits
	radius := interval.New(prec).Sqr(x)
	radius.Sqrt(radius.Add(radius, interval.New(prec).Sqr(y)))
	turn := polarAngle(x, y, prec)
	turn.Mul(turn, interval.New(prec).SetInt64(n.N))
	if n.Op == OpRotX {
		turn.Cos(turn)
	} else {
		turn.Sin(turn)
	}
	return z.Mul(radius, turn)
}

// polarAngle encloses, up to whole turns, the angle of every point of the box x by y.
func polarAngle(x, y *interval.Interval, prec uint) *interval.Interval {
	angle := interval.New(prec)
	var quarterTurns int64
	switch {
	case x.ContainsZero() && y.ContainsZero():
		return angle.SetEntire()
	case !x.ContainsZero():
		angle.Quo(y, x)
		if x.Hi().Sign() < 0 {
			quarterTurns = 2
		}
	default:
		angle.Neg(angle.Quo(x, y))
		quarterTurns = int64(y.Hi().Sign())
	}
	offset := interval.New(prec).SetPi()
	offset.Mul(offset, interval.New(prec).SetRat(big.NewRat(quarterTurns, 2)))
	return angle.Add(angle.Atan(angle), offset)
}

// exactRot returns a part of (x+iy)^K / r^(K-1), or nil if that is irrational or too long.
func (n Node) exactRot(x, y *big.Rat) *big.Rat {
	const maxTurns = 64
	square := new(big.Rat).Mul(x, x)
	square.Add(square, new(big.Rat).Mul(y, y))
	if square.Sign() == 0 {
		return square
	}
	turns := max(n.N, -n.N)
	if n.N < -maxTurns || n.N > maxTurns || int(turns)*bitLen(square) > maxExactBits {
		return nil
	}
	if n.N < 0 {
		y = new(big.Rat).Neg(y)
	}
	re, im := big.NewRat(1, 1), new(big.Rat)
	for range turns {
		reY, imY := new(big.Rat).Mul(re, y), new(big.Rat).Mul(im, y)
		re.Sub(re.Mul(re, x), imY)
		im.Add(im.Mul(im, x), reY)
	}
	part := re
	if n.Op == OpRotY {
		part = im
	}
	if part.Sign() == 0 {
		return part
	}
	scale := exactPow(square, big.NewRat(1-turns, 2))
	if scale == nil {
		return nil
	}
	return part.Mul(part, scale)
}
