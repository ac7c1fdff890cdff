package onnx

import (
	"errors"
	"fmt"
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
	fault    error   // the first malformed attribute
}

func (n *node) operatorName() string {
	name := n.GetOpType()
	if !isStandard(n.GetDomain()) {
		name = n.GetDomain() + "." + name
	}
	return strings.Trim(strconv.Quote(name), `"`)
}

func (n *node) run() error {
	op := operatorNamed(n.operatorName())
	switch {
	case op.apply == nil:
		return errors.New("the operator is not supported; export only fully connected layers, scalings and activations")
	case n.opset < op.since:
		return fmt.Errorf("the operator needs opset %d, but the file has %d; export the model again", op.since, n.opset)
	case n.GetDomain() == mlDomain && n.mlOpset > newestMLOpset:
		return errNewOpset(mlDomain+" opset", n.mlOpset, newestMLOpset)
	case slices.ContainsFunc(n.functions, n.calls):
		return errors.New("the file defines its own operator of this name; export the model with its functions inlined")
	}
	for i, a := range n.GetAttribute() {
		if slices.ContainsFunc(n.GetAttribute()[:i], func(b *onnxpb.AttributeProto) bool { return b.GetName() == a.GetName() }) {
			return fmt.Errorf("attribute %q is given twice; export the model again", a.GetName())
		}
		// An unknown attribute might change the function. Before opset 6, consumed_inputs was a hint on memory.
		if name := a.GetName(); name != "consumed_inputs" && !slices.Contains(strings.Fields(op.attributes), name) {
			return fmt.Errorf("attribute %q is not supported; export the model without it", name)
		}
	}
	if err := n.loadOperands(op.operands); err != nil {
		return err
	}
	result, err := op.apply(n)
	if n.fault != nil {
		return n.fault
	}
	if err != nil {
		return err
	}
	name := n.GetOutput()[0]
	if _, taken := n.values[name]; taken || n.stored[name] != nil {
		return fmt.Errorf("tensor %q is defined twice; export the model again", name)
	}
	n.values[name] = result
	if result.stage != nil {
		for _, v := range append(n.operands, result) {
			n.precision.use(v.kind)
		}
	}
	return nil
}

func (n *node) calls(f *onnxpb.FunctionProto) bool {
	sameDomain := f.GetDomain() == n.GetDomain() || isStandard(f.GetDomain()) && isStandard(n.GetDomain())
	return sameDomain && f.GetName() == n.GetOpType()
}

// loadOperands checks the operands against a signature, as [operator] describes it.
func (n *node) loadOperands(signature string) (err error) {
	names := n.GetInput()
	if signature == "*" {
		signature = strings.Repeat("c", max(len(names), 1))
	}
	if len(names) > len(signature) {
		return fmt.Errorf("it has %d inputs, but takes at most %d; export the model again", len(names), len(signature))
	}
	n.operands = make([]value, len(signature))
	stages := 0
	for i, role := range signature {
		if i >= len(names) || names[i] == "" {
			if role != '?' {
				return fmt.Errorf("its input %d is missing; export the model again", i+1)
			}
			continue
		}
		if n.operands[i], err = n.lookUp(names[i]); err != nil {
			return err
		}
		if n.operands[i].stage != nil {
			stages++
			if role == 'c' || role == '?' {
				return errNotChain
			}
		}
	}
	if stages == 0 && strings.Contains(signature, "x") {
		return errors.New("it computes on constants alone, which would round them; export the model with constant folding")
	}
	return nil
}

var errNotChain = errors.New("it uses a tensor that depends on the input where a constant belongs, so the graph is not a chain of layers; export it without branches")

func (v value) isAbsent() bool { return v.kind == onnxpb.TensorProto_UNDEFINED }

// attribute returns nil if the node has none of that name.
func (n *node) attribute(name string, kind onnxpb.AttributeProto_AttributeType) *onnxpb.AttributeProto {
	for _, a := range n.GetAttribute() {
		if a.GetName() != name {
			continue
		}
		if a.GetType() != kind {
			n.fault = fmt.Errorf("attribute %q has type %s, not %s; export the model again", name, a.GetType(), kind)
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
		n.fault = fmt.Errorf("attribute %q is %v; export a model with finite numbers", name, a.GetF())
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

// intsOrOperand returns a list that was an attribute in early opsets and is now the second operand.
func (n *node) intsOrOperand(name string) []int64 {
	if n.operands[1].isAbsent() {
		return n.ints(name)
	}
	return converted[int64](n.operands[1].data)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
