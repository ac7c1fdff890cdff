package composed_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
)

// In each pair one term of the bound is the whole distance on [-1,1], so no slack can hide its loss.
func TestEachTermAloneBoundsItsError(t *testing.T) {
	const line, undone = "identity 1,0", "leakyrelu:0.5 1,0 | leakyrelu:2 1,0"
	mapOf := func(scale, shift float64) composed.Map {
		return composed.Map{Scale: new(big.Rat).SetFloat64(scale), Shift: new(big.Rat).SetFloat64(shift)}
	}
	same := composed.Identity()
	plain := composed.Part{Entry: same, Exit: same}
	domain, err := expr.ParseDomain("-1,1")
	require.NoError(t, err)
	for _, c := range []struct {
		name, old, next, output string
		part                    composed.Part
		distance                float64
	}{
		{"weight", line, "identity 2,0", line, plain, 1},
		{"bias", line, "identity 1,1", line, plain, 1},
		{"exit", line, "identity 1,-1", line, composed.Part{Entry: mapOf(1, -1), Exit: mapOf(1, 1)}, 1},
		{"line", "relu 1,0", line, line, composed.Part{Entry: same, Exit: same, Line: &same}, 1},
		// tanh(x) - 3x/4 is greatest where tanh(x) = 1/2.
		{"sag", "tanh 1,0", line, "identity 0.75,0", composed.Part{Entry: same, Exit: mapOf(0.75, 0)}, 0.08802},
		{"root", undone, line + " | leakyrelu:2 1,0", line, plain, 1},
		{"undoing", undone, "leakyrelu:0.5 1,0 | " + line, line, plain, 0.5},
	} {
		claim := composed.Claim{Old: nettest.Parse(t, c.old+" | "+line), New: nettest.Parse(t, c.next+" | "+c.output), Domain: domain}
		c.part.Neurons = []int{0}
		blocks := slices.Repeat([]composed.Block{{Layers: 1, Parts: []composed.Part{c.part}}}, claim.Old.Depth())
		upper, err := composed.Bound(t.Context(), claim, composed.Proof{Precision: 64, Blocks: blocks})
		require.NoError(t, err, c.name)
		bound, _ := upper.Float64()
		assert.GreaterOrEqual(t, bound, c.distance, c.name)
		assert.LessOrEqual(t, bound, 1.1*c.distance, c.name)
	}
}

func TestATinySpanIsRoundedOutward(t *testing.T) {
	span := composed.Span(interval.New(64).SetFloat64(0x1p-1000))
	tiny := new(big.Rat).SetFloat64(0x1p-1000)
	assert.LessOrEqual(t, span.Lo.Cmp(tiny), 0)
	assert.GreaterOrEqual(t, span.Hi.Cmp(tiny), 0)
}
