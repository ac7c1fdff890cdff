package onnx

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Exporters spell some activations as two branches that meet. A Taylor model of one function is far
// tighter than a product of two models, so these rules restore the function. Each is an identity on
// the reals, for the constants that the file stores.

// asOneFunction returns an operation on two nodes as one function between scalings, if it is one.
func (n *node) asOneFunction(op expr.Op, a, b graph.ID) (graph.ID, bool) {
	if op == expr.OpDiv {
		return n.softsign(a, b)
	}
	rules := map[expr.Op][]func(a, b graph.ID) (graph.ID, bool){
		expr.OpMul: {n.erfGELU, n.silu, n.mish, n.hardSwish},
		expr.OpAdd: {n.twoReLUs},
	}
	for _, rule := range rules[op] {
		if id, ok := rule(a, b); ok {
			return id, true
		}
		if id, ok := rule(b, a); ok {
			return id, true
		}
	}
	return 0, false
}

// argumentOf returns x, if the node is that function of x.
func (r *reader) argumentOf(id graph.ID, function activation.Activation) (x graph.ID, ok bool) {
	if n := r.Node(id); len(n.Functions) == 1 && n.Functions[0].Equal(function) {
		return n.Operands[0], true
	}
	return 0, false
}

// line is a node that is slope·x + offset, alike in every entry.
type line struct {
	x             graph.ID
	slope, offset *big.Rat
}

// lineAt returns a scaling as a line, if it is one whose slope is not 0.
func (r *reader) lineAt(id graph.ID) (line, bool) {
	n := r.Node(id)
	if !n.Scaling {
		return line{}, false
	}
	l := line{n.Operands[0], uniform(n.Matrix.Weights), uniform(n.Constants)}
	return l, l.slope != nil && l.offset != nil && l.slope.Sign() != 0
}

// uniform returns the rational that all of the list equals, or nil.
func uniform(list []expr.Const) *big.Rat {
	common, _ := list[0].Rat()
	differs := func(c expr.Const) bool {
		if c == list[0] {
			return false
		}
		r, ok := c.Rat()
		return !ok || r.Cmp(common) != 0
	}
	if common == nil || slices.ContainsFunc(list, differs) {
		return nil
	}
	return common
}

// factorFrom returns the nonzero k for which a node is k·x in at most one step, or nil.
func (r *reader) factorFrom(x, id graph.ID) *big.Rat {
	if id == x {
		return big.NewRat(1, 1)
	}
	if l, ok := r.lineAt(id); ok && l.x == x && l.offset.Sign() == 0 {
		return l.slope
	}
	return nil
}

// fork finds x such that the factor is a·x, which rounds nothing, and the gate's argument is k·x.
func (r *reader) fork(factor, argument graph.ID) (x graph.ID, a, k *big.Rat, ok bool) {
	for _, x := range append([]graph.ID{argument}, r.Node(argument).Operands...) {
		a, k := r.factorFrom(x, factor), r.factorFrom(x, argument)
		if a != nil && k != nil && isPowerOfTwo(a) {
			return x, a, k, true
		}
	}
	return 0, nil, nil, false
}

// isPowerOfTwo ignores the sign of r, which is not zero.
func isPowerOfTwo(r *big.Rat) bool {
	product := new(big.Int).Mul(r.Num(), r.Denom())
	return int(product.TrailingZeroBits()) == product.BitLen()-1
}

// between adds outer·f(inner·x).
func (n *node) between(outer expr.Const, f activation.Kind, inner expr.Const, x graph.ID) graph.ID {
	return n.timesOne(n.applyKind(n.timesOne(x, inner), f), outer)
}

// selfGated reads a·x times g(k·x) as (a/k)·f(k·x), where f(u) = u·g(u).
func (n *node) selfGated(f activation.Kind, factor, argument graph.ID) (graph.ID, bool) {
	x, a, k, ok := n.fork(factor, argument)
	if !ok {
		return 0, false
	}
	return n.between(expr.FromRat(a.Quo(a, k)), f, expr.FromRat(k), x), true
}

func (n *node) silu(factor, gate graph.ID) (graph.ID, bool) {
	argument, ok := n.argumentOf(gate, activation.Of(activation.Sigmoid))
	if !ok {
		return 0, false
	}
	return n.selfGated(activation.SiLU, factor, argument)
}

func (n *node) mish(factor, gate graph.ID) (graph.ID, bool) {
	softplus, ok := n.argumentOf(gate, activation.Of(activation.Tanh))
	if !ok {
		return 0, false
	}
	argument, ok := n.argumentOf(softplus, known(activation.Softplus, big.NewRat(1, 1)))
	if !ok {
		return 0, false
	}
	return n.selfGated(activation.Mish, factor, argument)
}

