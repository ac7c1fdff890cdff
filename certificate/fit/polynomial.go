package fit

// Polynomial lists coefficients from the constant term up. Results have no leading zeros.
type Polynomial []Surd

// Add returns p + q.
func (p Polynomial) Add(q Polynomial) Polynomial {
	if len(p) < len(q) {
		p, q = q, p
	}
	sum := append(Polynomial(nil), p...)
	for i, c := range q {
		sum[i] = sum[i].Add(c)
	}
	for len(sum) > 0 && sum[len(sum)-1].Sign() == 0 {
		sum = sum[:len(sum)-1]
	}
	return sum
}

// Sub returns p - q.
func (p Polynomial) Sub(q Polynomial) Polynomial { return p.Add(q.Scale(Int(-1))) }

// Scale returns factor·p.
func (p Polynomial) Scale(factor Surd) Polynomial {
	product := make(Polynomial, len(p))
	for i, c := range p {
		product[i] = c.Mul(factor)
	}
	return product.Add(nil)
}

// Mul returns p·q.
func (p Polynomial) Mul(q Polynomial) (product Polynomial) {
	for i := len(q) - 1; i >= 0; i-- {
		product = append(Polynomial{Int(0)}, product...).Add(p.Scale(q[i]))
	}
	return product
}

// At returns p(s).
func (p Polynomial) At(s Surd) Surd {
	value := Int(0)
	for i := len(p) - 1; i >= 0; i-- {
		value = value.Mul(s).Add(p[i])
	}
	return value
}

// Range is a closed interval. A nil end is infinite, and at most one is nil.
type Range struct{ Lo, Hi *Surd }

// Signs reports whether there are negative and positive coefficients in wⁿ·p(x/w), where x/w
// runs through r as u runs through [0,∞). Without a negative one, p ≥ 0 on r.
func (p Polynomial) Signs(r Range) (negative, positive bool) {
	var x Polynomial
	w := Polynomial{Int(1)}
	switch {
	case r.Lo == nil:
		x = Polynomial{*r.Hi, Int(-1)}
	case r.Hi == nil:
		x = Polynomial{*r.Lo, Int(1)}
	default:
		x, w = Polynomial{*r.Lo, *r.Hi}, Polynomial{Int(1), Int(1)}
	}
	var moved Polynomial
	power := Polynomial{Int(1)}
	for i := len(p) - 1; i >= 0; i-- {
		moved = moved.Mul(x).Add(power.Scale(p[i]))
		power = power.Mul(w)
	}
	for _, c := range moved {
		sign := c.Sign()
		negative, positive = negative || sign < 0, positive || sign > 0
	}
	return negative, positive
}
