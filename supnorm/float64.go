package supnorm

import (
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
	"github.com/minwidth/minwidth/taylor"
)

// PortableFloat64 returns the arithmetics of float64 that run no assembly, for the Float64 option of a check.
func PortableFloat64() *certificate.Floats {
	return certificate.NewFloats(
		func() taylor.Arithmetic[float64] { return vector.New(vector.Portable) },
		func() taylor.Arithmetic[doubledouble.Number] { return doubledouble.New(vector.Portable) },
	)
}
