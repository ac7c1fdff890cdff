package taylor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

func TestAPointAtAKinkIsNeverCalledOffIt(t *testing.T) {
	// Each has a kink where z = 3x-1 is 0, and so at a point that float64 does not hold.
	for name, kinked := range map[string]func(b *graph.Builder, z graph.ID) graph.ID{
		"relu": func(b *graph.Builder, z graph.ID) graph.ID { return b.Apply(z, activation.Of(activation.ReLU)) },
		"max": func(b *graph.Builder, z graph.ID) graph.ID {
			return b.Arithmetic(expr.OpMax, z, b.Arithmetic(expr.OpNeg, z))
		},
		"softplus switch": func(b *graph.Builder, z graph.ID) graph.ID {
			softplus, err := activation.Parse("softplus:1")
			require.NoError(t, err)
			return b.Choose(z, z, b.Apply(z, softplus))
		},
	} {
		b := graph.NewBuilder(1)
		z := b.Affine(0, graph.Dense(1, 1, []expr.Const{expr.FromInt(3)}), []expr.Const{expr.FromInt(-1)})
		slope, err := b.Derivative(0, graph.Entry{Node: kinked(b, z)})
		require.NoError(t, err)
		arithmetic := vector.New(vector.Best())
		compiled := taylor.Compile(arithmetic, &graph.Problem{Graph: b.Finish(slope...)})
		for text, off := range map[string]bool{"1/3": false, "0.333333": true, "0.333334": true} {
			x, err := expr.ParseConst(text)
			require.NoError(t, err)
			e := taylor.NewEncloser(arithmetic, compiled, []expr.Side{{Lo: &x, Hi: &x}}, 0)
			_, certain := e.EvaluateOffKinks(taylor.Cells[float64]{Lanes: arithmetic.Block()})
			assert.Equal(t, off, certain, "%s at %s", name, text)
		}
	}
}
