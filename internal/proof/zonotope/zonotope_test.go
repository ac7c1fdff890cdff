package zonotope

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/interval"
)

func TestBendingKeepsTheWidthOfAWeight(t *testing.T) {
	const prec = 64
	between := func(lo, hi float64) []*interval.Interval {
		return []*interval.Interval{interval.New(prec).SetBounds(big.NewFloat(lo), big.NewFloat(hi))}
	}
	times := func(lo, hi float64) Matrix { return Matrix{1, []vector{{{0, between(lo, hi)[0]}}}} }
	s := New(between(-1, 1), 1, prec)
	s.Affine(times(1, 2), nil)
	s.Bend(between(1, 1), between(0, 0), nil)
	s.Affine(times(1, 1), nil)
	greatest, _ := s.Box()[0].Hi().Float64()
	assert.InDelta(t, 2, greatest, 1e-15)
}
