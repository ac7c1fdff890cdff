package c99

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// writer turns a lowered graph into the parts of a file. Once it has failed, they are void.
type writer struct {
	graph *graph.Graph
	name  string
	err   error

	library, data, declarations, body strings.Builder
	defined                           map[string]bool

	// id is the node that is being written, and vectors has the array of each node before it.
	id      graph.ID
	vectors []string
	// spare has, by size, the local arrays that no later node reads.
	spare          map[int][]string
	locals, floats int
}

func newWriter(g *graph.Graph, name string) *writer {
	return &writer{
		graph: g, name: name, vectors: make([]string, len(g.Nodes)),
		defined: map[string]bool{}, spare: map[int][]string{},
	}
}

func (w *writer) writeGraph() {
	lastUses := w.graph.LastUses()
	for id := range w.graph.Nodes {
		w.id = graph.ID(id)
		n := &w.graph.Nodes[id]
		if n.Kind == graph.Constant {
			w.vectors[id] = w.array("float", "constants", w.literals(n.Constants))
			continue
		}
		w.vectors[id] = w.local(n.Size)
		w.node(n, w.vectors[id])
		for _, operand := range slices.Compact(slices.Sorted(slices.Values(n.Operands))) {
			if source := &w.graph.Nodes[operand]; lastUses[operand] == w.id && source.Kind != graph.Constant {
				w.spare[source.Size] = append(w.spare[source.Size], w.vectors[operand])
			}
		}
	}
	w.id++
	w.line("")
	w.gather("out", w.graph.Results)
}

func (w *writer) local(size int) (name string) {
	if spare := w.spare[size]; len(spare) > 0 {
		name, w.spare[size] = spare[len(spare)-1], spare[:len(spare)-1]
		return name
	}
	name = fmt.Sprintf("v%d", w.locals)
	w.locals++
	w.floats += size
	fmt.Fprintf(&w.declarations, "    float %s[%d];\n", name, size)
	return name
}

func (w *writer) line(format string, arguments ...any) {
	if format != "" {
		fmt.Fprintf(&w.body, "    "+format, arguments...)
	}
	w.body.WriteString("\n")
}

// loop writes a statement for each i from start up to end, or for that one index.
func (w *writer) loop(start, end int, statement string) {
	if end == start+1 {
		w.line("%s;", strings.ReplaceAll(statement, "[i]", fmt.Sprintf("[%d]", start)))
		return
	}
	w.line("for (long i = %d; i < %d; i++)", start, end)
	w.line("    %s;", statement)
}

func (w *writer) settle(to, from string, size int) {
	w.line("%s;", w.invoke("settle", to, from, fmt.Sprint(size)))
}

func (w *writer) node(n *graph.Node, y string) {
	operands := make([]string, len(n.Operands))
	for k, operand := range n.Operands {
		operands[k] = w.vectors[operand] + "[i]"
	}
	switch n.Kind {
	case graph.Input:
		w.settle(y, "in", n.Size)
	case graph.Gather:
		w.gather(y, n.Entries)
	case graph.Affine:
		w.affine(n, y, w.vectors[n.Operands[0]])
	case graph.Apply:
		for _, r := range runsOf(n) {
			w.loop(r.start, r.end, y+"[i] = "+w.call(r.function, operands[0]))
		}
	case graph.Arithmetic:
		w.loop(0, n.Size, y+"[i] = "+operators[n.Op](w, operands))
		if n.Op == expr.OpMul {
			w.settle(y, y, n.Size)
		}
	case graph.Choice:
		w.loop(0, n.Size, fmt.Sprintf("%s[i] = %s >= 0.0f ? %s : %s", y, operands[0], operands[1], operands[2]))
	case graph.Constant:
	}
}

// operators has the arithmetic that is written as it stands.
var operators = map[expr.Op]func(w *writer, operands []string) string{
	expr.OpAdd: infix(" + "),
	expr.OpSub: infix(" - "),
	expr.OpMul: infix(" * "),
	expr.OpDiv: infix(" / "),
	expr.OpNeg: func(_ *writer, x []string) string { return "-" + x[0] },
	expr.OpMin: func(w *writer, x []string) string { return w.invoke("min", x...) },
	expr.OpMax: func(w *writer, x []string) string { return w.invoke("max", x...) },
}

func infix(symbol string) func(*writer, []string) string {
	return func(_ *writer, operands []string) string { return strings.Join(operands, symbol) }
}

// gather copies from each source in turn: by one loop if its entries stay in a row or are all one,
// and otherwise through a table of places.
func (w *writer) gather(y string, entries []graph.Entry) {
	targets, sources := map[graph.ID][]int32{}, map[graph.ID][]int32{}
	for i, e := range entries {
		targets[e.Node] = append(targets[e.Node], int32(i))
		sources[e.Node] = append(sources[e.Node], int32(e.Index))
	}
	for _, id := range graph.NodesOf(entries) {
		to := w.place(fmt.Sprintf("to%d_", id), targets[id])
		from := w.place(fmt.Sprintf("from%d_", id), sources[id])
		w.loop(0, len(targets[id]), fmt.Sprintf("%s[%s] = %s[%s]", y, to, w.vectors[id], from))
	}
}

// place returns an expression in i for the i-th of the indices.
func (w *writer) place(role string, indices []int32) string {
	first, consecutive := indices[0], true
	for i, index := range indices {
		consecutive = consecutive && index == first+int32(i)
	}
	switch {
	case slices.Min(indices) == slices.Max(indices):
		return fmt.Sprint(first)
	case consecutive && first == 0:
		return "i"
	case consecutive:
		return fmt.Sprintf("%d + i", first)
	}
	return w.indices(role, indices) + "[i]"
}
