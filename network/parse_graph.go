package network

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

const graphExample = `{"format": "minwidth-network", "version": 2, "inputs": 1, ` +
	`"nodes": [{"op": "apply", "of": [0], "function": "tanh"}], "outputs": [[1, 0]]}`

// graphDocument reads version 2.
func (p *parser) graphDocument() (*graph.Graph, error) {
	p.example, p.parseFunction = graphExample, activation.ParseFunction
	g := &graph.Graph{Nodes: []graph.Node{{Kind: graph.Input}}}
	var tally Tally
	err := p.object([]string{"format", "version", "inputs", "nodes", "outputs"}, nil, func(key string) (err error) {
		switch key {
		case "inputs":
			g.Nodes[0].Size, err = p.whole(1, MaxEntries)
			return err
		case "outputs":
			g.Results, err = p.entries()
			return err
		case "nodes":
			return p.list(`a list of nodes for "nodes"`, func(i int) error {
				n, err := p.node()
				if g.Nodes = append(g.Nodes, n); err == nil {
					err = tally.Add(&n)
				}
				return within("node", i, err)
			})
		}
		return p.header(key)
	})
	if err != nil {
		return nil, err
	}
	if err := p.end(); err != nil {
		return nil, err
	}
	inferSizes(g)
	if err := g.Validate(); err != nil {
		return nil, err
	}
	for id := range g.Nodes {
		if n := &g.Nodes[id]; n.Scaling {
			_, n.Scaling = n.Matrix.Diagonal()
		}
	}
	return g.Select(g.Results...), checkLimits(g)
}

// inferSizes fills in those that follow from an operand. It leaves faults to the validation.
func inferSizes(g *graph.Graph) {
	for id := range g.Nodes {
		n, size := &g.Nodes[id], 1
		if len(n.Operands) > 0 && int(n.Operands[0]) < id {
			size = g.Nodes[n.Operands[0]].Size
		}
		if n.Kind == graph.Affine && !n.Matrix.IsDense() {
			n.Matrix.Cols = size
		} else if n.Kind >= graph.Apply {
			n.Size = size
		}
	}
}

// nodeKeys are those that may stand beside "op".
var nodeKeys = []string{"of", "values", "entries", "weights", "bias", "function", "n", "columns", "grid", scalingKey, "name"}

// neededKeys are those that a node must have beside "op".
func neededKeys(n *graph.Node) []string {
	switch n.Kind {
	case graph.Constant:
		return []string{"values"}
	case graph.Gather:
		return []string{"entries"}
	case graph.Affine:
		return []string{"of", "weights", "bias"}
	case graph.Apply:
		return []string{"of", "function"}
	case graph.Input, graph.Arithmetic, graph.Choice:
	}
	if n.Op == expr.OpLookup {
		return []string{"of", "n", "grid", "values"}
	}
	if hasWholeParameter(n) {
		return []string{"of", "n"}
	}
	return []string{"of"}
}

// node leaves out the sizes that follow from an operand.
func (p *parser) node() (n graph.Node, err error) {
	var given []string
	var weights, grid ragged[expr.Const]
	var columns ragged[int32]
	err = p.object([]string{"op"}, nodeKeys, func(key string) (err error) {
		given = append(given, key)
		switch key {
		case "weights":
			return weights.read(p, p.appendNumber)
		case "grid":
			return grid.read(p, p.appendNumber)
		case "columns":
			return columns.read(p, p.appendColumn)
		}
		return p.nodeField(&n, key)
	})
	if err != nil {
		return n, err
	}
	sparse := n.Kind == graph.Affine && slices.Contains(given, "columns")
	given = slices.DeleteFunc(given, func(key string) bool {
		return key == "op" || key == "name" || key == scalingKey || key == "columns" && sparse
	})
	if needed := neededKeys(&n); !slices.Equal(slices.Sorted(slices.Values(given)), slices.Sorted(slices.Values(needed))) {
		return n, fmt.Errorf("its op needs just the keys %s", strings.Join(needed, ", "))
	}
	if n.Op == expr.OpLookup {
		err = takeTable(&n, grid)
	}
	n.Size, n.Scaling = max(len(n.Constants), len(n.Entries)), n.Scaling && n.Kind == graph.Affine
	if n.Kind == graph.Affine {
		n.Size = len(weights.ends)
		n.Matrix, err = matrixOf(weights, columns, sparse)
	}
	return n, err
}

