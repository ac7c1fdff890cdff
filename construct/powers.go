package construct

import (
	"fmt"
	"math"
	"math/big"

	"github.com/ALTree/bigfloat"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// maxPowerBits limits the exact powers of a slope.
const maxPowerBits = 1 << 21

// powers are the slopes that layers of LeakyReLU_β make exactly: ratio^p for each integer
// p, with |p| layers. ratio is β or 1/β, whichever is below 1.
type powers struct{ ratio *big.Rat }

func powersOf(beta *big.Rat) powers { return powers{number.Min(beta, inv(beta))} }

func (s powers) at(p int) *big.Rat {
	if p < 0 {
		return inv(s.at(-p))
	}
	// Powers of coprime numbers are coprime, which saves a long gcd.
	power, exponent := new(big.Rat).Set(s.ratio), big.NewInt(int64(p))
	power.Num().Exp(s.ratio.Num(), exponent, nil)
	power.Denom().Exp(s.ratio.Denom(), exponent, nil)
	return power
}

// atLeast returns the p of the least power that is at least slope.
func (s powers) atLeast(slope *big.Rat) (int, error) {
	bits := s.ratio.Denom().BitLen()
	guess, _ := new(big.Float).Quo(guessLog(slope), guessLog(s.ratio)).Float64()
	if size := max(guess, -guess); size > network.MaxDepth {
		return 0, fmt.Errorf("the activation bends so little that the slope takes more than the limit of %d layers; "+
			"use a parameter further from 1", network.MaxDepth)
	} else if size*float64(bits) > maxPowerBits {
		return 0, errLongSlope
	}
	// Exact comparisons settle the count, whichever way the guess is out.
	p := int(math.Floor(guess))
	for s.at(p+1).Cmp(slope) >= 0 {
		p++
	}
	for s.at(p).Cmp(slope) < 0 {
		p--
	}
	return p, nil
}

// guessLog estimates log x, for x > 0. bigfloat loses its digits near 1, where x - 1 serves.
func guessLog(x *big.Rat) *big.Float {
	const prec, nearOne = 128, -32
	if excess := new(big.Float).SetPrec(prec).SetRat(sub(x, whole(1))); excess.MantExp(nil) < nearOne {
		return excess
	}
	return bigfloat.Log(new(big.Float).SetPrec(prec).SetRat(x))
}

// atMost returns the p of the greatest power that is at most slope.
func (s powers) atMost(slope *big.Rat) (int, error) {
	p, err := s.atLeast(inv(slope))
	return -p, err
}
