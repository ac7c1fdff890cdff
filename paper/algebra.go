package paper

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
)

const maxVariables = 6

// polynomial maps the exponents of each term to its coefficient, which is never 0.
type polynomial map[[maxVariables]int]*big.Rat

func constant(c *big.Rat) polynomial { return polynomial{}.plus(polynomial{{}: c}) }

func (p polynomial) addTerm(powers [maxVariables]int, c *big.Rat) {
	if old := p[powers]; old != nil {
		c = new(big.Rat).Add(old, c)
	}
	if p[powers] = c; c.Sign() == 0 {
		delete(p, powers)
	}
}

func (p polynomial) plus(q polynomial) polynomial {
	sum := maps.Clone(p)
	for powers, c := range q {
		sum.addTerm(powers, c)
	}
	return sum
}

func (p polynomial) times(q polynomial) polynomial {
	product := polynomial{}
	for left, a := range p {
		for powers, b := range q {
			for i := range powers {
				powers[i] += left[i]
			}
			product.addTerm(powers, new(big.Rat).Mul(a, b))
		}
	}
	return product
}

// fraction is a rational function, not reduced.
type fraction struct{ top, bottom polynomial }

func whole(p polynomial) fraction { return fraction{p, constant(big.NewRat(1, 1))} }

func (f fraction) plus(g fraction) fraction {
	return fraction{f.top.times(g.bottom).plus(g.top.times(f.bottom)), f.bottom.times(g.bottom)}
}

func (f fraction) times(g fraction) fraction {
	return fraction{f.top.times(g.top), f.bottom.times(g.bottom)}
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
	d := func(p polynomial) fraction {
		derived := polynomial{}
		for powers, c := range p {
			derived.addTerm(powers, new(big.Rat).Mul(c, big.NewRat(int64(powers[0]), 1)))
		}
		return whole(derived)
	}
	return d(f.top).plus(f.times(d(f.bottom)).scaled(-1)).times(whole(f.bottom).inverse())
}

// positive reports that f > 0 wherever its variables are, as shown by its coefficients.
func (f fraction) positive() bool {
	for _, p := range []polynomial{f.top, f.bottom} {
		for _, c := range p {
			if c.Sign() < 0 {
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
	for i, letter := range variables {
		renaming = append(renaming, letter, fmt.Sprint("x", i+1))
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
		var powers [maxVariables]int
		powers[node.N] = 1
		return whole(polynomial{powers: big.NewRat(1, 1)})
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
