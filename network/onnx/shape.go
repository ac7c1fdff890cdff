package onnx

import (
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/network"
)

// shape holds the dimensions of a tensor, whose elements are in row-major order.
type shape []int

const (
	maxRank = 32
	// maxElements is as many float32 as a file can hold. Most may be zeros, which are not weights.
	maxElements = network.MaxFileBytes / 4
)

func newShape(dims []int64) (shape, error) {
	if len(dims) > maxRank {
		return nil, fmt.Errorf("the shape exceeds the limit of %d dimensions; use fewer", maxRank)
	}
	size := int64(1)
	for _, d := range dims {
		if d < 0 {
			return nil, fmt.Errorf("the shape %v has a negative size; export the model again", dims)
		}
		if size *= max(d, 1); d > maxElements || size > maxElements {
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

// with returns s with one dimension changed.
func (s shape) with(axis, size int) shape {
	s = slices.Clone(s)
	s[axis] = size
	return s
}

func ones(rank int) shape { return slices.Repeat(shape{1}, max(rank, 0)) }

// padded returns s with ones before it, to have at least that rank.
func (s shape) padded(rank int) shape { return slices.Concat(ones(rank-len(s)), s) }

// strides returns how far apart the elements along each axis lie.
func (s shape) strides() []int {
	strides := make([]int, len(s))
	for i := range s {
		strides[i] = s[i+1:].size()
	}
	return strides
}

// axis counts a negative axis from the end.
func (s shape) axis(given int64) int {
	if given < -int64(len(s)) || given >= int64(len(s)) {
		refuse("axis %d is out of range; export the model again", given)
	}
	return (int(given) + len(s)) % len(s)
}

// marked tells for each axis whether it is among those given.
func (s shape) marked(axes []int64) []bool {
	marked := make([]bool, len(s))
	for _, given := range axes {
		axis := s.axis(given)
		if marked[axis] {
			refuse("axis %d is given twice; export the model again", axis)
		}
		marked[axis] = true
	}
	return marked
}

// commonShape returns the shape to which all of these broadcast, as in NumPy.
func commonShape(shapes ...shape) (common shape) {
	for _, s := range shapes {
		common = common.padded(len(s))
		for axis, d := range s.padded(len(common)) {
			if common[axis] == 1 {
				common[axis] = d
			} else if d != 1 && d != common[axis] {
				refuse("a tensor of shape %v does not broadcast to the shape %v; export the model again", s, common)
			}
		}
	}
	return must(newShape(converted[int64](common)))
}

// strided returns the tensor of shape s whose axes step through v by these strides, from start.
func (r *reader) strided(v value, s shape, strides []int, start int) value {
	index, next := make([]int, len(s)), start
	return r.picked(v, s, func(int) int {
		at := next
		for axis := len(s) - 1; axis >= 0; axis-- {
			next += strides[axis]
			if index[axis]++; index[axis] < s[axis] {
				break
			}
			next -= strides[axis] * s[axis]
			index[axis] = 0
		}
		return at
	})
}

// expanded broadcasts v to the shape s, which stays as it is but for leading ones.
func (r *reader) expanded(v value, s shape) value {
	common := commonShape(s, v.shape)
	if !slices.Equal(common, s.padded(len(common))) {
		refuse("a tensor of shape %v does not broadcast to the shape %v; export the model again", v.shape, s)
	}
	if v.shape.size() == s.size() {
		return v.withShape(s)
	}
	own := v.shape.padded(len(common))
	strides := own.strides()
	for axis, d := range own {
		if d == 1 {
			strides[axis] = 0
		}
	}
	return r.strided(v, common, strides, 0).withShape(s)
}

// broadcast gives two tensors their common shape.
func (r *reader) broadcast(a, b value) (value, value) {
	common := commonShape(a.shape, b.shape)
	return r.expanded(a, common), r.expanded(b, common)
}

// alignedAt reshapes c so that its first axis broadcasts along that axis of x.
func (c value) alignedAt(x value, axis int) value {
	return c.withShape(slices.Concat(c.shape, ones(len(x.shape)-axis-len(c.shape))))
}

// permuted returns the tensor whose k-th axis is axis order[k] of v.
func (r *reader) permuted(v value, order []int) value {
	s := mapped(order, func(axis int) int { return v.shape[axis] })
	if slices.IsSorted(slices.DeleteFunc(slices.Clone(order), func(axis int) bool { return v.shape[axis] == 1 })) {
		return v.withShape(s)
	}
	return r.strided(v, s, mapped(order, func(axis int) int { return v.shape[axis+1:].size() }), 0)
}

// transposedIf swaps the last two axes of v, if so told.
func (r *reader) transposedIf(swap bool, v value) value {
	if !swap {
		return v
	}
	order := pickedAxes(make([]bool, len(v.shape)), false)
	slices.Reverse(order[len(order)-2:])
	return r.permuted(v, order)
}

// pickedAxes lists the axes that have that mark.
func pickedAxes(marked []bool, mark bool) (axes []int) {
	for axis := range marked {
		if marked[axis] == mark {
			axes = append(axes, axis)
		}
	}
	return axes
}
