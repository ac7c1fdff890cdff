package piecewise

import "math/big"

// Add returns f + g.
func (f *Func) Add(g *Func) *Func {
	sum := func(i, j int) line {
		return line{f.lines[i].slope.add(g.lines[j].slope), f.lines[i].intercept.add(g.lines[j].intercept)}
	}
	h := startWith(sum(0, 0), len(f.cuts)+len(g.cuts)+1)
	for i, j := 0, 0; i < len(f.cuts) || j < len(g.cuts); {
		var cut ratio
		switch {
		case i < len(f.cuts) && j < len(g.cuts) && f.cuts[i].equal(g.cuts[j]):
			cut, i, j = f.cuts[i], i+1, j+1
		case j == len(g.cuts) || i < len(f.cuts) && f.cuts[i].cmp(g.cuts[j]) < 0:
			cut, i = f.cuts[i], i+1
		default:
			cut, j = g.cuts[j], j+1
		}
		h.extend(cut, sum(i, j))
	}
	return h
}

// Sub returns f - g.
func (f *Func) Sub(g *Func) *Func { return f.Add(g.Neg()) }

// Neg returns -f.
func (f *Func) Neg() *Func {
	return f.mapLines(func(l line) line { return line{l.slope.neg(), l.intercept.neg()} })
}

// Scale returns factor*f.
func (f *Func) Scale(factor *big.Rat) *Func {
	if factor.Sign() == 0 {
		return Constant(factor)
	}
	c := ratioOf(factor)
	return f.mapLines(func(l line) line { return line{c.mul(l.slope), c.mul(l.intercept)} })
}

// mapLines needs a change that keeps f continuous and distinct slopes distinct.
func (f *Func) mapLines(change func(line) line) *Func {
	lines := make([]line, len(f.lines))
	for i, l := range f.lines {
		lines[i] = change(l)
	}
	return &Func{f.cuts, lines}
}

// Abs returns |f|.
func (f *Func) Abs() *Func { return hinge(-1, 1).Compose(f) }

// Max returns the larger of f and g at each point.
func (f *Func) Max(g *Func) *Func { return hinge(0, 1).Compose(f.Sub(g)).Add(g) }

// Min returns the smaller of f and g at each point.
func (f *Func) Min(g *Func) *Func { return hinge(1, 0).Compose(f.Sub(g)).Add(g) }

// hinge bends at the origin from one slope to another.
func hinge(left, right int64) *Func {
	return &Func{[]ratio{whole(0)}, []line{{whole(left), whole(0)}, {whole(right), whole(0)}}}
}
