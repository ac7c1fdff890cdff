package vnnlib

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	declarations = "(declare-const X_0 Real)\n(declare-fun X_1 () Real)\n(declare-const Y_0 Real)\n"
	square       = declarations + "(assert (<= 0 X_0 1)) (assert (<= 0 X_1 1))\n"
	version      = "(vnnlib-version <2.0>)\n"
	tensors      = version + "(declare-network f (declare-input X float32 [1,2]) (declare-output Y Real []))\n"
)

func TestFormulasMeanWhatTheySay(t *testing.T) {
	for text, want := range map[string]string{
		declarations + "(assert (<= (* -1.0 X_0) 0.0))":                "X_0 >= 0",
		declarations + "(assert (<= (+ (* -1.5 X_1) X_0) -15.0))":      "X_0 <= 1.5*X_1 + -15",
		declarations + "(assert (> (- Y_0 1 2) (- 1e-1)))":             "Y_0 > 2.9",
		declarations + "(assert (not (< (/ Y_0 3 2) 0.1)))":            "1/6*Y_0 >= 0.1",
		declarations + "(assert (=> (>= X_0 1) (= Y_0 010)))":          "X_0 < 1 or (Y_0 <= 10 and Y_0 >= 10)",
		declarations + "(ASSERT(OR(<= X_0 X_0)(<= Y_0 0)))(check-sat)": "true",
		declarations + "; (assert false)\r(assert (< Y_0 1));\r\n":     "Y_0 < 1",
		tensors + "(assert (!= Y (* X[0, 1] 2 X[0,0])))":               "Y < (2*X[0,1])*(X[0,0]) or (2*X[0,1])*(X[0,0]) < Y",
		declarations + "(assert (<= Y_0 0.1000000000000000000000001))": "Y_0 <= 0.1000000000000000000000001",
	} {
		p, err := Read(t.Context(), text, 2, 1)
		require.NoError(t, err, text)
		assert.Equal(t, want, p.Text(p.Unsafe, 100))
	}
}

func TestTensorsAreNumberedInOrderAndByRows(t *testing.T) {
	p, err := Read(t.Context(), version+`(declare-network f (declare-input A Real []) (declare-input B Real [2,3])
		(declare-output C Real [2]) (declare-output D Real [1])) (assert (<= (+ B[1,0] C[1]) D[0]))`, 7, 3)
	require.NoError(t, err)
	var variables []int
	for _, term := range p.Unsafe.Sum.Terms {
		variables = append(variables, term.Variable)
	}
	assert.Equal(t, []int{4, 8, 9}, variables)
	assert.Equal(t, "B[1,0] + C[1] <= D[0]", p.Text(p.Unsafe, 100))
	want := "A Real []\n0\nB Real [2,3]\n1\n2\n3\n4\n5\n6\nC Real [2]\n7\n8\nD Real [1]\n9\n"
	assert.Equal(t, want, p.Assignment(strings.Split("0123456789", "")))
}

