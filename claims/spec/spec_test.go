package spec_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

// folder holds networks as nettest writes them, and tables.
type folder struct {
	t     testing.TB
	files map[string]string
}

func (f folder) Network(path string) (graph.Function, error) {
	if f.files[path] == "" {
		return nil, errors.New("no such file")
	}
	return nettest.Parse(f.t, f.files[path]), nil
}

func (f folder) Table(path string) ([]byte, error) { return []byte(f.files[path]), nil }

var networks = map[string]string{
	"abs":  "relu 1,0 -1,0 | identity 1,1,0",
	"pair": "identity 1,1,0 1,-1,0",
}

func compile(t testing.TB, text string, files map[string]string) (*spec.Spec, error) {
	source, err := spec.FromFile("a.claims", []byte(text))
	require.NoError(t, err)
	return source.Compile(context.Background(), folder{t, files})
}

func outputsAt(t testing.TB, s *spec.Spec, point string) []expr.Value {
	coordinates, err := expr.ParsePoint(point)
	require.NoError(t, err)
	outputs, err := s.Graph.ValuesAt(t.Context(), coordinates, 64)
	require.NoError(t, err)
	return outputs
}

// rangesAt returns the exact value of each range, on which its two ends must agree.
func rangesAt(t testing.TB, s *spec.Spec, point string) (values []string) {
	outputs := outputsAt(t, s, point)
	for _, r := range s.Ranges {
		value := r.Ends[spec.Max].Excess(outputs).Exact
		require.NotNil(t, value, r.Text)
		require.Zero(t, value.Cmp(new(big.Rat).Neg(r.Ends[spec.Min].Excess(outputs).Exact)), r.Text)
		values = append(values, value.RatString())
	}
	return values
}

func TestNamesCallsAndDerivatives(t *testing.T) {
	s, err := compile(t, "\ufeff"+strings.ReplaceAll(`# comment (
L = 2
INPUT V in [0, 2*L]  # "a quote
input v, θ in [-1, 1]
network f = "abs"
network g = "pair"
E = 3
e = 5
range = V*v
sum, gap = g(V,  # a call goes on
             v)
sin = f(gap - 10) + f(-7)
range range; E*e; sin; MAX(sum, θ²)
range diff(range*V, V); diff(range*V, V, v); diff(diff(V^3, V), V); diff(f(v - 1), v)
`, "\n", "\r\n"), networks)
	require.NoError(t, err)
	assert.Equal(t, []string{"V", "v", "θ"}, s.Inputs)
	assert.Equal(t, "[0,4]", s.Sides[0].String())
	assert.Equal(t, []string{"3/2", "15", "29/2", "7/2", "3", "6", "18", "-1"}, rangesAt(t, s, "3,1/2,1"))
}

func TestConnectivesAndStrictness(t *testing.T) {
	for text, truths := range map[string]string{ // at x = 0, 1, 2, 3
		"x < 1": "TFFF", "x <= 1": "TTFF", "x = 2": "FFTF", "x == 2": "FFTF", "0 < x <= 2": "FTTF", "x ≥ 2": "FFTT",
		"not x = 2": "TTFT", "not not x > 2": "FFFT", "not 0 < x < 3": "TFFT",
		"x = 0 or x > 1 and x < 3":          "TFTF",
		"(x = 0 or x > 1) and x > 2":        "FFFT",
		"not x > 0 or x = 3":                "TFFT",
		"NOT (x > 0 Or x = 3)":              "TFFF",
		"x > 0 implies x > 1 implies x > 2": "TTFT",
		"(x > 0 implies x > 1) implies x>2": "FTFT",
		"x > 0 or x = 0 implies x = 1":      "FTFF",
		"(x + 1)*2 > 4 and ((x) < (3))":     "FFTF",
		"abs(x - 1) > 0":                    "TFTT",
	} {
		s, err := compile(t, "input x in [0,3]\nclaim "+text, nil)
		require.NoError(t, err, text)
		for x, truth := range truths {
			holds, certain := s.Claims[0].Holds.Holds(outputsAt(t, s, fmt.Sprint(x)))
			assert.True(t, certain && holds == (truth == 'T'), "%s at %d", text, x)
		}
	}
}

