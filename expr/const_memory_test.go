package expr

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFloatsWrittenInFullTakeNoMemory(t *testing.T) {
	for _, f := range []float64{0.1, -1e-30, float64(float32(0.3)), 0x1p-1022, math.Pi} {
		want := new(big.Rat).SetFloat64(f)
		for _, text := range []string{want.RatString(), want.FloatString(1100)} {
			c, err := ParseConst(text)
			require.NoError(t, err)
			require.Nil(t, c.long)
			got, _ := c.Rat()
			require.Zero(t, want.Cmp(got))
		}
	}
}
