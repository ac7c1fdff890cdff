package vector

// Exceeding appends the lanes in which a ≤ b fails.
func (*Arithmetic) Exceeding(lanes []int32, a, b []float64) []int32 {
	check1(a, b)
	mask := -1
	if len(b) == block {
		mask = block - 1
	}
	// Writing every lane, and keeping only some, leaves no branch to mispredict.
	n := len(lanes)
	lanes = append(lanes, make([]int32, len(a))...)
	for i, x := range a {
		lanes[n] = int32(i)
		if !(x <= b[i&mask]) {
			n++
		}
	}
	return lanes[:n]
}

// Gather copies the same columns from each row of src.
func (*Arithmetic) Gather(dst, src []float64, columns []int32, stride int) {
	n, start := len(columns), 0
	for ; len(dst) >= 2*n && n > 0; start += 2 * stride {
		first, second, from, next := dst[:n], dst[n:][:n], src[start:], src[start+stride:]
		for k, column := range columns {
			first[k], second[k] = from[column], next[column]
		}
		dst = dst[2*n:]
	}
	for k := range dst {
		dst[k] = src[start+int(columns[k])]
	}
}
