package certificate

import (
	"math/big"
	"slices"
)

// Cell is a box that comes from halving [-1,1]ⁿ, which is the nil Cell.
type Cell struct {
	parent   *Cell
	variable int
	upper    bool
}

// Halves returns the lower and the upper half along a variable.
func (c *Cell) Halves(variable int) [2]*Cell {
	return [2]*Cell{{c, variable, false}, {c, variable, true}}
}

// Within returns the cell's centres and then its radii, exactly, in coordinates that map an
// ancestor onto [-1,1]ⁿ. They all fit in the given number of bits.
func (c *Cell) Within(ancestor *Cell, variables int) (box []*big.Float, bits uint) {
	// After k halvings, a side is the i-th of 2^k, with centre (2i+1)/2^k - 1 and radius 2^-k.
	index, halvings := make([]big.Int, variables), make([]int, variables)
	for ; c != ancestor; c = c.parent {
		if c.upper {
			index[c.variable].SetBit(&index[c.variable], halvings[c.variable], 1)
		}
		halvings[c.variable]++
	}
	box = make([]*big.Float, 2*variables)
	for v, k := range halvings {
		i, one := &index[v], big.NewInt(1)
		center := new(big.Float).SetInt(i.Sub(i.Add(i.Lsh(i, 1), one), new(big.Int).Lsh(one, uint(k))))
		box[v], box[variables+v] = center.SetMantExp(center, -k), new(big.Float).SetMantExp(big.NewFloat(1), -k)
	}
	return box, uint(slices.Max(halvings))
}
