package interval

import "math/big"

// Sqrt encloses the square root, which is defined for x ≥ 0.
func (z *Interval) Sqrt(x *Interval) *Interval { return z.increasingFrom(x, zero, true, sqrtPoint) }

// sqrtPoint is tightest. With n = ⌊x·4^w⌋ and root = ⌊√n⌋, root ≤ √x·2^w < root+1, and
// root is longer than the result. big.Float's Sqrt is no use: it may round to the wrong side.
func sqrtPoint(z *Interval, x *big.Float) {
	if x.Sign() == 0 || x.IsInf() {
		z.SetFloat(x)
		return
	}
	s := borrowWorkspace()
	defer s.release()
	w := int(z.Prec()) + 2 - x.MantExp(nil)/2
	exact := s.toFixed(&s.arg, x, 2*w)
	root := s.value.Sqrt(&s.arg)
	if exact && s.product.Mul(root, root).Cmp(&s.arg) == 0 {
		z.setScaled(root, root, -w)
		return
	}
	z.setScaled(root, s.sum.Add(root, s.small.SetInt64(1)), -w)
}
