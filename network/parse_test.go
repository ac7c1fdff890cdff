package network

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const sample = `{"format": "minwidth-network", "version": 1, "layers": [
  {"weights": [[0.1, -2], ["1/3", "0.5/sqrt(2)"]], "bias": [1e-9, 0], "activation": ["relu", "elu:2"]},
  {"weights": [[5, 7]], "bias": [3], "activation": "identity"}
]}`

func document(layers ...string) string {
	return `{"format": "minwidth-network", "version": 1, "layers": [` + strings.Join(layers, ",") + `]}`
}

func layer(weights, bias, activation string) string {
	return fmt.Sprintf(`{"weights": %s, "bias": %s, "activation": %q}`, weights, bias, activation)
}

func parse(t testing.TB, text string) *Network {
	t.Helper()
	n, err := ParseJSON([]byte(text))
	require.NoError(t, err)
	return n
}

func marshal(t testing.TB, n *Network) string {
	t.Helper()
	data, err := n.MarshalJSON()
	require.NoError(t, err)
	return string(data)
}

func TestParseKeepsExactValues(t *testing.T) {
	l := parse(t, sample).Layers[0]
	for i, want := range []string{"1/10", "-2", "1/3"} {
		r, ok := l.Weights[i].Rat()
		require.True(t, ok)
		assert.Equal(t, want, r.RatString())
	}
	mid, rad := l.Row(1)[1].Float64()
	assert.InDelta(t, 0.35355339059327376, mid, 1e-16)
	assert.Positive(t, rad)
	assert.Equal(t, "elu:2", l.Activation(1).String())
}

func TestParseIgnoresHowTheFileWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	want := marshal(t, parse(t, sample))
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + sample,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n") + "\r\n",
		"upper case":      strings.ToUpper(sample),
		"spellings":       strings.NewReplacer("0.1", `" +.10 "`, "-2", `"−2"`, `"1/3"`, `"1\/3"`, `: 1,`, `: "1.0",`).Replace(sample),
		"remarks":         strings.ReplaceAll(sample, `{"`, `{"Name": "n", "_loss": {"a": [1, null]}, "`),
		"sorted keys": `{"format":"minwidth-network","layers":[
			{"activation":["relu","elu:2"],"bias":[1e-9,0],"weights":[[0.1,-2],["1/3","0.5/sqrt(2)"]]},
			{"activation":"identity","bias":[3],"weights":[[5,7]]}],"version":1}`,
	} {
		assert.Equal(t, want, marshal(t, parse(t, text)), name)
	}
}

func TestParseNamesThePlaceAndTheCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{sample, " \n", "the file is empty"},
		{sample, "[]", "found a list; expected an object"},
		{sample, document(), "no layers"},
		{sample, `{"class_name": "Sequential"}`, `the key "format" is missing`},
		{sample, `{"skip": [], "format": "minwidth-network", "version": 3}`, "needs a newer program"},
		{sample, sample + "{}", "more text after the network"},
		{"network", "certificate", `the format is "minwidth-certificate"`},
		{`"version": 1`, `"version": 3`, `version is "3"`},
		{`"version": 1,`, ``, `the key "version" is missing`},
		{`"version": 1`, `"version": 1, "scale": 2`, `unknown key "scale"`},
		{`"bias": [3]`, `"biases": [3]`, `layer 2: unknown key "biases"`},
		{`"bias": [3]`, `"bias": [3], "Bias": [4]`, `layer 2: duplicate key "bias"`},
		{`"bias": [3], `, ``, `layer 2: the key "bias" is missing`},
		{`[3]`, `[3, 4]`, "layer 2: the bias has length 2"},
		{`[3]`, `3`, `layer 2: found "3"; expected a list`},
		{`[3]`, `[true]`, "layer 2, bias 1: found true"},
		{`[0.1, -2]`, `[0.1]`, "layer 1, row 2: it has length 2, but row 1 has length 1"},
		{`[[5, 7]]`, `[[5]]`, "layer 2: the rows of weights have length 1, but the layer before has size 2"},
		{`[[5, 7]]`, `[5, 7]`, `layer 2, row 1: found "5"; expected a row`},
		{`[[5, 7]]`, `[[]]`, "layer 2: the weights are empty"},
		{`[[5, 7]]`, `[]`, "layer 2: the weights are empty"},
		{`7]`, `null]`, "layer 2, row 1, column 2: found null; expected a number"},
		{`7]`, `NaN]`, "layer 2, row 1, column 2: found NaN on line 3"},
		{`7]`, `-Infinity]`, "layer 2, row 1, column 2: found Infinity on line 3"},
		{`7]`, `"nan"]`, "layer 2, row 1, column 2: "},
		{`7]`, `"inf"]`, "layer 2, row 1, column 2: "},
		{`7]`, `"log(0)"]`, "layer 2, row 1, column 2: "},
		{`7]`, `1e10001]`, "exponent"},
		{`7]`, `7,]`, "invalid JSON on line 3"},
		{`"elu:2"`, `"leakyrelu"`, "layer 1, neuron 2: leakyrelu takes one parameter"},
		{`, "elu:2"`, ``, "layer 1: the list of activations has length 1"},
		{`"identity"`, `null`, "layer 2: found null; expected an activation"},
		{`"identity"`, `"identty"`, "did you mean identity?"},
	} {
		_, err := ParseJSON([]byte(strings.Replace(sample, c.old, c.new, 1)))
		if assert.ErrorContains(t, err, c.want) {
			assert.NotContains(t, err.Error(), "\n")
		}
	}
}

