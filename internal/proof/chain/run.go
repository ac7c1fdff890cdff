package chain

import "math"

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
	terms, tails []positive
	growth       *positive // g
	log2Growth   float64
}

// runOf composes the steps with the given gains μ.
func (c *calculator) runOf(gains []positive, degree int) *run {
	terms, weighted, scalars := c.zeros(degree+1), c.zeros(degree+1), c.zeros(3)
	growth, count, half := &scalars[0], &scalars[1], &scalars[2]
	c.setInt(half, 1)
	c.divide(half, half, 2)
	c.setInt(&terms[1], 1)
	for i := range gains {
		// E = exp(μH) has E′ = μH′·E, which gives each coefficient from the earlier ones.
		for k := 1; k <= degree; k++ {
			c.setInt(count, k)
			c.mul(&weighted[k], &terms[k], &gains[i])
			c.mul(&weighted[k], &weighted[k], count)
		}
		c.setInt(&terms[0], 1)
		for k := 1; k <= degree; k++ {
			c.convolve(&terms[k], weighted[1:k+1], terms[:k])
			c.divide(&terms[k], &terms[k], k)
		}
		c.setInt(&terms[0], 0)
		c.mulAdd(growth, &terms[1], half, growth)
	}
	return c.finish(terms, growth)
}

// compose returns outer ∘ inner.
func (c *calculator) compose(outer, inner *run) *run {
	degree := len(inner.terms) - 1
	terms, power, growth := c.zeros(degree+1), c.zeros(degree+1), &c.zeros(1)[0]
	c.setInt(&power[0], 1)
	for k := 1; k <= degree; k++ {
		// power becomes inner^k, which starts at degree k.
		for d := degree; d >= k; d-- {
			c.convolve(&power[d], power[k-1:d], inner.terms[1:d-k+2])
			c.mulAdd(&terms[d], &outer.terms[k], &power[d], &terms[d])
		}
	}
	c.mulAdd(growth, &inner.terms[1], outer.growth, inner.growth)
	return c.finish(terms, growth)
}

func (c *calculator) finish(terms []positive, growth *positive) *run {
	h := &run{terms: terms, growth: growth, log2Growth: growth.log2()}
	if c.isUp {
		h.tails = c.zeros(len(terms) + 1)
		c.setInt(&h.tails[1], 4)
		c.mul(&h.tails[1], &h.tails[1], &terms[1])
		for k := 2; k < len(h.tails); k++ {
			c.mul(&h.tails[k], &h.tails[k-1], growth)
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

// expand sets taylor[k] to a bound on H⁽ᵏ⁾(w)/k!, from the terms up to the degree. It fails if the
// upper side has no bound on the rest.
func (c *calculator) expand(taylor []positive, h *run, w *positive, degree int) bool {
	if c.mul(&taylor[0], h.growth, w); c.isUp && taylor[0].magnitude() > -2 {
		return false
	}
	for k := range taylor {
		c.setInt(&taylor[k], 0)
	}
	if c.isUp {
		c.set(&taylor[0], &h.tails[degree+1])
	}
	for d := degree; d >= 0; d-- {
		for k := len(taylor) - 1; k > 0; k-- {
			c.mulAdd(&taylor[k], &taylor[k], w, &taylor[k-1])
		}
		c.mulAdd(&taylor[0], &taylor[0], w, &h.terms[d])
	}
	return true
}
