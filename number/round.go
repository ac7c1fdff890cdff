package number

import "math/big"

// Round returns r with at most prec significant bits: rounded up if direction is positive, and otherwise down.
func Round(r *big.Rat, direction int, prec uint) *big.Rat {
	mode := big.ToNegativeInf
	if direction > 0 {
		mode = big.ToPositiveInf
	}
	short, _ := new(big.Float).SetPrec(prec).SetMode(mode).SetRat(r).Rat(nil)
	return short
}
