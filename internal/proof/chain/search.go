package chain

import (
	"context"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// search narrows the bounds on sup |Φ - target|, pass by pass.
type search struct {
	form
	segments []segment
	threads  int

	lower, upper *big.Float
	witness      expr.Const
	// pieces are those that may still exceed lower. They are listed by the first pass.
	pieces     []*piece
	isListed   bool
	reserve    reserve
	done, open atomic.Int64
}

// anyPoint returns a point of the domain. The first knee is a cut, so some end is finite.
func (s *search) anyPoint() expr.Const {
	if first := s.segments[0]; first.Lo == nil {
		return *first.Hi
	}
	return *s.segments[0].Lo
}

func (s *search) hasPieces() bool {
	return slices.ContainsFunc(s.segments, func(g segment) bool { return !g.isMonotone() })
}

// pass seeks the error to a relative accuracy, with values that are good to more bits.
// Whenever it ends, the bounds are true.
func (s *search) pass(ctx context.Context, accuracy, bits int) error {
	atEnds := new(big.Float)
	stretches := make([]*stretch, len(s.segments))
	for i, g := range s.segments {
		var bound *big.Float
		var err error
		if stretches[i], bound, err = s.boundEnds(ctx, g, bits); err != nil {
			return err
		}
		atEnds = number.Max(atEnds, bound)
	}
	s.sift(stretches)
	err := s.refinePieces(ctx, stretches, accuracy, bits)
	upper := number.Max(atEnds, s.lower)
	if len(s.pieces) > 0 {
		upper = number.Max(upper, s.worstPiece().worst().bound)
	}
	s.upper = number.Min(s.upper, upper)
	return err
}

// boundEnds bounds the error at both ends of a segment, and tries them as witnesses.
func (s *search) boundEnds(ctx context.Context, g segment, bits int) (*stretch, *big.Float, error) {
	p := precisionFor(bits)
	t := &stretch{prec: p, slope: p.rat(g.slope), intercept: p.rat(g.intercept)}
	var atLo, atHi *interval.Interval
	var err error
	if g.Lo != nil {
		t.lo = g.Lo.Enclose(p.new())
		t.bottom, atLo, err = s.try(ctx, g, *g.Lo, bits)
	} else {
		atLo, err = s.tryLimit(ctx, g, bits)
	}
	if err != nil {
		return nil, nil, err
	}
	if g.Hi == nil {
		return t, atLo.Mag(), nil // the error is constant
	}
	t.hi = g.Hi.Enclose(p.new())
	if t.top, atHi, err = s.try(ctx, g, *g.Hi, bits); err != nil {
		return nil, nil, err
	}
	return t, number.Max(atLo.Mag(), atHi.Mag()), nil
}

// try encloses Φ and its error at a point of a segment, and keeps the point if it is the best witness.
func (s *search) try(ctx context.Context, g segment, x expr.Const, bits int) (value, deviation *interval.Interval, err error) {
	if value, err = s.valueAt(ctx, &x, bits); err != nil {
		return nil, nil, err
	}
	p := precisionFor(bits)
	if g.isParallel() {
		deviation = p.rat(g.intercept)
	} else {
		deviation = p.sub(value, p.add(p.mul(p.rat(g.slope), x.Enclose(p.new())), p.rat(g.intercept)))
	}
	if attained := deviation.Mig(); attained.Cmp(s.lower) > 0 {
		s.lower, s.witness = attained, x
	}
	return value, deviation, nil
}

// tryLimit encloses the error at -∞, where the target is level, and tries a witness so far
// out that the first layer is within 2^-bits of its floor.
func (s *search) tryLimit(ctx context.Context, g segment, bits int) (*interval.Interval, error) {
	limit, err := s.valueAt(ctx, nil, bits)
	if err != nil {
		return nil, err
	}
	p := precisionFor(bits)
	start, _ := g.Hi.Enclose(p.new()).Lo().Rat(nil)
	distance := new(big.Rat).Quo(big.NewRat(int64(bits)+int64(s.reserve), 1), s.layers[0].rate)
	near := start.Sub(start, distance)
	_, _, err = s.try(ctx, g, expr.FromRat(number.ShortestDecimal(distance.Sub(near, distance), near)), bits)
	return p.sub(limit, p.rat(g.intercept)), err
}

// valueAt encloses Φ(x), or Φ(-∞) if x is nil, with as much precision as the chain uses up.
func (s *search) valueAt(ctx context.Context, x *expr.Const, bits int) (*interval.Interval, error) {
	log2Knees := max(log2Rat(s.layers[0].knee), log2Rat(s.layers[len(s.layers)-1].knee))
	for {
		p := s.reserve.precision(bits)
		var start *interval.Interval
		if x != nil {
			start = x.Enclose(p.new())
		}
		y, err := apply(ctx, s.layers, start, p)
		if err != nil || log2Width(y) <= max(log2(y.Mag()), log2Knees)-float64(bits) || !s.reserve.raise() {
			return y, err
		}
	}
}

// sift drops the pieces that cannot hold the sup, and gives the rest a first bound.
func (s *search) sift(stretches []*stretch) {
	if !s.isListed {
		for i, g := range s.segments {
			for index := 0; index < len(s.layers) && !g.isMonotone(); index++ {
				unknown := goal{bound: infinity()}
				s.pieces = append(s.pieces, &piece{segment: i, index: index, peak: unknown, kink: unknown})
			}
		}
		s.isListed = true
	}
	s.pieces = slices.DeleteFunc(s.pieces, func(c *piece) bool {
		if c.worst().bound.Cmp(s.lower) <= 0 {
			return true
		}
		f, exists := stretches[c.segment].frameOf(s.layers, c.index)
		if exists {
			f.boundByMonotonicity(c)
		}
		return !exists
	})
}

func (s *search) worstPiece() *piece {
	return slices.MaxFunc(s.pieces, func(c, d *piece) int { return c.worst().bound.Cmp(d.worst().bound) })
}

// refinePieces tightens the bounds of the pieces, and tries the best points as witnesses.
func (s *search) refinePieces(ctx context.Context, stretches []*stretch, accuracy, bits int) error {
	if len(s.pieces) == 0 {
		return nil
	}
	s.open.Store(int64(len(s.pieces)))
	curves, err := s.curvesFor(ctx, bits)
	if err != nil {
		return err
	}
	first := seeker{curves: curves, bits: accuracy, attained: goal{bound: s.lower}, skew: curves.prec.new()}
	refine := func(k *seeker, c *piece) {
		f, _ := stretches[c.segment].frameOf(s.layers, c.index)
		k.refine(ctx, c, f)
	}
	// The likeliest piece goes first, since what it attains spares work on the others.
	refine(&first, s.worstPiece())
	// Batches do not depend on the threads, so that the result does not either.
	batch := min(len(s.pieces)/16+1, 64)
	attained := make([]goal, (len(s.pieces)+batch-1)/batch)
	err = forEach(ctx, s.threads, len(attained), func(b int) {
		k := first
		for i := b * batch; i < min((b+1)*batch, len(s.pieces)) && ctx.Err() == nil; i++ {
			refine(&k, s.pieces[i])
			s.done.Add(1)
			s.open.Add(-1)
		}
		attained[b] = k.attained
	})
	if err != nil {
		return err
	}
	best := slices.MaxFunc(attained, func(g, h goal) int { return g.bound.Cmp(h.bound) })
	if err := s.tryNear(ctx, best, accuracy, bits); err != nil {
		return err
	}
	// A sup at a kink may have been sampled only from beyond it.
	return s.tryNear(ctx, *s.worstPiece().worst(), accuracy, bits)
}

// curvesFor prepares the curves of the open pieces.
func (s *search) curvesFor(ctx context.Context, bits int) (*curves, error) {
	deepest := slices.MaxFunc(s.pieces, func(c, d *piece) int { return c.index - d.index })
	floors, err := s.reserve.floorsOf(ctx, s.layers[:deepest.index+1], bits)
	if err != nil {
		return nil, err
	}
	curves, err := newCurves(s.layers, floors, bits)
	if err != nil || len(s.pieces) <= fewPieces {
		return curves, err
	}
	for _, l := range curves.ladders() {
		if err := l.composeRuns(ctx, s.threads); err != nil {
			return nil, err
		}
	}
	return curves, nil
}

// tryNear tries a short decimal near the goal's point, unless there is little to gain. It looks
// to the right, because the slope left of a kink can be far greater.
func (s *search) tryNear(ctx context.Context, g goal, accuracy, bits int) error {
	if g.x == nil || isNear(g.bound, s.lower, accuracy-1) {
		return nil
	}
	log2Reach := int(math.Floor(log2(g.bound)-g.log2Gain)) - accuracy - 3
	reach, _ := new(big.Float).SetMantExp(big.NewFloat(1), log2Reach).Rat(nil)
	x, _ := g.x.Rat(nil)
	point := expr.FromRat(number.ShortestDecimal(x, reach.Add(x, reach)))
	if !s.segments[g.segment].Contains(point) {
		return nil
	}
	_, _, err := s.try(ctx, s.segments[g.segment], point, bits)
	return err
}
