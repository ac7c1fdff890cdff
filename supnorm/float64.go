package supnorm

import (
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// PortableFloat64 returns float64 arithmetic that runs no assembly, for the Float64 option of a check.
func PortableFloat64() taylor.Arithmetic[float64] { return vector.New(vector.Portable) }
