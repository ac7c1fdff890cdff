package network

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
)

func TestFullRank(t *testing.T) {
	for weights, want := range map[string]Rank{
		`[[0]]`:                    RankDeficient,
		`[[0, 1], [1, 0]]`:         RankFull,
		`[[0.1, 0.2], [0.3, 0.6]]`: RankDeficient,
		`[[1, "1/3"], [3, 1.00000000000000000000001]]`:                   RankFull,
		`[[1, 2], [2, 4], [0, 1e-400]]`:                                  RankFull,
		`[[1, 2, 3], [2, 4, 6]]`:                                         RankDeficient,
		`[[1, 2, 3], [4, 5, 6], [7, 8, 9]]`:                              RankDeficient,
		`[["2^-1074", "-2^-1022"], [-3, "3*2^52"]]`:                      RankDeficient,
		`[["2^-1074", "2^-1022"], [-3, "3*2^52"]]`:                       RankFull,
		`[["sqrt(2)", 1], [1, "sqrt(3)"]]`:                               RankFull,
		`[["sqrt(2)", 1], [2, "sqrt(2)"]]`:                               RankUnknown,
		`[["pi", 1], [0, 0]]`:                                            RankDeficient,
		`[["pi", 1, 1], [1, 2, 3], [2, 4, 6]]`:                           RankDeficient,
		fmt.Sprintf(`[[%d, 0], [0, 1]]`, uint64(prime)):                  RankFull,
		fmt.Sprintf(`[[%d, 0, 0], [0, 1, 1], [0, 2, 2]]`, uint64(prime)): RankDeficient,
	} {
		bias := "[" + strings.Repeat("0, ", strings.Count(weights, "], [")) + "0]"
		assert.Equal(t, want, parse(t, document(layer(weights, bias, "relu"))).FullRank(t.Context()), weights)
	}
}

// determinant expands along the first row.
func determinant(m [][]int64, columns []int) int64 {
	if len(m) == 0 {
		return 1
	}
	sum, sign := int64(0), int64(1)
	for i, column := range columns {
		sum += sign * m[0][column] * determinant(m[1:], append(columns[:i:i], columns[i+1:]...))
		sign = -sign
	}
	return sum
}

func TestFullRankAgreesWithTheDeterminant(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		l, m := Layer{Inputs: 4, Outputs: 4}, make([][]int64, 4)
		for i := range 16 {
			x := random.Int64N(4) - 1
			l.Weights, m[i/4] = append(l.Weights, expr.FromInt(x)), append(m[i/4], x)
		}
		full := determinant(m, []int{0, 1, 2, 3}) != 0
		require.Equal(t, full, l.FullRank(t.Context()) == RankFull, m)
		require.Equal(t, full, independentExactly(t.Context(), l.rows()) == RankFull, m)
		require.Equal(t, full, independentByIntervals(t.Context(), l.rows()) == RankFull, m)
	}
}

func TestFullRankOfALargeMatrix(t *testing.T) {
	n := parse(t, dense(150, 1, "relu"))
	assert.Equal(t, RankFull, n.FullRank(t.Context()))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, RankUnknown, n.FullRank(ctx))

	l := &n.Layers[0]
	for i := range l.Outputs {
		l.Row(i)[140] = l.Row(i)[3]
	}
	assert.Equal(t, RankDeficient, n.FullRank(t.Context()))
}
