package exact_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/exact"
)

func TestPiecewise(t *testing.T) {
	f, ok := exact.Piecewise(t.Context(), nettest.Target(t, "min(abs(x-1)/2,3)+relu(x-9)", 1))
	require.True(t, ok)
	assert.Equal(t, 5, f.Pieces())
	for x, want := range map[int64]string{-100: "3", 0: "1/2", 1: "0", 8: "3", 100: "94"} {
		assert.Equal(t, want, f.At(big.NewRat(x, 1)).RatString(), x)
	}
	for text, inputs := range map[string]int{"x^2": 1, "pi*x": 1, "x/(x-x)": 1, "0*log(x)": 1, "x;x": 1, "x": 2} {
		_, ok := exact.Piecewise(t.Context(), nettest.Target(t, text, inputs))
		assert.False(t, ok, text)
	}
}
