package onnx

import (
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/network"
)

// shape holds the dimensions of a tensor, whose elements are in row-major order.
type shape []int

const maxRank = 32

func newShape(dims []int64) (shape, error) {
	if len(dims) > maxRank {
		return nil, fmt.Errorf("the shape exceeds the limit of %d dimensions; use fewer", maxRank)
	}
	size := int64(1)
	for _, d := range dims {
		if d < 0 {
			return nil, fmt.Errorf("the shape %v has a negative size; export the model again", dims)
		}
		if size *= max(d, 1); d > network.MaxWeights || size > network.MaxWeights {
			return nil, errTooLarge
		}
	}
	return converted[int](dims), nil
}

func (s shape) size() int {
	size := 1
	for _, d := range s {
		size *= d
	}
	return size
}

// fromEnd returns the size of the last dimension but k, or 1 if there is none.
func (s shape) fromEnd(k int) int {
	if k >= len(s) {
		return 1
	}
	return s[len(s)-1-k]
}

func ones(rank int) shape { return slices.Repeat(shape{1}, max(rank, 0)) }

// strides returns how far apart the elements along each axis lie.
func (s shape) strides() []int {
	strides := make([]int, len(s))
	for i := range s {
		strides[i] = s[i+1:].size()
	}
	return strides
}

// gather returns the tensor of shape s whose axes step through data by these strides.
func (s shape) gather(data []float64, strides []int) []float64 {
	out, index, at := make([]float64, s.size()), make([]int, len(s)), 0
	for i := range out {
		out[i] = data[at]
		for axis := len(s) - 1; axis >= 0; axis-- {
			at += strides[axis]
			if index[axis]++; index[axis] < s[axis] {
				break
			}
			at -= strides[axis] * s[axis]
			index[axis] = 0
		}
	}
	return out
}

// alignedAt returns the constant c, reshaped so that its first axis broadcasts along that axis of x.
func (c value) alignedAt(x value, axis int) value {
	c.shape = slices.Concat(c.shape, ones(len(x.shape)-axis-len(c.shape)))
	return c
}

// broadcast spreads the constant c over the stage x. It returns one finite number for each
// neuron, and x in the rank of the result.
func (r *reader) broadcast(c, x value) ([]float64, value, error) {
	x.shape = slices.Concat(ones(len(c.shape)-len(x.shape)), x.shape)
	padded := slices.Concat(ones(len(x.shape)-len(c.shape)), c.shape)
	strides := padded.strides()
	for axis, d := range padded {
		if d == 1 {
			strides[axis] = 0
		} else if d != x.shape[axis] {
			return nil, x, fmt.Errorf("a constant of shape %v does not broadcast to the shape %v; export the model again", c.shape, x.shape)
		}
	}
	if err := r.spend(x.shape.size()); err != nil {
		return nil, x, err
	}
	all, size := x.shape.gather(c.data, strides), x.stage.size
	if !slices.Equal(all[size:], all[:len(all)-size]) {
		return nil, x, errSeveralRows
	}
	return all[:size], x, checkFinite(c.data)
}

func checkFinite(data []float64) error {
	for _, x := range data {
		if !isFinite(x) {
			return fmt.Errorf("one of its constants is %v; export a model with finite numbers", x)
		}
	}
	return nil
}
