package network

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSummary(t *testing.T) {
	widen := func(activation string) string { return layer("[[1], [-3], [2]]", "[0, 0, 9]", activation) }
	for _, c := range []struct {
		text                     string
		width, depth, parameters int
		activations, largest     string
	}{
		{sample, 2, 1, 9, "[relu elu:2]", "7"},
		{document(widen("identity")), 0, 0, 6, "[]", "-3"},
		{document(widen("tanh")), 3, 1, 6, "[tanh]", "-3"},
		{document(layer("[[0]]", "[0]", "identity"), layer(`[["pi"]]`, "[0]", "elu"), widen("elu:1.0")), 3, 3, 10, "[identity elu:1]", "pi"},
	} {
		n := parse(t, c.text)
		assert.Equal(t, []int{c.width, c.depth, c.parameters}, []int{n.Width(), n.Depth(), n.Parameters()})
		assert.Equal(t, c.activations, fmt.Sprint(n.Activations()))
		assert.Equal(t, c.largest, n.LargestWeight().String())
	}
}

func TestLargestWeightBeyondFloat64(t *testing.T) {
	for _, row := range []string{"[[1e400, -2e400, 1e308]]", "[[1e-400, -2e-400, 0]]", "[[0.1, 0.10000000000000000001, 0.1]]"} {
		n := parse(t, document(layer(row, "[0]", "identity")))
		assert.Equal(t, n.Layers[0].Weights[1].String(), n.LargestWeight().String())
	}
}
