package c99

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Lower returns the same real function, in the operations that have C code. It names any operation
// that cannot be spelled in those. The result has no Source: the code does not run a network's file.
func Lower(f graph.Function) (*graph.Graph, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	g := f.Graph()
	g = g.Select(g.Results...)
	l := &lowering{Builder: graph.NewBuilder(g.Inputs()), moved: make([]graph.ID, len(g.Nodes))}
	for id := 1; id < len(g.Nodes); id++ {
		if l.moved[id] = l.node(g.Nodes[id]); l.err != nil {
			return nil, fmt.Errorf("%s: %w", g.Describe(graph.ID(id)), l.err)
		}
	}
	return l.Finish(l.entries(g.Results)...), nil
}

// lowering builds the new graph. Once it has failed, what it builds is void.
type lowering struct {
	*graph.Builder
	moved []graph.ID
	err   error
}

func (l *lowering) refuse(operation fmt.Stringer) {
	l.err = fmt.Errorf("there is no C code for %s", operation)
}

func (l *lowering) entries(old []graph.Entry) []graph.Entry {
	entries := slices.Clone(old)
	for i := range entries {
		entries[i].Node = l.moved[entries[i].Node]
	}
	return entries
}

func (l *lowering) node(n graph.Node) graph.ID {
	n.Operands = slices.Clone(n.Operands)
	for k, operand := range n.Operands {
		n.Operands[k] = l.moved[operand]
	}
	switch n.Kind {
	case graph.Gather:
		return l.gather(l.entries(n.Entries))
	case graph.Apply:
		return l.applyEach(&n)
	case graph.Arithmetic:
		return l.arithmetic(&n)
	case graph.Input, graph.Constant, graph.Affine, graph.Choice:
	}
	return l.Add(n)
}

// gather makes one constant out of entries that are all constant.
func (l *lowering) gather(entries []graph.Entry) graph.ID {
	var constants []expr.Const
	for _, e := range entries {
		if l.Node(e.Node).Kind != graph.Constant {
			return l.Gather(entries...)
		}
		constants = append(constants, l.Node(e.Node).Constants[e.Index])
	}
	return l.Constant(constants...)
}

// product makes a constant factor a matrix, as the twin does, so that both skip its zeros.
func (l *lowering) product(a, b graph.ID) graph.ID {
	if l.Node(a).Kind == graph.Constant {
		a, b = b, a
	}
	if l.Node(b).Kind == graph.Constant {
		return l.Affine(a, graph.Diagonal(l.Node(b).Constants), nil)
	}
	return l.Arithmetic(expr.OpMul, a, b)
}

func (l *lowering) arithmetic(n *graph.Node) graph.ID {
	a, b := n.Operands[0], n.Operands[len(n.Operands)-1]
	switch _, direct := operators[n.Op]; {
	case n.Op == expr.OpMul:
		return l.product(a, b)
	case direct:
		return l.Add(*n)
	case n.Op == expr.OpPowInt:
		return l.power(a, n.N)
	case n.Op == expr.OpPow:
		exponent := l.product(b, l.Apply(a, activation.Of(activation.Log)))
		return l.Apply(exponent, activation.Of(activation.Exp))
	}
	l.refuse(n.Op)
	return a
}

// power squares and multiplies.
func (l *lowering) power(x graph.ID, n int64) graph.ID {
	if n == 0 { // 1, where x is defined
		return l.affine(l.Arithmetic(expr.OpSub, x, x), expr.FromInt(1), expr.FromInt(1))
	}
	size := uint64(n)
	if n < 0 {
		x, size = l.Apply(x, activation.Of(activation.Reciprocal)), -size
	}
	result := x
	for bit := bits.Len64(size) - 2; bit >= 0; bit-- {
		if result = l.product(result, result); size>>bit&1 == 1 {
			result = l.product(result, x)
		}
	}
	return result
}

func (l *lowering) affine(x graph.ID, scale, shift expr.Const) graph.ID {
	size := l.Node(x).Size
	each := func(c expr.Const) []expr.Const { return slices.Repeat([]expr.Const{c}, size) }
	return l.Affine(x, graph.Diagonal(each(scale)), each(shift))
}

// run is a stretch of entries with one function.
type run struct {
	function   activation.Activation
	start, end int
}

func runsOf(n *graph.Node) (runs []run) {
	for i := range n.Size {
		if i == 0 || !n.Function(i).Equal(n.Function(i-1)) {
			runs = append(runs, run{function: n.Function(i), start: i})
		}
		runs[len(runs)-1].end = i + 1
	}
	return runs
}

func (l *lowering) applyEach(n *graph.Node) graph.ID {
	runs := runsOf(n)
	if !slices.ContainsFunc(runs, func(r run) bool { return !hasCode(r.function) }) {
		return l.Add(*n)
	}
	if len(runs) == 1 {
		return l.apply(runs[0].function, n.Operands[0])
	}
	var results []graph.Entry
	arguments := l.Entries(n.Operands[0])
	for _, r := range runs {
		results = append(results, l.Entries(l.apply(r.function, l.gather(arguments[r.start:r.end])))...)
	}
	return l.gather(results)
}

func (l *lowering) apply(f activation.Activation, x graph.ID) graph.ID {
	if hasCode(f) {
		return l.Apply(x, f)
	}
	formula, ok := f.Formula()
	if !ok {
		l.refuse(f)
		return x
	}
	s := speller{l, l.Node(x).Size}
	return s.vector(activation.Evaluate(formula, s, value{node: x}))
}

// value is a part of a formula: a node, or else the text of a constant.
type value struct {
	node     graph.ID
	constant string
}

// speller is the [activation.Algebra] that makes nodes of one size.
type speller struct {
	lowering *lowering
	size     int
}

func constant(format string, parts ...any) value {
	return value{constant: "(" + fmt.Sprintf(format, parts...) + ")"}
}

func (s speller) parsed(v value) expr.Const {
	c, err := expr.ParseConst(v.constant)
	if err != nil {
		s.lowering.err = err
	}
	return c
}

func (s speller) vector(v value) graph.ID {
	if v.constant == "" {
		return v.node
	}
	return s.lowering.Constant(slices.Repeat([]expr.Const{s.parsed(v)}, s.size)...)
}

func (speller) Number(r *big.Rat) value { return constant("%s", r) }
func (speller) Pi() value               { return constant("pi") }
func (s speller) Square(v value) value  { return s.Mul(v, v) }

func (s speller) Affine(v value, scale, shift *big.Rat) value {
	if v.constant != "" {
		return constant("(%s)*%s+(%s)", scale, v.constant, shift)
	}
	return value{node: s.lowering.affine(v.node, expr.FromRat(scale), expr.FromRat(shift))}
}

func (s speller) Add(u, v value) value {
	return value{node: s.lowering.Arithmetic(expr.OpAdd, s.vector(u), s.vector(v))}
}

func (s speller) Mul(u, v value) value {
	switch {
	case u.constant != "" && v.constant != "":
		return constant("%s*%s", u.constant, v.constant)
	case u.constant != "":
		return s.Mul(v, u)
	case v.constant != "":
		return value{node: s.lowering.affine(u.node, s.parsed(v), expr.Const{})}
	}
	return value{node: s.lowering.product(u.node, v.node)}
}

func (s speller) Apply(f activation.Activation, v value) value {
	if v.constant != "" && len(f.Params()) == 0 {
		return constant("%s%s", f, v.constant)
	}
	return value{node: s.lowering.apply(f, s.vector(v))}
}
