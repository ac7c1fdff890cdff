package expr

import (
	"fmt"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// builder assembles a program, sharing and folding nodes as they arrive.
type builder struct {
	program Program
	known   map[nodeKey]int
	// scope, if set, gives names their meanings, and there are no variables but its own.
	scope *Scope
}

type nodeKey struct {
	op   Op
	a, b int
	n    int64
	text string // the number or the activation
}

func newBuilder(inputs int) *builder {
	return &builder{program: Program{Inputs: inputs}, known: map[nodeKey]int{}}
}

// add returns the index of a node that equals n and is defined at the same points.
func (b *builder) add(n Node) int {
	if n.Op.Arity() > 0 {
		if value := n.Exact(b.rational(n.A), b.rational(n.B)); value != nil {
			n = Node{Op: OpNumber, Value: value}
		}
	}
	key := nodeKey{op: n.Op, a: n.A, b: n.B, n: n.N}
	switch n.Op {
	case OpNumber:
		key.text = n.Value.Num().Text(16) + "/" + n.Value.Denom().Text(16)
	case OpActivate:
		key.text = n.Act.String()
	case OpAdd, OpMul, OpMin, OpMax:
		key.a, key.b = min(n.A, n.B), max(n.A, n.B)
	case OpPi, OpE, OpVar, OpSub, OpDiv, OpNeg, OpPowInt, OpPow, OpRotX, OpRotY, OpAtan2, OpProvided:
	case OpLookup:
		panic("expr: only a graph holds tables")
	}
	index, found := b.known[key]
	if !found {
		index = len(b.program.Nodes)
		b.known[key] = index
		b.program.Nodes = append(b.program.Nodes, n)
	}
	return index
}

// rational returns the value of a node that is a number, and nil for any other.
func (b *builder) rational(i int) *big.Rat { return b.program.Nodes[i].Value }

func (b *builder) number(r *big.Rat) int { return b.add(Node{Op: OpNumber, Value: r}) }

func (b *builder) variable(index int) int { return b.add(Node{Op: OpVar, N: int64(index)}) }

func (b *builder) unary(op Op, x int) int {
	if n := b.program.Nodes[x]; op == OpNeg && n.Op == OpNeg {
		return n.A
	}
	return b.add(Node{Op: op, A: x})
}

func (b *builder) binary(op Op, x, y int) int {
	right := b.rational(y)
	switch {
	case op == OpMul && x == y:
		return b.add(Node{Op: OpPowInt, A: x, N: 2})
	case (op == OpAdd || op == OpSub) && right != nil && right.Sign() == 0:
		return x
	}
	return b.add(Node{Op: op, A: x, B: y})
}

func (b *builder) power(base, exponent int) (int, error) {
	r := b.rational(exponent)
	switch {
	case b.program.Nodes[base].Op == OpE:
		return b.activate(activation.Of(activation.Exp), exponent), nil
	case r != nil && r.Cmp(big.NewRat(1, 2)) == 0:
		return b.activate(activation.Of(activation.Sqrt), base), nil
	case r == nil || !r.IsInt():
		return b.binary(OpPow, base, exponent), nil
	case isOne(r):
		return base, nil
	case r.Num().BitLen() > 31:
		return 0, fmt.Errorf("the exponent %s is too large: whole exponents go up to %d", shorten(r.RatString()), math.MaxInt32)
	}
	return b.add(Node{Op: OpPowInt, A: base, N: r.Num().Int64()}), nil
}

func (b *builder) activate(act activation.Activation, x int) int {
	if act.Kind() == activation.Identity {
		return x
	}
	return b.add(Node{Op: OpActivate, A: x, Act: act})
}

// finish returns the program with the given outputs, once its constants are known to exist.
func (b *builder) finish(outputs ...int) (*Program, error) {
	p := b.program.Select(outputs...)
	var err error
	for prec := uint(64); prec <= decisionBits; prec *= 8 {
		if err = p.checkConstants(make([]Value, len(p.Nodes)), 0, prec); err == nil {
			return p, nil
		}
	}
	return nil, err
}

const constantRange = "constants must lie between about 1e-39000 and 1e39000 in size"

// checkConstants reports the first part of p without variables that prec bits do not show to be
// defined and of moderate size. It fills in their values, which it is given up to the first node.
func (p *Program) checkConstants(values []Value, first int, prec uint) error {
	for i := first; i < len(p.Nodes); i++ {
		n := p.Nodes[i]
		varies := n.Op == OpVar
		for _, operand := range n.Operands() {
			varies = varies || values[operand].Enclosure == nil
		}
		if varies {
			continue
		}
		values[i] = n.At(values[n.A], values[n.B], prec)
		switch x := values[i].Enclosure; {
		case x.IsEmpty():
			return fmt.Errorf("%s is undefined", p.Quote(i))
		case !x.Defined():
			return fmt.Errorf("%s is undefined, or too nearly so to tell", p.Quote(i))
		case !x.IsBounded() || x.Mag().MantExp(nil) > maxExactBits:
			return fmt.Errorf("%s is too large: %s", p.Quote(i), constantRange)
		}
	}
	return nil
}
