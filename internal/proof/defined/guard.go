package defined

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/piecewise"
)

// guard says when an operation is defined: where all the conditions of one of its cases hold.
type guard struct {
	cases [][]condition
	need  string // the same in words
}

// guardOf returns the guard of a partial operation on a and b.
func (g *algebra) guardOf(n expr.Node, a, b *term) guard {
	single := func(t *term, allowed signs, need string) guard { return guard{[][]condition{{{t, allowed}}}, need} }
	switch {
	case n.Op == expr.OpActivate:
		return g.inDomain(n.Act.Domain(), a)
	case n.Op == expr.OpLookup:
		return g.inGrid(n.Table, [2]*term{a, b})
	case n.Op == expr.OpProvided:
		return single(b, nonZero, "a function that does not jump, as the slope of a ReLU does at its kink")
	case n.Op == expr.OpAtan2:
		return single(g.add(g.power(a, 2), g.power(b, 2)), nonZero, "arguments that are not both zero")
	case n.Op == expr.OpDiv:
		return single(b, nonZero, "a divisor that is not zero")
	case n.Op == expr.OpPowInt:
		return single(a, nonZero, "a base that is not zero")
	case b.Value != nil && b.Value.Sign() <= 0:
		return single(a, positive, "a positive base")
	}
	return guard{
		[][]condition{{{b, positive}, {a, nonNegative}}, {{a, positive}}},
		"a positive base, or base 0 and a positive exponent",
	}
}

func (g *algebra) inGrid(t *expr.Table, arguments [2]*term) guard {
	var conditions []condition
	var sides []string
	for axis := range t.Arguments() {
		grid := t.Grid(axis)
		span := piecewise.Span{Lo: grid[0], Hi: grid[len(grid)-1]}
		conditions = append(conditions, g.inDomain(activation.Domain{Span: span}, arguments[axis]).cases[0]...)
		sides = append(sides, fmt.Sprintf("[%v, %v]", expr.FromRat(span.Lo), expr.FromRat(span.Hi)))
	}
	return guard{[][]condition{conditions}, "a point of its grid " + strings.Join(sides, "x")}
}

func (g *algebra) inDomain(d activation.Domain, x *term) guard {
	inside := nonNegative
	if d.Open {
		inside = positive
	}
	// between says that p/q is between the ends, if q is positive.
	between := func(p, q *term) (conditions []condition) {
		if d.Lo != nil {
			conditions = append(conditions, condition{g.add(p, g.mul(g.number(new(big.Rat).Neg(d.Lo)), q)), inside})
		}
		if d.Hi != nil {
			conditions = append(conditions, condition{g.sub(g.mul(g.number(d.Hi), q), p), inside})
		}
		return conditions
	}
	cases := [][]condition{between(x, g.integer(1))}
	if d.NonZero != nil {
		cases[0] = append(cases[0], condition{g.spell(d.NonZero, x), nonZero})
	} else if x.Op == expr.OpDiv && d.Hi != nil && !d.Open {
		// A cosine such as x/hypot(x,y) touches the ends, which shows only without the divisor.
		cases = [][]condition{append(between(x.a, x.b), condition{x.b, positive}), cases[0]}
	}
	return guard{cases, d.Need}
}

// holds reports whether every condition of some case passes the test.
func (g guard) holds(test func(condition) bool) bool {
	return slices.ContainsFunc(g.cases, func(conditions []condition) bool {
		return !slices.ContainsFunc(conditions, func(k condition) bool { return !test(k) })
	})
}

func (g guard) terms() []*term {
	var terms []*term
	for _, k := range slices.Concat(g.cases...) {
		terms = append(terms, k.term)
	}
	return terms
}

// fatalFactors returns terms at whose roots the guard fails. A root of (x^2-2)^2 shows as a change of
// sign only in its factor.
func (g guard) fatalFactors() []*term {
	if len(g.cases) > 1 {
		return nil
	}
	const maxFactors = 16
	var factors, pending []*term
	for _, k := range g.cases[0] {
		if k.allowed&zero == 0 {
			pending = append(pending, k.term)
		}
	}
	for ; len(pending) > 0 && len(factors) < maxFactors; pending = pending[1:] {
		t := pending[0]
		var inner []*term
		if t.a != nil && resultSigns(t.Node, zero, anySign) == zero {
			inner = append(inner, t.a)
		}
		if t.Op == expr.OpMul && t.b != t.a {
			inner = append(inner, t.b)
		}
		if inner == nil && t.Value == nil {
			factors = append(factors, t)
		}
		pending = append(pending, inner...)
	}
	return factors
}
