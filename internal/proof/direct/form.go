package direct

import (
	"context"
	"errors"
	"math/big"
	"slices"
)

// form is an affine function on [0,1]ⁿ: its constant, and then a coefficient for each variable. Its
// numbers are shared, and never modified. The nil form stands for a function that is not affine.
type form []*big.Rat

func constantForm(c *big.Rat, variables int) form {
	f := slices.Repeat(form{new(big.Rat)}, 1+variables)
	f[0] = c
	return f
}

func (f form) isConstant() bool {
	return f != nil && !slices.ContainsFunc(f[1:], func(c *big.Rat) bool { return c.Sign() != 0 })
}

var errBudget = errors.New("the exact bound takes too long")

// budget does the arithmetic of forms, and counts it.
type budget struct {
	ctx          context.Context
	spent, limit int
}

func (b *budget) Err() error {
	if b.spent > b.limit {
		return errBudget
	}
	return b.ctx.Err()
}

// mulAdd returns x + y·z. Reducing a fraction takes time in about the square of its length.
func (b *budget) mulAdd(x, y, z *big.Rat) *big.Rat {
	if y.Sign() == 0 || z.Sign() == 0 {
		return x
	}
	sum := new(big.Rat).Mul(y, z)
	sum.Add(sum, x)
	words := (sum.Num().BitLen() + sum.Denom().BitLen()) / 128
	b.spent += 8 + 8*words + words*words/4
	return sum
}

// plus returns f + weight·g.
func (b *budget) plus(f form, weight *big.Rat, g form) form {
	if f == nil || g == nil {
		return nil
	}
	sum := make(form, len(f))
	for i := range sum {
		sum[i] = b.mulAdd(f[i], weight, g[i])
	}
	b.spent++
	return sum
}

func (b *budget) scaled(f form, weight *big.Rat) form {
	return b.plus(slices.Repeat(form{new(big.Rat)}, len(f)), weight, f)
}

func (b *budget) negated(f form) form { return b.scaled(f, big.NewRat(-1, 1)) }

func (b *budget) at(f form, point []*big.Rat) *big.Rat {
	value := f[0]
	for v, t := range point {
		value = b.mulAdd(value, f[1+v], t)
	}
	return value
}

// greatest is the maximum of f on [0,1]ⁿ.
func (b *budget) greatest(f form) *big.Rat {
	value, one := f[0], big.NewRat(1, 1)
	for _, c := range f[1:] {
		if c.Sign() > 0 {
			value = b.mulAdd(value, c, one)
		}
	}
	return value
}
