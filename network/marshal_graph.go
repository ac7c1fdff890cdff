package network

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// kindNames and operationNames are the values of a node's "op" in version 2.
var (
	kindNames = map[graph.Kind]string{
		graph.Constant: "constant", graph.Gather: "gather", graph.Affine: "affine", graph.Apply: "apply",
		graph.Choice: "choice",
	}
	operationNames = map[expr.Op]string{
		expr.OpAdd: "add", expr.OpSub: "sub", expr.OpMul: "mul", expr.OpDiv: "div", expr.OpNeg: "neg",
		expr.OpPowInt: "powint", expr.OpPow: "pow", expr.OpMin: "min", expr.OpMax: "max", expr.OpAtan2: "atan2",
		expr.OpRotX: "rotx", expr.OpRotY: "roty", expr.OpLookup: "table", expr.OpProvided: "provided",
	}
)

func hasWholeParameter(n *graph.Node) bool {
	takesOne := []expr.Op{expr.OpPowInt, expr.OpRotX, expr.OpRotY, expr.OpLookup, expr.OpProvided}
	return n.Kind == graph.Arithmetic && slices.Contains(takesOne, n.Op)
}

// marshalGraph writes version 2, one node to a line.
func marshalGraph(g *graph.Graph) ([]byte, error) {
	if err := checkLimits(g); err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, `{"format": %q, "version": %d, "inputs": %d, "nodes": [`, formatName, graphVersion, g.Inputs())
	for id := 1; id < len(g.Nodes); id++ {
		if id > 1 {
			out = append(out, ',')
		}
		out = appendNode(append(out, "\n  "...), &g.Nodes[id])
	}
	out = appendList(append(out, "\n], \"outputs\": "...), g.Results, appendEntry)
	return readable(append(out, "}\n"...))
}

func appendNode(out []byte, n *graph.Node) []byte {
	name := kindNames[n.Kind]
	if n.Kind == graph.Arithmetic {
		name = operationNames[n.Op]
	}
	out = appendString(append(out, `{"op": `...), name)
	if n.Kind != graph.Constant && n.Kind != graph.Gather {
		out = appendList(appendKey(out, "of"), n.Operands, appendInt)
	}
	switch n.Kind {
	case graph.Constant:
		out = appendList(appendKey(out, "values"), n.Constants, appendConst)
	case graph.Gather:
		out = appendList(appendKey(out, "entries"), n.Entries, appendEntry)
	case graph.Affine:
		out = appendList(appendKey(appendMatrix(out, n.Matrix), "bias"), n.Constants, appendConst)
	case graph.Apply:
		out = appendActivations(appendKey(out, "function"), n.Functions)
	case graph.Input, graph.Arithmetic, graph.Choice:
	}
	if hasWholeParameter(n) {
		out = appendInt(appendKey(out, "n"), n.N)
	}
	if n.Table != nil {
		out = appendTable(out, n.Table)
	}
	if n.Scaling {
		out = append(appendKey(out, scalingKey), "true"...)
	}
	if n.Name != "" {
		out = appendString(appendKey(out, "name"), n.Name)
	}
	return append(out, '}')
}

func appendMatrix(out []byte, m *graph.Matrix) []byte {
	if m.NonZeros() < len(m.Weights)/2 {
		m = m.AsSparse()
	}
	rows := make([]graph.Row, m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	if !m.IsDense() {
		out = appendList(appendKey(out, "columns"), rows, func(out []byte, row graph.Row) []byte {
			columns := make([]int64, len(row.Weights))
			for k := range columns {
				columns[k] = int64(row.Column(k))
			}
			return appendList(out, columns, appendInt)
		})
	}
	return appendList(appendKey(out, "weights"), rows, func(out []byte, row graph.Row) []byte {
		return appendList(out, row.Weights, appendConst)
	})
}

func appendKey(out []byte, key string) []byte { return fmt.Appendf(out, ", %q: ", key) }

func appendInt[T ~int | ~int64](out []byte, n T) []byte { return strconv.AppendInt(out, int64(n), 10) }

func appendEntry(out []byte, e graph.Entry) []byte {
	return fmt.Appendf(out, "[%d, %d]", e.Node, e.Index)
}
