package exact

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// The limits of [Sup]. Pieces can double with each layer and numbers can lengthen with each,
// so past either limit it gives up.
const (
	// MaxPieces is the most linear pieces that any one function may have on the way.
	MaxPieces = 1 << 18
	// MaxWork is the most work in all. Forming one piece costs one unit while its numbers
	// fit in a machine word, and then grows with the square of their length. The whole
	// allowance takes about a second.
	MaxWork = 8_000_000
	// WorkPerLayer is allowed on top of MaxWork, so that the deepest chains can be read at all.
	WorkPerLayer = 600
)

// budget does piecewise arithmetic and pays for each operation beforehand. After the first
// failure every operation returns a placeholder at once, so callers check only at the end.
type budget struct {
	ctx    context.Context
	left   int64
	failed bool
}

// fail abandons the computation, and returns a placeholder.
func (b *budget) fail() *piecewise.Func {
	b.failed = true
	return piecewise.Identity()
}

// afford pays for that many pieces, formed from numbers of that many bits.
func (b *budget) afford(pieces int64, bits int) bool {
	const overhead = 2 // of a call, in pieces
	if b.failed {
		return false
	}
	each := int64(1)
	if words := int64(bits / 64); words > 0 {
		each = 12 + 2*words + words*words/48
	}
	b.left -= (min(pieces, MaxPieces) + overhead) * min(each, math.MaxInt32)
	b.failed = pieces > MaxPieces || b.left < 0 || b.ctx.Err() != nil
	return !b.failed
}

func (b *budget) compose(outer, inner *piecewise.Func) *piecewise.Func {
	bits := max(outer.Bits(), inner.Bits())
	if !b.afford(int64(inner.Pieces()), bits) || !b.afford(outer.ComposedPieces(inner), bits) {
		return b.fail()
	}
	return outer.Compose(inner)
}

func (b *budget) add(f, g *piecewise.Func) *piecewise.Func {
	if !b.afford(int64(f.Pieces()+g.Pieces()), max(f.Bits(), g.Bits())) {
		return b.fail()
	}
	return f.Add(g)
}

// sum adds in a balanced tree, so that each knot is merged only logarithmically often.
func (b *budget) sum(terms []*piecewise.Func) *piecewise.Func {
	if len(terms) == 1 {
		return terms[0]
	}
	return b.add(b.sum(terms[:len(terms)/2]), b.sum(terms[len(terms)/2:]))
}

func (b *budget) scale(f *piecewise.Func, factor *big.Rat) *piecewise.Func {
	if !b.afford(int64(f.Pieces()), max(f.Bits(), bitsOf(factor))) {
		return b.fail()
	}
	return f.Scale(factor)
}

// max returns a function that is the larger of f and g on span.
func (b *budget) max(f, g *piecewise.Func, span piecewise.Span) *piecewise.Func {
	return b.add(b.compose(positivePart(), b.add(f, g.Neg())).Restrict(span), g)
}

// bitsOf returns the length of the longer of r's numerator and denominator, and 0 for nil.
func bitsOf(r *big.Rat) int {
	if r == nil {
		return 0
	}
	return max(r.Num().BitLen(), r.Denom().BitLen())
}

func positivePart() *piecewise.Func {
	return piecewise.Identity().Max(piecewise.Constant(new(big.Rat)))
}

var errGaveUp = errors.New("there is no exact answer within the allowance")

// errIf ends a walk that has failed.
func errIf(failed bool) error {
	if failed {
		return errGaveUp
	}
	return nil
}
