package taylor

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// A piecewise-linear graph as stages. Each stage bends a linear combination of the inputs and of
// earlier stages, so that all the linear nodes in between are multiplied out once and for all.
// A network may also end in a smooth function of each output, such as tanh.

// Limits on a graph that is put in stages, whose matrices are dense.
const (
	maxStagedNeurons = 4096
	maxStagedWeights = 1 << 22
)

// The sources of a combination are the constant 1, the inputs, and then the stages.
const (
	constantSource = iota
	inputSource
	firstStageSource
)

// combination is a vector, as a linear function of the sources.
type combination[T any] struct {
	size  int
	terms []term[T]
}

// term is a source times a matrix, which has a row for each entry of the source and a lane for each
// of the result, both padded with zeros. The identity has no weights.
type term[T any] struct {
	source  int
	weights ball[T]
}

// stage is left·z + turn·ReLU(z) in each lane, for a combination z.
type stage[T any] struct {
	size  int
	terms []roundedTerm[T]
	// hinge is nil in the last stage, which is z itself, and where a smooth function takes its place.
	hinge    *hinge[T]
	function function[T]
	// rectifies says that left is exactly 0 in every lane.
	rectifies bool
}

// roundedTerm has a term's weights. The true product with y ± e differs from the rounded one by at
// most magnitudes·e + slack·(|y| + e), even if those two products are rounded.
type roundedTerm[T any] struct {
	source                     int
	weights, magnitudes, slack []T
}

// stager puts a graph in stages. Once it has failed, all that it returns is void.
type stager[T any] struct {
	*machine[T]
	stages []stage[T]
	// sizes has the size of each source.
	sizes            []int
	weights, neurons int
	failed           bool
}

// stagesOf returns the stages of a graph, the last of which has the excesses of the atoms. It fails
// unless the graph is piecewise linear, bends somewhere, and is within the limits.
func (m *machine[T]) stagesOf(g *graph.Graph, atoms []graph.Condition) ([]stage[T], bool) {
	if !mayBeStaged(g) {
		return nil, false
	}
	s := &stager[T]{machine: m, sizes: []int{1, g.Inputs()}}
	values := make([]combination[T], len(g.Nodes))
	for id := 0; id < len(g.Nodes) && !s.failed; id++ {
		values[id] = s.node(&g.Nodes[id], values)
		m.release(mark{})
	}
	if s.failed || len(s.stages) == 0 {
		return nil, false
	}
	entries, signs := make([]graph.Entry, len(atoms)), make([]expr.Const, len(atoms))
	for i, atom := range atoms {
		if entries[i], signs[i] = g.Results[atom.Output], expr.FromInt(1); atom.Negated {
			signs[i] = expr.FromInt(-1)
		}
	}
	s.addStage(s.scaledBy(s.gather(entries, values), m.encloseAll(signs)), nil, false)
	return s.stages, !s.failed
}

// mayBeStaged rules out most other graphs before any work is spent on them.
func mayBeStaged(g *graph.Graph) bool {
	// A smooth function's error is held in a box, so it must come after a kink, and last.
	kinked, curved := make([]bool, len(g.Nodes)), make([]bool, len(g.Nodes))
	for i := range g.Nodes {
		n := &g.Nodes[i]
		for _, operand := range n.Operands {
			kinked[i], curved[i] = kinked[i] || kinked[operand], curved[i] || curved[operand]
		}
		switch {
		case n.Kind == graph.Arithmetic && n.Op == expr.OpPowInt || n.Size > maxStagedNeurons:
			return false
		case n.Kind != graph.Apply:
		case curved[i]:
			return false
		case !slices.ContainsFunc(n.Functions, isCurved):
			kinked[i] = true
		case kinked[i] && len(n.Functions) == 1 && n.Functions[0].Smooth() && !n.Partial():
			curved[i] = true
		default:
			return false
		}
	}
	return true
}

func isCurved(f activation.Activation) bool {
	_, linear := f.Linear()
	return !linear
}

//nolint:unparam // the void result lets a caller fail in one line
func (s *stager[T]) fail() combination[T] {
	s.failed = true
	return combination[T]{}
}

func (s *stager[T]) node(n *graph.Node, values []combination[T]) combination[T] {
	switch n.Kind {
	case graph.Input:
		return combination[T]{n.Size, []term[T]{{source: inputSource}}}
	case graph.Constant:
		return s.constants(n.Constants)
	case graph.Gather:
		return s.gather(n.Entries, values)
	case graph.Affine:
		return s.added(s.mapped(values[n.Operands[0]], n.Size, s.transposedWeights(n.Matrix)), s.constants(n.Constants))
	case graph.Apply:
		if isCurved(n.Functions[0]) {
			return s.curved(values[n.Operands[0]], n.Functions[0])
		}
		return s.apply(values[n.Operands[0]], n)
	case graph.Arithmetic:
		return s.operate(n.Op, values[n.Operands[0]], values[n.Operands[len(n.Operands)-1]])
	case graph.Choice:
	}
	return s.fail()
}

