package counterexample

import (
	"context"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// search looks for the crossings of one map on one domain.
type search struct {
	ctx             context.Context
	f, where        estimate.Map // where is nil without constraints
	inputs, outputs int
	sides           []span
	inner           []piecewise.Span // the sides, with irrational ends rounded inward
	claim           crossing.Claim   // the map and the domain
	rejection       error            // why the checker refused the latest proof
}

type span struct{ lo, hi float64 }

func (s span) width() float64          { return s.hi - s.lo }
func (s span) clamp(x float64) float64 { return min(max(x, s.lo), s.hi) }
func (s span) at(share float64) float64 {
	return s.clamp(s.lo + share*s.width())
}

// pair is two inputs.
type pair = [2][]float64

func newSearch(ctx context.Context, f estimate.Map, outputs int, domain *expr.Domain, claim crossing.Claim) *search {
	claim.Domain = domain.String()
	s := &search{ctx: ctx, f: f, inputs: len(domain.Sides), outputs: outputs, claim: claim}
	if domain.Where != nil {
		s.where = estimate.Program(domain.Where)
	}
	for _, side := range domain.Sides {
		inner, floats := piecewise.Span{}, span{math.Inf(-1), math.Inf(1)}
		if side.Lo != nil {
			inner.Lo = rational(*side.Lo, (*interval.Interval).Hi)
			floats.lo = estimate.Rat(inner.Lo)
		}
		if side.Hi != nil {
			inner.Hi = rational(*side.Hi, (*interval.Interval).Lo)
			floats.hi = estimate.Rat(inner.Hi)
		}
		s.inner, s.sides = append(s.inner, inner), append(s.sides, floats)
	}
	return s
}

// rational returns c, or else the given end of its enclosure.
func rational(c expr.Const, end func(*interval.Interval) *big.Float) *big.Rat {
	r, ok := c.Rat()
	if !ok {
		r, _ = end(c.Enclose(interval.New(64))).Rat(nil)
	}
	return r
}

// at returns the map's value, or nil outside the constraints, past float64's range or once time is up.
func (s *search) at(x []float64) []float64 {
	if s.ctx.Err() != nil || !s.allows(x) {
		return nil
	}
	if y := s.f(x); finite(sumAbs(y) + sumAbs(x)) {
		return y
	}
	return nil
}

// allows reports whether x meets the constraints with room to spare.
func (s *search) allows(x []float64) bool { return s.where == nil || slices.Max(s.where(x)) < 0 }

// unit is the length against which a move of input i is measured.
func (s *search) unit(i int) float64 {
	if width := s.sides[i].width(); width > 0 && finite(width) {
		return width
	}
	return 1
}

// separation is the distance between two inputs, in units.
func (s *search) separation(p pair) float64 {
	sum := 0.0
	for i := range s.inputs {
		step := (p[0][i] - p[1][i]) / s.unit(i)
		sum += step * step
	}
	return math.Sqrt(sum)
}

// crossings yields pairs of inputs that seem to have one image.
func (s *search) crossings() iter.Seq[pair] {
	if s.inputs > 1 {
		return s.roots
	}
	return func(yield func(pair) bool) {
		line := s.trace(s.sides[0])
		for _, m := range line.meetings() {
			if !yield(line.parameters(m)) {
				return
			}
		}
	}
}

func (s *search) failure() *Obstruction {
	switch {
	case s.ctx.Err() != nil:
		return &Obstruction{Reason: "interrupted, or out of time"}
	case s.rejection != nil:
		return &Obstruction{Reason: "a possible crossing could not be proved: " + s.rejection.Error()}
	case s.claim.Width == 2:
		return &Obstruction{Reason: "no overlap or fold was found; the map may be a limit of injective ones"}
	case s.claim.Width == 3:
		return &Obstruction{Reason: "no chords with an odd winding number were found; a third coordinate may make the map injective"}
	}
	return &Obstruction{Reason: "no crossing was found; the map may be injective, or only touch or retrace itself"}
}
