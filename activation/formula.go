package activation

import (
	"math/big"
	"slices"
)

// Formula is an expression in one variable, as straight-line code in which no step repeats.
// Read one with [Evaluate].
type Formula []step

// step is a term whose operands are earlier steps.
type step struct {
	op           operation
	a, b         int
	scale, shift *big.Rat
	function     Activation
}

// Algebra gives a meaning, in values of type V, to the operations of a [Formula]. It must not
// modify a value or a rational that it is given.
type Algebra[V any] interface {
	Number(r *big.Rat) V
	Pi() V
	// Affine is scale·v + shift, where scale is not 0.
	Affine(v V, scale, shift *big.Rat) V
	Add(u, v V) V
	Mul(u, v V) V
	Square(v V) V
	Apply(f Activation, v V) V
}

// Evaluate returns the value of a formula at x.
func Evaluate[V any](f Formula, algebra Algebra[V], x V) V {
	values := make([]V, len(f))
	for i, s := range f {
		switch s.op {
		case opVariable:
			values[i] = x
		case opNumber:
			values[i] = algebra.Number(s.shift)
		case opPi:
			values[i] = algebra.Pi()
		case opAffine:
			values[i] = algebra.Affine(values[s.a], s.scale, s.shift)
		case opSum:
			values[i] = algebra.Add(values[s.a], values[s.b])
		case opProduct:
			if s.a == s.b {
				values[i] = algebra.Square(values[s.a])
			} else {
				values[i] = algebra.Mul(values[s.a], values[s.b])
			}
		case opApply:
			values[i] = algebra.Apply(s.function, values[s.a])
		}
	}
	return values[len(f)-1]
}

// compile lists the steps of t. The last is t itself, since nothing equals a part of itself.
func (t *term) compile() Formula {
	var f Formula
	places := map[*term]int{nil: 0}
	var visit func(*term) int
	visit = func(t *term) int {
		place, ok := places[t]
		if !ok {
			s := step{t.op, visit(t.a), visit(t.b), t.scale, t.shift, t.function}
			if place = slices.IndexFunc(f, s.equal); place < 0 {
				place, f = len(f), append(f, s)
			}
			places[t] = place
		}
		return place
	}
	visit(t)
	return f
}

func (s step) equal(t step) bool {
	return s.op == t.op && s.a == t.a && s.b == t.b &&
		sameNumber(s.scale, t.scale) && sameNumber(s.shift, t.shift) && s.function.Equal(t.function)
}
