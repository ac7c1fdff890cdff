package taylor

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// What a runtime may compute in one kernel, by another formula than the graph's.
//
// Each such kernel is found by its structure, and generously: a false match only costs a little
// room. The nodes are then given enough more error that the kernel's result is one of theirs.
//
// LayerNormalization may take the variance of n numbers x as E[x²] - μ². That errs by at most
// (3n+5)·v·E[x²]: n+1 for the first term, 2n+1 for the second, and the subtraction. The graph's own
// variance comes from centred values that are off by a common n·v·E|x| and each by
// 2v·(|x| + |μ|) + v·|x-μ|, which covers scaling x and μ before they are subtracted. Those move it by
// at most (n+10)·v·E[x²]. So each square is allowed (4n+16)·v·x².
//
// Softmax subtracts the greatest entry m before it takes exp. Its quotients are those of the graph
// with exp(x) off by the rounding of x-m, and by e^m times an underflow. LogSoftmax takes the
// logarithm of a sum between 1 and n, and subtracts it from the rounded x-m.
//
// A GELU that is spelled out with erf or tanh may be replaced by the true one, even if its constants
// are slightly off. That kernel's error, over |z|/2, is charged to the erf or the tanh.
const (
	centringRoundings = 2
	// softmaxRoundings is what the exp of a softmax may err by, beyond a plain one.
	softmaxRoundings = 8
	// logRoundings, times log n, covers the logarithm of the shifted sum and the size of m.
	logRoundings  = 12
	gateRoundings = 28
	// powRoundings is twice the unit in the last place that a library's pow is within.
	powRoundings = 4
)

// fusion is what one node is charged for being part of a fused kernel.
type fusion struct {
	// snaps says that its constants may be moved to those of a GELU.
	snaps bool
	// averages says that it may add its terms before it scales them.
	averages bool
	// centres says that it subtracts a mean, or the logarithm of a sum.
	centres bool
	// uncentred, unless nil, has the x of each square (x-μ)², which errs by varianceRoundings·v·x².
	uncentred         []graph.Entry
	varianceRoundings int
	kernel            kernelError
}

// kernelError is what a function errs by, beyond its table.
type kernelError struct {
	// shifted marks the exp of a softmax.
	shifted bool
	// absolute is in units of v.
	absolute int
}

// fusionsOf has an entry for each node.
func fusionsOf(g *graph.Graph) []fusion {
	fusions := make([]fusion, len(g.Nodes))
	// reduced is the number of terms, if a node is a plain sum or mean, or a copy, multiple or logarithm of one.
	reduced := make([]int, len(g.Nodes))
	for id := range g.Nodes {
		n, f := &g.Nodes[id], &fusions[id]
		isLog := appliesAny(n.Functions, activation.Log)
		if n.Kind == graph.Affine {
			reduced[id] = reductionLength(n.Matrix)
			f.averages = reduced[id] > 1
		}
		if isLog || onlyRescales(g, n) {
			for _, operand := range n.Operands {
				reduced[id] = max(reduced[id], reduced[operand])
			}
		}
		switch {
		case isLog && reduced[id] > 0:
			f.kernel.absolute = logRoundings * int(math.Ceil(math.Log(float64(reduced[id]))))
		case n.Kind == graph.Arithmetic && n.Op == expr.OpSub:
			f.centres = reduced[n.Operands[1]] > 0
		case isSquare(n):
			f.uncentred, f.varianceRoundings = uncentred(g, n.Operands[0], reduced)
		}
	}
	markSoftmax(g, fusions)
	markGates(g, fusions)
	return fusions
}

// reductionLength is the most terms in a row if the weights of each row are equal, and otherwise 0.
// A lone term counts only with the weight 1.
func reductionLength(m *graph.Matrix) (longest int) {
	for i := range m.Rows {
		terms, common := 0, 0.0
		for _, w := range m.Row(i).Weights {
			if w.IsZero() {
				continue
			}
			weight, _ := w.Float64()
			if terms > 0 && weight != common {
				return 0
			}
			terms, common = terms+1, weight
		}
		if terms > 1 || common == 1 {
			longest = max(longest, terms)
		}
	}
	return longest
}

// onlyRescales reports whether a node copies entries, or combines each with a constant.
func onlyRescales(g *graph.Graph, n *graph.Node) bool {
	isConstant := func(id graph.ID) bool { return constantsOf(g, id) != nil }
	return n.Kind == graph.Gather ||
		n.Kind == graph.Affine && isDiagonal(n.Matrix) ||
		n.Kind == graph.Arithmetic && slices.ContainsFunc(n.Operands, isConstant)
}

func isSquare(n *graph.Node) bool {
	return n.Kind == graph.Arithmetic && (n.Op == expr.OpPowInt && n.N == 2 || n.Op == expr.OpMul && n.Operands[0] == n.Operands[1])
}

// uncentred traces a node's entries back to before a mean was subtracted. It returns nil if none was.
func uncentred(g *graph.Graph, id graph.ID, reduced []int) (entries []graph.Entry, roundings int) {
	for i := range g.Nodes[id].Size {
		e := graph.Entry{Node: id, Index: i}
		for g.Nodes[e.Node].Kind == graph.Gather {
			e = g.Nodes[e.Node].Entries[e.Index]
		}
		if n := &g.Nodes[e.Node]; n.Kind == graph.Arithmetic && n.Op == expr.OpSub && reduced[n.Operands[1]] > 0 {
			e.Node, roundings = n.Operands[0], max(roundings, 4*reduced[n.Operands[1]]+16)
		}
		entries = append(entries, e)
	}
	if roundings == 0 {
		return nil, 0
	}
	return entries, roundings
}

// feeding reports for each node whether one that matches reads it, directly or through rescalings.
func feeding(g *graph.Graph, matches func(id int) bool) []bool {
	feeds := make([]bool, len(g.Nodes))
	for id := len(g.Nodes) - 1; id > 0; id-- {
		if n := &g.Nodes[id]; matches(id) || feeds[id] && onlyRescales(g, n) {
			for _, operand := range n.Operands {
				feeds[operand] = true
			}
		}
	}
	return feeds
}

func markSoftmax(g *graph.Graph, fusions []fusion) {
	for id, summed := range feeding(g, func(id int) bool { return fusions[id].averages }) {
		fusions[id].kernel.shifted = summed && appliesAny(g.Nodes[id].Functions, activation.Exp)
	}
}

func markGates(g *graph.Graph, fusions []fusion) {
	multiplies := func(id int) bool {
		n := &g.Nodes[id]
		return n.Kind == graph.Arithmetic && n.Op == expr.OpMul && !onlyRescales(g, n)
	}
	gated := false
	for id, multiplied := range feeding(g, multiplies) {
		if multiplied && appliesAny(g.Nodes[id].Functions, activation.Erf, activation.Tanh) {
			fusions[id].kernel.absolute += gateRoundings
			gated = true
		}
	}
	for id := range fusions {
		n := &g.Nodes[id]
		fusions[id].snaps = gated && (n.Kind == graph.Constant || onlyRescales(g, n))
	}
}
