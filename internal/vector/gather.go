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
	// Four rows at a time share the loads of the columns, and their checks.
	for ; len(dst) >= 4*n && n > 0; start, dst = start+4*stride, dst[4*n:] {
		d := src[start+3*stride:]
		a, b, c := src[start:][:len(d)], src[start+stride:][:len(d)], src[start+2*stride:][:len(d)]
		p, q, r, s := dst[:n], dst[n:][:n], dst[2*n:][:n], dst[3*n:][:n]
		for k, column := range columns {
			p[k], q[k], r[k], s[k] = a[column], b[column], c[column], d[column]
		}
	}
	for ; len(dst) > 0; start, dst = start+stride, dst[n:] {
		from, to := src[start:], dst[:n]
		for k, column := range columns {
			to[k] = from[column]
		}
	}
}
