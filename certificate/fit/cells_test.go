package fit_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
)

// The greedy walk stands for all others, so no walk may have a smaller bound than it has.
func TestGreedyWalksAreTheBest(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 6))
	domain, err := expr.ParseDomain("[-2,1]")
	require.NoError(t, err)
	for range 40 {
		slope, target := big.NewRat(1+random.Int64N(6), 7), big.NewRat(random.Int64N(30)-8, 9)
		p, err := fit.NewProblem(slope, target, domain, 2+random.IntN(4))
		require.NoError(t, err)
		s := fit.Rat(big.NewRat(random.Int64N(400)-80, 101))
		distance := func(left, right []*big.Rat) fit.Surd {
			greatest := fit.Int(0)
			for _, b := range p.Bounds(fit.Cell{Left: left, Right: right, Range: fit.Range{Lo: &s, Hi: &s}}) {
				if value := b.Num.At(s).Quo(b.Den.At(s)); value.Cmp(greatest) > 0 {
					greatest = value
				}
			}
			return greatest
		}
		walk := func(bends, choices int) []*big.Rat {
			word := []*big.Rat{big.NewRat(1, 1)}
			for i := range bends {
				word = append(word, new(big.Rat).Mul(word[i], []*big.Rat{slope, new(big.Rat).Inv(slope)}[choices>>i&1]))
			}
			return word
		}
		cells, _ := p.Cells()
		shares := map[int]bool{}
		for c := range cells {
			if c.Lo != nil && c.Lo.Cmp(s) > 0 || c.Hi != nil && c.Hi.Cmp(s) < 0 {
				continue
			}
			left, greedy := len(c.Left)-1, distance(c.Left, c.Right)
			shares[left] = true
			for choices := range 1 << p.Depth {
				require.LessOrEqual(t, greedy.Cmp(distance(walk(left, choices), walk(p.Depth-left, choices>>left))), 0)
			}
		}
		require.Len(t, shares, p.Depth+1)
	}
}
