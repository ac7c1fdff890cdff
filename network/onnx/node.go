package onnx

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// node is one operator of the graph, with its operands.
type node struct {
	*onnxpb.NodeProto
	*reader
	index    int
	operands []value // an absent one has no kind
	later    []value // the results after the first
	samples  int     // that of the batch, or 1 if no operand depends on the input
}

func (n *node) operatorName() string {
	name := n.GetOpType()
	if !isStandard(n.GetDomain()) {
		name = n.GetDomain() + "." + name
	}
	return strings.Trim(strconv.Quote(name), `"`)
}

func (n *node) run() (err error) {
	defer catch(&err)
	op := n.operator()
	n.loadOperands(op.operands)
	results := []value{op.apply(n)}
	for i, result := range append(results, n.later...) {
		if i < len(n.GetOutput()) && n.GetOutput()[i] != "" {
			n.define(n.GetOutput()[i], n.finished(result))
		}
	}
	return nil
}

// several returns the first of an operator's results, and keeps the rest.
func (n *node) several(results ...value) value {
	if len(results) == 0 {
		refuse("it has no outputs; export the model again")
	}
	n.later = results[1:]
	return results[0]
}

// finished evaluates a result that must be stored, and notes the types in which others are computed.
func (n *node) finished(result value) value {
	if result.isStored() {
		return result
	}
	if !isFloat(result.kind) && (result.kind != onnxpb.TensorProto_BOOL || n.isConstant(result)) {
		return n.wholeNumbers(result)
	}
	n.precision.use(result.kind)
	for _, v := range n.operands {
		n.precision.use(v.kind)
	}
	return result
}

// operator returns the way to read the node, once it is known to mean what ONNX defines.
func (n *node) operator() operator {
	op, supported := operators[n.operatorName()]
	switch {
	case !supported:
		refuse("%s", whyUnsupported(n.GetOpType()))
	case n.opset < op.since:
		refuse("the operator needs opset %d, but the file has %d; export the model again", op.since, n.opset)
	case n.GetDomain() == mlDomain && n.mlOpset > newestMLOpset:
		fail(errNewOpset(mlDomain+" opset", n.mlOpset, newestMLOpset))
	case slices.ContainsFunc(n.GetFunctions(), n.calls):
		refuse("the file defines its own operator of this name; export the model with its functions inlined")
	}
	var seen []string
	for _, a := range n.GetAttribute() {
		name := a.GetName()
		if slices.Contains(seen, name) {
			refuse("attribute %q is given twice; export the model again", name)
		}
		// An unknown attribute might change the function. Before opset 6, consumed_inputs was a hint on memory.
		if name != "consumed_inputs" && !slices.Contains(strings.Fields(op.attributes), name) {
			refuse("attribute %q is not supported; export the model without it", name)
		}
		seen = append(seen, name)
	}
	return op
}

func (n *node) calls(f *onnxpb.FunctionProto) bool {
	sameDomain := f.GetDomain() == n.GetDomain() || isStandard(f.GetDomain()) && isStandard(n.GetDomain())
	return sameDomain && f.GetName() == n.GetOpType()
}

// loadOperands checks the operands against a signature, as [operator] describes it.
func (n *node) loadOperands(signature string) {
	names := n.GetInput()
	if signature == "*" {
		signature = strings.Repeat("x", max(len(names), 1))
	}
	if len(names) > len(signature) {
		refuse("it has %d inputs, but takes at most %d; export the model again", len(names), len(signature))
	}
	n.operands = make([]value, len(signature))
	for i, role := range signature {
		if i < len(names) && names[i] != "" {
			n.operands[i] = n.lookUp(names[i])
			n.spend(len(n.operands[i].entries))
		} else if role != '?' {
			refuse("its input %d is missing; export the model again", i+1)
		}
	}
	n.countSamples(n.operands)
}

func (n *node) countSamples(operands []value) {
	n.samples = 1
	if slices.ContainsFunc(operands, func(v value) bool { return !n.isConstant(v) }) {
		n.samples = n.batch
	}
}

// attribute returns nil if the node has none of that name.
func (n *node) attribute(name string, kind onnxpb.AttributeProto_AttributeType) *onnxpb.AttributeProto {
	for _, a := range n.GetAttribute() {
		if a.GetName() != name {
			continue
		}
		if a.GetType() != kind {
			refuse("attribute %q has type %s, not %s; export the model again", name, a.GetType(), kind)
		}
		return a
	}
	return nil
}

// float returns a finite attribute. Defaults are float32 too.
func (n *node) float(name string, byDefault float32) float64 {
	if a := n.attribute(name, onnxpb.AttributeProto_FLOAT); a != nil {
		if isFinite(float64(a.GetF())) {
			return float64(a.GetF())
		}
		refuse("attribute %q is %v; export a model with finite numbers", name, a.GetF())
	}
	return float64(byDefault)
}

func (n *node) int(name string, byDefault int64) int64 {
	if a := n.attribute(name, onnxpb.AttributeProto_INT); a != nil {
		return a.GetI()
	}
	return byDefault
}

func (n *node) text(name, byDefault string) string {
	if a := n.attribute(name, onnxpb.AttributeProto_STRING); a != nil {
		return string(a.GetS())
	}
	return byDefault
}

func (n *node) ints(name string) []int64 {
	return n.attribute(name, onnxpb.AttributeProto_INTS).GetInts()
}

// floats returns a list as a vector.
func (n *node) floats(name string) value {
	return vector(onnxpb.TensorProto_FLOAT, n.attribute(name, onnxpb.AttributeProto_FLOATS).GetFloats())
}

// integers returns the numbers of an operand that gives sizes, axes or indices. One that is too
// long to be held, as the end of a slice may be, becomes one that is beyond every size.
func (n *node) integers(v value) []int64 {
	const beyond = 1 << 60
	if isFloat(v.kind) {
		refuse("it has floats where integers belong; export the model again")
	}
	n.spend(len(v.data))
	return mapped(n.stored(v).data, func(x float64) int64 { return int64(min(max(x, -beyond), beyond)) })
}

// intsOrOperand returns a list that was an attribute in early opsets and is now that operand.
func (n *node) intsOrOperand(name string, operand int) []int64 {
	if n.operands[operand].isAbsent() {
		return n.integers(vector(int64Type, mapped(n.ints(name), fromInt64)))
	}
	return n.integers(n.operands[operand])
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func checkFinite(data []float64) {
	for _, x := range data {
		if !isFinite(x) {
			refuse("one of its constants is %v; export a model with finite numbers", x)
		}
	}
}
