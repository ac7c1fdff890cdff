package number

import "math/big"

// ToleranceBits is the number of leading bits that a positive relative tolerance asks for: an
// n ≥ 1 with 2^-n < tol, at most one more than the least.
func ToleranceBits(tol *big.Rat) int { return max(tol.Denom().BitLen()-tol.Num().BitLen()+1, 1) }
