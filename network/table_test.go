package network_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
)

const tableFile = `{"format": "minwidth-network", "version": 2, "inputs": 2, "nodes": [
  {"op": "gather", "entries": [[0, 0]]}, {"op": "gather", "entries": [[0, 1]]},
  {"op": "table", "of": [1, 2], "n": 0, "grid": [[0, 1, 3], [0, 2]], "values": [1, 5, 2, 0, 10, "13/3"]},
  {"op": "table", "of": [3, 3], "n": 0, "grid": [[0, 10]], "values": [0, 30]}
], "outputs": [[4, 0]]}`

func TestTablesAndDerivativesAreHeldExactly(t *testing.T) {
	f, err := network.Parse([]byte(tableFile))
	require.NoError(t, err)
	b := graph.Extend(f.Graph())
	slope, err := b.Derivative(0, f.Graph().Results...)
	require.NoError(t, err)
	g := b.Finish(f.Graph().Results[0], slope[0])
	text, err := network.Marshal(g)
	require.NoError(t, err)
	again, err := network.Parse(text)
	require.NoError(t, err)
	assert.True(t, twin.Identical(g, again))
	values, err := again.At(t.Context(), nettest.Point([]float64{2, 2}), 64)
	require.NoError(t, err)
	assert.Equal(t, "13/2 13/2", values[0].Exact.RatString()+" "+values[1].Exact.RatString())

	other, err := network.Parse([]byte(strings.Replace(tableFile, "13/3", "4", 1)))
	require.NoError(t, err)
	assert.False(t, twin.Identical(f, other))
}

func TestBadTables(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"[0, 1, 3]", "[0, 3, 1]"}:   "must increase",
		{`, "13/3"`, ""}:             "its grid needs 6",
		{"13/3", "pi"}:               "must be rational",
		{"[[0, 10]]", "[]"}:          "one or two arguments",
		{`3], "n": 0`, `3], "n": 2`}: "no such slope",
		{"[3, 3]", "[3, 1]"}:         "takes its operand twice",
	} {
		_, err := network.Parse([]byte(strings.Replace(tableFile, change[0], change[1], 1)))
		assert.ErrorContains(t, err, want)
	}
}
