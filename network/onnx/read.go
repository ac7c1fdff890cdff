package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// The newest opsets whose operators are known to mean what this package reads: those of ONNX 1.22.
const (
	newestOpset   = 27
	newestMLOpset = 5
	mlDomain      = "ai.onnx.ml"
)

func errNewOpset(name string, opset, newest int64) error {
	const format = "the file has %s %d, whose operators this program does not know; export the model at %s %d or earlier"
	return fmt.Errorf(format, name, opset, name, newest)
}

// file is what all readings of a model share.
type file struct {
	*onnxpb.ModelProto
	folder         string
	opset, mlOpset int64
	stored         map[string]*onnxpb.TensorProto
}

// reader runs a file's operators on symbolic inputs, and so builds its graph.
type reader struct {
	*file
	*graph.Builder
	values map[string]value

	batch      int  // the samples that a tensor holds, if it depends on the input
	mayBeBatch bool // the inputs' first dimension is taken for features, until a matrix shows otherwise

	varies     []bool                 // for each node, whether it depends on the input
	biases     map[graph.ID]int       // for each product with a matrix, how many biases were added to it
	indicators map[graph.ID]indicator // the nodes that are the truth of a comparison
	folds      [][]folded             // the values of the constant nodes, as far as they were needed

	numbers   int // made so far
	size      network.Tally
	precision precision
}

// maxNumbers bounds the work of reading, since a small file can use one tensor many times.
const maxNumbers = 3 * maxElements

var (
	errTooLarge = fmt.Errorf("the model exceeds the limit of %d numbers in a tensor, or %d in all; use a smaller one",
		maxElements, maxNumbers)
	errSeveralRows  = errors.New("a matrix is applied to several rows")
	errMixesSamples = errors.New("the samples of the batch are not treated alike")
)

func (r *reader) spend(numbers int) {
	if r.numbers += numbers; r.numbers > maxNumbers {
		fail(errTooLarge)
	}
}

func read(model *onnxpb.ModelProto, folder string) (graph.Function, error) {
	f, err := newFile(model, folder)
	if err != nil {
		return nil, err
	}
	inputs, err := f.inputs()
	if err != nil {
		return nil, err
	}
	// Only the operators show whether a fixed first dimension counts samples or features.
	batch := commonFirstDimension(inputs)
	g, err := f.read(inputs, 1, batch > 1)
	if errors.Is(err, errSeveralRows) {
		g, err = f.read(inputs, batch, false)
	}
	if errors.Is(err, errMixesSamples) {
		g, err = f.read(inputs, 1, false)
	}
	if err != nil {
		return nil, err
	}
	return network.Simplest(g), nil
}

func newFile(model *onnxpb.ModelProto, folder string) (*file, error) {
	f := &file{ModelProto: model, folder: folder, stored: map[string]*onnxpb.TensorProto{}}
	for _, set := range model.GetOpsetImport() {
		switch version := set.GetVersion(); {
		case set.GetDomain() == mlDomain:
			f.mlOpset = max(f.mlOpset, version)
		case !isStandard(set.GetDomain()):
		case f.opset != 0 && f.opset != version:
			return nil, fmt.Errorf("the file names both opset %d and opset %d; export the model again", f.opset, version)
		default:
			f.opset = version
		}
	}
	if model.GetGraph() == nil || f.opset < 1 && f.mlOpset < 1 {
		return nil, errors.New("the file has no graph or no opset, so it is truncated or is not ONNX; " +
			"copy or export the model again")
	}
	if f.opset > newestOpset {
		return nil, errNewOpset("opset", f.opset, newestOpset)
	}
	for _, t := range model.GetGraph().GetInitializer() {
		if earlier := f.stored[t.GetName()]; earlier != nil && !proto.Equal(earlier, t) {
			return nil, errDefinedTwice(t.GetName())
		}
		f.stored[t.GetName()] = t
	}
	return f, nil
}

func errDefinedTwice(name string) error {
	return fmt.Errorf("tensor %q is defined twice; export the model again", name)
}

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }

// input is a tensor that the caller supplies.
type input struct {
	name  string
	shape shape
	kind  dataType
}

// inputs lists those that are no initialisers. A dimension that is not fixed is taken as 1.
func (f *file) inputs() (inputs []input, err error) {
	for _, info := range f.GetGraph().GetInput() {
		declared := info.GetType().GetTensorType()
		in := input{name: info.GetName(), kind: dataType(declared.GetElemType())}
		if f.stored[in.name] != nil {
			continue
		}
		if !isFloat(in.kind) || declared.GetShape() == nil {
			return nil, fmt.Errorf("input %q is not a floating-point tensor of known shape; export it as one", in.name)
		}
		dims := mapped(declared.GetShape().GetDim(), func(d *onnxpb.TensorShapeProto_Dimension) int64 {
			return max(d.GetDimValue(), 1)
		})
		if in.shape, err = newShape(dims); err != nil {
			return nil, fmt.Errorf("input %q: %w", in.name, err)
		}
		inputs = append(inputs, in)
	}
	if inputs == nil {
		return nil, errors.New("the graph has no input; export the model with one")
	}
	return inputs, nil
}

