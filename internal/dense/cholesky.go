package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Cholesky solves systems (A + shift·I) x = b for symmetric A, with A + shift·I = L Lᵀ.
type Cholesky struct {
	kernels *Kernels
	n       int
	lower   []float64 // L below its diagonal, and zero elsewhere
	inverse []float64 // the reciprocals of L's diagonal
	solved  []float64
	known   [Tile * Tile]float64 // the inner products of one tile
}

// NewCholesky returns a solver for order n, a multiple of Block.
func (k *Kernels) NewCholesky(n int) *Cholesky {
	return &Cholesky{kernels: k, n: n, lower: make([]float64, n*n), inverse: make([]float64, n), solved: make([]float64, n)}
}

// Factor reads the lower triangle of the row-major a, and reports whether a + shift·I is
// positive definite.
func (c *Cholesky) Factor(a []float64, shift float64) bool {
	n, l := c.n, c.lower
	clear(l)
	// Tile columns from left to right. The columns not yet reached are zero, so the inner
	// products may run on to the end of a block.
	for j := 0; j < n; j += Tile {
		length := RoundUp(j, Block)
		c.products(j, j, length)
		if !c.factorCorner(a, j, shift) {
			return false
		}
		d := (*[Tile]float64)(c.inverse[j:])
		l1, l2, l3 := l[(j+1)*n+j], (*[2]float64)(l[(j+2)*n+j:]), (*[3]float64)(l[(j+3)*n+j:])
		for i := j + Tile; i < n; i += Tile {
			c.products(i, j, length)
			for r := range Tile {
				at := (i+r)*n + j
				from, s, to := (*[Tile]float64)(a[at:]), (*[Tile]float64)(c.known[r*Tile:]), (*[Tile]float64)(l[at:])
				x0 := (from[0] - s[0]) * d[0]
				x1 := (from[1] - s[1] - x0*l1) * d[1]
				x2 := (from[2] - s[2] - x0*l2[0] - x1*l2[1]) * d[2]
				to[0], to[1], to[2], to[3] = x0, x1, x2, (from[3]-s[3]-x0*l3[0]-x1*l3[1]-x2*l3[2])*d[3]
			}
		}
	}
	return true
}

// products sets known to the inner products of the rows of L from i with those from j.
func (c *Cholesky) products(i, j, length int) {
	clear(c.known[:])
	if length > 0 {
		c.kernels.dots4x4(c.known[:], c.lower[j*c.n:], c.lower[i*c.n:], Tile, c.n, length)
	}
}

// factorCorner finishes the tile on the diagonal at row j.
func (c *Cholesky) factorCorner(a []float64, j int, shift float64) bool {
	for r := range Tile {
		row := c.lower[(j+r)*c.n+j:]
		for s := 0; s <= r; s++ {
			x := a[(j+r)*c.n+j+s] - c.known[r*Tile+s]
			for t, above := range c.lower[(j+s)*c.n+j:][:s] {
				x -= row[t] * above
			}
			switch {
			case s < r:
				row[s] = x * c.inverse[j+s]
			case x+shift > 0:
				c.inverse[j+r] = 1 / math.Sqrt(x+shift)
			default:
				return false
			}
		}
	}
	return true
}

// Solve replaces b with the solution, after a successful Factor.
func (c *Cholesky) Solve(b []float64) {
	n, l, y := c.n, c.lower, c.solved
	clear(y)
	for j := 0; j < n; j += Tile {
		known := y[j:][:Tile]
		c.kernels.Dots(known, 0, l[j*n:], Tile, y, 1, n, RoundUp(j, Block))
		for r := range Tile {
			x := b[j+r] - known[r]
			for t, left := range l[(j+r)*n+j:][:r] {
				x -= left * known[t]
			}
			known[r] = x * c.inverse[j+r]
		}
	}
	for j := n - 1; j >= 0; j-- {
		b[j] = y[j] * c.inverse[j]
		floats.AddScaled(y[:j], -b[j], l[j*n:][:j])
	}
}
