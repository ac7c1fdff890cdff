package counterexample

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"sort"
	"sync"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// ellipse has the axes of the inputs.
type ellipse struct{ center, radii [2]float64 }

// resolution says how finely a figure is sampled.
type resolution struct {
	circle polyline // the unit circle, with its first vertex again at the end
	angles int      // directions of a chord
}

// A prime count keeps a map that winds many times from looking constant.
var (
	coarse = sync.OnceValue(func() resolution { return resolution{unitCircle(61), 16} })
	fine   = sync.OnceValue(func() resolution { return resolution{unitCircle(1024), 64} })
)

func unitCircle(segments int) (circle polyline) {
	for i := range segments + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%segments) / float64(segments))
		circle = append(circle, vertex{x: cos, y: sin})
	}
	return circle
}

// at maps the unit disk onto the filled ellipse.
func (e ellipse) at(x, y float64) []float64 {
	return []float64{e.center[0] + x*e.radii[0], e.center[1] + y*e.radii[1]}
}

func (e ellipse) scaled(factor float64) ellipse {
	return ellipse{e.center, [2]float64{factor * e.radii[0], factor * e.radii[1]}}
}

// fit shrinks an ellipse until its samples lie in the domain. It fails if little or nothing is left.
func (s *search) fit(e ellipse, r resolution) (ellipse, bool) {
	for i, side := range s.sides {
		e.radii[i] = min(e.radii[i], e.center[i]-side.lo, side.hi-e.center[i])
		if !(e.radii[i] > 0) || !finite(e.radii[i]) {
			return e, false
		}
	}
	const steps, stride = 1 << 14, 1 << 9
	leaves := func(step int) bool {
		trial := e.scaled(float64(step) / steps)
		return slices.ContainsFunc(r.circle, func(v vertex) bool { return !s.allows(trial.at(v.x, v.y)) })
	}
	if s.where == nil || !leaves(steps) {
		return e, true
	}
	// The strides come first because a domain with a hole fits large ellipses and not small ones.
	for step := steps - stride; step > 0; step -= stride {
		if !leaves(step) {
			step += sort.Search(stride, func(more int) bool { return leaves(step + more + 1) })
			return e.scaled(float64(step) / steps), true
		}
	}
	return e, false
}

// centred yields ever smaller ellipses round the middle of the box and round the origin, where a map's
// features most often lie.
func (s *search) centred(yield func(ellipse) bool) {
	for _, center := range slices.Compact([][2]float64{{s.sides[0].at(0.5), s.sides[1].at(0.5)}, {}}) {
		for size := 0.5; size > 1e-7; size /= 2 {
			for _, e := range s.shapes(center, size) {
				if e, ok := s.fit(e, coarse()); ok && !yield(e) {
					return
				}
			}
		}
	}
}

// tiled yields ellipses that are 1/parts of the box across, half a radius apart.
func (s *search) tiled(parts int) iter.Seq[ellipse] {
	return func(yield func(ellipse) bool) {
		last := 4 * parts
		for i := 2; i <= last-2; i++ {
			for j := 2; j <= last-2; j++ {
				x, y := s.sides[0].at(float64(i)/float64(last)), s.sides[1].at(float64(j)/float64(last))
				for _, e := range s.shapes([2]float64{x, y}, 0.5/float64(parts)) {
					if !yield(e) {
						return
					}
				}
			}
		}
	}
}

// shapes returns the ellipse whose radii are a share of the box's sides, and the largest circle in it.
func (s *search) shapes(center [2]float64, share float64) []ellipse {
	x, y := share*s.sides[0].width(), share*s.sides[1].width()
	return slices.Compact([]ellipse{{center, [2]float64{x, y}}, {center, [2]float64{min(x, y), min(x, y)}}})
}

// grain is the share of its scale by which a number may move to become a short decimal.
const grain = 5e-5

// written moves an ellipse to short decimals that keep it in the box.
func (s *search) written(e ellipse) (text crossing.Ellipse) {
	for i, side := range s.inner {
		move := grain * e.radii[i]
		center := shortest(span{e.center[i] - move, e.center[i] + move}, side)
		room := number.Min(new(big.Rat).Sub(center, side.Lo), new(big.Rat).Sub(side.Hi, center))
		radius := shortest(span{e.radii[i] - move, e.radii[i]}, piecewise.Span{Hi: room})
		text.Center[i], text.Radii[i] = number.FormatDecimal(center), number.FormatDecimal(radius)
	}
	return text
}

// near writes a short decimal within grain times the scale of x.
func near(x, scale float64) string {
	return number.FormatDecimal(shortest(span{x - grain*scale, x + grain*scale}, piecewise.Span{}))
}
