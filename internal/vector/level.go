package vector

// Level is an instruction set for which there are kernels.
type Level int

// The levels, slowest first.
const (
	Portable Level = iota
	AVX2
	AVX512
)

func (l Level) String() string {
	return [...]string{Portable: "portable", AVX2: "AVX2", AVX512: "AVX-512"}[l]
}

// Available returns the levels that this processor runs, slowest first.
func Available() []Level {
	return []Level{Portable, AVX2, AVX512}[:Best()+1]
}
