package dense

import "github.com/minwidth/minwidth/internal/vector"

// New returns the kernels of a level, which must be among those available.
func New(level vector.Level) *Kernels {
	return [...]*Kernels{
		vector.Portable: &portable,
		vector.AVX2:     {dots4x4AVX2, dots4x1AVX2, exponentialAVX2},
		vector.AVX512:   {dots4x4AVX512, dots4x1AVX512, exponentialAVX512},
	}[level]
}
