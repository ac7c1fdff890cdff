package doubledouble

import "github.com/minwidth/minwidth/taylor"

func row(matrix []Number, i, lanes int) []Number { return matrix[i*lanes : (i+1)*lanes] }

// AbsSumUp implements [taylor.Arithmetic].
func (d *Arithmetic) AbsSumUp(dst, rows []Number) {
	lanes := len(dst)
	d.AbsMulUp(dst, rows[:lanes], one[:])
	for i := 1; i*lanes < len(rows); i++ {
		d.absMulAddUp(dst, row(rows, i, lanes), one[:], dst)
	}
}

// MatMul implements [taylor.Arithmetic].
func (d *Arithmetic) MatMul(dst, w, src []Number, rows, cols, lanes int) {
	for k := range len(dst) / lanes {
		sum, weights, matrix := row(dst, k, lanes), row(w, k%rows, cols), row(src, k/rows, cols*lanes)
		d.weight = repeat(weights[0])
		d.Mul(sum, d.weight[:], matrix[:lanes])
		for j := 1; j < cols; j++ {
			d.weight = repeat(weights[j])
			d.mulAdd(sum, d.weight[:], row(matrix, j, lanes), sum)
		}
	}
}

// Convolve implements [taylor.Arithmetic].
func (d *Arithmetic) Convolve(dst, a, b []Number, lanes int, plan *taylor.Plan) {
	pairs, start := plan.Pairs(), int32(0)
	for k, end := range plan.Ends() {
		sum, first := row(dst, k, lanes), pairs[start]
		d.Mul(sum, row(a, int(first.A), lanes), row(b, int(first.B), lanes))
		for _, pair := range pairs[start+1 : end] {
			d.mulAdd(sum, row(a, int(pair.A), lanes), row(b, int(pair.B), lanes), sum)
		}
		start = end
	}
}
