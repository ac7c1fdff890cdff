package interval

import "math/big"

// SetPi encloses π.
func (z *Interval) SetPi() *Interval {
	t := tableFor(z.Prec())
	return z.setConstant(t.pi(), t.w)
}

// SetLn2 encloses log 2.
func (z *Interval) SetLn2() *Interval {
	t := tableFor(z.Prec())
	return z.setConstant(t.ln2(), t.w)
}

// SetE encloses e.
func (z *Interval) SetE() *Interval {
	expPoint(z, one)
	return z
}

func (z *Interval) setConstant(value *big.Int, w int) *Interval {
	s := borrowWorkspace()
	defer s.release()
	s.value.Set(value)
	s.enclose(z, constantError, -w)
	return z
}

// constantGuard extra bits shrink the error of up to 20 arctangents, 20·3(w+constantGuard)
// of their units, below one unit. Dropping those bits costs one more: hence constantError.
const constantGuard = 64

// machinPi returns π = 16 atan(1/5) - 4 atan(1/239) with w fraction bits.
func machinPi(w int) *big.Int {
	pi := arctangent(1, 5, -1, w+constantGuard)
	pi.Lsh(pi, 2).Sub(pi, arctangent(1, 239, -1, w+constantGuard))
	return pi.Rsh(pi, constantGuard-2)
}

// logRatio returns log(1 + p/q) = 2 atanh(p/(2q+p)) with w fraction bits, for 0 ≤ p ≤ q.
func logRatio(p, q int64, w int) *big.Int {
	half := arctangent(p, 2*q+p, +1, w+constantGuard)
	return half.Rsh(half, constantGuard-1)
}

// arctangent returns Σ sign^k r^(2k+1)/(2k+1) for r = p/q in [0,1/3], within 3w units.
//
// Each power inherits at most a ninth of the last one's error and adds a unit, so it is
// within 9/8, and each term within 3. The powers reach 0 in at most w/3+1 steps, when the
// true remainder is below 2.
func arctangent(p, q int64, sign, w int) *big.Int {
	var sum, power, term, rest, odd big.Int
	pp, qq := big.NewInt(p*p), big.NewInt(q*q)
	power.Lsh(big.NewInt(p), uint(w)).Quo(&power, big.NewInt(q))
	for k := int64(0); power.Sign() != 0; k++ {
		term.QuoRem(&power, odd.SetInt64(2*k+1), &rest)
		if sign < 0 && k%2 == 1 {
			term.Neg(&term)
		}
		sum.Add(&sum, &term)
		power.QuoRem(term.Mul(&power, pp), qq, &rest)
	}
	return &sum
}
