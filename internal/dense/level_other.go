//go:build !amd64

package dense

import "github.com/minwidth/minwidth/internal/vector"

// New returns the kernels of a level, which must be among those available.
func New(vector.Level) *Kernels { return &portable }
