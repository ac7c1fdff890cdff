package start

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/train/internal/model"
)

func newMaker(t *testing.T, name string) *Maker {
	act, err := activation.Parse(name)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(5, 6))
	var points model.Points
	for range model.Lanes {
		points.Append([]float64{2*random.Float64() - 1, 2*random.Float64() - 1}, []float64{0})
	}
	return NewMaker(act, &points[0], random)
}

func (m *Maker) outputs(net model.Net) []float64 {
	return affine(net.Layer(net.Depth), m.reaching(net, net.Depth))[0]
}

func TestFreshSignalsSurviveDepth(t *testing.T) {
	for _, name := range []string{"elu", "sigmoid", "softplus", "clip:20,50", "leakyrelu:0.01"} {
		m, squares := newMaker(t, name), 0.0
		for _, y := range m.outputs(m.Fresh(model.Shape{Inputs: 2, Width: 4, Depth: 60, Outputs: 1})) {
			squares += y * y
		}
		require.InDelta(t, outputSpread*outputSpread, squares/model.Lanes, 1e-9, name)
	}
}

// With no bend, the refitted layer can make up for any change.
func TestVariantsOfALinearNetworkAreTheSameFunction(t *testing.T) {
	m := newMaker(t, "identity")
	net := m.Fresh(model.Shape{Inputs: 2, Width: 4, Depth: 3, Outputs: 1})
	want := m.outputs(net)
	for _, depth := range []int{1, 2, 3, 3, 3, 3, 3, 3, 4, 6} {
		variant := m.Vary(net, depth)
		require.Equal(t, depth, variant.Depth)
		require.NotEqual(t, net.Params, variant.Params)
		require.InDeltaSlice(t, want, m.outputs(variant), 0.01)
	}
	require.Equal(t, want, m.outputs(net))
}
