package exact

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// maxExpansion is the most terms into which a product is multiplied out.
const maxExpansion = 64

func (a *algebra) mul(f, g form) form {
	if f.isConstant() {
		return a.scale(g, f.constant)
	}
	if g.isConstant() {
		return a.scale(f, g.constant)
	}
	if len(f.terms)*len(g.terms) > maxExpansion {
		f, g = a.bundle(f), a.bundle(g)
	}
	parts := []form{a.scale(f, g.constant), a.scale(a.sub(g, constant(g.constant)), f.constant)}
	for _, s := range f.terms {
		for _, t := range g.terms {
			parts = append(parts, a.scale(a.product(s.atom, t.atom), new(big.Rat).Mul(s.coefficient, t.coefficient)))
		}
	}
	return a.sum(parts...).within(mulSpans(f.values, g.values))
}

// bundle hides the terms of f in one atom.
func (a *algebra) bundle(f form) form {
	scale, unit := a.direction(f)
	return a.sum(a.scale(a.intern("bundle", unit.values, unit).form(), scale), constant(f.constant))
}

func (a *algebra) product(s, t *atom) form {
	if a.failed || len(s.factors)+len(t.factors) > maxExpansion {
		return a.fail()
	}
	factors := slices.Concat(s.factors, t.factors)
	slices.SortFunc(factors, func(s, t *atom) int { return s.id - t.id })
	operands := make([]form, len(factors))
	for i, factor := range factors {
		operands[i] = factor.form()
	}
	product := a.intern("product", mulSpans(s.values, t.values), operands...)
	product.factors = factors
	return product.form()
}

func mulSpans(s, t piecewise.Span) piecewise.Span {
	return spanAround(interval.New(spanPrec).Mul(enclose(s), enclose(t)))
}

func (a *algebra) power(f form, n int64) form {
	const maxMultiplied = 16
	values := spanAround(interval.New(spanPrec).PowInt(enclose(f.values), n))
	if n < -maxMultiplied || n > maxMultiplied {
		return a.intern("power", values, f, integer(n)).form()
	}
	if n < 0 {
		f, n = a.reciprocal(f), -n
	}
	result := integer(1)
	for range n {
		result = a.mul(result, f)
	}
	return result.within(values)
}

func (a *algebra) reciprocal(f form) form {
	if f.isConstant() {
		if f.constant.Sign() == 0 {
			return a.fail()
		}
		return constant(new(big.Rat).Inv(f.constant))
	}
	inverse := new(big.Rat).Inv(f.terms[0].coefficient)
	f = a.scale(f, inverse)
	if u, ok := onePlusExp(f); ok {
		return a.scale(a.activate(activation.Of(activation.Sigmoid), a.neg(u)), inverse)
	}
	return a.scale(a.apply(activation.Of(activation.Reciprocal), f), inverse)
}
