package fit

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Surd is the immutable number a + b√d, with a and b rational and d a positive integer that is
// no square. Arithmetic needs its irrational operands to share d; Cmp does not. The zero value
// is not a number: start from Rat, Int, Sqrt or ParseSurd.
type Surd struct {
	a, b *big.Rat // b and d are nil for a rational
	d    *big.Int
}

// Rat returns r, which must not change afterwards.
func Rat(r *big.Rat) Surd { return Surd{a: r} }

// Int returns n.
func Int(n int) Surd { return Rat(new(big.Rat).SetInt64(int64(n))) }

// Sqrt returns √n, for n ≥ 0.
func Sqrt(n *big.Int) Surd {
	if root := new(big.Int).Sqrt(n); new(big.Int).Mul(root, root).Cmp(n) == 0 {
		return Rat(new(big.Rat).SetInt(root))
	}
	return Surd{new(big.Rat), big.NewRat(1, 1), n}
}

// Parts returns a, b and d, which are not to be changed. For a rational, b and d are nil.
func (x Surd) Parts() (a, b *big.Rat, d *big.Int) { return x.a, x.b, x.d }

func surd(a, b *big.Rat, d *big.Int) Surd {
	if b.Sign() == 0 {
		return Rat(a)
	}
	return Surd{a, b, d}
}

// Add returns x + y.
func (x Surd) Add(y Surd) Surd {
	if x.d == nil && x.a.Sign() == 0 {
		return y
	}
	a := new(big.Rat).Add(x.a, y.a)
	switch {
	case x.d == nil:
		return Surd{a, y.b, y.d}
	case y.d == nil:
		return Surd{a, x.b, x.d}
	case x.d.Cmp(y.d) != 0:
		panic("fit: arithmetic on surds with different radicands")
	}
	return surd(a, new(big.Rat).Add(x.b, y.b), x.d)
}

// Neg returns -x.
func (x Surd) Neg() Surd {
	if x.d == nil {
		return Rat(new(big.Rat).Neg(x.a))
	}
	return Surd{new(big.Rat).Neg(x.a), new(big.Rat).Neg(x.b), x.d}
}

// Sub returns x - y.
func (x Surd) Sub(y Surd) Surd { return x.Add(y.Neg()) }

// Abs returns |x|.
func (x Surd) Abs() Surd {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

func (x Surd) scale(r *big.Rat) Surd {
	if r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 {
		return x
	}
	if x.d == nil {
		return Rat(new(big.Rat).Mul(x.a, r))
	}
	return surd(new(big.Rat).Mul(x.a, r), new(big.Rat).Mul(x.b, r), x.d)
}

// Mul returns x·y.
func (x Surd) Mul(y Surd) Surd {
	switch {
	case x.d == nil:
		return y.scale(x.a)
	case y.d == nil:
		return x.scale(y.a)
	}
	timesRoot := surd(new(big.Rat).Mul(y.b, new(big.Rat).SetInt(y.d)), y.a, y.d)
	return y.scale(x.a).Add(timesRoot.scale(x.b))
}

// Quo returns x/y, for y ≠ 0.
func (x Surd) Quo(y Surd) Surd {
	if y.d == nil {
		return x.scale(new(big.Rat).Inv(y.a))
	}
	return x.Mul(y.conjugate()).Quo(y.Mul(y.conjugate()))
}

func (x Surd) conjugate() Surd { return Surd{x.a, new(big.Rat).Neg(x.b), x.d} }

// Sign returns -1, 0 or +1.
func (x Surd) Sign() int {
	if x.d == nil {
		return x.a.Sign()
	}
	return Rat(x.a).minusRoot(new(big.Rat).Neg(x.b), x.d)
}

// Cmp returns the sign of x - y.
func (x Surd) Cmp(y Surd) int {
	switch {
	case x.d == nil && y.d == nil:
		return x.a.Cmp(y.a)
	case y.d == nil:
		return x.Sub(y).Sign()
	}
	return x.Sub(Rat(y.a)).minusRoot(y.b, y.d)
}

// minusRoot returns the sign of x - b√d, for b ≠ 0. Where the signs agree, the squares decide.
func (x Surd) minusRoot(b *big.Rat, d *big.Int) int {
	if x.Sign() != b.Sign() {
		return -b.Sign()
	}
	square := new(big.Rat).Mul(b, b)
	return b.Sign() * x.Mul(x).Cmp(Rat(square.Mul(square, new(big.Rat).SetInt(d))))
}

// Enclose returns an interval round x, a few units in the last place wide.
func (x Surd) Enclose(prec uint) *interval.Interval {
	z := interval.New(prec)
	switch {
	case x.d == nil:
		return z.SetRat(x.a)
	case x.a.Sign()*x.b.Sign() < 0: // the terms would cancel
		return z.Quo(x.Mul(x.conjugate()).Enclose(prec), x.conjugate().Enclose(prec))
	}
	z.Sqrt(z.SetRat(new(big.Rat).SetInt(x.d)))
	z.Mul(z, Rat(x.b).Enclose(prec))
	return z.Add(z, Rat(x.a).Enclose(prec))
}

// denominator returns the least common one of a and b.
func (x Surd) denominator() *big.Int {
	if x.d == nil {
		return x.a.Denom()
	}
	return new(big.Int).Mul(x.a.Denom(), new(big.Rat).SetFrac(x.a.Denom(), x.b.Denom()).Denom())
}

// String writes x with integers alone, as in 2/45 or (103-3*sqrt(681))/320.
func (x Surd) String() string {
	if x.d == nil {
		return x.a.RatString()
	}
	common := x.denominator()
	whole := x.scale(new(big.Rat).SetInt(common))
	text := strings.NewReplacer("+1*", "+", "-1*", "-").Replace(fmt.Sprintf("(%d%+d*sqrt(%d))/%d", whole.a.Num(), whole.b.Num(), x.d, common))
	return strings.TrimSuffix(text, "/1")
}

// maxNumberLength is the most characters in one number of a proof.
const maxNumberLength = 1 << 20

// ParseSurd reads what String writes.
func ParseSurd(text string) (Surd, error) {
	if len(text) > maxNumberLength {
		return Surd{}, fmt.Errorf("a number is longer than the limit of %d characters", maxNumberLength)
	}
	var p, q, d, r string
	if m := rationalForm().FindStringSubmatch(text); m != nil {
		p, q, d, r = m[1], "0", "0", cmp.Or(m[2], "1")
	} else if m := surdForm().FindStringSubmatch(text); m != nil {
		p, q, d, r = m[1], m[2]+cmp.Or(m[3], "1"), m[4], cmp.Or(m[5], "1")
	} else {
		return Surd{}, fmt.Errorf("%s is not of the form p, p/r or (p+q*sqrt(d))/r", number.Quote(text))
	}
	integer := func(digits string) *big.Int {
		n, _ := new(big.Int).SetString(digits, 10) // the patterns admit only digits
		return n
	}
	over := func(digits string) *big.Rat { return new(big.Rat).SetFrac(integer(digits), integer(r)) }
	return Rat(over(p)).Add(Sqrt(integer(d)).scale(over(q))), nil
}

var (
	rationalForm = pattern(`^(-?\d+)(?:/([1-9]\d*))?$`)
	surdForm     = pattern(`^\((-?\d+)([+-])(?:(\d+)\*)?sqrt\((\d+)\)\)(?:/([1-9]\d*))?$`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}