// hardSwish reads x times p·clip(α·x + h/2, 0, h). With k = 6α/h, that is (p·h/k)·hardswish(k·x).
// A stored α is not quite 1/6, so k need not be 1.
func (n *node) hardSwish(x, gate graph.ID) (graph.ID, bool) {
	p := big.NewRat(1, 1)
	if l, ok := n.lineAt(gate); ok && l.offset.Sign() == 0 {
		p, gate = l.slope, l.x
	}
	clip := n.Node(gate)
	if len(clip.Functions) != 1 {
		return 0, false
	}
	low, h, isClip := clip.Functions[0].Clamp()
	l, isLine := n.lineAt(clip.Operands[0])
	if !isClip || !isLine || l.x != x || low == nil || h == nil || low.Sign() != 0 || h.Sign() == 0 ||
		l.offset.Add(l.offset, l.offset).Cmp(h) != 0 {
		return 0, false
	}
	k := l.slope.Mul(l.slope, big.NewRat(6, 1))
	k.Quo(k, h)
	p.Mul(p, h)
	return n.between(expr.FromRat(p.Quo(p, k)), activation.HardSwish, expr.FromRat(k), x), true
}

// softsign reads x / (|x| + 1).
func (n *node) softsign(x, divisor graph.ID) (graph.ID, bool) {
	l, ok := n.lineAt(divisor)
	if !ok || l.slope.RatString() != "1" || l.offset.RatString() != "1" {
		return 0, false
	}
	if argument, ok := n.argumentOf(l.x, activation.Of(activation.Abs)); !ok || argument != x {
		return 0, false
	}
	return n.applyKind(x, activation.Softsign), true
}

// twoReLUs reads relu(x) + s·relu(-x), which is Keras's PReLU with the slopes -s.
func (n *node) twoReLUs(right, left graph.ID) (graph.ID, bool) {
	relu, scaled := activation.Of(activation.ReLU), n.Node(left)
	x, ok := n.argumentOf(right, relu)
	rounds := func(c expr.Const) bool {
		mid, rad := c.Float64()
		return rad != 0 || mid != float64(float32(mid))
	}
	if !ok || !scaled.Scaling || !allAre(scaled.Constants, 0) || slices.ContainsFunc(scaled.Matrix.Weights, rounds) {
		return 0, false
	}
	opposite, ok := n.argumentOf(scaled.Operands[0], relu)
	if k := n.factorFrom(x, opposite); !ok || k == nil || k.RatString() != "-1" {
		return 0, false
	}
	return n.hinges(x, negatives(scaled.Matrix.Weights)), true
}

// erfGELU reads the product of a·x and p·(1 + erf(k·x)). Exporters store k as the float32 next to
// 1/√2, so this is not quite GELU. It is exactly (a·p·√2/k)·gelu(√2·k·x).
func (n *node) erfGELU(factor, gate graph.ID) (graph.ID, bool) {
	argument, p, sign := n.erfGate(gate)
	if p == nil {
		return 0, false
	}
	x, a, k, ok := n.fork(factor, argument)
	if !ok {
		return 0, false
	}
	two := big.NewRat(2, 1)
	k.Mul(k, big.NewRat(sign, 1))
	a.Mul(a, p)
	return n.between(timesRoot(a.Quo(a, k), two), activation.GELU, timesRoot(k, two), x), true
}

// erfGate recognises p·(1 + sign·erf(argument)), made with one shift and with scalings that round
// nothing. Otherwise p is nil.
func (r *reader) erfGate(id graph.ID) (argument graph.ID, p *big.Rat, sign int64) {
	const longest = 4
	slope := big.NewRat(1, 1)
	for range longest {
		l, ok := r.lineAt(id)
		if ok && l.offset.Sign() == 0 && isPowerOfTwo(l.slope) {
			slope.Mul(slope, l.slope)
		} else if ok && l.slope.RatString() == "1" && p == nil {
			p = l.offset.Mul(l.offset, slope)
		} else {
			break
		}
		id = l.x
	}
	argument, ok := r.argumentOf(id, activation.Of(activation.Erf))
	if !ok || p == nil || new(big.Rat).Abs(p).Cmp(new(big.Rat).Abs(slope)) != 0 {
		return 0, nil, 0
	}
	return argument, p, int64(p.Sign() * slope.Sign())
}

// timesRoot returns factor·sqrt(square), for a positive square.
func timesRoot(factor, square *big.Rat) expr.Const {
	return must(expr.ParseConst(fmt.Sprintf("%s*sqrt(%s)", factor.RatString(), square.RatString())))
}
