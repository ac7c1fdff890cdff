package doubledouble

// block is the number of lanes that kernels process together.
const block = 8

// kernels holds the routines of one level.
type kernels struct {
	add, sub, mul, addUp, subUp, subDown, absMulUp func(dst, a, b []Number)
	mulAdd, absMulAddUp                            func(dst, a, b, c []Number)
}

var portable = kernels{
	add: binary(add), sub: binary(sub), mul: binary(mul), mulAdd: ternary(mulAdd),
	addUp: binary(addUp), subUp: binary(subUp), subDown: binary(subDown),
	absMulUp: binary(absMulUp), absMulAddUp: ternary(absMulAddUp),
}

// blockAt returns the lanes of an operand, which may repeat, for the block of the result that starts at i.
func blockAt(a []Number, i int) *[block]Number { return (*[block]Number)(a[min(i, len(a)-block):]) }

func binary(f func(a, b Number) Number) func(dst, a, b []Number) {
	return func(dst, a, b []Number) {
		for i := 0; i < len(dst); i += block {
			z, x, y := blockAt(dst, i), blockAt(a, i), blockAt(b, i)
			for k := range z {
				z[k] = f(x[k], y[k])
			}
		}
	}
}

func ternary(f func(a, b, c Number) Number) func(dst, a, b, c []Number) {
	return func(dst, a, b, c []Number) {
		for i := 0; i < len(dst); i += block {
			z, x, y, w := blockAt(dst, i), blockAt(a, i), blockAt(b, i), blockAt(c, i)
			for k := range z {
				z[k] = f(x[k], y[k], w[k])
			}
		}
	}
}

// repeat returns an operand that has x in every lane.
func repeat(x Number) [block]Number { return [block]Number{x, x, x, x, x, x, x, x} }

var one, two = repeat(Number{Hi: 1}), repeat(Number{Hi: 2})
