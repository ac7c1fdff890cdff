package width

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
)

// table gives the widths for (1,1), (1,2), (1,3), (2,1), (2,2), (2,3), (2,4) and (3,3).
var table = map[string]string{
	"leakyrelu elu selu leakyrelu:0.1 leakyrelu:3 elu:0.5 elu:2 selu:1.05,1.67":                       "2 3 3 3 4 4-5 5 4-6",
	"relu celu softplus elu:1 selu:2,1 celu:2 softplus:3 leakyrelu:0 hardtanh relu6 clip clip:-inf,2": "2 3 3-4 3 4 4-5 5-6 4-6",
	"tanh sigmoid":                "2-3 3-4 3-5 3-4 4-5 4-6 5-7 4-7",
	"gelu gelu:tanh leakyrelu:-1": "1-2 2-3 3-4 2-3 2-4 3-5 4-6 3-6",
}

func bounds(t *testing.T, name string, m, n int) *Result {
	act, err := activation.ParseFamily(name)
	require.NoError(t, err)
	r, err := Bounds(act, m, n)
	require.NoError(t, err)
	return r
}

func TestTable(t *testing.T) {
	for names, want := range table {
		for name := range strings.FieldsSeq(names) {
			var got []string
			for _, d := range [][2]int{{1, 1}, {1, 2}, {1, 3}, {2, 1}, {2, 2}, {2, 3}, {2, 4}, {3, 3}} {
				got = append(got, bounds(t, name, d[0], d[1]).String())
			}
			assert.Equal(t, want, strings.Join(got, " "), name)
		}
	}
}

func TestBoundsAreOrderedAndGrowWithTheDimensions(t *testing.T) {
	for names := range table {
		for name := range strings.FieldsSeq(names) {
			for m := 1; m <= 10; m++ {
				for n := 1; n <= 24; n++ {
					r := bounds(t, name, m, n)
					require.LessOrEqual(t, r.Lower, r.Upper, "%s %d %d", name, m, n)
					for _, larger := range []*Result{bounds(t, name, m+1, n), bounds(t, name, m, n+1)} {
						require.True(t, r.Lower <= larger.Lower && r.Upper <= larger.Upper, "%s %d %d", name, m, n)
					}
				}
			}
		}
	}
}

func TestStandings(t *testing.T) {
	assert.Equal(t, Cited, bounds(t, "leakyrelu:0.1", 2, 4).Best(Upper).Standing)
	assert.Equal(t, Derived, bounds(t, "relu", 2, 2).Best(Lower).Standing)
	for _, name := range []string{"elu:2", "elu:1", "gelu", "relu6"} {
		best := bounds(t, name, 2, 4).Best(Upper)
		assert.Equal(t, Derived, best.Standing, name)
		assert.NotEmpty(t, best.Argument, name)
	}
}

func TestAFamilyWithoutParametersIsItsOneMember(t *testing.T) {
	for kind, want := range map[activation.Kind]string{activation.Tanh: "2-3", activation.GELU: "1-2"} {
		r, err := Bounds(activation.Family{Kind: kind}, 1, 1)
		require.NoError(t, err)
		assert.Equal(t, want, r.String())
	}
	_, err := Bounds(activation.Family{}, 1, 1)
	assert.ErrorIs(t, err, ErrAffine)
}

func TestRefusals(t *testing.T) {
	for _, name := range []string{"identity", "leakyrelu:1", "clip:-inf,inf", "clip:2,2"} {
		act, err := activation.ParseFamily(name)
		require.NoError(t, err)
		_, err = Bounds(act, 1, 1)
		assert.ErrorIs(t, err, ErrAffine, name)
	}
	_, err := Bounds(activation.Family{Kind: activation.ELU}, 0, 1)
	assert.ErrorContains(t, err, "from 1 to")
}
