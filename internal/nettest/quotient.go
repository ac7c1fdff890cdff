package nettest

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// Point returns the exact point with these coordinates.
func Point(coordinates []float64) (point []expr.Const) {
	for _, x := range coordinates {
		point = append(point, expr.FromFloat64(x))
	}
	return point
}

// Quotients returns the derivatives of g's outputs by some inputs in turn, as central difference quotients
// with steps of 2^-64. It only evaluates g, and so is an oracle for differentiation.
func Quotients(t testing.TB, g *graph.Graph, point []float64, inputs ...int) (values []float64) {
	const prec, stepBits = 320, 64
	var quotients func(box []*interval.Interval, inputs []int) []*interval.Interval
	quotients = func(box []*interval.Interval, inputs []int) []*interval.Interval {
		if len(inputs) == 0 {
			return g.Enclose(box, prec)
		}
		moved := func(direction int64) []*interval.Interval {
			near, step := slices.Clone(box), interval.New(prec).SetInt64(direction)
			near[inputs[0]] = step.Add(step.Scale2(step, -stepBits-1), box[inputs[0]])
			return quotients(near, inputs[1:])
		}
		above, below := moved(+1), moved(-1)
		for k := range above {
			difference := interval.New(prec).Sub(above[k], below[k])
			above[k] = difference.Scale2(difference, stepBits)
		}
		return above
	}
	box := make([]*interval.Interval, len(point))
	for i, x := range point {
		box[i] = interval.New(prec).SetFloat64(x)
	}
	for _, quotient := range quotients(box, inputs) {
		require.True(t, quotient.Defined())
		x, _ := quotient.Hi().Float64()
		values = append(values, x)
	}
	return values
}

// RandomTable draws a table with an uneven grid that covers [-1,1] in each argument.
func RandomTable(t testing.TB, random *rand.Rand, rows, columns int) *expr.Table {
	grid := func(lines int) (values []*big.Rat) {
		for i := 0; i < lines && lines > 1; i++ {
			jitter := int64(random.IntN(7) * min(i, lines-1-i, 1))
			values = append(values, big.NewRat(int64(14*i-7*(lines-1))+jitter, int64(7*(lines-1))))
		}
		return values
	}
	entries := make([]*big.Rat, rows*columns)
	for i := range entries {
		entries[i] = big.NewRat(int64(random.IntN(201)-100), 100)
	}
	table, err := expr.NewTable("random", grid(rows), grid(columns), entries)
	require.NoError(t, err)
	return table
}
