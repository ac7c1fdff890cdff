package compare

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/supnorm"
)

// Judge returns the verdict that a result's Lower and Upper support.
func Judge(result *supnorm.Result, options supnorm.Options) supnorm.Verdict {
	switch {
	case options.Eps == nil && isTight(result, options):
		return supnorm.Enclosed
	case options.Eps == nil:
		return supnorm.Undecided
	case exceeds(result.Lower, options.Eps):
		return supnorm.Refuted
	case !exceeds(result.Upper, options.Eps):
		return supnorm.Proved
	}
	return supnorm.Undecided
}

// Meets reports whether the bounds give all that was asked.
func Meets(result *supnorm.Result, options supnorm.Options) bool {
	return Judge(result, options) != supnorm.Undecided && (options.Tol == nil || isTight(result, options))
}

// exceeds compares exactly: no number of x's precision lies between eps and eps rounded down
// to that precision.
func exceeds(x *big.Float, eps *big.Rat) bool {
	return x.Cmp(new(big.Float).SetPrec(max(x.Prec(), 1)).SetMode(big.ToNegativeInf).SetRat(eps)) > 0
}

func tolerance(options supnorm.Options) *big.Rat {
	if options.Tol == nil {
		return big.NewRat(1, 1000)
	}
	return options.Tol
}

func isTight(result *supnorm.Result, options supnorm.Options) bool {
	if result.Upper.IsInf() {
		return false
	}
	allowed := new(big.Float).SetPrec(64).SetMode(big.ToNegativeInf).SetRat(tolerance(options))
	gap := interval.SubRounded(new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf), result.Upper, result.Lower)
	return gap.Cmp(allowed.Mul(allowed, result.Upper)) <= 0
}
