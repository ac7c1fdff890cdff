package rocq

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Limits on what is written.
const (
	// MaxParameters is the most weights and biases in a network.
	MaxParameters = 20_000
	// MaxInputs is the most inputs of a problem.
	MaxInputs = 1000
	// MaxNeurons is the most named values in a theorem that covers a whole interval.
	MaxNeurons = 500
	// maxExponent bounds integer powers, and the K of rot:K.
	maxExponent = 64
	// longestInline is the length of text past which an operand gets a name, so that sharing in a
	// graph cannot make the text grow exponentially.
	longestInline = 160
	// namedInputs is the most inputs that have names. More are the values of one function.
	namedInputs = 3
)

// writer is the [graph.Algebra] of terms. It gathers the definitions that they refer to.
type writer struct {
	ctx context.Context
	// Parameters declares the Inputs, and Arguments passes them on.
	Parameters, Arguments string
	Inputs                []*term
	Functions, Values     []definition

	// These go by the text of the definition.
	functionNames map[string]string
	hidden        map[string]*term
	// namesNeurons says that each applied function gets a definition, as suits a network.
	namesNeurons bool
	// needs are the conditions under which the terms since the last walk began are defined.
	needs []*term
	// multiplies says that two varying terms have been multiplied or divided.
	multiplies bool
	// curves says that a function has been applied which is not piecewise linear.
	curves bool
	// mixes says that a layer has summed several neurons.
	mixes bool
	// longest and largest are the most bits in a constant, and before its point.
	longest, largest int
	err              error
}

func newWriter(ctx context.Context, inputs int) *writer {
	w := &writer{ctx: ctx, Parameters: "(x : Z -> R)", Arguments: "x"}
	w.functionNames, w.hidden = map[string]string{}, map[string]*term{}
	var names []string
	for i := range inputs {
		if inputs > namedInputs {
			w.Inputs = append(w.Inputs, variable(i, fmt.Sprintf("x %d%%Z", i), applicationLevel))
			continue
		}
		names = append(names, expr.VariableName(i, inputs))
		w.Inputs = append(w.Inputs, variable(i, names[i], atomLevel))
		w.Arguments = strings.Join(names, " ")
		w.Parameters = "(" + w.Arguments + " : R)"
	}
	return w
}

// walk writes a graph, and returns its outputs with the conditions under which they are defined.
// After a refusal, which Err reports, they mean nothing.
func (w *writer) walk(g *graph.Graph, namesNeurons bool) (outputs, needs []*term) {
	if g.Parameters() > MaxParameters {
		w.refuse("the network has more than the limit of %d parameters", MaxParameters)
	}
	if g.Inputs() > MaxInputs {
		w.refuse("the problem has more than the limit of %d inputs", MaxInputs)
	}
	w.namesNeurons, w.needs = namesNeurons, nil
	outputs, err := graph.Walk[*term](g, w, w.Inputs)
	if err != nil {
		return slices.Repeat([]*term{integer(0)}, g.Outputs()), nil
	}
	return outputs, w.needs
}

// define gives a term a name.
func (w *writer) define(name string, body *term) *term {
	index := len(w.Inputs) + len(w.Values)
	w.Values = append(w.Values, definition{Name: name, Index: index, Body: body})
	return variable(index, name+" "+w.Arguments, applicationLevel)
}

// defineEach names the outputs of a function.
func (w *writer) defineEach(name string, bodies []*term) (named []*term) {
	if len(bodies) == 1 {
		return []*term{w.define(name, bodies[0])}
	}
	for k, body := range bodies {
		named = append(named, w.define(fmt.Sprintf("%s_%d", name, k+1), body))
	}
	return named
}

// hide names an inner value, once however often it is met.
func (w *writer) hide(body *term) *term {
	if w.hidden[body.Text] == nil {
		w.hidden[body.Text] = w.define(fmt.Sprint("h", len(w.hidden)+1), body)
	}
	return w.hidden[body.Text]
}

// operand names a long term in place, for all its readers.
func (w *writer) operand(t *term) *term {
	if t.varies && len(t.Text) > longestInline {
		body := *t
		*t = *w.hide(&body)
	}
	return t
}

func (w *writer) need(condition *term) {
	if !slices.ContainsFunc(w.needs, func(t *term) bool { return t.Text == condition.Text }) {
		w.needs = append(w.needs, condition)
	}
}

func (w *writer) refuse(format string, arguments ...any) *term {
	w.err = cmp.Or(w.err, fmt.Errorf(format, arguments...))
	return integer(0)
}

func (w *writer) measure(r *big.Rat) {
	if r != nil {
		w.longest = max(w.longest, r.Num().BitLen(), r.Denom().BitLen())
		w.largest = max(w.largest, r.Num().BitLen()-r.Denom().BitLen())
	}
}

func (w *writer) rational(r *big.Rat) *term {
	w.measure(r)
	return literal(r)
}

func (w *writer) product(operator func(a, b *term) *term, a, b *term) *term {
	w.multiplies = w.multiplies || a.varies && b.varies
	return operator(a, b)
}

