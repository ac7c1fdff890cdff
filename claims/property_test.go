package claims_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestCounterexamplesFailInFloat32Too(t *testing.T) {
	net := graph.FromProgram(nettest.Target(t, "abs(x-0.3)+abs(y-0.7)", 2))
	distance := func(x, y float32) float32 { return max(x-0.3, 0.3-x) + max(y-0.7, 0.7-y) }
	for assertions, fails := range map[string]func(x, y float32) bool{
		"(assert (<= Y_0 3e-6))":  func(x, y float32) bool { return distance(x, y) < 3e-6 },
		"(assert (>= Y_0 1.199))": func(x, y float32) bool { return distance(x, y) > 1.199 },
		"(assert (<= 0.9 (+ X_0 X_1) 0.90001)) (assert (<= Y_0 0.2))": func(x, y float32) bool {
			sum := float64(x) + float64(y)
			return 0.9 <= sum && sum <= 0.90001 && distance(x, y) < 0.2
		},
	} {
		const header = `(declare-const X_0 Real) (declare-const X_1 Real) (declare-const Y_0 Real)
			(assert (<= 0.1 X_0 0.9)) (assert (<= 0.1 X_1 0.9))`
		source := &spec.Source{Language: spec.VNNLIB, Text: header + assertions}
		source.Networks = map[string]graph.Function{spec.Net: net}
		s, err := source.Compile(t.Context(), nil)
		require.NoError(t, err)
		result, err := claims.Prove(t.Context(), source, s, claims.Options{Threads: 1})
		require.NoError(t, err)
		require.Equal(t, certificate.Refuted, result.Verdict, assertions)

		var point [2]float32
		for i, coordinate := range result.Findings.Claims[0].Witness {
			value, _ := coordinate.Rat()
			var exact bool
			point[i], exact = value.Float32()
			require.True(t, exact && 0.1 <= float64(point[i]) && float64(point[i]) <= 0.9, coordinate)
		}
		require.True(t, fails(point[0], point[1]), fmt.Sprint(assertions, point))
	}
}

func TestSeveralCasesNeedAnInputAmongThem(t *testing.T) {
	const header = `(declare-const X_0 Real) (declare-const X_1 Real) (declare-const Y_0 Real)
		(assert (or (<= 0 X_0 1) (<= 2 X_0 3))) (assert (<= 0 X_1 1)) (assert (>= Y_0 9))`
	net := graph.FromProgram(nettest.Target(t, "x+y", 2))
	for region, want := range map[string]error{
		"(assert (>= (+ X_0 X_1) 3))":   nil, // the centre of the second box
		"(assert (>= (+ X_0 X_1) 3.9))": nil, // a corner of it
		"(assert (>= (+ X_0 X_1) 4.1))": claims.ErrEmptyDomain,
	} {
		source := &spec.Source{Language: spec.VNNLIB, Text: header + region}
		source.Networks = map[string]graph.Function{spec.Net: net}
		s, err := source.Compile(t.Context(), nil)
		require.NoError(t, err)
		result, err := claims.Prove(t.Context(), source, s, claims.Options{Threads: 1})
		require.ErrorIs(t, err, want, region)
		if want == nil {
			require.Equal(t, certificate.Proved, result.Verdict, region)
		}
	}
}
