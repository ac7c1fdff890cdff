package chain

import (
	"math"
	"math/big"
)

// rounding makes the numbers of one side of an enclosure. They are all positive and are only
// added and multiplied, so rounding each step the same way bounds the result.
type rounding struct {
	prec precision
	mode big.RoundingMode
}

func (r rounding) new() *big.Float { return new(big.Float).SetPrec(uint(r.prec)).SetMode(r.mode) }

func (r rounding) isUp() bool { return r.mode == big.ToPositiveInf }

func (r rounding) zeros(n int) []big.Float {
	z := make([]big.Float, n)
	for i := range z {
		z[i].SetPrec(uint(r.prec)).SetMode(r.mode)
	}
	return z
}

// summer adds up products without allocating, which an aliased big.Float receiver would.
type summer struct{ product, sum, spare *big.Float }

func (r rounding) summer() summer { return summer{r.new(), r.new(), r.new()} }

// convolve returns Σ x[i]·y[len-1-i], which is valid until the next call.
func (s *summer) convolve(x, y []big.Float) *big.Float {
	s.sum.SetInt64(0)
	for i := range x {
		s.spare.Add(s.sum, s.product.Mul(&x[i], &y[len(y)-1-i]))
		s.sum, s.spare = s.spare, s.sum
	}
	return s.sum
}

// run is a composition H of steps W ↦ expm1(μW), as a truncated power series.
//
// Coefficient by coefficient, expm1(μW) is at most μW/(1 - μW/2), since k! ≥ 2^(k-1). Such
// bounds survive composition, and Möbius maps compose in closed form, so H is at most
// cW/(1 - gW) with c = H′(0): coefficient k is at most c·g^(k-1). Where gW ≤ 1/4, the terms
// from any degree K ≥ 2 on are then at most 4c·g^(K-1)·W^K, and likewise their first two
// derivatives, because term K+i weighs at most C(i+2,2)/4^i times as much as term K and
// these weights add up to (4/3)³ < 4.
type run struct {
	// terms[k] bounds coefficient k. On the upper side, tails[k] bounds 4c·g^(k-1).
	terms, tails []big.Float
	growth       *big.Float // g
	log2Growth   float64
}

// runOf composes the steps with the given gains μ.
func (r rounding) runOf(gains []*big.Float, degree int) *run {
	terms, weighted, counts := r.zeros(degree+1), r.zeros(degree+1), r.zeros(degree+1)
	for k := range counts {
		counts[k].SetInt64(int64(k))
	}
	terms[1].SetInt64(1)
	growth, scratch, s := r.new(), r.new(), r.summer()
	for _, gain := range gains {
		// E = exp(μH) has E′ = μH′·E, which gives each coefficient from the earlier ones.
		for k := 1; k <= degree; k++ {
			weighted[k].Mul(scratch.Mul(&terms[k], gain), &counts[k])
		}
		terms[0].SetInt64(1)
		for k := 1; k <= degree; k++ {
			terms[k].Quo(s.convolve(weighted[1:k+1], terms[:k]), &counts[k])
		}
		terms[0].SetInt64(0)
		growth.Add(growth, scratch.Quo(&terms[1], big.NewFloat(2)))
	}
	return r.finish(terms, growth)
}

// compose returns outer ∘ inner.
func (r rounding) compose(outer, inner *run) *run {
	degree := len(inner.terms) - 1
	terms, power := r.zeros(degree+1), r.zeros(degree+1)
	power[0].SetInt64(1)
	product, sum, s := r.new(), r.new(), r.summer()
	for k := 1; k <= degree; k++ {
		// power becomes inner^k, which starts at degree k.
		for d := degree; d >= k; d-- {
			power[d].Set(s.convolve(power[k-1:d], inner.terms[1:d-k+2]))
			terms[d].Set(sum.Add(&terms[d], product.Mul(&outer.terms[k], &power[d])))
		}
	}
	return r.finish(terms, r.new().Add(inner.growth, product.Mul(&inner.terms[1], outer.growth)))
}

func (r rounding) finish(terms []big.Float, growth *big.Float) *run {
	h := &run{terms: terms, growth: growth, log2Growth: log2(growth)}
	if r.isUp() {
		h.tails = r.zeros(len(terms) + 1)
		h.tails[1].Mul(&terms[1], big.NewFloat(4))
		for k := 2; k < len(h.tails); k++ {
			h.tails[k].Mul(&h.tails[k-1], growth)
		}
	}
	return h
}

// degreeFor returns how many terms give the bits at W = 2^log2W, or 0 if the run has too few.
func (h *run) degreeFor(log2W float64, bits int) int {
	perTerm := -(h.log2Growth + log2W)
	if degree := math.Ceil(float64(bits+2) / perTerm); perTerm > 0 && degree < float64(len(h.terms)) {
		return int(degree)
	}
	return 0
}

// at sets taylor[k] to a bound on H⁽ᵏ⁾(w)/k!, from the terms up to the degree. It fails if the
// upper side has no bound on the rest.
func (h *run) at(taylor []big.Float, w *big.Float, degree int, scratch *big.Float) bool {
	for k := range taylor {
		taylor[k].SetInt64(0)
	}
	if h.tails != nil {
		if scratch.Mul(h.growth, w).MantExp(nil) > -2 {
			return false
		}
		taylor[0].Set(&h.tails[degree+1])
	}
	for d := degree; d >= 0; d-- {
		for k := len(taylor) - 1; k > 0; k-- {
			taylor[k].Add(scratch.Mul(&taylor[k], w), &taylor[k-1])
		}
		taylor[0].Add(scratch.Mul(&taylor[0], w), &h.terms[d])
	}
	return true
}
