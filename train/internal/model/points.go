package model

// Lanes is the number of points in a block.
const Lanes = 128

// Block holds up to Lanes points, one row of lanes to a coordinate.
type Block struct {
	inputs  []float64 // ends with a row of ones, which meets the biases
	targets []float64
	// factors, if set, multiply the errors.
	factors []float64
	count   int
}

// Points is a list of inputs with their targets.
type Points []Block

// Append adds one point.
func (p *Points) Append(input, target []float64) {
	if len(*p) == 0 || (*p)[len(*p)-1].count == Lanes {
		*p = append(*p, Block{inputs: withOnes(len(input)), targets: make([]float64, len(target)*Lanes)})
	}
	b := &(*p)[len(*p)-1]
	for i, x := range input {
		b.inputs[i*Lanes+b.count] = x
	}
	for i, y := range target {
		b.targets[i*Lanes+b.count] = y
	}
	b.count++
}

// Weigh gives a factor to each error of the last point. In a block, all points have factors or none has.
func (p Points) Weigh(factors []float64) {
	b := &p[len(p)-1]
	if b.factors == nil {
		b.factors = make([]float64, len(b.targets))
	}
	for i, factor := range factors {
		b.factors[i*Lanes+b.count-1] = factor
	}
}

// Len returns the number of points.
func (p Points) Len() (count int) {
	for _, b := range p {
		count += b.count
	}
	return count
}

// withOnes returns that many rows of zeros, and then a row of ones.
func withOnes(rows int) []float64 {
	v := make([]float64, (rows+1)*Lanes)
	fill(row(v, rows), 1)
	return v
}

func row(v []float64, i int) []float64 { return v[i*Lanes:][:Lanes] }

func fill(v []float64, x float64) {
	for i := range v {
		v[i] = x
	}
}

// Inputs returns a view of each coordinate's row.
func (b *Block) Inputs() [][]float64 {
	rows := make([][]float64, len(b.inputs)/Lanes-1)
	for i := range rows {
		rows[i] = row(b.inputs, i)
	}
	return rows
}