func TestParseRefusesEveryTruncation(t *testing.T) {
	for length := 1; length < len(sample); length++ {
		_, err := ParseJSON([]byte(sample[:length]))
		require.ErrorContains(t, err, "truncated", sample[:length])
	}
}

func TestDepthLimit(t *testing.T) {
	hidden := strings.Repeat(layer("[[1]]", "[0]", "relu")+",", MaxDepth)
	n := parse(t, document(hidden+layer("[[1]]", "[0]", "identity")))
	assert.Equal(t, MaxDepth, n.Depth())

	n.Layers[MaxDepth] = n.Layers[0]
	assert.ErrorIs(t, n.Validate(), errTooDeep)
	_, err := ParseJSON([]byte(document(hidden + layer("[[1]]", "[0]", "relu") + ", never read")))
	assert.ErrorIs(t, err, errTooDeep)
}

func TestWeightLimit(t *testing.T) {
	p := parser{scanner: newScanner([]byte("[[1, 2, never read")), weights: MaxWeights - 1}
	assert.ErrorIs(t, p.matrix(new(Layer)), errTooManyWeights)

	square := parse(t, dense(100, 1, "relu")).Layers[0]
	n := new(Network)
	for range MaxWeights / len(square.Weights) {
		n.Layers = append(n.Layers, square)
	}
	require.NoError(t, n.Validate())
	_, err := New(append(n.Layers, square))
	assert.ErrorIs(t, err, errTooManyWeights)
}

func FuzzParseJSON(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("\xef\xbb\xbf" + document(layer(`[["-pi"], [2E+300]]`, `["0/7", -0.0]`, "clip:-inf,1/3"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := ParseJSON(data)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		written := marshal(t, n)
		require.Equal(t, written, marshal(t, parse(t, written)))
	})
}

// dense returns the text of a network of random square layers.
func dense(width, layers int, activation string) string {
	random := rand.New(rand.NewPCG(1, 2))
	list := func(n int, item func() string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item()
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	row := func() string { return list(width, func() string { return fmt.Sprint(random.NormFloat64() / 4) }) }
	return `{"format": "minwidth-network", "version": 1, "layers": ` +
		list(layers, func() string { return layer(list(width, row), row(), activation) }) + "}"
}

func BenchmarkParseJSON(b *testing.B) {
	var chain []string
	for i := range 900 {
		chain = append(chain, layer(`[["1"]]`, `["0.001"]`, fmt.Sprintf("elu:1.%d", 1234567890123457+i)))
	}
	for name, text := range map[string]string{"chain": document(chain...), "million": dense(500, 4, "relu")} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				parse(b, text)
			}
		})
	}
}
