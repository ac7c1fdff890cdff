package taylor

// Pair names a row of each operand of [Arithmetic.Convolve].
type Pair struct{ A, B int32 }

// Plan lists, for each row of a result, the products that it sums. The zero value has no rows.
type Plan struct {
	pairs        []Pair
	ends         []int32
	rowsA, rowsB int
	longest      int
}

// AddRow appends a row that sums the given products, of which there is at least one.
func (p *Plan) AddRow(pairs ...Pair) {
	if len(pairs) == 0 {
		panic("taylor: a plan's row is empty")
	}
	for _, pair := range pairs {
		if pair.A < 0 || pair.B < 0 {
			panic("taylor: a plan names a negative row")
		}
		p.rowsA = max(p.rowsA, int(pair.A)+1)
		p.rowsB = max(p.rowsB, int(pair.B)+1)
	}
	p.pairs = append(p.pairs, pairs...)
	p.ends = append(p.ends, int32(len(p.pairs)))
	p.longest = max(p.longest, len(pairs))
}

// Pairs returns the products of all rows, in order. The caller must not change them.
func (p *Plan) Pairs() []Pair { return p.pairs }

// Ends returns, for each row, the index in Pairs just past its last product.
// The caller must not change them.
func (p *Plan) Ends() []int32 { return p.ends }

// OperandRows returns how many rows each operand must have.
func (p *Plan) OperandRows() (a, b int) { return p.rowsA, p.rowsB }
