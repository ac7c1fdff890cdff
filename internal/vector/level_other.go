//go:build !amd64

package vector

// Best returns the fastest level that this processor runs.
func Best() Level { return Portable }

func (Level) kernels() kernels { return portable }
