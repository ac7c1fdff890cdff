package graph

import "fmt"

// Source is what a file says about how it computes, beyond the function that it defines. It is
// zero for JSON, which neither holds nor writes it.
type Source struct {
	// Type is the least precise floating-point type in which the file computes, such as "float16".
	Type string
	// Uncovered, if not empty, says why the layers as float32 runs them do not stand for the file.
	Uncovered string
	// Roundings, if not zero, says that a runtime computes some constants in float32, and that each
	// is then off by at most that many times 2^-24 of itself. None of those is a float32.
	Roundings int
	// InputShapes and OutputShapes are those of its tensors, in order, for one sample of a batch.
	InputShapes, OutputShapes [][]int
}

// Float32Error returns nil if an allowance for float32 covers the file.
func (s Source) Float32Error() error {
	if s.Uncovered == "" {
		return nil
	}
	return fmt.Errorf("no allowance for float32 covers the file: %s", s.Uncovered)
}
