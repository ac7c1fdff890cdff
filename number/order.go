package number

// Ordered is a number that can be compared with others of its type, such as *big.Rat or *big.Float.
type Ordered[T any] interface{ Cmp(T) int }

// Max returns the greater of x and y, or x if they are equal. It makes no copy.
func Max[T Ordered[T]](x, y T) T {
	if x.Cmp(y) < 0 {
		return y
	}
	return x
}

// Min returns the lesser of x and y, or x if they are equal. It makes no copy.
func Min[T Ordered[T]](x, y T) T {
	if x.Cmp(y) > 0 {
		return y
	}
	return x
}
