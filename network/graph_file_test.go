package network_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

// gated is (x2·relu(3·x1 + 1), x1²), or with 7 for x1² where x2 < 0.
const gated = `{"nodes": [
	{"op": "affine", "of": [0], "columns": [[0], [1]], "weights": [[3], [1]], "bias": [1, 0]},
	{"op": "Apply", "of": [1], "function": ["relu", "identity"], "name": "gate"},
	{"op": "gather", "entries": [[0, 1], [0, 0]]},
	{"op": "mul", "of": [2, 3]},
	{"op": "powint", "of": [0], "n": 2},
	{"op": "constant", "values": [7, "1/3"]},
	{"op": "choice", "of": [3, 5, 6]}
], "outputs": [[4, 0], [7, 0]], "inputs": 2.0, "format": "minwidth-network", "version": 2}`

func TestVersion2(t *testing.T) {
	f, err := network.Parse([]byte(gated))
	require.NoError(t, err)
	for second, want := range map[int64][]string{5: {"35", "4"}, -1: {"-7", "7"}} {
		values, err := f.At(t.Context(), []expr.Const{expr.FromInt(2), expr.FromInt(second)}, 64)
		require.NoError(t, err)
		assert.Equal(t, want, []string{values[0].Exact.RatString(), values[1].Exact.RatString()})
	}
	_, err = network.ParseJSON([]byte(gated))
	assert.ErrorContains(t, err, "not a chain of layers: node 3 breaks it")
}

func TestVersion2NamesTheFault(t *testing.T) {
	for _, c := range [][3]string{
		{`"of": [2, 3]`, `"of": [2, 4]`, "node 4: its operands must be earlier"},
		{`"of": [2, 3]`, `"of": [2]`, "1 operands and needs 2"},
		{`"of": [2, 3]`, `"of": [2, 3], "n": 2`, "needs just the keys of"},
		{`, "n": 2`, ``, "node 5: its op needs just the keys of, n"},
		{`"mul"`, `"times"`, `unknown op "times"`},
		{`[[0], [1]]`, `[[0], [2]]`, "be below 2"},
		{`[[0], [1]]`, `[[0, 1], []]`, "give each weight its column"},
		{`[7, 0]`, `[7, 2]`, "no entry 2"},
		{`[7, 0]`, `[7]`, "expected an entry"},
		{`2.0`, `1e9`, "a whole number from 1 to"},
		{`[7, "1/3"]`, `[]`, "it is empty"},
	} {
		_, err := network.Parse([]byte(strings.Replace(gated, c[0], c[1], 1)))
		assert.ErrorContains(t, err, c[2], c[1])
	}
}

func TestAnyGraphIsWrittenExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	point := []expr.Const{expr.FromFloat64(0.25), expr.FromInt(-1)}
	for range 100 {
		g := nettest.RandomGraph(random, 2, 2, 10, true)
		text, err := network.Marshal(g)
		require.NoError(t, err)
		back, err := network.Parse(text)
		require.NoError(t, err)
		want, _ := g.At(t.Context(), point, 80)
		got, _ := back.At(t.Context(), point, 80)
		for k := range want {
			assert.Zero(t, want[k].Enclosure.Lo().Cmp(got[k].Enclosure.Lo()), "%s", text)
		}
	}
}

func TestAChainIsVersion1UnlessItsZerosAreTooMany(t *testing.T) {
	for size, version := range map[int]string{3: `"version": 1`, 4000: `"version": 2`} {
		b := graph.NewBuilder(size)
		doubled := b.Affine(b.Input(), graph.Diagonal(slices.Repeat([]expr.Const{expr.FromInt(2)}, size)), nil)
		text, err := network.Marshal(b.Finish(b.Entries(doubled)...))
		require.NoError(t, err)
		assert.Contains(t, string(text[:60]), version)
		back, err := network.Parse(text)
		require.NoError(t, err)
		assert.LessOrEqual(t, back.Parameters(), 4*size)
	}
}

func FuzzParseGraph(f *testing.F) {
	f.Add([]byte(gated))
	f.Fuzz(func(t *testing.T, data []byte) {
		net, err := network.Parse(data)
		if err != nil || net.Inputs() > 100 {
			return
		}
		text, err := network.Marshal(net)
		require.NoError(t, err)
		_, err = network.Parse(text)
		require.NoError(t, err)
	})
}