func (p *parser) nodeField(n *graph.Node, key string) (err error) {
	switch key {
	case "op":
		return p.operation(n)
	case "of":
		return p.list(`a list of nodes for "of"`, func(int) error {
			id, err := p.whole(0, MaxNodes)
			n.Operands = append(n.Operands, graph.ID(id))
			return err
		})
	case "entries":
		n.Entries, err = p.entries()
		n.Operands = graph.NodesOf(n.Entries)
	case "function":
		n.Functions, _, err = p.activations()
	case "n":
		var whole int
		whole, err = p.whole(-math.MaxInt32, math.MaxInt32)
		n.N = int64(whole)
	case "name":
		n.Name, err = p.scalar("a name")
	case scalingKey:
		n.Scaling, err = p.flag()
	default:
		return p.list("a list of numbers for "+strconv.Quote(key), func(i int) error {
			return within("number", i, p.appendNumber(&n.Constants))
		})
	}
	return err
}

func (p *parser) operation(n *graph.Node) error {
	text, err := p.scalar(`an op such as "affine"`)
	if err != nil {
		return err
	}
	wanted := strings.ToLower(strings.TrimSpace(text))
	for kind, name := range kindNames {
		if name == wanted {
			n.Kind = kind
			return nil
		}
	}
	for op, name := range operationNames {
		if name == wanted {
			n.Kind, n.Op = graph.Arithmetic, op
			return nil
		}
	}
	names := slices.Concat(slices.Sorted(maps.Values(kindNames)), slices.Sorted(maps.Values(operationNames)))
	return fmt.Errorf("unknown op %s; use %s", number.Quote(text), strings.Join(names, ", "))
}

func (p *parser) whole(least, most int) (int, error) {
	text, err := p.scalar("a whole number")
	if err != nil {
		return 0, err
	}
	if n, err := strconv.Atoi(text); err == nil && least <= n && n <= most {
		return n, nil
	}
	r, err := number.ParseRat(text) // as other programs write 2.0
	if err != nil || !r.IsInt() || !r.Num().IsInt64() || r.Num().Int64() < int64(least) || r.Num().Int64() > int64(most) {
		return 0, fmt.Errorf("found %s; expected a whole number from %d to %d", number.Quote(text), least, most)
	}
	return int(r.Num().Int64()), nil
}

func (p *parser) appendColumn(columns *[]int32) error {
	column, err := p.whole(0, MaxEntries)
	*columns = append(*columns, int32(column))
	return err
}

func (p *parser) entries() (entries []graph.Entry, err error) {
	const expected = "an entry as [node, index]"
	err = p.list("a list of entries, as in [[1, 0], [1, 1]]", func(i int) error {
		var pair [2]int
		length := 0
		err := p.list(expected, func(k int) (err error) {
			pair[min(k, 1)], err = p.whole(0, MaxEntries)
			length++
			return err
		})
		if err == nil && length != 2 {
			err = fmt.Errorf("found %d numbers; expected %s", length, expected)
		}
		if i >= MaxEntries {
			err = errTooManyEntries
		}
		entries = append(entries, graph.Entry{Node: graph.ID(pair[0]), Index: pair[1]})
		return within("entry", i, err)
	})
	return entries, err
}

// ragged is a list of rows, which may differ in length.
type ragged[T any] struct {
	items []T
	ends  []int32
}

func (r *ragged[T]) read(p *parser, appendItem func(*[]T) error) error {
	return p.list("a list of rows", func(row int) error {
		err := p.list("a row in brackets, as in [[1, 2], [3, 4]]", func(k int) error {
			return within("entry", k, appendItem(&r.items))
		})
		if r.ends = append(r.ends, int32(len(r.items))); row >= MaxEntries {
			err = errTooManyEntries
		}
		return within("row", row, err)
	})
}

func matrixOf(weights ragged[expr.Const], columns ragged[int32], sparse bool) (*graph.Matrix, error) {
	m := &graph.Matrix{Rows: len(weights.ends), Weights: weights.items}
	if m.Rows == 0 {
		return nil, errors.New("the weights are empty; give at least one row")
	}
	if sparse {
		if m.Columns, m.Ends = columns.items, columns.ends; !slices.Equal(m.Ends, weights.ends) {
			return nil, errors.New("the columns and the weights differ in shape; give each weight its column")
		}
		return m, nil
	}
	m.Cols = int(weights.ends[0])
	for i, end := range weights.ends {
		if int(end) != (i+1)*m.Cols {
			return nil, fmt.Errorf("row %d differs in length from row 1; give every row one weight per input", i+1)
		}
	}
	return m, nil
}
