package construct

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// maxPowerBits limits the exact powers of a slope.
const maxPowerBits = 1 << 21

// powers are the slopes that layers of LeakyReLU_β make exactly: ratio^p for each integer
// p, with |p| layers. ratio is β or 1/β, whichever is below 1.
type powers struct{ ratio *big.Rat }

func powersOf(beta *big.Rat) powers { return powers{lesser(beta, inv(beta))} }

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
	log := func(x *big.Rat) *interval.Interval {
		z := interval.New(uint(bits) + 64).SetRat(x)
		return interval.New(64).Log(z)
	}
	guess, _ := interval.New(64).Quo(log(slope), log(s.ratio)).Lo().Float64()
	if size := max(guess, -guess); size > network.MaxDepth {
		return 0, fmt.Errorf("the activation bends so little that the slope takes more than the limit of %d layers; "+
			"use a parameter further from 1", network.MaxDepth)
	} else if size*float64(bits) > maxPowerBits {
		return 0, errLongSlope
	}
	p := int(guess) + 1
	for s.at(p).Cmp(slope) < 0 {
		p--
	}
	return p, nil
}

// atMost returns the p of the greatest power that is at most slope.
func (s powers) atMost(slope *big.Rat) (int, error) {
	p, err := s.atLeast(inv(slope))
	return -p, err
}
