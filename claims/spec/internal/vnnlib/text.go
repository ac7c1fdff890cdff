package vnnlib

import (
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// Text writes a formula in the notation of claims. Past about that many bytes it ends with "...".
func (p *Property) Text(f *Formula, limit int) string {
	w := writer{Property: p, limit: limit}
	w.formula(f)
	if w.Len() > limit {
		return w.String()[:strings.LastIndexByte(w.String()[:limit], ' ')+1] + "..."
	}
	return w.String()
}

// writer writes formulas for people to read, and stops soon after its limit.
type writer struct {
	strings.Builder
	*Property
	limit int
}

func (w *writer) formula(f *Formula) {
	switch {
	case f.Connective == graph.Atom:
		w.comparison(f)
	case f.Is(true):
		w.WriteString("true")
	case f.Is(false):
		w.WriteString("false")
	}
	for i, term := range f.Terms {
		if w.Len() > w.limit {
			return
		}
		if i > 0 {
			w.WriteString(map[graph.Connective]string{graph.All: " and ", graph.Any: " or "}[f.Connective])
		}
		if term.Connective == graph.Atom {
			w.comparison(term)
			continue
		}
		w.WriteString("(")
		w.formula(term)
		w.WriteString(")")
	}
}

// comparison puts each term on the side where it is positive, and the constant on the right.
func (w *writer) comparison(f *Formula) {
	left, right := Sum{Constant: zero}, Sum{Constant: new(big.Rat).Neg(f.Sum.Constant)}
	for _, t := range f.Sum.Terms {
		if t.Factor.Sign() > 0 {
			left.Terms = append(left.Terms, t)
		} else {
			right.Terms = append(right.Terms, Term{t.Variable, new(big.Rat).Neg(t.Factor)})
		}
	}
	relation := " <"
	if len(left.Terms) == 0 {
		left, right, relation = Sum{zero, right.Terms}, Sum{Constant: f.Sum.Constant}, " >"
	}
	if !f.Strict {
		relation += "="
	}
	w.sum(left)
	w.WriteString(relation + " ")
	w.sum(right)
}

func (w *writer) sum(s Sum) {
	for i, t := range s.Terms {
		if w.Len() > w.limit {
			return
		}
		if i > 0 {
			w.WriteString(" + ")
		}
		if t.Factor.Cmp(one) != 0 {
			w.WriteString(number.FormatDecimal(t.Factor) + "*")
		}
		w.variable(t.Variable)
	}
	if len(s.Terms) > 0 && s.Constant.Sign() != 0 {
		w.WriteString(" + ")
	}
	if len(s.Terms) == 0 || s.Constant.Sign() != 0 {
		w.WriteString(number.FormatDecimal(s.Constant))
	}
}

func (w *writer) variable(index int) {
	product := index - w.Inputs - w.Outputs
	if product < 0 {
		w.WriteString(w.Name(index))
		return
	}
	w.WriteString("(")
	w.sum(w.Products[product].A)
	w.WriteString(")*(")
	w.sum(w.Products[product].B)
	w.WriteString(")")
}
