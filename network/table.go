package network

import (
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// appendTable writes the keys of a lookup.
func appendTable(out []byte, t *expr.Table) []byte {
	appendRats := func(out []byte, values []*big.Rat) []byte {
		return appendList(out, values, func(out []byte, r *big.Rat) []byte { return appendConst(out, expr.FromRat(r)) })
	}
	out = appendList(appendKey(out, "grid"), [][]*big.Rat{t.Grid(0), t.Grid(1)}[:t.Arguments()], appendRats)
	return appendRats(appendKey(out, "values"), t.Entries())
}

// takeTable makes the table of a lookup from its grid and the values that were read as its constants.
func takeTable(n *graph.Node, grid ragged[expr.Const]) (err error) {
	if len(grid.ends) != 1 && len(grid.ends) != 2 {
		return errors.New("the grid must have a list for each of one or two arguments")
	}
	var numbers []*big.Rat
	for _, c := range append(grid.items, n.Constants...) {
		r, ok := c.Rat()
		if !ok {
			return errors.New("the numbers of a table must be rational")
		}
		numbers = append(numbers, r)
	}
	split, end := grid.ends[0], len(grid.items)
	n.Constants = nil
	n.Table, err = expr.NewTable(n.Name, numbers[:split], numbers[split:end], numbers[end:])
	return err
}
