package onnx

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// An operator on constants becomes nodes of the graph, like any other. Where numbers are needed, as
// for a matrix or a shape, those nodes are folded: evaluated exactly.

// folded is a constant that the file computes. The zero value is one that has no short exact form.
type folded struct {
	exact expr.Const
	run   *interval.Interval // holds what float32 arithmetic makes of it
}

const (
	foldBits     = 64
	foldCost     = 40 // the memory of a folded constant, counted in stored numbers
	unitRoundoff = 0x1p-24
	// fewRoundings is the most by which a folded constant may be off when it could stay in the graph.
	fewRoundings = 16
)

// folding is the [graph.Algebra] of folded constants.
type folding struct{ *reader }

func (folding) Err() error { return nil }

func (f folding) Constant(c expr.Const) folded {
	run := c.Enclose(interval.New(foldBits))
	if !isFloat32(run) {
		const irrationalRoundings = 5 // as the float32 analysis allows
		widen(run, run.Mag(), max(irrationalRoundings, f.precision.roundings))
	}
	return folded{c, run}
}

// isFloat32 reports whether x is a single float32, and none that a runtime may flush to zero.
func isFloat32(x *interval.Interval) bool {
	if !x.IsPoint() {
		return false
	}
	single, accuracy := x.Lo().Float32()
	return accuracy == big.Exact && !isSubnormal(float64(single))
}

// widen allows x that many roundings of numbers up to size, each of which may also underflow.
func widen(x *interval.Interval, size *big.Float, roundings int) {
	magnitude, _ := size.Float64()
	if magnitude > math.MaxFloat32/2 || roundings > 1<<16 {
		x.SetEntire()
		return
	}
	const compounding = 1.01 // exceeds 1/(1 - 2^16·unitRoundoff)
	radius := compounding * float64(roundings) * (unitRoundoff*magnitude + leastNormal)
	x.Add(x, interval.New(foldBits).SetBounds(big.NewFloat(-radius), big.NewFloat(radius)))
}

func (f folding) Sum(row graph.Row, bias expr.Const, x []folded) folded {
	f.spend(len(row.Weights))
	sum := f.Constant(bias)
	size, terms := interval.New(foldBits).Abs(sum.run), 0
	if !bias.IsZero() {
		terms++
	}
	for k, w := range row.Weights {
		term := f.Operate(expr.Node{Op: expr.OpMul}, f.Constant(w), x[row.Column(k)])
		if term.run == nil {
			return folded{}
		}
		if term.exact.IsZero() && term.run.IsPoint() {
			continue
		}
		var err error
		if terms++; terms == 1 {
			sum.exact = term.exact
		} else if sum.exact, err = (expr.Node{Op: expr.OpAdd}).Fold(sum.exact, term.exact); err != nil {
			return folded{}
		}
		sum.run.Add(sum.run, term.run)
		size.Add(size, term.run.Abs(term.run))
	}
	// In whatever order the terms are added, no partial sum exceeds size.
	if terms > 2 || terms == 2 && !isFloat32(sum.run) {
		widen(sum.run, size.Mag(), terms-1)
	}
	return sum
}

func (folding) Operate(operation expr.Node, a, b folded) folded {
	if a.run == nil || b.run == nil {
		return folded{}
	}
	exact, err := operation.Fold(a.exact, b.exact)
	if err != nil {
		return folded{}
	}
	run := operation.Enclose(interval.New(foldBits), a.run, b.run)
	switch roundings, known := roundingsOf(operation); {
	case !known || !run.Defined():
		run.SetEntire()
	case roundings > 0 && !isFloat32(run):
		widen(run, run.Mag(), roundings)
	}
	return folded{exact, run}
}

// roundingsOf counts the roundings by which a runtime's operation may be off, if that is known.
func roundingsOf(operation expr.Node) (roundings int, known bool) {
	switch op := operation.Op; {
	case op == expr.OpNeg, op == expr.OpMin, op == expr.OpMax,
		operation.Applies(activation.Abs), operation.Applies(activation.ReLU):
		return 0, true
	case op == expr.OpAdd, op == expr.OpSub, op == expr.OpMul:
		return 1, true
	case op == expr.OpDiv, op == expr.OpPowInt && operation.N == 2,
		operation.Applies(activation.Sqrt), operation.Applies(activation.Reciprocal):
		return 2, true
	}
	return 0, false
}

