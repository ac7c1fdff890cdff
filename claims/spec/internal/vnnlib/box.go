package vnnlib

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// end names the lower or the upper end of an input.
type end int

func endOf(input int, isUpper bool) end {
	if isUpper {
		return end(2*input + 1)
	}
	return end(2 * input)
}

func (e end) isUpper() bool { return e%2 == 1 }

// box has the ends that are finite.
type box map[end]*big.Rat

// bound reads an atom about one input as a closed bound, which the atom implies.
func (p *Property) bound(f *Formula) (e end, value *big.Rat, ok bool) {
	if f.Connective != graph.Atom || len(f.Sum.Terms) != 1 || f.Sum.Terms[0].Variable >= p.Inputs {
		return 0, nil, false
	}
	t := f.Sum.Terms[0]
	value = new(big.Rat).Neg(f.Sum.Constant)
	if t.Factor.IsInt() && t.Factor.Num().CmpAbs(one.Num()) == 0 { // a quotient would cost a GCD
		if t.Factor.Sign() < 0 {
			value = f.Sum.Constant
		}
	} else {
		value.Quo(value, t.Factor)
	}
	return endOf(t.Variable, t.Factor.Sign() > 0), value, true
}

// hull returns a box that holds every input at which f can be true. It may be empty.
func (p *Property) hull(f *Formula) box {
	if e, value, ok := p.bound(f); ok {
		return box{e: value}
	}
	hull := box{}
	for i, term := range f.Terms {
		if i == 0 || f.Connective == graph.All {
			hull.narrow(p.hull(term))
		} else {
			hull.widen(p.hull(term))
		}
	}
	return hull
}

// narrow takes the intersection.
func (b box) narrow(other box) {
	for e, value := range other {
		switch {
		case b[e] == nil:
			b[e] = value
		case e.isUpper():
			b[e] = number.Min(b[e], value)
		default:
			b[e] = number.Max(b[e], value)
		}
	}
}

// widen takes the hull of the union.
func (b box) widen(other box) {
	for e, value := range b {
		switch {
		case other[e] == nil:
			delete(b, e)
		case e.isUpper():
			b[e] = number.Max(value, other[e])
		default:
			b[e] = number.Min(value, other[e])
		}
	}
}

// key is the same for two boxes just if they are equal.
func (b box) key() string {
	var key []byte
	for _, e := range slices.Sorted(maps.Keys(b)) {
		key = append(strconv.AppendInt(key, int64(e), 10), '=')
		key = append(b[e].Num().Append(key, 16), '/')
		key = append(b[e].Denom().Append(key, 16), ' ')
	}
	return string(key)
}

// contradiction returns the first input whose ends are out of order.
func (b box) contradiction(inputs int) (input int, found bool) {
	for input := range inputs {
		low, high := b[endOf(input, false)], b[endOf(input, true)]
		if low != nil && high != nil && low.Cmp(high) > 0 {
			return input, true
		}
	}
	return 0, false
}
