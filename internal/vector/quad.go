package vector

// quad is half a block. The compiler keeps a struct of four fields in registers, which it
// does not do for an array.
type quad struct{ a, b, c, d float64 }

func lowHalf(x *[block]float64) quad  { return quad{x[0], x[1], x[2], x[3]} }
func highHalf(x *[block]float64) quad { return quad{x[4], x[5], x[6], x[7]} }

// mulAdd returns x*y+z.
func (x quad) mulAdd(y, z quad) quad {
	return quad{x.a*y.a + z.a, x.b*y.b + z.b, x.c*y.c + z.c, x.d*y.d + z.d}
}

func store(dst []float64, low, high quad) {
	x := (*[block]float64)(dst)
	x[0], x[1], x[2], x[3] = low.a, low.b, low.c, low.d
	x[4], x[5], x[6], x[7] = high.a, high.b, high.c, high.d
}

func spread(x float64) quad { return quad{x, x, x, x} }

func (x quad) mul(y quad) quad { return quad{x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d} }
