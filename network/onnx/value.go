package onnx

import (
	"cmp"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// value is a tensor of the file: stored numbers, or entries of the graph. A truth is 0 or 1.
//
// The graph computes one sample. In a batch, entry i of a node that depends on the input has the
// index i + s·size in sample s, so operators that only move entries need not know about samples.
type value struct {
	shape   shape
	kind    dataType
	data    []float64     // exact
	entries []graph.Entry // nil if the tensor is stored
}

// entryCost is the memory of an entry or an exact constant, counted in stored numbers.
const entryCost = 3

func (v value) isAbsent() bool { return v.kind == onnxpb.TensorProto_UNDEFINED }

func (v value) isStored() bool { return v.entries == nil }

func (v value) withShape(s shape) value {
	v.shape = s
	return v
}

// scalar returns a stored number of v's type.
func (v value) scalar(x float64) value { return value{kind: v.kind, data: []float64{x}} }

func (r *reader) entryVaries(e graph.Entry) bool { return r.varies[e.Node] }

// isConstant reports whether v is the same for every input.
func (r *reader) isConstant(v value) bool { return !slices.ContainsFunc(v.entries, r.entryVaries) }

// add puts a node in the graph, under the operator's name.
func (n *node) add(made graph.Node) graph.ID {
	made.Name = cmp.Or(n.GetName(), cmp.Or(n.GetOutput()...))
	return n.track(n.Add(made))
}

// track accounts for a node, if it is new.
func (r *reader) track(id graph.ID) graph.ID {
	if int(id) == len(r.varies) {
		made := r.Node(id)
		check(r.size.Add(made))
		r.varies = append(r.varies, slices.ContainsFunc(made.Operands, func(id graph.ID) bool { return r.varies[id] }))
	}
	return id
}

func (n *node) constantNode(values []expr.Const) graph.ID {
	return n.add(graph.Node{Kind: graph.Constant, Size: len(values), Constants: values})
}

// filled adds a vector whose entries are all c.
func (n *node) filled(size int, c expr.Const) graph.ID { return n.constantNode(repeated(c, size)) }

// gatherFrom adds the vector whose i-th entry is entry at(i) of a node.
func (n *node) gatherFrom(id graph.ID, size int, at func(i int) int) graph.ID {
	n.spend(entryCost * size)
	entries := make([]graph.Entry, size)
	for i := range entries {
		entries[i] = graph.Entry{Node: id, Index: at(i)}
	}
	return n.track(n.Gather(entries...))
}

// entries returns those of v, whose numbers join the graph if it is stored.
func (n *node) entries(v value) []graph.Entry {
	if !v.isStored() || len(v.data) == 0 {
		return v.entries
	}
	return n.Entries(n.constantNode(n.exactly(v.data)))
}

func (r *reader) exactly(data []float64) []expr.Const {
	r.spend(entryCost * len(data))
	checkFinite(data)
	return mapped(data, expr.FromFloat64)
}

// firstSample returns the part of a list that belongs to the first sample. In each other sample s,
// the list must repeat that part.
func firstSample[T any](list []T, samples int, repeats func(first, later T, s int) bool) []T {
	if samples == 1 {
		return list
	}
	if len(list)%samples != 0 {
		fail(errMixesSamples)
	}
	size := len(list) / samples
	for i, later := range list {
		if !repeats(list[i%size], later, i/size) {
			fail(errMixesSamples)
		}
	}
	return list[:size]
}

// sample returns the entries of the first sample.
func (n *node) sample(entries []graph.Entry) []graph.Entry {
	return firstSample(entries, n.samples, func(first, later graph.Entry, s int) bool {
		size := n.Node(first.Node).Size
		if !n.entryVaries(first) {
			return n.sameConstant(first, later)
		}
		return first.Index < size && later == graph.Entry{Node: first.Node, Index: first.Index + s*size}
	})
}

func (r *reader) sameConstant(a, b graph.Entry) bool {
	x, y := r.Node(a.Node), r.Node(b.Node)
	return a == b || x.Kind == graph.Constant && y.Kind == graph.Constant && x.Constants[a.Index] == y.Constants[b.Index]
}

// vector returns the node that holds one sample of v.
func (n *node) vector(v value) graph.ID {
	if v.shape.size() == 0 {
		refuse("it computes on an empty tensor; export the model without it")
	}
	if v.isStored() {
		return n.constantNode(n.sampleOfConstants(n.exactly(v.data)))
	}
	return n.track(n.Gather(n.sample(v.entries)...))
}

func (n *node) sampleOfConstants(list []expr.Const) []expr.Const {
	return firstSample(list, n.samples, func(first, later expr.Const, _ int) bool { return first == later })
}

// holding returns the tensor of v's shape and type, each sample of which is that node.
func (n *node) holding(v value, id graph.ID) value {
	size := n.Node(id).Size
	n.spend(entryCost * size * n.samples)
	v.data, v.entries = nil, make([]graph.Entry, size*n.samples)
	for i := range v.entries {
		v.entries[i] = graph.Entry{Node: id, Index: i}
		if !n.varies[id] {
			v.entries[i].Index %= size
		}
	}
	return v
}

// picked returns the tensor of shape s whose i-th element is element at(i) of v. It asks in order.
func (r *reader) picked(v value, s shape, at func(i int) int) value {
	s = must(newShape(converted[int64](s)))
	picked := value{shape: s, kind: v.kind}
	if s.size() == 0 {
		return picked
	}
	if v.isStored() {
		r.spend(s.size())
		picked.data = pickedFrom(v.data, s.size(), at)
	} else {
		r.spend(entryCost * s.size())
		picked.entries = pickedFrom(v.entries, s.size(), at)
	}
	return picked
}

func pickedFrom[T any](list []T, size int, at func(i int) int) []T {
	picked := make([]T, size)
	for i := range picked {
		picked[i] = list[at(i)]
	}
	return picked
}

// joined returns the elements of all the tensors, as one list.
func (n *node) joined(parts ...value) value {
	list := value{shape: shape{0}, kind: parts[0].kind}
	stored := !slices.ContainsFunc(parts, func(v value) bool { return !v.isStored() })
	for _, part := range parts {
		n.spend(entryCost * part.shape.size())
		list.shape[0] += part.shape.size()
		if stored {
			list.data = append(list.data, part.data...)
		} else {
			list.entries = append(list.entries, n.entries(part)...)
		}
	}
	return list
}
