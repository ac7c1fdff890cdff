package search

import "math/big"

func infinity() *big.Float { return new(big.Float).SetInf(false) }

func rounding(prec uint, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetPrec(prec).SetMode(mode)
}

func down(prec uint) *big.Float { return rounding(prec, big.ToNegativeInf) }

func up(prec uint) *big.Float { return rounding(prec, big.ToPositiveInf) }

func negativeInfinity() *big.Float { return new(big.Float).SetInf(true) }
