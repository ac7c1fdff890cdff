package piecewise

// Compose returns x ↦ f(inner(x)).
func (f *Func) Compose(inner *Func) *Func {
	var h *Func
	f.follow(inner, func(piece, from, to int) {
		l := inner.lines[piece]
		through := func(k int) line { return line{f.lines[k].slope.mul(l.slope), f.lines[k].at(l.intercept)} }
		if piece == 0 {
			h = startWith(through(from), len(inner.lines)+len(f.cuts))
		} else {
			h.extend(inner.cuts[piece-1], through(from))
		}
		for k := from; k < to; k++ {
			h.extend(l.solve(f.cuts[k]), through(k+1))
		}
		for k := from; k > to; k-- {
			h.extend(l.solve(f.cuts[k-1]), through(k-1))
		}
	})
	return h
}

// ComposedPieces returns the number of pieces that f.Compose(inner) works through, which is
// at least the number it returns, without forming them.
func (f *Func) ComposedPieces(inner *Func) int64 {
	var pieces int64
	f.follow(inner, func(_, from, to int) { pieces += int64(1 + max(from-to, to-from)) })
	return pieces
}

// follow visits each piece of inner, with the pieces of f in which its values start and end.
func (f *Func) follow(inner *Func, visit func(piece, from, to int)) {
	// A value of inner lies in pieces below and above of f, which differ if it is a cut.
	below, above := 0, 0
	if inner.lines[0].slope.sign() < 0 {
		below, above = len(f.cuts), len(f.cuts)
	}
	for i, l := range inner.lines {
		endBelow, endAbove := len(f.cuts), 0 // where a rising and a falling tail end
		if i < len(inner.cuts) && len(f.cuts) > 0 {
			endBelow, endAbove = f.piecesAround(l.comparand(inner.cuts[i]))
		}
		switch l.slope.sign() {
		case 1:
			visit(i, above, endBelow)
		case -1:
			visit(i, below, endAbove)
		default:
			level := f.pieceBefore(l.intercept)
			visit(i, level, level)
		}
		below, above = endBelow, endAbove
	}
}

func (f *Func) piecesAround(x ratio) (before, after int) {
	before = f.pieceBefore(x)
	if before < len(f.cuts) && f.cuts[before].cmp(x) == 0 {
		return before, before + 1
	}
	return before, before
}