// Err implements [graph.Algebra].
func (w *writer) Err() error { return cmp.Or(w.err, w.ctx.Err()) }

// Constant implements [graph.Algebra]. A constant was proved defined when it was read.
func (w *writer) Constant(c expr.Const) *term {
	if r, ok := c.Rat(); ok {
		return w.rational(r)
	}
	defer func(needs []*term) { w.needs = needs }(w.needs)
	program := c.Program()
	terms := make([]*term, len(program.Nodes))
	for i, n := range program.Nodes {
		terms[i] = w.Operate(n, terms[n.A], terms[n.B])
	}
	return terms[program.Outputs[0]]
}

// Sum implements [graph.Algebra].
func (w *writer) Sum(row graph.Row, bias expr.Const, x []*term) *term {
	var sum *term
	w.mixes = w.mixes || len(row.Weights) > 1
	for k, weight := range row.Weights {
		sum = addMultiple(sum, w.Constant(weight), w.operand(x[row.Column(k)]))
	}
	return orZero(addMultiple(sum, w.Constant(bias), nil))
}

// Choose implements [graph.Algebra].
func (w *writer) Choose(_, _, _ *term) *term {
	return w.refuse("the network chooses between branches, for which no proof is written")
}

// Operate implements [graph.Algebra].
func (w *writer) Operate(n expr.Node, a, b *term) *term {
	if n.Op.Arity() == 2 {
		a, b = w.operand(a), w.operand(b)
	}
	switch n.Op {
	case expr.OpNumber:
		return w.rational(n.Value)
	case expr.OpPi:
		return pi
	case expr.OpE:
		return exp(integer(1))
	case expr.OpAdd:
		return plus(a, b)
	case expr.OpSub:
		return minus(a, b)
	case expr.OpMul:
		return w.product(times, a, b)
	case expr.OpDiv:
		if b.value == nil {
			w.need(nonZero(b))
		}
		return w.product(over, a, b)
	case expr.OpNeg:
		return negated(a)
	case expr.OpMin:
		return lesser(a, b)
	case expr.OpMax:
		return greater(a, b)
	case expr.OpPowInt:
		return w.integerPower(a, n.N)
	case expr.OpPow:
		return w.realPower(a, b)
	case expr.OpRotX, expr.OpRotY:
		return w.rotation(n, a, b)
	case expr.OpActivate:
		w.needDomain(n.Act, a)
		if w.namesNeurons && a.varies && n.Act.Kind() != activation.Identity {
			return w.hide(w.apply(n.Act, a))
		}
		return w.apply(n.Act, a)
	case expr.OpVar, expr.OpAtan2, expr.OpLookup, expr.OpProvided:
	}
	return w.refuse("no proof is written for the operation %v", n.Op)
}

func (w *writer) integerPower(a *term, n int64) *term {
	w.curves = w.curves || a.varies
	switch {
	case n < -maxExponent || n > maxExponent:
		return w.refuse("the power %d is past the limit of %d", n, maxExponent)
	case n < 0:
		w.need(nonZero(a))
		return over(integer(1), power(a, -n))
	}
	return power(a, n)
}

// isHalfInteger reports whether a power can be written with a square root. Otherwise it is Rpower,
// which is 1 at the base 0, and so must not be given that.
func isHalfInteger(r *big.Rat) bool {
	return r != nil && r.Denom().Cmp(big.NewInt(2)) == 0 && r.Num().CmpAbs(big.NewInt(maxExponent)) <= 0
}

func (w *writer) realPower(a, b *term) *term {
	if isHalfInteger(b.value) {
		w.need(atMost(integer(0), a))
		return w.integerPower(sqrt(a), b.value.Num().Int64())
	}
	if a.value != nil && a.value.Sign() == 0 {
		return w.refuse("a power has the base 0")
	}
	w.need(below(integer(0), a))
	t := applied("Rpower", "", a, b)
	t.Code = exp(w.product(times, b, ln(a))).Code
	return t
}

// rotation writes a part of (x+iy)^K / r^(K-1). At the origin the numerator is 0, and so is the
// quotient, whatever Rocq makes of 1/0.
func (w *writer) rotation(n expr.Node, x, y *term) *term {
	if n.N == 0 || n.N < -maxExponent || n.N > maxExponent {
		return w.refuse("rot:K needs a K from 1 to %d in size", maxExponent)
	}
	turns := max(n.N, -n.N)
	if n.N < 0 {
		y = negated(y)
	}
	var sum *term
	for j := range turns + 1 { // the term with (iy)^j
		if (j%2 == 0) != (n.Op == expr.OpRotX) {
			continue
		}
		weight := new(big.Rat).SetInt(new(big.Int).Binomial(turns, j))
		if j%4 >= 2 {
			weight.Neg(weight)
		}
		monomial := times(power(x, turns-j), power(y, j))
		switch j {
		case 0:
			monomial = power(x, turns)
		case turns:
			monomial = power(y, turns)
		}
		sum = addMultiple(sum, literal(weight), monomial)
	}
	return w.product(over, sum, power(sqrt(plus(power(x, 2), power(y, 2))), turns-1))
}
