package optimize

import (
	"os"
	"strconv"
)

// Env is temporary.
func Env(name string, d float64) float64 {
	if x, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return x
	}
	return d
}
