package fit

import (
	"math/big"
	"slices"
)

// Side describes the error, network minus target, on one side of 0 and walking away from 0.
type Side struct {
	Length *big.Rat // nil if infinite
	// Parallel is the last piece that is parallel to the target, or -1. A side that has one can be
	// of any length at no cost, and has no Runs.
	Parallel int
	Runs     []Run
}

// Run is a longest stretch of pieces on which the error moves one way.
type Run struct {
	Direction int        // +1 if the error rises, and -1 if it falls
	Slowest   int        // the piece on which it moves least quickly
	Speed     Polynomial // the size of its slope there, which is positive and of degree at most 1 in s
}

// Sides returns the two sides of a cell.
func (p *Problem) Sides(c Cell) (left, right Side) {
	s := c.inside()
	return side(c.Left, s, p.TargetSlope, p.Inner.Lo, -1), side(c.Right, s, big.NewRat(1, 1), p.Inner.Hi, 1)
}

func side(word []*big.Rat, s, target, end *big.Rat, outward int) Side {
	result := Side{Parallel: -1}
	if end != nil {
		result.Length = new(big.Rat).Abs(end)
	}
	// excess is the sign of s·m - target, found without reducing a fraction for each piece.
	excess := func(*big.Rat) int { return -target.Sign() }
	if s.Sign() != 0 {
		goal := new(big.Rat).Quo(target, s)
		excess = func(m *big.Rat) int { return s.Sign() * m.Cmp(goal) }
	}
	var runs []Run
	for i, m := range word {
		sign, last := excess(m), len(runs)-1
		switch {
		case sign == 0:
			result.Parallel = i
		case last < 0 || runs[last].Direction != sign*outward:
			runs = append(runs, Run{Direction: sign * outward, Slowest: i})
		case sign*s.Sign()*m.Cmp(word[runs[last].Slowest]) < 0:
			runs[last].Slowest = i
		}
	}
	if result.Parallel >= 0 {
		return result
	}
	for i, run := range runs {
		if m := word[run.Slowest]; i >= 2 && m == word[runs[i-2].Slowest] {
			runs[i].Speed = runs[i-2].Speed
		} else {
			runs[i].Speed = Polynomial{Rat(target).Neg(), Rat(m)}.Scale(Int(run.Direction * outward))
		}
	}
	result.Runs = runs
	return result
}

// Rule names an inequality for the distance E of a function in a cell.
//
// The error stays within ±E, so a run of speed v is at most 2E/v long, and a side of length L
// has L ≤ 2E·Σ1/v. That is the rule Left or Right. Given the error e at 0, a first run that
// rises is at most (E-e)/v₀ long, and one that falls (E+e)/v₀. If one side starts by rising and
// the other by falling, multiply each side's inequality by its v₀ and add. Then e cancels and
// L·v₀ + L'·v₀' ≤ 2E·(Σv₀/v + Σv₀'/v' - 1). That is the rule Both.
type Rule string

// The rules.
const (
	Left  Rule = "left"
	Right Rule = "right"
	Both  Rule = "both"
)

// Bound says that E ≥ Num(s)/Den(s). Den is positive inside the cell.
type Bound struct {
	Rule     Rule
	Num, Den Polynomial
}

// Margin returns Num - lower·Den. Where that is not negative, E ≥ lower.
func (b Bound) Margin(lower Surd) Polynomial { return b.Num.Sub(b.Den.Scale(lower)) }

// Bounds returns the rules that apply to a cell. The greatest of them is the cell's least distance at s.
func (p *Problem) Bounds(c Cell) (bounds []Bound) {
	left, right := p.Sides(c)
	var drift, num, den []Polynomial
	for i, side := range []Side{left, right} {
		if side.Length == nil || side.Parallel >= 0 {
			continue
		}
		l := side.Runs[0].Speed.Scale(Rat(side.Length))
		n, d := side.relativeLength()
		drift, num, den = append(drift, l), append(num, n), append(den, d)
		bounds = append(bounds, Bound{[]Rule{Left, Right}[i], l.Mul(d), n.Scale(Int(2))})
	}
	if len(bounds) == 2 && left.Runs[0].Direction != right.Runs[0].Direction {
		common := den[0].Mul(den[1])
		sum := num[0].Mul(den[1]).Add(num[1].Mul(den[0])).Sub(common)
		bounds = append(bounds, Bound{Both, drift[0].Add(drift[1]).Mul(common), sum.Scale(Int(2))})
	}
	return bounds
}

// relativeLength returns Σv₀/v over the runs. Its denominator is the product of the distinct
// speeds other than v₀.
func (s Side) relativeLength() (num, den Polynomial) {
	den = Polynomial{Int(1)}
	for rest := slices.Clone(s.Runs); len(rest) > 0; {
		speed, before := rest[0].Speed, len(rest)
		rest = slices.DeleteFunc(rest, func(r Run) bool {
			return slices.EqualFunc(r.Speed, speed, func(x, y Surd) bool { return x.Cmp(y) == 0 })
		})
		count := Int(before - len(rest))
		if num == nil {
			num = Polynomial{count}
		} else {
			num, den = num.Mul(speed).Add(s.Runs[0].Speed.Mul(den).Scale(count)), den.Mul(speed)
		}
	}
	return num, den
}
