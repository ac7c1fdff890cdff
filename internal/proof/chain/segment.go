package chain

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/piecewise"
)

// maxTargetPieces limits the target, since each of its pieces costs a run through the layers.
const maxTargetPieces = 64

// segment is a stretch of the domain on which the target, in the units of Φ, is one line.
type segment struct {
	expr.Side
	slope, intercept *big.Rat
	// straight is set above the first knee, where Φ(x) = x.
	straight bool
}

// segmentsOf cuts the side at the target's knots and at the first knee. It fails if the
// error is unbounded, or if an irrational end cannot be told from a cut.
func (f form) segmentsOf(target *piecewise.Func, side expr.Side) ([]segment, bool) {
	if target.Pieces() > maxTargetPieces {
		return nil, false
	}
	target = target.Sub(piecewise.Constant(f.bias)).Scale(new(big.Rat).Inv(f.weight))
	var knots []*big.Rat
	for _, knot := range target.Knots() {
		knots = append(knots, knot.X)
	}
	firstKnee := f.layers[0].knee
	cuts := append(slices.Clone(knots), firstKnee)
	slices.SortFunc(cuts, (*big.Rat).Cmp)
	cuts = slices.CompactFunc(cuts, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })

	var segments []segment
	current := segment{Side: side}
	current.slope, current.intercept = target.Piece(0)
	for _, cut := range cuts {
		at := expr.FromRat(cut)
		pastLo, loOK := compareToEnd(at, side.Lo, 1)
		pastHi, hiOK := compareToEnd(at, side.Hi, -1)
		if !loOK || !hiOK {
			return nil, false
		}
		if pastLo > 0 {
			if pastHi >= 0 {
				break
			}
			current.Hi = &at
			segments = append(segments, current)
			current.Side = expr.Side{Lo: &at, Hi: side.Hi}
		}
		piece, isKnot := slices.BinarySearchFunc(knots, cut, (*big.Rat).Cmp)
		if isKnot {
			current.slope, current.intercept = target.Piece(piece + 1)
		}
		current.straight = cut.Cmp(firstKnee) >= 0
	}
	segments = append(segments, current)
	// Φ levels off towards -∞, and has slope 1 towards +∞.
	return segments, (side.Lo != nil || segments[0].slope.Sign() == 0) && (side.Hi != nil || current.isParallel())
}

// compareToEnd returns the sign of x - end, which is ifInfinite for an infinite end.
func compareToEnd(x expr.Const, end *expr.Const, ifInfinite int) (int, bool) {
	if end == nil {
		return ifInfinite, true
	}
	return x.Cmp(*end)
}

// isParallel reports whether the error is constant on the segment.
func (s segment) isParallel() bool { return s.straight && s.slope.Cmp(big.NewRat(1, 1)) == 0 }

// isMonotone reports whether the error is monotone on the segment, so that its ends decide.
func (s segment) isMonotone() bool { return s.straight || s.slope.Sign() <= 0 || s.IsFlat() }

// ceiling returns a rational bound on |Φ - target| for a single layer against a level
// target, or else nil. Such a layer approaches a rational floor, and only an exact bound can
// decide a claim that ties with it.
func (f form) ceiling(segments []segment) *big.Rat {
	if len(f.layers) != 1 {
		return nil
	}
	only := f.layers[0]
	var distances []*big.Rat
	for _, s := range segments {
		switch {
		case s.isParallel():
			distances = append(distances, new(big.Rat).Abs(s.intercept))
		case !s.straight && s.slope.Sign() == 0:
			atKnee := new(big.Rat).Sub(only.knee, s.intercept)
			atFloor := new(big.Rat).Sub(atKnee, only.scale)
			distances = append(distances, atKnee.Abs(atKnee), atFloor.Abs(atFloor))
		default:
			return nil
		}
	}
	return slices.MaxFunc(distances, (*big.Rat).Cmp)
}
