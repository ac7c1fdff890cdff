package c99_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

func formula(t *testing.T, text string, inputs int) *graph.Graph {
	return graph.FromProgram(nettest.Target(t, text, inputs))
}

func TestNames(t *testing.T) {
	for path, want := range map[string]string{
		"dir/net.c": "net", "my-net v1.2.C": "my_net_v1_2", "torque.c": "torque", "gelu.c": "gelu", "self.c": "self",
	} {
		name, err := c99.NameOf(path)
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
	for _, name := range []string{
		"", "2x", "_net", "-net", "née", "a(b)", "int", "main", "tanh", "erf", "erff", "ceill", "expf32", "y1", "printf",
		"linux", "uint32_t", "FLT_MAX", "INT32_MAX",
	} {
		_, err := c99.NameOf(name + ".c")
		assert.Error(t, err, name)
	}
}

func TestTextStaysInTheComment(t *testing.T) {
	pieces := []string{"*", "/", "?", "\\", "\n", "\r", " ", "\x00", "\u202e", "\xff", strings.Repeat("*", 95), "x"}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := ""
		for range 12 {
			text += nettest.Pick(rng, pieces...)
		}
		source, err := c99.Source(formula(t, "x", 1), "net", text, "last")
		require.NoError(t, err)
		comment, rest, _ := strings.Cut(string(source[2:]), "*/")
		require.True(t, strings.HasPrefix(rest, "\n#include"), "%q", text)
		require.NotRegexp(t, `/\*|\?\?|\\|[^ -~\n]`, comment)
		require.Contains(t, comment, "last")
	}
}

func TestRefusesByName(t *testing.T) {
	for text, want := range map[string]string{
		"cbrt(x)": "no C code for cbrt", "atan2(x, 2)": "no C code for atan2", "1e39*x": "too large for a float",
	} {
		_, err := c99.Source(formula(t, text, 1), "net")
		assert.ErrorContains(t, err, want)
	}
}

func TestNoAllowanceBeyondAFunctionsReach(t *testing.T) {
	for text, domain := range map[string]string{
		"sin(x)": "0,40000", "exp(x)": "0,88.2", "log(x)": "1e-40,1", "1/x": "1e-39,1", "x*x": "0,1e20",
	} {
		allowance, err := supnorm.AllowanceIn(t.Context(), certificate.C99, nettest.Domain(t, domain), formula(t, text, 1))
		require.NoError(t, err)
		assert.Nil(t, allowance.Bound, text)
	}
}

func TestALoneProductIsSettledBeforeACompilerCanFuseIt(t *testing.T) {
	settles := func(weight string) int {
		source, err := c99.Source(nettest.Parse(t, "identity "+weight+",0 | identity 1,1"), "net")
		require.NoError(t, err)
		return strings.Count(string(source), "net_settle(")
	}
	assert.Equal(t, settles("2")+1, settles("0.3"))
}
