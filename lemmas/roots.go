package lemmas

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/number"
)

func derivative(p fit.Polynomial) (d fit.Polynomial) {
	for i := 1; i < len(p); i++ {
		d = append(d, p[i].Mul(fit.Int(i)))
	}
	return d
}

// divide returns the quotient and the remainder of p by q ≠ 0.
func divide(p, q fit.Polynomial) (quotient, remainder fit.Polynomial) {
	for len(p) >= len(q) {
		term := make(fit.Polynomial, len(p)-len(q)+1)
		for i := range term {
			term[i] = fit.Int(0)
		}
		term[len(term)-1] = p[len(p)-1].Quo(q[len(q)-1])
		quotient, p = quotient.Add(term), p.Sub(q.Mul(term))
	}
	return quotient, p
}

// commonFactor returns a greatest common divisor.
func commonFactor(p, q fit.Polynomial) fit.Polynomial {
	for len(q) > 0 {
		_, remainder := divide(p, q)
		p, q = q, remainder
	}
	return p
}

// without removes from p every factor that it shares with q.
func without(p, q fit.Polynomial) fit.Polynomial {
	p, _ = divide(p, commonFactor(p, q))
	return p
}

// roots returns the roots of a rational polynomial that are strictly inside r. They are exact
// up to degree 2 and when they are short rationals, and otherwise have about prec bits.
func roots(ctx context.Context, p fit.Polynomial, r fit.Range, prec int) (found []fit.Surd) {
	if len(p) > 3 {
		p = without(p, derivative(p))
	}
	var all []fit.Surd
	switch len(p) {
	case 0, 1:
	case 2:
		all = append(all, p[0].Quo(p[1]).Neg())
	case 3:
		centre := p[1].Quo(p[2]).Quo(fit.Int(-2))
		if square := centre.Mul(centre).Sub(p[0].Quo(p[2])); square.Sign() >= 0 {
			offset := squareRoot(near(square, 0))
			all = append(all, centre.Sub(offset), centre.Add(offset))
		}
	default:
		// Unfolded, a root very near an end of r is found as quickly as any, and told from that end.
		unfolded, x, w := p.Unfold(r)
		zero := fit.Int(0)
		for _, u := range isolate(ctx, unfolded, fit.Range{Lo: &zero}, prec) {
			root := x.At(u).Quo(w.At(u))
			all = append(all, root)
			if p.At(root).Sign() == 0 { // the other roots may be surds
				return append(roots(ctx, without(p, fit.Polynomial{root.Neg(), fit.Int(1)}), r, prec), root)
			}
		}
	}
	for _, root := range all {
		if strictlyInside(root, r) {
			found = append(found, root)
		}
	}
	return found
}

// isolate bisects r until Descartes' rule of signs clears a part or the part is narrow.
func isolate(ctx context.Context, p fit.Polynomial, r fit.Range, prec int) []fit.Surd {
	if negative, positive := p.Signs(r); !negative || !positive || ctx.Err() != nil {
		return nil
	}
	if r.Lo != nil && r.Hi != nil && exponent(r.Hi.Sub(*r.Lo)) < exponent(r.Lo.Add(*r.Hi))-prec {
		return []fit.Surd{fit.Rat(number.Simplest(near(*r.Lo, 0), near(*r.Hi, 0)))}
	}
	cut := middle(r)
	if p.At(cut).Sign() == 0 {
		return []fit.Surd{cut}
	}
	return append(isolate(ctx, p, fit.Range{Lo: r.Lo, Hi: &cut}, prec), isolate(ctx, p, fit.Range{Lo: &cut, Hi: r.Hi}, prec)...)
}

// squareRoot returns √r with the small square factors taken out of the radicand.
func squareRoot(r *big.Rat) fit.Surd {
	top, above := splitSquare(r.Num())
	bottom, below := splitSquare(r.Denom())
	factor := new(big.Rat).SetFrac(top, bottom.Mul(bottom, below))
	return fit.Rat(factor).Mul(fit.Sqrt(above.Mul(above, below)))
}

// splitSquare writes n as root²·rest.
func splitSquare(n *big.Int) (root, rest *big.Int) {
	const largestFactor = 1000
	root, rest = big.NewInt(1), new(big.Int).Set(n)
	var quotient, remainder big.Int
	for factor := int64(2); factor <= largestFactor && n.Sign() > 0; {
		if quotient.QuoRem(rest, big.NewInt(factor*factor), &remainder); remainder.Sign() != 0 {
			factor++
			continue
		}
		rest.Set(&quotient)
		root.Mul(root, big.NewInt(factor))
	}
	if whole, _, d := fit.Sqrt(rest).Parts(); d == nil {
		return root.Mul(root, whole.Num()), big.NewInt(1)
	}
	return root, rest
}
