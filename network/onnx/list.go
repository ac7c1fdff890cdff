package onnx

import "slices"

type numeric interface {
	int | int64 | float32 | float64
}

func converted[To, From numeric](list []From) []To {
	return mapped(list, func(x From) To { return To(x) })
}

func mapped[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, x := range list {
		out[i] = f(x)
	}
	return out
}

func repeated[T any](x T, times int) []T { return slices.Repeat([]T{x}, times) }

func count[T comparable](list []T, x T) (count int) {
	for _, y := range list {
		if y == x {
			count++
		}
	}
	return count
}

func all[T comparable](list []T, x T) bool { return count(list, x) == len(list) }

func choose[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
