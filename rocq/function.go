package rocq

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
)

// definition names a function of one variable, or a value that depends on the inputs.
type definition struct {
	Name string
	// Spelling is the function's name in a certificate, and Index the value's place in the checker.
	Spelling string
	Index    int
	Body     *term
}

// builtIn has the primitives that Rocq's own functions spell, and Interval can bound.
var builtIn = map[activation.Kind]func(x *term) *term{
	activation.Identity:   func(x *term) *term { return x },
	activation.Abs:        abs,
	activation.Exp:        exp,
	activation.Expm1:      func(x *term) *term { return minus(exp(x), integer(1)) },
	activation.Log:        ln,
	activation.Log1p:      func(x *term) *term { return ln(plus(integer(1), x)) },
	activation.Sqrt:       sqrt,
	activation.Reciprocal: func(x *term) *term { return over(integer(1), x) },
	activation.Sin:        func(x *term) *term { return applied("sin", "Apply Sin", x) },
	activation.Cos:        func(x *term) *term { return applied("cos", "Apply Cos", x) },
	activation.Atan:       func(x *term) *term { return applied("atan", "Apply Atan", x) },
}

// apply writes f(x), and defines f on its first use.
func (w *writer) apply(f activation.Activation, x *term) *term {
	if _, linear := f.Linear(); !linear && x.varies {
		w.curves = true
	}
	if write, ok := builtIn[f.Kind()]; ok {
		return write(x)
	}
	body := w.spell(f, variable(0, "x", atomLevel))
	name, known := w.functionNames[body.Text]
	if !known {
		name = fmt.Sprintf("%s_%d", strings.ReplaceAll(f.Kind().String(), ":", "_"), len(w.Functions)+1)
		w.functionNames[body.Text] = name
		w.Functions = append(w.Functions, definition{Name: name, Spelling: f.String(), Body: body})
	}
	return applied(name, "Call "+name+"_code", x)
}

// spell writes f from what its descriptor says.
func (w *writer) spell(f activation.Activation, x *term) *term {
	for _, p := range f.Params() {
		w.measure(p)
	}
	if low, high, ok := f.Clamp(); ok {
		return clamp(x, low, high)
	}
	if left, ok := f.Hinge(); ok {
		return addMultiple(greater(x, integer(0)), literal(left), lesser(x, integer(0)))
	}
	if f.Kind() == activation.Tanh { // this form names x once, and so keeps its limits
		return minus(integer(1), over(integer(2), plus(exp(times(integer(2), x)), integer(1))))
	}
	if formula, ok := f.Formula(); ok && f.Kind() != activation.Derived {
		return activation.Evaluate[*term](formula, formulaWriter{w}, x)
	}
	return w.refuse("Rocq's Interval library cannot bound %v", f)
}

func clamp(x *term, low, high *big.Rat) *term {
	if low != nil {
		x = greater(x, literal(low))
	}
	if high != nil {
		x = lesser(x, literal(high))
	}
	return x
}

// needDomain notes what x must satisfy for f(x) to be defined.
func (w *writer) needDomain(f activation.Activation, x *term) {
	domain := f.Domain()
	if domain.Lo != nil {
		w.need(compared(literal(domain.Lo), domain.Open, x))
	}
	if domain.Hi != nil {
		w.need(compared(x, domain.Open, literal(domain.Hi)))
	}
	if domain.NonZero != nil {
		w.need(nonZero(activation.Evaluate[*term](domain.NonZero, formulaWriter{w}, x)))
	}
}

// formulaWriter is the [activation.Algebra] of terms. The parts of a formula are defined wherever
// its function is, so they need no conditions of their own.
type formulaWriter struct{ *writer }

func (formulaWriter) Number(r *big.Rat) *term                     { return literal(r) }
func (formulaWriter) Pi() *term                                   { return pi }
func (formulaWriter) Affine(v *term, scale, shift *big.Rat) *term { return line(scale, v, shift) }
func (formulaWriter) Add(u, v *term) *term                        { return plus(u, v) }
func (f formulaWriter) Mul(u, v *term) *term                      { return f.product(times, u, v) }
func (formulaWriter) Square(v *term) *term                        { return power(v, 2) }

func (f formulaWriter) Apply(g activation.Activation, v *term) *term {
	if low, high, ok := g.Clamp(); ok {
		return clamp(v, low, high)
	}
	return f.apply(g, v)
}
