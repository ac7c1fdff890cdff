package expr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// String returns p as a target that [ParseTarget] reads back as the same function.
func (p *Program) String() string {
	if act, ok := p.Activation(); ok && p.Nodes[p.Outputs[0]].Op != OpVar {
		return act.String()
	}
	if k, ok := p.turns(); ok {
		return fmt.Sprintf("rot:%d", k)
	}
	outputs := make([]string, len(p.Outputs))
	for k, node := range p.Outputs {
		outputs[k] = p.Format(node)
	}
	return strings.Join(outputs, ";")
}

// turns returns K if p is rot:K.
func (p *Program) turns() (int64, bool) {
	if p.Inputs != 2 || len(p.Outputs) != 2 {
		return 0, false
	}
	x, y := p.Nodes[p.Outputs[0]], p.Nodes[p.Outputs[1]]
	isInput := func(node int, index int64) bool { return p.Nodes[node].Op == OpVar && p.Nodes[node].N == index }
	return x.N, x.Op == OpRotX && y.Op == OpRotY && x.N == y.N &&
		x.A == y.A && x.B == y.B && isInput(x.A, 0) && isInput(x.B, 1)
}

// Format returns the expression of one node.
func (p *Program) Format(node int) string {
	w := printer{program: p}
	w.write(node, sumLevel)
	return w.String()
}

// Quote is like [Program.Format], but cuts the text down to fit in a message.
func (p *Program) Quote(node int) string { return shorten(p.Format(node)) }

// level says how tightly an expression holds together.
type level int

const (
	sumLevel level = iota
	productLevel
	signLevel
	powerLevel
	atomLevel
)

type printer struct {
	strings.Builder
	program *Program
}

// write prints a node, in brackets if it holds together less tightly than needed.
func (w *printer) write(node int, needed level) {
	n := w.program.Nodes[node]
	own, text := atomLevel, n.Op.String()
	switch n.Op {
	case OpNumber:
		text = number.FormatDecimal(n.Value)
		if strings.Contains(text, "/") {
			own = productLevel
		} else if n.Value.Sign() < 0 {
			own = signLevel
		}
	case OpVar:
		text = VariableName(int(n.N), w.program.Inputs)
	case OpActivate:
		text = n.Act.String()
	case OpLookup:
		text = cmp.Or(n.Table.name, text)
	case OpRotX, OpRotY:
		text = fmt.Sprintf("%v:%d", n.Op, n.N)
	case OpAdd, OpSub:
		own = sumLevel
	case OpMul, OpDiv:
		own = productLevel
	case OpNeg:
		own = signLevel
	case OpPow, OpPowInt:
		own = powerLevel
	case OpPi, OpE, OpMin, OpMax, OpAtan2, OpProvided:
	}
	if own < needed {
		w.WriteByte('(')
		defer w.WriteByte(')')
	}
	switch {
	case n.Op.Arity() == 0:
		w.WriteString(text)
	case own == atomLevel:
		w.WriteString(text + "(")
		w.writeArguments(n)
		w.WriteByte(')')
	case own == signLevel:
		w.WriteString(text)
		w.write(n.A, powerLevel)
	case n.Op == OpPowInt:
		w.write(n.A, atomLevel)
		fmt.Fprintf(w, "^%d", n.N)
	case n.Op == OpPow:
		w.write(n.A, atomLevel)
		w.WriteString(text)
		w.write(n.B, signLevel)
	default:
		w.write(n.A, own)
		w.WriteString(text)
		w.write(n.B, own+1)
	}
}

// writeArguments keeps a long min or max flat, as it was typed.
func (w *printer) writeArguments(n Node) {
	if first := w.program.Nodes[n.A]; first.Op == n.Op && (n.Op == OpMin || n.Op == OpMax) {
		w.writeArguments(first)
	} else {
		w.write(n.A, sumLevel)
	}
	if n.Op.Arity() == 2 && (n.Table == nil || n.Table.Arguments() == 2) {
		w.WriteByte(',')
		w.write(n.B, sumLevel)
	}
}
