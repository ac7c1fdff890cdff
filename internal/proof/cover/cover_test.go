package cover_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/internal/vector"
)

func TestLeavesComeInOrder(t *testing.T) {
	for order, want := range map[cover.Order][]float64{
		cover.DepthFirst: {-0.75, -0.25, 0.5}, cover.BreadthFirst: {0.5, -0.75, -0.25},
	} {
		var leaves []float64
		require.NoError(t, cover.Cells(cover.Whole(1), order, func(b cover.Box) ([]cover.Box, error) {
			if b[0].Center <= 0 && b[0].Radius > 0.25 {
				return b.Halves(0), nil
			}
			leaves = append(leaves, b[0].Center)
			return nil, nil
		}))
		assert.Equal(t, want, leaves)
	}
}

func TestGoal(t *testing.T) {
	goal := func(formula, domainText string) (cover.Box, bool) {
		domain, err := expr.ParseDomain(domainText)
		require.NoError(t, err)
		p := graph.Greatest(graph.FromProgram(nettest.Target(t, formula, 2)), domain)
		return cover.Goal(t.Context(), vector.New(vector.Best()), p, 4000)
	}
	const bump = "exp(-900*((x-0.3)^2+(y+0.6)^2))"
	_, proved := goal(bump+"-1.001", "[-1,1]^2")
	assert.True(t, proved)
	_, proved = goal(bump+"-0.5", "[-1,1]^2 where y>=0")
	assert.True(t, proved)
	_, proved = goal(bump+"-0.5", "[-1,1]^2 where x^2+y^2<=1")
	assert.False(t, proved)
	suspect, proved := goal(bump+"-0.999", "[-1,1]^2")
	require.False(t, proved)
	assert.InDelta(t, 0.3, suspect[0].Center, 0.01)
	assert.InDelta(t, -0.6, suspect[1].Center, 0.01)
}
