package number

import (
	"math"
	"math/big"
)

// ToleranceBits is the number of leading bits that a positive relative tolerance asks for: an
// n ≥ 1 with 2^-n < tol, at most one more than the least.
func ToleranceBits(tol *big.Rat) int { return max(tol.Denom().BitLen()-tol.Num().BitLen()+1, 1) }

// GuardDigits are printed past those that two bounds share or a tolerance asks for.
const GuardDigits = 3

// DigitsFor returns the most digits that are worth printing at a tolerance, or at none.
func DigitsFor(tol *big.Rat) int {
	if tol == nil {
		return 12
	}
	return int(float64(ToleranceBits(tol))*math.Log10(2)) + GuardDigits
}
