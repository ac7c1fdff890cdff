package onnx

import "slices"

// These operators pick, repeat and join entries.

// position counts a negative index from the end.
func position(index int64, size int) int {
	if index < -int64(size) || index >= int64(size) {
		refuse("an index is out of range; export the model again")
	}
	return (int(index) + size) % size
}

// taken returns x with one axis of that length, whose k-th slice is slice at(k) of x.
func (r *reader) taken(x value, axis, length int, at func(k int) int) value {
	size, inner := x.shape[axis], x.shape[axis+1:].size()
	return r.picked(x, x.shape.with(axis, length), func(i int) int {
		return (i/inner/length*size+at(i/inner%length))*inner + i%inner
	})
}

func (n *node) gather() value {
	x, indices := n.operands[0], n.integers(n.operands[1])
	axis := x.shape.axis(n.int("axis", 0))
	y := n.taken(x, axis, len(indices), func(k int) int { return position(indices[k], x.shape[axis]) })
	return y.reshaped(converted[int64](slices.Concat(x.shape[:axis], n.operands[1].shape, x.shape[axis+1:])))
}

// arrayFeatureExtractor reads scikit-learn's choice of columns.
func (n *node) arrayFeatureExtractor() value {
	x, indices := n.operands[0], n.integers(n.operands[1])
	x.shape = x.shape.padded(2)
	last := len(x.shape) - 1
	return n.taken(x, last, len(indices), func(k int) int { return position(indices[k], x.shape[last]) })
}

// elementPlaces returns where in x the indices of GatherElements or ScatterElements point.
func (n *node) elementPlaces(x, indices value) []int {
	axis, strides, list := x.shape.axis(n.int("axis", 0)), x.shape.strides(), n.integers(indices)
	if len(indices.shape) != len(x.shape) {
		refuse("its indices do not have the rank of its data; export the model again")
	}
	places := make([]int, len(list))
	for i := range places {
		rest := i
		for k, d := range slices.Backward(indices.shape) {
			places[i] += strides[k] * position(choose(k == axis, list[i], int64(rest%d)), x.shape[k])
			rest /= d
		}
	}
	return places
}

func (n *node) gatherElements() value {
	x, indices := n.operands[0], n.operands[1]
	places := n.elementPlaces(x, indices)
	return n.picked(x, indices.shape, func(i int) int { return places[i] })
}

// slicePlaces returns the shape of the slices of x that the index tuples of GatherND or ScatterND
// point to, and where in x each of their elements lies.
func (n *node) slicePlaces(x, indices value) (shape, []int) {
	depth, list := indices.shape.fromEnd(0), n.integers(indices)
	if len(indices.shape) == 0 || depth < 1 || depth > len(x.shape) || n.int("batch_dims", 0) != 0 {
		refuse("its indices do not fit its data, or it has batch_dims; export the model without it")
	}
	s := must(newShape(converted[int64](slices.Concat(indices.shape[:len(indices.shape)-1], x.shape[depth:]))))
	n.spend(s.size())
	var places []int
	for tuple := range slices.Chunk(list, depth) {
		start, size := 0, x.shape[depth:].size()
		for axis, index := range tuple {
			start = start*x.shape[axis] + position(index, x.shape[axis])
		}
		for i := range size {
			places = append(places, start*size+i)
		}
	}
	return s, places
}

func (n *node) gatherND() value {
	s, places := n.slicePlaces(n.operands[0], n.operands[1])
	return n.picked(n.operands[0], s, func(i int) int { return places[i] })
}

func (n *node) scatterND() value { return n.scattered(n.slicePlaces(n.operands[0], n.operands[1])) }

func (n *node) scatterElements() value {
	return n.scattered(n.operands[1].shape, n.elementPlaces(n.operands[0], n.operands[1]))
}

// scattered returns the first operand, with the third, of shape s, assigned to these places.
func (n *node) scattered(s shape, places []int) value {
	x, updates := n.operands[0], n.operands[2]
	if !slices.Equal(s, updates.shape) || n.text("reduction", "none") != "none" {
		refuse("its updates do not fit its indices, or it has a reduction; export the model without it")
	}
	assigned := map[int]int{}
	n.spend(entryCost * len(places))
	for k, place := range places {
		assigned[place] = x.shape.size() + k
	}
	if len(assigned) < len(places) {
		refuse("it assigns to one place twice, and ONNX leaves open which prevails; export the model without it")
	}
	return n.picked(n.joined(x, updates), x.shape, func(i int) int { return max(i, assigned[i]) })
}