func (s *stager[T]) operate(op expr.Op, a, b combination[T]) combination[T] {
	factor, bIsConstant := b.constant()
	switch {
	case op == expr.OpAdd:
		return s.added(a, b)
	case op == expr.OpSub:
		return s.added(a, s.opposite(b))
	case op == expr.OpNeg:
		return s.opposite(a)
	case op == expr.OpMax:
		return s.added(b, s.rectified(s.added(a, s.opposite(b))))
	case op == expr.OpMin:
		return s.added(a, s.opposite(s.rectified(s.added(a, s.opposite(b)))))
	case op == expr.OpMul && bIsConstant:
		return s.scaledBy(a, factor)
	case op == expr.OpDiv && bIsConstant:
		return s.scaledBy(a, s.ballInverse(factor))
	}
	if factor, ok := a.constant(); ok && op == expr.OpMul {
		return s.scaledBy(b, factor)
	}
	return s.fail()
}

// apply serves functions whose only knot is the origin, and a clamp of the whole vector.
func (s *stager[T]) apply(z combination[T], n *graph.Node) combination[T] {
	left, right, rectifies := make([]expr.Const, n.Size), make([]expr.Const, n.Size), true
	for i := range n.Size {
		if i > 0 && n.Function(i).Equal(n.Function(i-1)) {
			left[i], right[i] = left[i-1], right[i-1]
			continue
		}
		var ok bool
		if left[i], right[i], ok = slopesAtOrigin(n.Function(i)); !ok {
			return s.clamped(z, n.Functions)
		}
		rectifies = rectifies && left[i].IsZero()
	}
	return s.addStage(z, s.newHinge(s.encloseAll(left), s.encloseAll(right)), rectifies)
}

// slopesAtOrigin returns a function's two slopes, if it is a multiple of z on either side of 0.
func slopesAtOrigin(a activation.Activation) (left, right expr.Const, ok bool) {
	f, ok := a.Linear()
	if !ok || f.Pieces() > 2 {
		return left, right, false
	}
	first, firstIntercept := f.Piece(0)
	last, lastIntercept := f.Piece(f.Pieces() - 1)
	return expr.FromRat(first), expr.FromRat(last), firstIntercept.Sign() == 0 && lastIntercept.Sign() == 0
}

// clamped takes low + ReLU(z - low), and then high - ReLU(high - z).
func (s *stager[T]) clamped(z combination[T], functions []activation.Activation) combination[T] {
	low, high, ok := functions[0].Clamp()
	if !ok || len(functions) > 1 {
		return s.fail()
	}
	end := func(r *big.Rat) combination[T] {
		return s.constants(slices.Repeat([]expr.Const{expr.FromRat(r)}, z.size))
	}
	if low != nil {
		z = s.operate(expr.OpMax, z, end(low))
	}
	if high != nil && !s.failed {
		z = s.operate(expr.OpMin, end(high), z)
	}
	return z
}

func (s *stager[T]) curved(z combination[T], f activation.Activation) combination[T] {
	y := s.addStage(z, nil, false)
	if !s.failed {
		s.stages[len(s.stages)-1].function = s.activation(f)
	}
	return y
}

func (s *stager[T]) rectified(z combination[T]) combination[T] {
	return s.addStage(z, s.rectifier, true)
}

func (s *stager[T]) addStage(z combination[T], h *hinge[T], rectifies bool) combination[T] {
	if s.neurons += z.size; s.failed || s.neurons > maxStagedNeurons {
		return s.fail()
	}
	next := stage[T]{size: z.size, hinge: h, rectifies: rectifies}
	products := len(z.terms)
	for _, t := range z.terms {
		products += s.sizes[t.source]
	}
	// The sizes that multiply slack are themselves short by a few roundings.
	enlarge := s.addUp(s.one, s.gamma(products+4))
	for _, t := range z.terms {
		w := s.explicit(t)
		if s.failed {
			return s.fail()
		}
		r := roundedTerm[T]{t.source, w.mid, make([]T, len(w.mid)), make([]T, len(w.mid))}
		s.arithmetic.AbsMulUp(r.magnitudes, w.mid, enlarge)
		s.arithmetic.AbsMulAddUp(r.slack, w.mid, s.gamma(products), w.rad)
		s.arithmetic.AbsMulUp(r.slack, r.slack, enlarge)
		next.terms = append(next.terms, r)
	}
	s.stages, s.sizes = append(s.stages, next), append(s.sizes, z.size)
	return combination[T]{z.size, []term[T]{{source: len(s.sizes) - 1}}}
}
