package fit

import (
	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
)

const (
	// lanes is the number of rows of a least-squares problem that are held at a time.
	lanes = 128
	// stride is the distance between the entries of a row. It is no power of two, so that they
	// do not compete for the same lines of the cache.
	stride = lanes + dense.Block
)

// products sums AᵀA and AᵀB over the rows of [A B], where A has order columns.
type products struct {
	kernels             *dense.Kernels
	order, sides, lane  int
	block, gram, moment []float64
}

func newProducts(order, sides int) *products {
	return &products{
		kernels: dense.New(vector.Best()), order: order, sides: sides,
		block: make([]float64, (order+sides)*stride), gram: make([]float64, order*order), moment: make([]float64, order*sides),
	}
}

// next returns a row of zeros to fill in, with entry i at i*stride.
func (p *products) next() []float64 {
	if p.lane == lanes {
		p.flush()
	}
	p.lane++
	return p.block[p.lane-1:]
}

func (p *products) flush() {
	for j := 0; j < p.order; j += dense.Block {
		p.kernels.Dots(p.gram[j*p.order:], p.order, p.block, j+dense.Block, p.block[j*stride:], dense.Block, stride, lanes)
	}
	p.kernels.Dots(p.moment, p.order, p.block, p.order, p.block[p.order*stride:], p.sides, stride, lanes)
	clear(p.block)
	p.lane = 0
}

// result returns the lower triangle of AᵀA, and the columns of AᵀB one after another.
func (p *products) result() (gram, moment []float64) {
	p.flush()
	return p.gram, p.moment
}