func (n *node) slice() value {
	x := n.operands[0]
	starts, ends := n.intsOrOperand("starts", 1), n.intsOrOperand("ends", 2)
	axes, steps := n.intsOrOperand("axes", 3), n.integers(n.operands[4])
	if len(axes) == 0 {
		axes = converted[int64](pickedAxes(make([]bool, len(starts)), false))
	}
	if len(steps) == 0 {
		steps = repeated(int64(1), len(starts))
	}
	if !all([]int{len(ends), len(axes), len(steps)}, len(starts)) || slices.Contains(steps, 0) {
		refuse("its starts, ends, axes and steps do not agree; export the model again")
	}
	x.shape.marked(axes)
	for k, given := range axes {
		axis := x.shape.axis(given)
		start, length := sliceOf(int64(x.shape[axis]), starts[k], ends[k], steps[k])
		x = n.taken(x, axis, int(length), func(i int) int { return int(start + int64(i)*steps[k]) })
	}
	return x
}

// sliceOf returns the first index and the length of a slice, whose ends are clamped to the axis.
func sliceOf(size, start, end, step int64) (first, length int64) {
	if start < 0 {
		start += size
	}
	if end < 0 {
		end += size
	}
	step = min(max(step, -size-1), size+1)
	if step > 0 {
		start, end = min(max(start, 0), size), min(max(end, 0), size)
		return start, max(end-start+step-1, 0) / step
	}
	start, end = min(max(start, 0), size-1), min(max(end, -1), size-1)
	return start, max(start-end-step-1, 0) / -step
}

func (n *node) split() value {
	x, lengths := n.operands[0], n.intsOrOperand("split", 1)
	axis := x.shape.axis(n.int("axis", 0))
	size, parts := int64(x.shape[axis]), int64(len(n.GetOutput()))
	if len(lengths) == 0 { // The last part may be shorter.
		each := (size + parts - 1) / parts
		lengths = append(repeated(each, int(parts-1)), size-each*(parts-1))
	}
	var results []value
	start := int64(0)
	for _, length := range lengths {
		if length < 0 || length > size-start {
			break
		}
		results = append(results, n.taken(x, axis, int(length), func(k int) int { return int(start) + k }))
		start += length
	}
	if start != size || !all([]int64{int64(len(results)), int64(len(lengths)), n.int("num_outputs", parts)}, parts) {
		refuse("its parts do not make up the axis; export the model again")
	}
	return n.several(results...)
}

func (n *node) concat() value { return n.concatenated(n.int("axis", 1), n.operands...) }

func (n *node) concatenated(given int64, parts ...value) value {
	first := parts[0].shape
	axis := first.axis(given)
	// With that axis first, the parts follow one another.
	order := pickedAxes(make([]bool, len(first)), false)
	order[0], order[axis] = axis, 0
	total := 0
	moved := mapped(parts, func(part value) value {
		if len(part.shape) != len(first) || !slices.Equal(part.shape.with(axis, 0), first.with(axis, 0)) {
			refuse("the shapes %v and %v cannot be joined; export the model again", first, part.shape)
		}
		total += part.shape[axis]
		return n.permuted(part, order)
	})
	return n.permuted(n.joined(moved...).reshaped(converted[int64](moved[0].shape.with(0, total))), order)
}

func (n *node) tile() value {
	x, repeats := n.operands[0], must(newShape(n.integers(n.operands[1])))
	if len(repeats) != len(x.shape) {
		refuse("it needs a count for each axis; export the model again")
	}
	for axis, size := range x.shape {
		x = n.taken(x, axis, size*repeats[axis], func(k int) int { return k % size })
	}
	return x
}

// pad reads the constant mode. A negative amount removes entries.
func (n *node) pad() value {
	x, pads, filler := n.operands[0], n.intsOrOperand("pads", 1), n.operands[2]
	if mode := n.text("mode", "constant"); mode != "constant" {
		refuse("the mode %q is not supported; export the model with constant padding", mode)
	}
	if filler.isAbsent() {
		filler = x.scalar(n.float("value", 0))
	}
	axes := n.integers(n.operands[3])
	if n.operands[3].isAbsent() {
		axes = converted[int64](pickedAxes(make([]bool, len(x.shape)), false))
	}
	if x.shape.marked(axes); len(pads) != 2*len(axes) {
		refuse("it needs two amounts for each axis; export the model again")
	}
	for k, given := range axes {
		axis := x.shape.axis(given)
		size, before := x.shape[axis], pads[k]
		length := must(newShape([]int64{before + int64(size) + pads[len(axes)+k]}))[0]
		x = n.concatenated(given, x, n.expanded(filler.reshaped(nil), x.shape.with(axis, 1)))
		x = n.taken(x, axis, length, func(i int) int {
			source := int64(i) - before
			return choose(source < 0 || source >= int64(size), size, int(source))
		})
	}
	return x
}

// trilu keeps the upper or the lower triangle of each matrix, from the k-th diagonal on.
func (n *node) trilu() value {
	x, k := n.operands[0], append(n.integers(n.operands[1]), 0)[0]
	rows, columns := x.shape.matrix(false)
	upper := n.int("upper", 1) != 0
	return n.picked(n.joined(x, x.scalar(0)), x.shape, func(i int) int {
		diagonal := int64(i%columns - i/columns%rows)
		return choose(diagonal == k || diagonal > k == upper, i, x.shape.size())
	})
}
