//go:build !amd64

package doubledouble

import "github.com/minwidth/minwidth/internal/vector"

func kernelsOf(vector.Level) kernels { return portable }
