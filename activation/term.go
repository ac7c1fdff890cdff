package activation

import "math/big"

type operation uint8

const (
	opVariable operation = iota
	opNumber             // shift
	opPi
	opAffine // scale·a + shift
	opSum
	opProduct
	opApply // function(a)
)

// term is an expression in one variable, as descriptors write it. Its methods fold rational
// constants into affine maps.
type term struct {
	op           operation
	a, b         *term
	scale, shift *big.Rat
	function     Activation
}

var (
	variable = &term{op: opVariable}
	pi       = &term{op: opPi}
)

func rational(r *big.Rat) *term { return &term{op: opNumber, shift: r} }

func ratio(p, q int64) *big.Rat { return big.NewRat(p, q) }

func product(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

func inverse(a *big.Rat) *big.Rat { return new(big.Rat).Inv(a) }

func negative(a *big.Rat) *big.Rat { return new(big.Rat).Neg(a) }

// affine returns scale·t + shift.
func (t *term) affine(scale, shift *big.Rat) *term {
	switch {
	case scale.Sign() == 0:
		return rational(shift)
	case t.op == opNumber:
		return rational(new(big.Rat).Add(product(scale, t.shift), shift))
	case t.op == opAffine:
		return t.a.affine(product(scale, t.scale), new(big.Rat).Add(product(scale, t.shift), shift))
	case shift.Sign() == 0 && scale.Cmp(one) == 0:
		return t
	}
	return &term{op: opAffine, a: t, scale: scale, shift: shift}
}

func (t *term) scaled(scale *big.Rat) *term  { return t.affine(scale, zero) }
func (t *term) shifted(shift *big.Rat) *term { return t.affine(one, shift) }
func (t *term) neg() *term                   { return t.scaled(minusOne) }

func (t *term) plus(u *term) *term {
	switch {
	case t.op == opNumber:
		return u.shifted(t.shift)
	case u.op == opNumber:
		return t.shifted(u.shift)
	}
	return &term{op: opSum, a: t, b: u}
}

func (t *term) minus(u *term) *term { return t.plus(u.neg()) }

func (t *term) times(u *term) *term {
	switch {
	case t.op == opNumber:
		return u.scaled(t.shift)
	case u.op == opNumber:
		return t.scaled(u.shift)
	case t.isMultiple(): // factors move outward, where they merge and leave squares to be seen
		return t.a.times(u).scaled(t.scale)
	case u.isMultiple():
		return t.times(u.a).scaled(u.scale)
	}
	return &term{op: opProduct, a: t, b: u}
}

func (t *term) isMultiple() bool { return t.op == opAffine && t.shift.Sign() == 0 }

func (t *term) squared() *term     { return t.times(t) }
func (t *term) over(u *term) *term { return t.times(u.then(Reciprocal)) }

// then applies the function of a kind to t.
func (t *term) then(kind Kind, params ...*big.Rat) *term { return t.apply(must(kind, params...)) }

func (t *term) apply(f Activation) *term { return &term{op: opApply, a: t, function: f} }

// derivative differentiates t, all of whose functions must be smooth.
func (t *term) derivative(known map[*term]*term) *term {
	if d, ok := known[t]; ok {
		return d
	}
	var d *term
	switch t.op {
	case opVariable:
		d = rational(one)
	case opNumber, opPi:
		d = rational(zero)
	case opAffine:
		d = t.a.derivative(known).scaled(t.scale)
	case opSum:
		d = t.a.derivative(known).plus(t.b.derivative(known))
	case opProduct:
		if d = t.a.derivative(known).times(t.b); t.a == t.b {
			d = d.scaled(two)
		} else {
			d = d.plus(t.a.times(t.b.derivative(known)))
		}
	case opApply:
		d = t.function.slopeAt(t.a, t).times(t.a.derivative(known))
	}
	known[t] = d
	return d
}

// slopeAt returns the derivative of a at x, where its value is y.
func (a Activation) slopeAt(x, y *term) *term {
	if slope := a.own().slope; slope != nil {
		return slope(a.Params(), x, y)
	}
	return x.apply(a.Slope())
}