func (folding) Choose(test, then, otherwise folded) folded {
	if test.run == nil {
		return folded{}
	}
	sign, certain := test.exact.Cmp(expr.Const{})
	chosen := then
	if sign < 0 {
		chosen = otherwise
	}
	if !certain || chosen.run == nil {
		return folded{}
	}
	if test.run.Lo().Sign() < 0 && test.run.Hi().Sign() >= 0 {
		chosen.run = interval.New(foldBits).SetEntire()
	}
	return chosen
}

// roundings bounds the error of a run, in roundings of the constant. A constant that is a float32
// is allowed none by the float32 analysis, so its count is infinite unless the run is exact.
func (f folded) roundings() float64 {
	exact := f.exact.Enclose(interval.New(foldBits))
	if isFloat32(exact) {
		if f.run.IsPoint() {
			return 0
		}
		return math.Inf(1)
	}
	gap := interval.New(foldBits).Sub(f.run, exact)
	if exact.ContainsZero() || !gap.IsBounded() {
		return math.Inf(1)
	}
	share, _ := gap.Quo(gap, exact).Mag().Float64()
	return math.Floor(share/unitRoundoff) + 1
}

func (r *reader) foldNode(id graph.ID) []folded {
	r.folds = append(r.folds, make([][]folded, len(r.varies)-len(r.folds))...)
	if r.folds[id] == nil {
		source := r.Node(id)
		for _, operand := range source.Operands {
			r.foldNode(operand)
		}
		r.spend(foldCost * source.Size)
		r.folds[id] = make([]folded, source.Size)
		for i := range source.Size {
			r.folds[id][i] = graph.EntryOf(source, i, folding{r}, r.folds)
		}
	}
	return r.folds[id]
}

// fold returns the numbers of a tensor, and the roundings by which a run in float32 may miss them.
// It returns nil if the tensor depends on the input, or has no short exact form.
func (r *reader) fold(v value) (numbers []expr.Const, roundings float64) {
	if v.isStored() {
		return r.exactly(v.data), 0
	}
	if !r.isConstant(v) {
		return nil, 0
	}
	for _, e := range v.entries {
		if source := r.Node(e.Node); source.Kind == graph.Constant {
			numbers = append(numbers, source.Constants[e.Index])
			continue
		}
		f := r.foldNode(e.Node)[e.Index]
		if f.run == nil {
			return nil, 0
		}
		numbers, roundings = append(numbers, f.exact), max(roundings, f.roundings())
	}
	return numbers, roundings
}

// coefficients returns the numbers in one sample of v, if it folds within that many roundings.
func (n *node) coefficients(v value, mostRoundings float64) []expr.Const {
	numbers, roundings := n.fold(v)
	if len(numbers) == 0 || roundings > mostRoundings {
		return nil
	}
	n.allowRoundings(roundings)
	return n.sampleOfConstants(numbers)
}

// stored returns v as stored numbers, for an operator that is read only with those.
func (n *node) stored(v value) value {
	if v.isStored() {
		return v
	}
	if !n.isConstant(v) {
		refuse("it uses a tensor that depends on the input where a constant belongs; export the model without it")
	}
	numbers, roundings := n.fold(v)
	if numbers == nil || roundings > 0 {
		refuse("it needs a constant that depends on how the runtime rounds; export the model with constant folding")
	}
	return value{shape: v.shape, kind: v.kind, data: mapped(numbers, func(c expr.Const) float64 {
		x, _ := c.Float64()
		return x
	})}
}

// wholeNumbers evaluates a result of an integer type. Quotients are truncated, as runtimes do.
func (n *node) wholeNumbers(v value) value {
	if slices.ContainsFunc(n.operands, func(operand value) bool { return isFloat(operand.kind) }) {
		v = n.stored(v)
	}
	if !n.isConstant(v) {
		fail(errIntegers)
	}
	numbers, _ := n.fold(v)
	if numbers == nil || slices.ContainsFunc(numbers, func(c expr.Const) bool { return !c.IsRational() }) {
		refuse("its result is not a whole number; export the model again")
	}
	return value{shape: v.shape, kind: v.kind, data: mapped(numbers, func(c expr.Const) float64 {
		r, _ := c.Rat()
		whole, _ := new(big.Int).Quo(r.Num(), r.Denom()).Float64()
		return checkRange(whole, v.kind)
	})}
}
