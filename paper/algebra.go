package paper

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/polynomial"
)

// letter is a variable, by its place in a list.
type letter int

func (l letter) Rank() int { return int(l) }

type expansion = polynomial.Sum[letter]

func constant(c *big.Rat) expansion { return polynomial.Constant[letter](c) }

// fraction is a rational function, not reduced.
type fraction struct{ top, bottom expansion }

func whole(p expansion) fraction { return fraction{p, constant(big.NewRat(1, 1))} }

func (f fraction) plus(g fraction) fraction {
	return fraction{f.top.Times(g.bottom).Plus(g.top.Times(f.bottom)), f.bottom.Times(g.bottom)}
}

func (f fraction) times(g fraction) fraction {
	return fraction{f.top.Times(g.top), f.bottom.Times(g.bottom)}
}

func (f fraction) scaled(n int64) fraction { return f.times(whole(constant(big.NewRat(n, 1)))) }

func (f fraction) inverse() fraction {
	if len(f.top) == 0 {
		panic("division by zero")
	}
	return fraction{f.bottom, f.top}
}

// derivative differentiates by x, when the first variable stands for exp(x).
func (f fraction) derivative() fraction {
	d := func(p expansion) fraction {
		var derived expansion
		for exponent, part := range p.ByPowersOf(0) {
			for range exponent {
				part = part.Times(polynomial.Of(letter(0)))
			}
			derived = derived.Plus(part.Scaled(big.NewRat(exponent, 1)))
		}
		return whole(derived)
	}
	return d(f.top).plus(f.times(d(f.bottom)).scaled(-1)).times(whole(f.bottom).inverse())
}

// positive reports that f > 0 wherever its variables are, as shown by its coefficients.
func (f fraction) positive() bool {
	for _, p := range []expansion{f.top, f.bottom} {
		for _, m := range p {
			if m.Coefficient.Sign() < 0 {
				return false
			}
		}
	}
	return len(f.top) > 0
}

// expand multiplies out a formula whose variables are the given letters.
func expand(letters, formula string) fraction {
	var renaming []string
	variables := strings.Fields(letters)
	for i, name := range variables {
		renaming = append(renaming, name, fmt.Sprint("x", i+1))
	}
	program := must(expr.ParseTarget(strings.NewReplacer(renaming...).Replace(formula), len(variables)))
	values := make([]fraction, len(program.Nodes))
	for i, node := range program.Nodes {
		values[i] = apply(node, values)
	}
	return values[program.Outputs[0]]
}

func apply(node expr.Node, values []fraction) fraction {
	switch node.Op { //nolint:exhaustive // any other operation panics
	case expr.OpNumber:
		return whole(constant(node.Value))
	case expr.OpVar:
		return whole(polynomial.Of(letter(node.N)))
	case expr.OpAdd:
		return values[node.A].plus(values[node.B])
	case expr.OpSub:
		return values[node.A].plus(values[node.B].scaled(-1))
	case expr.OpNeg:
		return values[node.A].scaled(-1)
	case expr.OpMul:
		return values[node.A].times(values[node.B])
	case expr.OpDiv:
		return values[node.A].times(values[node.B].inverse())
	case expr.OpPowInt:
		if node.N > 0 {
			power := values[node.A]
			for range node.N - 1 {
				power = power.times(values[node.A])
			}
			return power
		}
	}
	panic("a formula is not made of + - * / and positive powers")
}

// identity checks that two formulas in these letters are one rational function.
func identity(subject, letters, left, right string) *check {
	return &check{subject: subject, run: func(context.Context) (string, error) {
		if len(expand(letters, "("+left+")-("+right+")").top) > 0 {
			return "", errors.New("it is not identically " + right)
		}
		return "identically " + right, nil
	}}
}
