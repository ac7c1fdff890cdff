package rocq

import (
	"fmt"
	"math/big"
)

// term is a real number or a proposition, written twice: as Text for the reader, and as Code for the
// checker in templates/checker.v. The kernel confirms that the code evaluates to the text.
type term struct {
	Text, Code string
	// level is that of the text's outermost operator, in Rocq's grammar.
	level int
	// value is set for a rational literal.
	value *big.Rat
	// varies says that the term depends on an input.
	varies bool
}

// The levels of Rocq's notations.
const (
	atomLevel        = 0
	applicationLevel = 10
	powerLevel       = 30
	signLevel        = 35
	productLevel     = 40
	sumLevel         = 50
	relationLevel    = 70
	andLevel         = 80
	orLevel          = 85
	impliesLevel     = 99
)

func (t *term) String() string { return t.Text }

// upTo returns the text, in brackets if it is above the level.
func (t *term) upTo(level int) string {
	if t.level > level {
		return "(" + t.Text + ")"
	}
	return t.Text
}

// Argument returns the text as the argument of a function.
func (t *term) Argument() string { return t.upTo(atomLevel) }

// Fraction returns a literal as a term of Rocq's type Q. A decimal keeps its power of ten, as it
// does when Rocq reads the text.
func (t *term) Fraction() string { return t.Code[len("(Num ") : len(t.Code)-len(")")] }

// literal writes a rational exactly, as a decimal if that is short.
func literal(r *big.Rat) *term {
	const mostPlaces = 60
	t := &term{Text: fmt.Sprintf("%v / %v", r.Num(), r.Denom()), level: productLevel, value: r}
	numerator, denominator := r.Num(), r.Denom()
	if places, exact := r.FloatPrec(); exact && places <= mostPlaces {
		t.Text, t.level = r.FloatString(places), atomLevel
		if r.Sign() < 0 {
			t.level = signLevel
		}
		denominator = new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
		numerator = new(big.Int).Mul(numerator, new(big.Int).Quo(denominator, r.Denom()))
	}
	t.Code = fmt.Sprintf("(Num (%v # %v))", numerator, denominator)
	return t
}

func integer(n int64) *term { return literal(big.NewRat(n, 1)) }

var pi = &term{Text: "PI", Code: "Pi"}

// variable is the checker's variable with that index.
func variable(index int, text string, level int) *term {
	return &term{Text: text, Code: fmt.Sprintf("(Var %d)", index), level: level, varies: true}
}

// applied writes a function before its arguments.
func applied(name, constructor string, arguments ...*term) *term {
	t := &term{Text: name, Code: "(" + constructor, level: applicationLevel}
	for _, a := range arguments {
		t.Text += " " + a.Argument()
		t.Code += " " + a.Code
		t.varies = t.varies || a.varies
	}
	t.Code += ")"
	return t
}

// infix writes an operator. Arithmetic associates to the left, and logic to the right.
func infix(a *term, symbol, constructor string, level int, b *term) *term {
	left, right := level, level-1
	if level >= relationLevel {
		left, right = right, left
	}
	return &term{
		Text:   a.upTo(left) + " " + symbol + " " + b.upTo(right),
		Code:   "(" + constructor + " " + a.Code + " " + b.Code + ")",
		level:  level,
		varies: a.varies || b.varies,
	}
}

func plus(a, b *term) *term    { return infix(a, "+", "Add", sumLevel, b) }
func minus(a, b *term) *term   { return infix(a, "-", "Sub", sumLevel, b) }
func times(a, b *term) *term   { return infix(a, "*", "Mul", productLevel, b) }
func over(a, b *term) *term    { return infix(a, "/", "Div", productLevel, b) }
func atMost(a, b *term) *term  { return infix(a, "<=", "Le", relationLevel, b) }
func below(a, b *term) *term   { return infix(a, "<", "Lt", relationLevel, b) }
func nonZero(a *term) *term    { return infix(a, "<>", "Ne", relationLevel, integer(0)) }
func implies(p, q *term) *term { return infix(p, "->", "Implies", impliesLevel, q) }
func greater(a, b *term) *term { return applied("Rmax", "Max", a, b) }
func lesser(a, b *term) *term  { return applied("Rmin", "Min", a, b) }
func abs(a *term) *term        { return applied("Rabs", "Abs", a) }
func exp(a *term) *term        { return applied("exp", "Apply Exp", a) }
func ln(a *term) *term         { return applied("ln", "Apply Ln", a) }
func sqrt(a *term) *term       { return applied("sqrt", "Apply Sqrt", a) }

// compared is a < b if strict, and otherwise a <= b.
func compared(a *term, strict bool, b *term) *term {
	if strict {
		return below(a, b)
	}
	return atMost(a, b)
}

func negated(a *term) *term {
	if a.value != nil { // Rocq would read the sign as part of the literal
		return literal(new(big.Rat).Neg(a.value))
	}
	return &term{Text: "- " + a.upTo(applicationLevel), Code: "(Neg " + a.Code + ")", level: signLevel, varies: a.varies}
}

func power(a *term, n int64) *term {
	if n == 1 {
		return a
	}
	text := fmt.Sprintf("%s ^ %d", a.upTo(applicationLevel), n)
	return &term{Text: text, Code: fmt.Sprintf("(Pow %s %d)", a.Code, n), level: powerLevel, varies: a.varies}
}

// addMultiple returns sum + weight·x, without the noise of a sign or a factor 1. A nil sum is
// empty, and a nil x is 1.
func addMultiple(sum, weight, x *term) *term {
	join := plus
	switch r := weight.value; {
	case r != nil && r.Sign() == 0:
		return sum
	case r != nil && r.Sign() < 0 && sum != nil:
		join, weight = minus, negated(weight)
	}
	switch {
	case x == nil:
		x = weight
	case weight.Text == "-1":
		x = negated(x)
	case weight.Text != "1":
		x = times(weight, x)
	}
	if sum == nil {
		return x
	}
	return join(sum, x)
}

// line is slope·x + intercept.
func line(slope *big.Rat, x *term, intercept *big.Rat) *term {
	return orZero(addMultiple(addMultiple(nil, literal(slope), x), literal(intercept), nil))
}

func orZero(sum *term) *term {
	if sum == nil {
		return integer(0)
	}
	return sum
}

// all and some join one or more propositions.
func all(terms ...*term) *term  { return joined(`/\`, "And", andLevel, terms) }
func some(terms ...*term) *term { return joined(`\/`, "Or", orLevel, terms) }

func joined(symbol, constructor string, level int, terms []*term) *term {
	if len(terms) == 1 {
		return terms[0]
	}
	return infix(terms[0], symbol+"\n ", constructor, level, joined(symbol, constructor, level, terms[1:]))
}