func kinked(random *rand.Rand, depth int) string {
	if depth == 0 {
		return nettest.Pick(random, "x", "y", "x*y", "2", "-1/3", "0")
	}
	form := nettest.Pick(random, "abs(A)", "max(A,B)", "min(A,B)", "(A+B)", "(A-B)", "(-A)", "(-2*A)", "(A/3)", "(A*B)")
	return strings.NewReplacer("A", kinked(random, depth-1), "B", kinked(random, random.IntN(depth))).Replace(form)
}

func TestSpreadingKinksKeepsValues(t *testing.T) {
	random, withLimits := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		a, b := kinked(random, 1+random.IntN(5)), kinked(random, random.IntN(3))
		s, err := compile(t,
			fmt.Sprintf("input x, y in [-3,3]\nq = %s\nrange q\nclaim q <= %s\nclaim abs(1 - q) < 2", a, b), nil)
		require.NoError(t, err)
		point := fmt.Sprintf("%d/2,%d/2", random.IntN(13)-6, random.IntN(13)-6)
		coordinates, err := expr.ParsePoint(point)
		require.NoError(t, err)
		plain := nettest.Target(t, fmt.Sprintf("%s; %[1]s - %s", a, b), 2).At(coordinates, 64)
		require.Equal(t, plain[0].Exact.RatString(), rangesAt(t, s, point)[0], a)
		outputs := outputsAt(t, s, point)
		require.Zero(t, plain[1].Exact.Cmp(s.Claims[0].Holds.Excess(outputs).Exact), "%s <= %s", a, b)
		for _, claim := range s.Claims {
			within := true
			for _, limit := range claim.Limits {
				order := s.Ranges[0].Ends[limit.End].Excess(outputs).Exact.Cmp(limit.Bound)
				within = within && (order < 0 || order == 0 && !limit.Strict)
			}
			if holds, _ := claim.Holds.Holds(outputs); claim.Limits != nil {
				require.Equal(t, holds, within, "%s for q = %s", claim.Text, a)
				withLimits++
			}
		}
	}
	assert.Greater(t, withLimits, 300)
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	const start = "input x in [0,1]\nnetwork g = \"pair\"\n"
	for line, message := range map[string]string{
		"claim x + q > 0":                 `3:11: unknown name "q"`,
		"claim π² + X > 0":                "3:12: unknown name \"X\": letter case counts",
		"claim E > 0":                     `3:7: unknown name "E"`,
		"claim (x +\n  2 x) > 0":          "4:5: unexpected",
		"claim x > 0 and x":               "3:17: it compares nothing",
		"claim (x > 0":                    "3:7: a bracket is never closed",
		"claim x != 0":                    "3:9: unexpected",
		"range 1 + g(x, x)":               "3:11: g has 2 outputs",
		"range x; g(x)":                   "3:10: g takes 2 arguments, not 1",
		"a = g(x, x)":                     "3:1: the left has 1 name and the right 2 values",
		"a, x = g(x, x)":                  "3:4: x is declared twice",
		"a = e\ne = 2":                    "4:1: e was used above",
		"range diff(x, 2*x)":              "3:7: diff differentiates by an input",
		"range diff(x, x, x, x)":          "3:7: derivatives go only to the second order",
		"input y in [x, 1]":               "3:12: a constant is needed",
		"input y in [0, inf)":             "3:12: only a problem with one input",
		"input y [0, 1]":                  "3:9: write an input like this",
		"network h = \"missing\"":         "3:13: no such file",
		"network h = pair":                "3:13: write it like this",
		"  cliam x > 0":                   "3:3: unknown statement \"cliam\": did you mean claim?",
		"range log(0)":                    "3:7: log(0) is undefined",
		"target x\ntarget x":              "4:8: there is a target already",
		"":                                " it asks nothing",
		strings.Repeat("range x\n", 1001): "1003:7: the limit is 1000",
	} {
		_, err := compile(t, start+line, networks)
		assert.ErrorContains(t, err, "a.claims:"+message)
	}
}

