package search

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

// A run that is interrupted gives its bounds while jobs are under way.
func TestACellThatIsClosedAsItsJobIsIssuedCountsAtOnce(t *testing.T) {
	p := graph.Greatest(graph.FromProgram(nettest.Target(t, "x", 1)), nettest.Domain(t, "[0,1]"))
	s := New(p, Goal{Margin: func(*big.Float) *big.Float { return big.NewFloat(0.5) }}, Options{Threads: 1})
	s.Open(p.Sides, Start{Upper: big.NewFloat(1)})
	s.Try(t.Context(), nettest.Point([]float64{0.75}))
	s.current().mostUrgent().batch()
	assert.Equal(t, "1", s.Bounds().Upper.String())
}