// commonFirstDimension returns the size of the batch that the inputs may be, or 1.
func commonFirstDimension(inputs []input) int {
	matrix := slices.IndexFunc(inputs, func(in input) bool { return len(in.shape) > 1 })
	if matrix < 0 {
		return 1
	}
	batch := inputs[matrix].shape[0]
	if slices.ContainsFunc(inputs, func(in input) bool { return len(in.shape) == 0 || in.shape[0] != batch }) {
		return 1
	}
	return batch
}

// read returns the function of one sample, if the inputs are a batch of that size.
func (f *file) read(inputs []input, batch int, mayBeBatch bool) (g *graph.Graph, err error) {
	defer catch(&err)
	r := &reader{
		file: f, batch: batch, mayBeBatch: mayBeBatch, varies: []bool{true},
		values: map[string]value{}, biases: map[graph.ID]int{}, indicators: map[graph.ID]indicator{},
	}
	r.declare(inputs)
	var results []graph.Entry
	outputs := r.run(f.GetGraph())
	for _, output := range outputs {
		r.spend(output.shape.size())
		n := &node{reader: r, samples: batch}
		results = append(results, n.sample(n.entries(output))...)
	}
	if !slices.ContainsFunc(results, r.entryVaries) {
		refuse("the output does not depend on the input; export the model again")
	}
	check(r.size.AddEntries(len(results)))
	g = r.Finish(results...)
	g.Source = r.precision.source()
	g.Source.InputShapes = mapped(inputs, func(in input) []int { return r.sampleShape(in.shape) })
	g.Source.OutputShapes = mapped(outputs, func(output value) []int { return r.sampleShape(output.shape) })
	return g, nil
}

// sampleShape returns the shape of the part of a tensor that belongs to the first sample.
func (r *reader) sampleShape(s shape) []int {
	if len(s) == 0 || s[0]%r.batch != 0 {
		return []int{s.size() / r.batch}
	}
	return append([]int{s[0] / r.batch}, s[1:]...)
}

// declare numbers the inputs: tensor after tensor, each in row-major order.
func (r *reader) declare(inputs []input) {
	total := 0
	for _, in := range inputs {
		check(r.size.AddEntries(in.shape.size() / r.batch))
		r.spend(entryCost * in.shape.size())
		total += in.shape.size() / r.batch
	}
	r.Builder = graph.NewBuilder(total)
	start := 0
	for _, in := range inputs {
		size := in.shape.size() / r.batch
		v := value{shape: in.shape, kind: in.kind, entries: make([]graph.Entry, in.shape.size())}
		for i := range v.entries {
			v.entries[i].Index = i/size*total + start + i%size
		}
		r.define(in.name, v)
		r.precision.use(in.kind)
		start += size
	}
}

// run returns the outputs of a list of operators.
func (r *reader) run(source *onnxpb.GraphProto) []value {
	for i, needed := range neededNodes(source, map[string]bool{}) {
		if needed {
			n := &node{NodeProto: source.GetNode()[i], reader: r, index: i}
			if err := n.run(); err != nil {
				fail(fmt.Errorf("%s: %w", n, err))
			}
		}
	}
	return mapped(source.GetOutput(), func(output *onnxpb.ValueInfoProto) value { return r.lookUp(output.GetName()) })
}

// neededNodes marks the nodes that lead to an output, and adds the tensors that they use to wanted.
// ONNX lists a node after those that it uses.
func neededNodes(source *onnxpb.GraphProto, wanted map[string]bool) []bool {
	needed := make([]bool, len(source.GetNode()))
	for _, output := range source.GetOutput() {
		wanted[output.GetName()] = true
	}
	for i, n := range slices.Backward(source.GetNode()) {
		needed[i] = slices.ContainsFunc(n.GetOutput(), func(name string) bool { return name != "" && wanted[name] })
		if !needed[i] {
			continue
		}
		for _, name := range n.GetInput() {
			wanted[name] = true
		}
		for _, attribute := range n.GetAttribute() {
			neededNodes(attribute.GetG(), wanted)
		}
	}
	return needed
}

func (r *reader) define(name string, v value) {
	if _, taken := r.values[name]; taken || r.stored[name] != nil {
		fail(errDefinedTwice(name))
	}
	r.values[name] = v
}

func (r *reader) lookUp(name string) value {
	if v, ok := r.values[name]; ok {
		return v
	}
	if r.stored[name] == nil {
		refuse("tensor %q is no dense initialiser, and no supported output of an earlier node; export the model again", name)
	}
	v, err := r.tensor(r.stored[name])
	if err != nil {
		refuse("tensor %q: %w", name, err)
	}
	r.values[name] = v
	return v
}

// String names a node, by its position and output if it has no name.
func (n *node) String() string {
	if n.GetName() != "" {
		return fmt.Sprintf("node %q (%s)", n.GetName(), n.operatorName())
	}
	return fmt.Sprintf("node %d (%s, with output %q)", n.index+1, n.operatorName(), cmp.Or(n.GetOutput()...))
}
