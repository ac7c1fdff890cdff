package fit

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
)

// Cell is a family of functions with an overall slope s in Range. Walking out from 0, their
// pieces have the slopes s·Left[0], s·Left[1], ... to the left and s·Right[0], ... to the right.
// A piece may have any length, even none. No piece's slope passes the target's inside Range,
// and s does not change sign there.
type Cell struct {
	Left, Right []*big.Rat
	Range
}

// maxFoldedDepth is the greatest depth at which the bends of a folding network are listed.
const maxFoldedDepth = 3

// Cells lists families such that a lower bound for all of them holds for every network. It
// reports false if it knows none. Distances are continuous in s on a bounded interval, so
// a bound need only hold strictly inside a Range that is not a point.
func (p *Problem) Cells() (iter.Seq[Cell], bool) {
	if !p.Bends() {
		return nil, false
	}
	zero, one, beta := new(big.Rat), big.NewRat(1, 1), p.Slope
	wholeLine := p.Inner.Lo == nil && p.Inner.Hi == nil
	var words [][]*big.Rat
	switch {
	case p.Depth == 1, beta.Cmp(one) == 0, beta.Sign() < 0 && wholeLine:
		// On the whole line only the tails matter, and after a fold later layers scale both alike.
		words = [][]*big.Rat{{beta, one}, {one, beta}}
	case beta.Sign() > 0:
		return p.greedyCells, true
	case beta.Sign() == 0, p.TargetSlope.Sign() > 0:
		// A ReLU chain is a clipped line. A folding network takes all its values on one piece,
		// and against an increasing target some clipped line is at least as close.
		words = [][]*big.Rat{{zero, one}, {one, zero}, {zero, one, zero}}
	case p.Depth <= maxFoldedDepth:
		words = walks(beta, 1<<p.Depth-1) // a layer at most doubles the pieces
	default:
		return nil, false
	}
	return func(yield func(Cell) bool) {
		for _, word := range words {
			for at := range word {
				left, right := slices.Clone(word[:at+1]), word[at:]
				slices.Reverse(left)
				for _, r := range p.ranges(left, right) {
					if !p.yieldFinite(Cell{left, right, r}, yield) {
						return
					}
				}
			}
		}
	}, true
}

// walks lists the words that start at 1 and multiply or divide by beta at each bend.
func walks(beta *big.Rat, bends int) (words [][]*big.Rat) {
	if bends == 0 {
		return [][]*big.Rat{{big.NewRat(1, 1)}}
	}
	for _, word := range walks(beta, bends-1) {
		word, last := slices.Clip(word), word[len(word)-1]
		words = append(words, append(word, new(big.Rat).Mul(last, beta)), append(word, new(big.Rat).Quo(last, beta)))
	}
	return words
}

// greedyCells serves a positive slope β ≠ 1. The network is monotone, so each layer adds one
// bend, which moves the slope one place along the chain s·βᵏ. For each share of the bends
// between the sides, only the walk that always steps towards the target's slope is listed: any
// other has no more runs, and none of them is slower than the greedy run of the same rank.
func (p *Problem) greedyCells(yield func(Cell) bool) {
	n, ratio := p.Depth, p.Slope
	if ratio.Cmp(big.NewRat(1, 1)) < 0 {
		ratio = new(big.Rat).Inv(ratio)
	}
	chain := make([]*big.Rat, 2*n+1) // increasing, with 1 in the middle
	chain[n] = big.NewRat(1, 1)
	for k := 1; k <= n; k++ {
		chain[n+k] = new(big.Rat).Mul(chain[n+k-1], ratio)
		chain[n-k] = new(big.Rat).Inv(chain[n+k])
	}
	walk := func(s, target *big.Rat, bends int) []*big.Rat {
		goal, at := new(big.Rat).Quo(target, s), n
		word := []*big.Rat{chain[at]}
		for range bends {
			at += cmp.Or(goal.Cmp(chain[at]), 1)
			word = append(word, chain[at])
		}
		return word
	}
	for left := 0; left <= n; left++ {
		for _, r := range p.ranges(chain[n-left:n+left+1], chain[left:2*n-left+1]) {
			s := r.inside()
			if !p.yieldFinite(Cell{walk(s, p.TargetSlope, left), walk(s, chain[n], n-left), r}, yield) {
				return
			}
		}
	}
}

// ranges cuts the line of s at 0 and wherever a piece would be parallel to the target.
func (p *Problem) ranges(left, right []*big.Rat) []Range {
	cuts := []Surd{Int(0)}
	for i, m := range slices.Concat(left, right) {
		if m.Sign() != 0 && i < len(left) {
			cuts = append(cuts, Rat(p.TargetSlope).Quo(Rat(m)))
		} else if m.Sign() != 0 {
			cuts = append(cuts, Int(1).Quo(Rat(m)))
		}
	}
	slices.SortFunc(cuts, Surd.Cmp)
	cuts = slices.CompactFunc(cuts, func(x, y Surd) bool { return x.Cmp(y) == 0 })
	ranges := make([]Range, len(cuts)+1)
	for i := range cuts {
		ranges[i].Hi, ranges[i+1].Lo = &cuts[i], &cuts[i]
	}
	return ranges
}

// yieldFinite yields the part of c that is at a finite distance: on an infinite side the last
// piece is parallel to the target. That can only be at an end of the range, or throughout.
func (p *Problem) yieldFinite(c Cell, yield func(Cell) bool) bool {
	parallel := func(s Surd) bool {
		return (p.Inner.Lo != nil || s.Mul(Rat(c.Left[len(c.Left)-1])).Cmp(Rat(p.TargetSlope)) == 0) &&
			(p.Inner.Hi != nil || s.Mul(Rat(c.Right[len(c.Right)-1])).Cmp(Int(1)) == 0)
	}
	if p.Inner.Lo != nil && p.Inner.Hi != nil || parallel(Rat(c.inside())) {
		return yield(c)
	}
	// The lower end is the upper end of the range before.
	return c.Hi == nil || !parallel(*c.Hi) || yield(Cell{c.Left, c.Right, Range{c.Hi, c.Hi}})
}

// inside returns a point of a range with rational ends, which is no end unless both coincide.
func (r Range) inside() *big.Rat {
	switch {
	case r.Lo == nil:
		return r.Hi.Sub(Int(1)).a
	case r.Hi == nil:
		return r.Lo.Add(Int(1)).a
	}
	return r.Lo.Add(*r.Hi).Quo(Int(2)).a
}
