package exact

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/piecewise"
)

// form is a function on the domain, written as a rational constant plus rational multiples of
// atoms. Equal spellings are equal functions; the converse is only an aim. It is immutable.
type form struct {
	constant *big.Rat
	terms    []term         // by increasing id of the atom; no coefficient is zero
	values   piecewise.Span // holds every value on the domain
}

type term struct {
	coefficient *big.Rat
	atom        *atom
}

// atom is a function that is not taken apart. There is one for each name and operands.
type atom struct {
	id       int
	name     string
	operands []form
	values   piecewise.Span
	factors  []*atom // of a product, by increasing id; any other atom is its own single factor
}

// algebra holds the atoms of one problem. Once it has failed, its results mean nothing.
type algebra struct {
	atoms         map[string]*atom
	work, maxWork int
	failed        bool
}

func (a *algebra) fail() form {
	a.failed = true
	return integer(0)
}

// afford pays for one step with the number r.
func (a *algebra) afford(r *big.Rat) bool {
	words := bitsOf(r) / 64
	a.work += 1 + words + words*words/64
	a.failed = a.failed || a.work > a.maxWork
	return !a.failed
}

func constant(c *big.Rat) form { return form{constant: c, values: piecewise.Span{Lo: c, Hi: c}} }

func integer(n int64) form { return constant(big.NewRat(n, 1)) }

func (t *atom) form() form { return form{new(big.Rat), []term{{big.NewRat(1, 1), t}}, t.values} }

func (f form) isConstant() bool { return len(f.terms) == 0 }

func (f form) appendKey(key []byte) []byte {
	key = fmt.Append(key, "(", f.constant)
	for _, t := range f.terms {
		key = strconv.AppendInt(fmt.Append(key, " ", t.coefficient, "*"), int64(t.atom.id), 10)
	}
	return append(key, ')')
}

func (f form) equal(g form) bool {
	return f.constant.Cmp(g.constant) == 0 && slices.EqualFunc(f.terms, g.terms, func(s, t term) bool {
		return s.atom == t.atom && s.coefficient.Cmp(t.coefficient) == 0
	})
}

// intern returns the one atom of this name and operands. Its values lie in the given span.
func (a *algebra) intern(name string, values piecewise.Span, operands ...form) *atom {
	const overhead = 8 // of finding an atom and its values, in terms
	a.work += overhead
	key := []byte(name)
	for _, operand := range operands {
		a.work += len(operand.terms)
		key = operand.appendKey(key)
	}
	found, ok := a.atoms[string(key)]
	if !ok {
		found = &atom{id: len(a.atoms), name: name, operands: operands, values: values}
		found.factors = []*atom{found}
		a.atoms[string(key)] = found
	}
	return found
}

// within records that the values of f also lie in s.
func (f form) within(s piecewise.Span) form {
	if common, ok := f.values.Intersect(s); ok {
		f.values = common
	}
	return f
}

func (a *algebra) scale(f form, factor *big.Rat) form {
	if factor.Sign() == 0 || !a.afford(factor) || !a.afford(f.constant) {
		return integer(0)
	}
	terms := make([]term, len(f.terms))
	for i, t := range f.terms {
		if !a.afford(t.coefficient) {
			return a.fail()
		}
		terms[i] = term{new(big.Rat).Mul(t.coefficient, factor), t.atom}
	}
	return form{new(big.Rat).Mul(f.constant, factor), terms, scaleSpan(f.values, factor)}
}

func (a *algebra) neg(f form) form { return a.scale(f, big.NewRat(-1, 1)) }

func (a *algebra) sub(f, g form) form { return a.sum(f, a.neg(g)) }

func (a *algebra) sum(forms ...form) form {
	total := integer(0)
	var terms []term
	for _, f := range forms {
		if !a.afford(total.constant) {
			return a.fail()
		}
		total.constant = new(big.Rat).Add(total.constant, f.constant)
		total.values = addSpans(total.values, f.values)
		terms = append(terms, f.terms...)
	}
	count := len(terms)
	slices.SortFunc(terms, func(s, t term) int { return s.atom.id - t.atom.id })
	for _, t := range terms {
		if last := len(total.terms) - 1; last >= 0 && total.terms[last].atom == t.atom {
			t.coefficient = new(big.Rat).Add(t.coefficient, total.terms[last].coefficient)
			total.terms = total.terms[:last]
		}
		if !a.afford(t.coefficient) {
			return a.fail()
		}
		if t.coefficient.Sign() != 0 {
			total.terms = append(total.terms, t)
		}
	}
	if len(total.terms) == count {
		return total
	}
	// Like terms were merged, so the atoms may now tell more than the summands did.
	values := constant(total.constant).values
	for _, t := range total.terms {
		values = addSpans(values, scaleSpan(t.atom.values, t.coefficient))
	}
	a.work += len(total.terms)
	return total.within(values)
}

// direction writes a form that is not constant as scale*unit + f.constant, where unit has no
// constant and its first coefficient is 1. Affine images of one another share their unit.
func (a *algebra) direction(f form) (scale *big.Rat, unit form) {
	scale = f.terms[0].coefficient
	return scale, a.scale(a.sub(f, constant(f.constant)), new(big.Rat).Inv(scale))
}

// negative tells f from -f: it holds for exactly one of them, unless they are zero.
func (f form) negative() bool {
	if f.isConstant() {
		return f.constant.Sign() < 0
	}
	return f.terms[0].coefficient.Sign() < 0
}
