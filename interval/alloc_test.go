//go:build !race

// The race detector makes sync.Pool drop items.

package interval

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHotOperationsDoNotAllocate(t *testing.T) {
	for _, prec := range []uint{128, 256, 1024} {
		z, x, across := New(prec), decimal(t, prec, "7/3"), span(-1, 2)
		far := New(prec).Scale2(x, -1e8)
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			z.Add(x, far).Add(z, z).Sub(x, z).Mul(z, x).Mul(z, z).Mul(z, across).Mul(z, across)
			z.Exp(x).Log(z).Expm1(z).Log1p(z)
		}), prec)
	}
}
