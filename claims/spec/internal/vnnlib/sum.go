package vnnlib

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// Sum is a constant plus multiples of variables. The variables increase, and no multiple is 0.
type Sum struct {
	Constant *big.Rat
	Terms    []Term
}

// Term is a multiple of a variable. Those are numbered from 0: the network's inputs, its outputs, and
// then the [Property.Products].
type Term struct {
	Variable int
	Factor   *big.Rat
}

// Product is that of two sums, neither of which is constant.
type Product struct {
	A, B       Sum
	isOfInputs bool
}

func variable(index int) Sum { return Sum{zero, []Term{{index, one}}} }

// charge counts a number that has been computed, by about what the next operation on it costs.
func (r *reader) charge(x *big.Rat) *big.Rat {
	const overhead, wordBits = 16, 64
	words := int64(x.Num().BitLen()+x.Denom().BitLen()) / wordBits
	if r.arithmetic += overhead + words*words; r.arithmetic > maxArithmetic {
		r.fail(r.ahead, "the numbers up to here are too many or too long to compute with exactly")
		return one
	}
	return x
}

func (r *reader) plus(x, y *big.Rat) *big.Rat {
	switch {
	case x.Sign() == 0:
		return y
	case y.Sign() == 0:
		return x
	}
	return r.charge(new(big.Rat).Add(x, y))
}

func (r *reader) times(x, y *big.Rat) *big.Rat {
	switch {
	case x.Sign() == 0 || y == one:
		return r.charge(x)
	case x == one:
		return r.charge(y)
	case y == minusOne:
		return r.charge(new(big.Rat).Neg(x))
	}
	return r.charge(new(big.Rat).Mul(x, y))
}

func (r *reader) scale(s Sum, factor *big.Rat) Sum {
	if factor.Sign() == 0 {
		return Sum{Constant: zero}
	}
	scaled := Sum{r.times(s.Constant, factor), make([]Term, len(s.Terms))}
	for i, t := range s.Terms {
		scaled.Terms[i] = Term{t.Variable, r.times(t.Factor, factor)}
	}
	return scaled
}

func (r *reader) add(sums ...Sum) Sum {
	total := Sum{Constant: zero}
	var terms []Term
	for _, s := range sums {
		total.Constant = r.plus(total.Constant, s.Constant)
		terms = append(terms, s.Terms...)
	}
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Variable, b.Variable) })
	total.Terms = terms[:0]
	for _, t := range terms {
		r.charge(t.Factor)
		if last := len(total.Terms) - 1; last >= 0 && total.Terms[last].Variable == t.Variable {
			total.Terms[last].Factor = r.plus(total.Terms[last].Factor, t.Factor)
		} else {
			total.Terms = append(total.Terms, t)
		}
	}
	total.Terms = slices.DeleteFunc(total.Terms, func(t Term) bool { return t.Factor.Sign() == 0 })
	return total
}

func (r *reader) multiply(at token, a, b Sum) Sum {
	switch {
	case len(a.Terms) == 0:
		return r.scale(b, a.Constant)
	case len(b.Terms) == 0:
		return r.scale(a, b.Constant)
	case len(r.Products) == MaxProducts:
		r.fail(at, "there are more products of variables than the limit of %d", MaxProducts)
	}
	r.Products = append(r.Products, Product{a, b, r.isSumOfInputs(a) && r.isSumOfInputs(b)})
	return variable(r.Inputs + r.Outputs + len(r.Products) - 1)
}

// sum reads an arithmetic expression.
func (r *reader) sum() Sum {
	if r.ahead.text != "(" {
		return r.operand()
	}
	head := r.enter("")
	defer r.leave()
	if !slices.Contains([]string{"+", "-", "*", "/"}, head.text) {
		r.unexpected(head, "+, -, * or /")
	}
	operands := []Sum{r.sum()}
	for r.more() || head.text == "/" && len(operands) < 2 {
		operands = append(operands, r.sum())
	}
	first, rest := operands[0], operands[1:]
	switch {
	case head.text == "+":
		return r.add(operands...)
	case head.text == "-" && len(rest) == 0:
		return r.scale(first, minusOne)
	case head.text == "-":
		return r.add(first, r.scale(r.add(rest...), minusOne))
	}
	for _, next := range rest {
		switch {
		case head.text == "*":
			first = r.multiply(head, first, next)
		case len(next.Terms) > 0 || next.Constant.Sign() == 0:
			r.fail(head, "a divisor must be a constant other than 0")
		default:
			first = r.scale(first, new(big.Rat).Inv(next.Constant))
		}
	}
	return first
}

// operand reads a number or a variable.
func (r *reader) operand() Sum {
	t := r.next()
	switch {
	case t.text == "" || strings.Contains(punctuation, t.text):
		r.unexpected(t, "a number or a variable")
	case strings.ContainsAny(t.text[:1], "0123456789+-."):
		value, err := number.ParseRat(t.text)
		if err == nil {
			return Sum{Constant: r.charge(value)}
		}
		r.fail(t, "%v", err)
	default:
		return variable(r.element(t))
	}
	return Sum{Constant: one}
}
