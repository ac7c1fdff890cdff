package interval

import "math/big"

// Cbrt encloses the real cube root.
func (z *Interval) Cbrt(x *Interval) *Interval {
	return z.increasing(x, func(z *Interval, x *big.Float) { z.odd(x, cbrtPositive) })
}

// cbrtPositive is tightest. With n = ⌊x·8^w⌋ and root = ⌊∛n⌋, root ≤ ∛x·2^w < root+1, and root is
// longer than the result.
func cbrtPositive(z *Interval, x *big.Float) {
	if x.IsInf() {
		z.SetFloat(x)
		return
	}
	w := int(z.Prec()) + 3 - x.MantExp(nil)/3
	n, accuracy := new(big.Float).SetMantExp(x, 3*w).Int(nil)
	root := floorCbrt(n)
	cube := new(big.Int).Mul(root, root)
	if accuracy == big.Exact && cube.Mul(cube, root).Cmp(n) == 0 {
		z.setScaled(root, root, -w)
		return
	}
	z.setScaled(root, cube.Add(root, big.NewInt(1)), -w)
}

// floorCbrt runs Newton's method from above, for n > 0. By the inequality of the means no step
// falls below the answer, and each step from a larger number falls.
func floorCbrt(n *big.Int) *big.Int {
	root, next := new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen()/3+1)), new(big.Int)
	for three := big.NewInt(3); ; root, next = next, root {
		next.Quo(n, next.Mul(root, root))
		next.Quo(next.Add(next.Add(next, root), root), three)
		if next.Cmp(root) >= 0 {
			return root
		}
	}
}