func TestShapesMustBeTheModelsButForAxesOfLength1(t *testing.T) {
	const outputs = "(declare-output C Real [2]) (declare-output D Real [])"
	for body, want := range map[string]string{
		"(declare-input A Real [1,2,3]) (declare-input B Real [1,4])" + outputs: "",
		"(declare-input A Real [2,3]) (declare-input B Real [4,1])" + outputs:   "",
		"(declare-input A Real [3,2]) (declare-input B Real [4])" + outputs:     "inputs are A [3,2], B [4], but",
		"(declare-input B Real [4]) (declare-input A Real [2,3])" + outputs:     "the model's are [1,2,3], [1,4]",
		"(declare-input A Real [10])" + outputs:                                 "inputs are A [10], but",

		"(declare-input A Real [2,3]) (declare-input B Real [4]) (declare-output C Real [3])": "outputs are C [3], but",
	} {
		p, err := Read(t.Context(), version+"(declare-network f "+body+")", 10, 3)
		require.NoError(t, err, body)
		assert.NoError(t, p.CheckShapes(nil, nil))
		if err := p.CheckShapes([][]int{{1, 2, 3}, {1, 4}}, [][]int{{1, 2}, {1, 1}}); want == "" {
			assert.NoError(t, err, body)
		} else {
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestFaultsAreNamedAndPlaced(t *testing.T) {
	network := func(body string) string { return version + "(declare-network f " + body + ")" }
	for text, want := range map[string]string{
		"":                          "number 0 and 0, but the network's number 2 and 1",
		"(declare-const X_2 Real)":  "1:16: there is no X_2: the network's last input is X_1",
		"(declare-const X_01 Real)": "1:16: expected an input X_0",
		"(declare-const X_0 Int)":   "1:20: expected the type Real",
		declarations + "(declare-const Y_0 Real)":     `4:16: "Y_0" is declared twice`,
		declarations + "(assert (<= Y_1 0))":          `4:13: "Y_1" is neither a number nor a declared variable`,
		declarations + "\r\n\r(assert (or (<= Y_0 0)": "6:9: this bracket is never closed",
		declarations + "(assert (<= Y_0 0)))":         `4:20: expected a command in brackets, such as (assert ...), not ")"`,
		declarations + "(assert (<= Y_0 0) false)":    `4:20: expected ")", not "false"`,
		declarations + "(assert (<= Y_0))":            "4:16: expected a number or a variable",
		declarations + "(assert (or))":                "4:12: expected a condition",
		declarations + "(assert (<= Y_0 1,5))":        "4:18: expected a number or a variable",
		declarations + "(assert (<= Y_0 0x10))":       `4:17: "0x10" is not a number`,
		declarations + "(assert (!= Y_0 1 2))":        `4:19: expected ")"`,
		declarations + "(assert (<= (/ 1 Y_0) 0))":    "4:14: a divisor must be a constant other than 0",
		declarations + "(assert (<= (abs Y_0) 0))":    "4:14: expected +, -, * or /",
		declarations + "(check-sat)(assert false)":    "4:13: the question has been asked",
		declarations + "(assert (<= X_0 1))":          "X_0 has no lower bound",
		square + "(assert (>= X_1 2))":                "X_1 must be at least 2 and at most 1: no input meets",
		square + "(assert (< Y_0 Y_0))":               "false as it stands",

		"(vnnlib-version <3.0>)":                                  "1:17: expected a version",
		tensors + "(assert (<= X[0,2] 0))":                        `3:13: "X" has the shape [1,2], and no element [0,2]`,
		tensors + "(assert (<= X[1] 0))":                          "no element [1]",
		tensors + "(declare-network g)":                           "3:2: only one network",
		network("(declare-input X int32 [2])"):                    "2:37: expected real or a floating-point type",
		network("(declare-input X Real [2] initialized)"):         "cannot take its value from the network",
		network("(declare-input X Real [4294967296,4294967296])"): "has more inputs than the network",
		network(`(declare-hidden H Real [2] "h")`):                "a hidden node cannot be named",

		declarations + "(assert " + strings.Repeat("(not ", MaxDepth):               "past the limit of 1000 levels",
		declarations + "(assert (< 0 (* " + strings.Repeat("1e9999 ", 1000) + ")))": "too many or too long",
		declarations + "(assert (< 0 (* " + strings.Repeat("X_0 ", MaxProducts+2):   "more products",
	} {
		p, err := Read(t.Context(), text, 2, 1)
		if err == nil {
			_, err = p.Cases()
		}
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyOneDisjunctionIsSpread(t *testing.T) {
	either := "(assert (or (<= X_0 0.25) (and (>= X_0 0.75) (<= Y_0 0))))\n"
	p, err := Read(t.Context(), square+strings.Repeat(either, 100)+`(assert (or (>= X_1 2)
		(and (<= X_1 0.5) (<= Y_0 1)) (and (<= X_1 0.5) (>= Y_0 2)) (>= X_1 0.7)))`, 2, 1)
	require.NoError(t, err)
	d, err := p.Cases()
	require.NoError(t, err)
	require.Len(t, d.Cases, 2)
	assert.Equal(t, 1, d.Empty)
	assert.Equal(t, "[0,0.5]", d.Cases[0].Sides[1].String())
	assert.Equal(t, "[0.7,1]", d.Cases[1].Sides[1].String())
}

func FuzzRead(f *testing.F) {
	f.Add(square + "(assert (or (and (<= X_0 0.5) (< (* -1.5 Y_0) (- X_1 1e-3))) (not (= (/ Y_0 2) (* X_0 X_1)))))")
	f.Add(tensors + "(assert (<= 0 X[0,0] X[0,1] 1)) (assert (>= X[0,1] 0)) (assert (<= X[0,0] 1)) (assert (!= Y 0))")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Read(t.Context(), text, 2, 1)
		if err != nil {
			return
		}
		require.NotEmpty(t, p.Text(p.Unsafe, 50))
		if d, err := p.Cases(); err == nil {
			for _, c := range d.Cases {
				require.True(t, c.Sides[0].Contains(*c.Sides[0].Lo) && d.Hull[0].Contains(*c.Sides[0].Lo))
				require.False(t, c.Region.Is(false) || c.Unsafe.Is(false))
			}
		}
	})
}

func TestTheBoxHoldsEveryInputThatMayBeUnsafe(t *testing.T) {
	for assertion, want := range map[string]string{
		"(<= (* 4 X_0) 3)":   "[0,0.75]",
		"(<= (* -4 X_0) -3)": "[0.75,1]",
		"(or (<= X_0 0.25) (<= Y_0 0))) (assert (or (<= X_1 0.1) (<= 0.2 X_1 0.3) (>= X_1 0.4))": "[0,1]",
	} {
		p, err := Read(t.Context(), square+"(assert (<= Y_0 1)) (assert "+assertion+")", 2, 1)
		require.NoError(t, err)
		d, err := p.Cases()
		require.NoError(t, err)
		assert.Equal(t, want, d.Hull[0].String(), assertion)
	}
}
