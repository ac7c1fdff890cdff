package doubledouble

import "math"

// mask takes the index of a lane of the result to that of an operand, which may repeat.
func mask(a []Number) int {
	if len(a) == block {
		return block - 1
	}
	return -1
}

// Copy implements [taylor.Arithmetic].
func (*Arithmetic) Copy(dst, a []Number) {
	check(dst, a)
	for i := 0; i < len(dst); i += len(a) {
		copy(dst[i:], a)
	}
}

// Neg implements [taylor.Arithmetic].
func (*Arithmetic) Neg(dst, a []Number) {
	check(dst, a)
	for i := range dst {
		dst[i] = neg(a[i&mask(a)])
	}
}

// Abs implements [taylor.Arithmetic].
func (*Arithmetic) Abs(dst, a []Number) {
	check(dst, a)
	for i := range dst {
		dst[i] = abs(a[i&mask(a)])
	}
}

// Max implements [taylor.Arithmetic].
func (*Arithmetic) Max(dst, a, b []Number) {
	check(dst, a, b)
	maskA, maskB := mask(a), mask(b)
	for i := range dst {
		x, y := a[i&maskA], b[i&maskB]
		if atMost(x, y) || math.IsNaN(y.Hi) {
			x = y
		}
		dst[i] = x
	}
}

// Min implements [taylor.Arithmetic].
func (*Arithmetic) Min(dst, a, b []Number) {
	check(dst, a, b)
	maskA, maskB := mask(a), mask(b)
	for i := range dst {
		x, y := a[i&maskA], b[i&maskB]
		if atMost(y, x) || math.IsNaN(y.Hi) {
			x = y
		}
		dst[i] = x
	}
}

// Select implements [taylor.Arithmetic].
func (*Arithmetic) Select(dst, a, b, then, otherwise []Number) {
	check(dst, a, b, then, otherwise)
	maskA, maskB, maskThen, maskOtherwise := mask(a), mask(b), mask(then), mask(otherwise)
	for i := range dst {
		if atMost(a[i&maskA], b[i&maskB]) {
			dst[i] = then[i&maskThen]
		} else {
			dst[i] = otherwise[i&maskOtherwise]
		}
	}
}

// AllLessEqual implements [taylor.Arithmetic].
func (*Arithmetic) AllLessEqual(a, b []Number) bool {
	maskA, maskB := mask(a), mask(b)
	for i := range max(len(a), len(b)) {
		if !atMost(a[i&maskA], b[i&maskB]) {
			return false
		}
	}
	return true
}

// Exceeding implements [taylor.Arithmetic].
func (*Arithmetic) Exceeding(lanes []int32, a, b []Number) []int32 {
	check(a, b)
	for i, x := range a {
		if !atMost(x, b[i&mask(b)]) {
			lanes = append(lanes, int32(i))
		}
	}
	return lanes
}

// Gather implements [taylor.Arithmetic].
func (*Arithmetic) Gather(dst, src []Number, columns []int32, stride int) {
	for i := range dst {
		dst[i] = src[i/len(columns)*stride+int(columns[i%len(columns)])]
	}
}
