package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// value is a tensor of the graph: a constant, or a stage of the chain that starts at the input.
type value struct {
	shape shape
	kind  dataType
	data  []float64 // of a constant, exactly
	stage *stage    // nil for a constant
}

// reader runs a graph on its symbolic input.
type reader struct {
	folder  string
	opset   int64
	batch   int // the samples that each stage holds, one after another
	stored  map[string]*onnxpb.TensorProto
	values  map[string]value
	numbers int // made so far

	mlOpset   int64 // that of ai.onnx.ml
	functions []*onnxpb.FunctionProto
	precision precision
}

// The newest opsets whose operators are known to mean what this package reads: those of ONNX 1.22.
const (
	newestOpset   = 27
	newestMLOpset = 5
	mlDomain      = "ai.onnx.ml"
)

func errNewOpset(name string, opset, newest int64) error {
	return fmt.Errorf("the file has %s %d, whose operators this program does not know; export the model at %s %d or earlier",
		name, opset, name, newest)
}

// maxNumbers bounds the work of reading, since a small file can use one tensor many times.
const maxNumbers = 6 * network.MaxWeights

var (
	errTooLarge    = fmt.Errorf("the network exceeds the limit of %d weights; use a smaller one", network.MaxWeights)
	errSeveralRows = errors.New("it multiplies several rows of one sample, which is not a fully connected layer; flatten the sample first")
)

func (r *reader) spend(numbers int) error {
	if r.numbers += numbers; r.numbers > maxNumbers {
		return errTooLarge
	}
	return nil
}

func read(model *onnxpb.ModelProto, folder string) (*network.Network, error) {
	graph, opset, mlOpset := model.GetGraph(), int64(0), int64(0)
	for _, set := range model.GetOpsetImport() {
		if set.GetDomain() == mlDomain {
			mlOpset = max(mlOpset, set.GetVersion())
		}
		if !isStandard(set.GetDomain()) {
			continue
		}
		if opset != 0 && opset != set.GetVersion() {
			return nil, fmt.Errorf("the file names both opset %d and opset %d; export the model again", opset, set.GetVersion())
		}
		opset = set.GetVersion()
	}
	if graph == nil || opset < 1 {
		return nil, errors.New("the file has no graph or no opset, so it is truncated or is not ONNX; copy or export the model again")
	}
	if opset > newestOpset {
		return nil, errNewOpset("opset", opset, newestOpset)
	}
	r := reader{folder: folder, opset: opset, batch: 1, stored: map[string]*onnxpb.TensorProto{}}
	r.mlOpset, r.functions = mlOpset, model.GetFunctions()
	for _, t := range graph.GetInitializer() {
		if earlier := r.stored[t.GetName()]; earlier != nil && !proto.Equal(earlier, t) {
			return nil, fmt.Errorf("tensor %q is defined twice; export the model again", t.GetName())
		}
		r.stored[t.GetName()] = t
	}
	name, input, err := r.input(graph)
	if err != nil {
		return nil, err
	}
	net, err := r.run(graph, name, input)
	// Only the layers show whether a fixed first dimension counts samples or features.
	if errors.Is(err, errSeveralRows) && len(input.shape) > 1 && input.shape[0] > 1 {
		r.batch = input.shape[0]
		return r.run(graph, name, input)
	}
	return net, err
}

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }

// input finds the one input that is no initialiser. A dimension that is not fixed is taken as 1.
func (r *reader) input(graph *onnxpb.GraphProto) (string, value, error) {
	inputs := slices.DeleteFunc(slices.Clone(graph.GetInput()), func(v *onnxpb.ValueInfoProto) bool {
		return r.stored[v.GetName()] != nil
	})
	if len(inputs) != 1 {
		return "", value{}, fmt.Errorf("the graph has %d inputs, so it is not a chain of layers; export it with one input tensor", len(inputs))
	}
	name, declared := inputs[0].GetName(), inputs[0].GetType().GetTensorType()
	kind := dataType(declared.GetElemType())
	if !isFloat(kind) || declared.GetShape() == nil {
		return "", value{}, fmt.Errorf("input %q is not a floating-point tensor of known shape; export it as one", name)
	}
	var dims []int64
	for _, d := range declared.GetShape().GetDim() {
		dims = append(dims, max(d.GetDimValue(), 1))
	}
	s, err := newShape(dims)
	if err != nil {
		return "", value{}, fmt.Errorf("input %q: %w", name, err)
	}
	return name, value{shape: s, kind: kind}, nil
}

func (r *reader) run(graph *onnxpb.GraphProto, name string, input value) (*network.Network, error) {
	input.stage = &stage{size: input.shape.size() / r.batch}
	r.values, r.numbers = map[string]value{name: input}, 0
	r.precision.use(input.kind)
	needed := neededNodes(graph)
	for i, source := range graph.GetNode() {
		if needed[i] {
			n := &node{NodeProto: source, reader: r, index: i}
			if err := n.run(); err != nil {
				return nil, fmt.Errorf("%s: %w", n, err)
			}
		}
	}
	if count := len(graph.GetOutput()); count != 1 {
		return nil, fmt.Errorf("the graph has %d outputs, so it is not a chain of layers; export it with one output tensor", count)
	}
	output, err := r.lookUp(graph.GetOutput()[0].GetName())
	if err != nil {
		return nil, err
	}
	if output.stage == nil {
		return nil, errors.New("the output does not depend on the input; export a chain of layers")
	}
	net, err := output.stage.network()
	if err != nil {
		return nil, err
	}
	net.Source = r.precision.source()
	return net, nil
}

// neededNodes marks the nodes that lead to an output. ONNX lists a node after those that it uses.
func neededNodes(graph *onnxpb.GraphProto) []bool {
	needed, wanted := make([]bool, len(graph.GetNode())), map[string]bool{}
	for _, output := range graph.GetOutput() {
		wanted[output.GetName()] = true
	}
	for i, n := range slices.Backward(graph.GetNode()) {
		if needed[i] = slices.ContainsFunc(n.GetOutput(), func(name string) bool { return name != "" && wanted[name] }); needed[i] {
			for _, name := range n.GetInput() {
				wanted[name] = true
			}
		}
	}
	return needed
}

func (r *reader) lookUp(name string) (value, error) {
	if v, ok := r.values[name]; ok {
		return v, nil
	}
	if r.stored[name] == nil {
		return value{}, fmt.Errorf("tensor %q is no dense initialiser and no first output of an earlier node; export the model again", name)
	}
	v, err := r.tensor(r.stored[name])
	if err != nil {
		return v, fmt.Errorf("tensor %q: %w", name, err)
	}
	r.values[name] = v
	return v, nil
}

// String names a node, by its position and output if it has no name.
func (n *node) String() string {
	if n.GetName() != "" {
		return fmt.Sprintf("node %q (%s)", n.GetName(), n.operatorName())
	}
	return fmt.Sprintf("node %d (%s, with output %q)", n.index+1, n.operatorName(), cmp.Or(n.GetOutput()...))
}