func TestTablesAsTheyAreSaved(t *testing.T) {
	const curve, surface = "t(x)", "t(x, y)"
	read := func(call, text string) (*spec.Spec, error) {
		return compile(t, "input x, y in [0,1]\ntable t = \"t.csv\"\nrange "+call, map[string]string{"t.csv": text})
	}
	for call, texts := range map[string][]string{
		curve: { // 2 + (7/2 - 2)/4
			"0,2\n1,3.5\n2,0", "\ufeffh,rho\r\n0,2\r\n1,3.5\r\n", "Air, dry\n\nh;\xb0C\n0;2\n;\n1;3,5\n",
			"1\t3,5\r0\t2\r",
			`"0","2"` + "\n" + `"1", "3,5"`, ",h,rho,\n,0,2,\n,1,35e-1,", "0;2\n1;3.5",
			"\xff\xfe0\x00,\x002\x00\n\x001\x00,\x003\x00.\x005\x00",
		},
		surface: { // the mean of that curve, plus and minus 1
			"x/y,0,1\n0,1,3\n1,2.5,4.5", ",0,1\n0,1,3\n1,2.5,4.5", "title\n7,0,1\n0,1,3\n1,2.5,4.5",
			"a;1;0\n1;4,5;2,5\n0;3;1",
			",y,\n,,\nx,0,1\n0,1,3\n1,2.5,4.5", ",,0,1\n,0,1,3\n,1,2.5,4.5",
		},
	} {
		for _, text := range texts {
			s, err := read(call, text)
			require.NoError(t, err, text)
			assert.Equal(t, []string{"19/8"}, rangesAt(t, s, "1/4,1/2"), text)
		}
	}
	for text, message := range map[string]string{
		"":                          "no row has two or more numbers",
		"0,1":                       "two or more rows",
		"0,1\n1,2\n1,3":             "line 3: 1 is repeated or out of order",
		"0,1\n1,2 kg":               `line 2, cell 2: "2 kg" is not a plain number`,
		"0,1\n1,2\nsource: a book":  "line 3: it has 1 cell",
		"h,rho,T\n0,1,2\n1,2,3":     "line 1: a table has two columns, or is a matrix",
		"h,a,,c\n0,1,2,3\n1,2,3,4":  "line 1: a table has two columns, or is a matrix",
		"h,a,b,\n0,1,2,3\n1,2,3,4":  "line 1: a table has two columns, or is a matrix",
		"c,0,1\n0,,2\n1,2,3":        "line 2, cell 2: the cell is empty",
		"c,,1\n0,1,2\n1,2,3\n2,3,4": "line 1, cell 2: the cell is empty",
		"c,0,\n0,1,2\n1,2,3\n2,3,4": "line 1: it has 2 cells, and line 2 has 3",
		"c,0,n/a\n0,1,2\n1,2,3":     `line 1, cell 3: "n/a" is not a plain number`,
		"h,v\n0,\n1,2\n2,3":         "line 2: it has 1 cell, and line 3 has 2",
		"0;1.000\n1;2.000":          "may separate thousands",
		"0;1,5\n1.000;2":            "may separate thousands",
		"0\t1,225\n1\t1,112":        "may separate thousands",
	} {
		_, err := read(curve, text)
		assert.ErrorContains(t, err, message, text)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("input x, y in [0,1]\nnetwork g = \"pair\"\na, b = g(x, y^2)\nwhere not (a > 1 or b = 0)\nclaim abs(a) < 2 implies diff(b, y) <= 0", "")
	f.Add("input x in [0,1]\ntable t = \"t.csv\"\nrange elu(t(x), 0.5); max(x, 1)/3\ntarget x; 1", "h;v\n0;1,5\n1;2")
	f.Add("input x in [0,1]\ntable t = \"t.csv\"\nrange diff(t(x, x), x)", "c,0,1\n0,1,2\n1,3,4")
	f.Fuzz(func(t *testing.T, text, table string) {
		source, err := spec.FromFile("a.claims", []byte(text))
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		source.Networks = map[string]graph.Function{"pair": nettest.Parse(t, networks["pair"])}
		source.Tables = map[string]string{"t.csv": table}
		s, err := source.Compile(ctx, nil)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "a.claims:"), err)
			return
		}
		require.NoError(t, s.Graph.Validate())
		require.Len(t, s.Sides, s.Graph.Inputs())
	})
}
