package taylor

import "slices"

// basis numbers the monomials of at most a given total degree, the order. They come by
// degree: 1, the variables, their squares, and then the rest.
type basis struct {
	variables, order int
	// monomials lists each one's variables, sorted and with repeats.
	monomials [][]int32
	// ends[d] counts the monomials of degree at most d.
	ends []int
	// times[i][v] is monomial i times variable v, where that is in the basis.
	times [][]int32
	plans map[uint64]*Plan
	// horners[d][k] has the plans of a polynomial of degree k in one of degree d.
	horners [][][]*Plan
}

type planKind int

const (
	productPlan planKind = iota
	hornerPlan
	scalingPlan
	shiftPlan
	shiftTablePlan
	outerPlan
	symmetricPlan
	weightedSumsPlan
)

type planKey struct {
	kind    planKind
	a, b, c int
}

// packed is quicker to look up. Only the first number can be larger than an order.
func (k planKey) packed() uint64 {
	return uint64(k.a)<<24 | uint64(k.b)<<16 | uint64(k.c)<<8 | uint64(k.kind)
}

func newBasis(variables, order int) *basis {
	b := &basis{variables: variables, order: order, monomials: [][]int32{nil}, ends: []int{1}, plans: map[uint64]*Plan{}}
	for degree := 1; degree <= order; degree++ {
		b.addDegree(degree)
	}
	b.horners = make([][][]*Plan, order+1)
	return b
}

func (b *basis) addDegree(degree int) {
	first, end := b.size(degree-2), b.size(degree-1)
	for range end - first {
		b.times = append(b.times, make([]int32, b.variables))
	}
	// Each new monomial is made once, from an old one and a variable no less than its last.
	for _, repeat := range []bool{true, false} {
		for i := first; i < end; i++ {
			old, last := b.monomials[i], -1
			if len(old) > 0 {
				last = int(old[len(old)-1])
			}
			for v := max(last, 0); v < b.variables; v++ {
				if (v == last) == repeat {
					b.times[i][v] = int32(len(b.monomials))
					b.monomials = append(b.monomials, append(slices.Clip(old), int32(v)))
				}
			}
		}
	}
	// For a lesser variable v, (p·last)·v is (p·v)·last, which was just made.
	for i := first; i < end && degree > 1; i++ {
		old := b.monomials[i]
		last, prefix := old[len(old)-1], b.multiply(0, old[:len(old)-1])
		for v := range last {
			b.times[i][v] = b.times[b.times[prefix][v]][last]
		}
	}
	b.ends = append(b.ends, len(b.monomials))
}

// size counts the monomials of at most the given degree.
func (b *basis) size(degree int) int {
	if degree < 0 {
		return 0
	}
	return b.ends[degree]
}

// multiply returns the index of monomial i times the given variables.
func (b *basis) multiply(i int32, variables []int32) int32 {
	for _, v := range variables {
		i = b.times[i][v]
	}
	return i
}

// plan returns the plan with the given key, listing its rows on first use.
func (b *basis) plan(key planKey, list func() [][]Pair) *Plan {
	plan := b.plans[key.packed()]
	if plan == nil {
		plan = new(Plan)
		for _, pairs := range list() {
			plan.AddRow(pairs...)
		}
		b.plans[key.packed()] = plan
	}
	return plan
}

// product plans the terms up to the given degree of a product of polynomials of degrees
// left and right. A Horner plan leaves out the left one's constant, and so the result's.
func (b *basis) product(kind planKind, left, right, degree int) *Plan {
	return b.plan(planKey{kind, left, right, degree}, func() [][]Pair {
		first := 0
		if kind == hornerPlan {
			first = 1
		}
		rows := make([][]Pair, b.size(degree))
		for i := first; i < b.size(min(left, degree)); i++ {
			for j := range b.size(min(right, degree-len(b.monomials[i]))) {
				k := b.multiply(int32(i), b.monomials[j])
				rows[k] = append(rows[k], Pair{int32(i), int32(j)})
			}
		}
		return rows[first:]
	})
}

// horner plans each step of Horner's rule, for an outer polynomial of one degree at an inner one of another.
func (b *basis) horner(inner, outer int) []*Plan {
	if b.horners[inner] == nil {
		b.horners[inner] = make([][]*Plan, b.order+1)
	}
	if b.horners[inner][outer] == nil {
		plans, partial := make([]*Plan, outer), 0
		for k := outer - 1; k >= 0; k-- {
			degree := min(partial+inner, b.order-k)
			plans[k], partial = b.product(hornerPlan, inner, partial, degree), degree
		}
		b.horners[inner][outer] = plans
	}
	return b.horners[inner][outer]
}

// scaling plans the product of each of n rows with a single row.
func (b *basis) scaling(n int) *Plan {
	return b.plan(planKey{kind: scalingPlan, a: n}, func() [][]Pair {
		rows := make([][]Pair, n)
		for i := range rows {
			rows[i] = []Pair{{A: int32(i)}}
		}
		return rows
	})
}

// weightedSums plans, for each variable, the sum of its n rows, each times a row of weights.
func (b *basis) weightedSums(n int) *Plan {
	return b.plan(planKey{kind: weightedSumsPlan, a: n}, func() [][]Pair {
		rows := make([][]Pair, b.variables)
		for v := range rows {
			for j := range n {
				rows[v] = append(rows[v], Pair{int32(v*n + j), int32(j)})
			}
		}
		return rows
	})
}
