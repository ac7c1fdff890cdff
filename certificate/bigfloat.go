package certificate

import "math/big"

func infinity() *big.Float { return new(big.Float).SetInf(false) }

// atMost and atLeast compare exactly: no number of x's precision lies strictly between a bound
// and its rounding to that precision.
func atMost(x *big.Float, bound *big.Rat) bool {
	return x.Cmp(rounded(bound, x.Prec(), big.ToNegativeInf)) <= 0
}

func atLeast(x *big.Float, bound *big.Rat) bool {
	return x.Cmp(rounded(bound, x.Prec(), big.ToPositiveInf)) >= 0
}

func rounded(r *big.Rat, prec uint, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetPrec(max(prec, 1)).SetMode(mode).SetRat(r)
}
