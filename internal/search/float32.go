package search

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

const (
	// float32Room is the binary exponent by which an excess should exceed the bound on its rounding
	// error in float64. Float32 has 29 bits fewer, but real errors stay far below such bounds.
	float32Room = 29 - 5
	// wideningWork is the most that is spent on making such room.
	wideningWork = Patience / 8
)

// Float32Point suggests a point near which the goal fails, once the search has refuted it. The point
// has float32 coordinates, on the sides that hold any, and if it can it has an excess that rounding to
// float32 will not undo. It is only a hint, and may be nil.
func (s *Search) Float32Point(ctx context.Context) []expr.Const {
	sides := float32Sides(s.problem.Sides)
	point := s.roundedBest(ctx, sides)
	if point == nil {
		return nil
	}
	lower, noise, _ := s.inFloats(point)
	room := new(big.Float).SetMantExp(noise, float32Room)
	admitted := s.prover().Admits(ctx, point)
	if admitted && lower.Cmp(room) > 0 || room.IsInf() || !slices.ContainsFunc(sides, isWide) {
		return point
	}

	roomy := &graph.Problem{Graph: s.problem.Graph, Goal: s.problem.Goal, Constraints: s.problem.Constraints, Sides: sides}
	if !admitted {
		// This excess is also at most the point's distance within each constraint.
		roomy.Goal, roomy.Constraints = graph.AnyOf(roomy.Goal, graph.AllOf(roomy.Constraints...).Not()), nil
	}
	wanted, _ := room.Rat(nil)
	wider := New(roomy, Goal{AtMost: wanted}, Options{Threads: s.options.Threads})
	if admitted {
		wider.Offer(Witness{Point: point, Lower: lower})
	}
	wider.Run(ctx, wideningWork)
	if best := wider.Lower(); best != nil && best.Cmp(room) <= 0 {
		// There is less room than was wanted, so take most of what there is.
		half := func(lower *big.Float) *big.Float { return new(big.Float).SetMantExp(new(big.Float).Abs(lower), -1) }
		wider.SetGoal(Goal{Margin: half})
		wider.Run(ctx, wideningWork)
	}
	return wider.roundedBest(ctx, sides)
}

func isWide(side expr.Side) bool { return !side.IsFlat() }

// roundedBest rounds the best witness to float32, except where that would leave a side.
func (s *Search) roundedBest(ctx context.Context, sides []expr.Side) []expr.Const {
	s.mu.Lock()
	best := s.best
	s.mu.Unlock()
	if best == nil {
		return nil
	}
	point := slices.Clone(s.pointOf(ctx, best, 0))
	for i, x := range point {
		point[i] = float32Within(sides[i], x)
	}
	return point
}

// float32Within returns a float32 of the side that is next to x, or else x.
func float32Within(side expr.Side, x expr.Const) expr.Const {
	mid, _ := x.Float64()
	nearest, infinite := float32(mid), float32(math.Inf(1))
	for _, f := range []float32{nearest, math.Nextafter32(nearest, infinite), math.Nextafter32(nearest, -infinite)} {
		if math.Abs(float64(f)) <= math.MaxFloat32 && side.Contains(expr.FromFloat64(float64(f))) {
			return expr.FromFloat64(float64(f))
		}
	}
	return x
}

func float32Sides(sides []expr.Side) []expr.Side {
	inner := make([]expr.Side, len(sides))
	for i, side := range sides {
		inner[i] = expr.Side{Lo: new(float32Within(side, *side.Lo)), Hi: new(float32Within(side, *side.Hi))}
	}
	return inner
}
