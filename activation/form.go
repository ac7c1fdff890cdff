package activation

import (
	"math/big"
	"strings"
	"sync/atomic"

	"github.com/minwidth/minwidth/piecewise"
)

// Piece is a formula that gives a function on a closed interval, apart from any end at which
// the function is undefined.
type Piece struct {
	piecewise.Span
	Formula Formula
}

// Breakpoint is a point where a function is not smooth.
type Breakpoint struct {
	At *big.Rat
	// Jumps says that the limits from the two sides differ. Only a derivative can jump.
	Jumps bool
	// missing says that a derivative does not exist here, since it or a lower one jumps.
	missing bool
}

// form is what is derived from a descriptor for one function, or for one of its derivatives.
type form struct {
	whole       Formula // nil for a primitive, and for a derivative that has breakpoints
	terms       []*term // of the pieces
	pieces      []Piece
	breakpoints []Breakpoint
	turns       []piecewise.Span
	turnsKnown  bool
	domain      Domain
}

// forms holds those of a function and of its derivatives, each made on first use.
type forms struct {
	byOrder atomic.Pointer[[maxOrder + 2]atomic.Pointer[form]]
}

func (a Activation) form() *form {
	all := &a.descriptor().forms.byOrder
	if a.member != nil {
		all = &a.member.forms.byOrder
	}
	if all.Load() == nil {
		all.CompareAndSwap(nil, new([maxOrder + 2]atomic.Pointer[form]))
	}
	slot := &all.Load()[a.order]
	if slot.Load() == nil {
		slot.Store(a.newForm())
	}
	return slot.Load()
}

func (a Activation) newForm() *form {
	d, f := a.descriptor(), &form{domain: a.newDomain()}
	if a.order == 0 {
		a.spell(f)
	} else {
		a.differentiate(f)
	}
	for i, t := range f.terms {
		piece := Piece{f.domain.Span, t.compile()}
		if i > 0 {
			piece.Lo = f.breakpoints[i-1].At
		}
		if i < len(f.breakpoints) {
			piece.Hi = f.breakpoints[i].At
		}
		f.pieces = append(f.pieces, piece)
	}
	if a.order > 0 {
		f.findJumps()
		if len(f.pieces) == 1 {
			f.whole = f.pieces[0].Formula
		}
	}
	var turns []string
	turns, f.turnsKnown = d.turns[int(a.order)]
	for _, text := range turns {
		f.turns = append(f.turns, bracket(text))
	}
	return f
}

// spell fills in the formulas of a function that is not a derivative.
func (a Activation) spell(f *form) {
	d := a.descriptor()
	if d.formula != nil {
		f.terms = []*term{d.formula(a.Params(), variable)}
		f.whole = f.terms[0].compile()
	}
	if d.pieces != nil {
		var points []*big.Rat
		points, f.terms = d.pieces(a.Params(), variable)
		for _, point := range points {
			f.breakpoints = append(f.breakpoints, Breakpoint{At: point})
		}
	}
}

// bracket encloses a fraction, or a decimal that is right to its last place.
func bracket(text string) piecewise.Span {
	mid, _ := new(big.Rat).SetString(text)
	_, decimals, rounded := strings.Cut(text, ".")
	if !rounded {
		return piecewise.Span{Lo: mid, Hi: mid}
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(decimals))), nil)
	slack := new(big.Rat).SetFrac(big.NewInt(1), unit)
	return piecewise.Span{Lo: new(big.Rat).Sub(mid, slack), Hi: new(big.Rat).Add(mid, slack)}
}

// Formula returns a formula for a on its whole domain, which may apply functions with kinks. There
// is none for a primitive, such as exp, nor for a derivative that has breakpoints.
func (a Activation) Formula() (Formula, bool) {
	whole := a.form().whole
	return whole, whole != nil
}

// Pieces returns a formula for each stretch of a's domain between breakpoints, from left to right.
// Each is smooth inside its stretch, and fit to be expanded in series. There are none for a
// primitive, nor for a function whose series should come from its [Activation.Slope].
func (a Activation) Pieces() []Piece {
	if a.own().integrated {
		return nil
	}
	return a.form().pieces
}

// Formulas returns pieces for finding the values of a: one for a whole [Activation.Formula] if
// there is that, and otherwise the [Activation.Pieces].
func (a Activation) Formulas() []Piece {
	if f := a.form(); f.whole != nil && len(f.breakpoints) > 0 {
		return []Piece{{f.domain.Span, f.whole}}
	}
	return a.form().pieces
}

// Breakpoints returns, from left to right, the points inside its domain where a may not be smooth.
func (a Activation) Breakpoints() []Breakpoint {
	if a.descriptor().pieces == nil {
		return nil
	}
	return a.form().breakpoints
}

// Smooth reports whether a has no breakpoints.
func (a Activation) Smooth() bool {
	if low, high, ok := a.Clamp(); ok {
		return low == nil && high == nil
	}
	return a.descriptor().pieces == nil
}

// Turns returns tiny intervals, outside which a never changes between rising and falling, except
// where one of its [Activation.Formulas] ends. It returns false if they are not known.
func (a Activation) Turns() ([]piecewise.Span, bool) {
	f := a.form()
	return f.turns, f.turnsKnown
}
