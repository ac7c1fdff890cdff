package counterexample

import (
	"slices"

	"github.com/minwidth/minwidth/certificate/crossing"
)

// The winding numbers that [crossing.ByLoops] has a use for.
var loopWindings = []func(int) bool{
	func(w int) bool { return w > 1 || w < -1 },
	func(w int) bool { return w > 0 },
	func(w int) bool { return w < 0 },
}

// growLoops returns loops that wind at least twice, and pairs of loops that wind opposite ways.
func (s *search) growLoops() (proofs [][]figure) {
	var kinds []*kind
	for _, serves := range loopWindings {
		kinds = append(kinds, &kind{trials: 4000, measure: func(f figure, r resolution, _ float64) figure {
			return s.image(f.ellipse, r).measure(f, serves)
		}})
	}
	multiple, anticlockwise, clockwise := kinds[0], kinds[1], kinds[2]
	folds := func() bool { return len(anticlockwise.seeds) > 0 && len(clockwise.seeds) > 0 }
	s.sow(kinds, s.startLoops, func() bool { return len(multiple.seeds) > 0 || folds() })
	for _, f := range s.grow(multiple) {
		proofs = append(proofs, []figure{f})
	}
	if folds() {
		first, second := s.grow(anticlockwise), s.grow(clockwise)
		for i := range min(len(first), len(second)) {
			proofs = append(proofs, []figure{first[i], second[i]})
		}
	}
	return proofs
}

// startLoops tries, as the point to wind round, the mean of the image and the images of inner points.
func (s *search) startLoops(e ellipse, _ bool) []figure {
	image := s.image(e, coarse())
	if image == nil {
		return nil
	}
	var mean vertex
	for _, v := range image[1:] {
		mean.x += v.x / float64(len(image)-1)
		mean.y += v.y / float64(len(image)-1)
	}
	points := []vertex{mean}
	for _, v := range innerPoints {
		if y := s.at(e.at(v.x, v.y)); y != nil {
			points = append(points, vertex{x: y[0], y: y[1]})
		}
	}
	best := make([]figure, len(loopWindings))
	for _, around := range points {
		f := image.measure(figure{ellipse: e, around: around}, func(w int) bool { return w != 0 })
		for k, serves := range loopWindings {
			if serves(f.winding) && f.margin > best[k].margin {
				best[k] = f
			}
		}
	}
	return best
}

// innerPoints are spread over the unit disk.
var innerPoints = polyline{
	{}, {x: 0.4, y: 0.4}, {x: -0.4, y: 0.4}, {x: -0.4, y: -0.4}, {x: 0.4, y: -0.4},
	{x: 0.85}, {y: 0.85}, {x: -0.85}, {y: -0.85},
}

// image samples the map along an ellipse. It is nil if a sample has no value.
func (s *search) image(e ellipse, r resolution) polyline {
	image := slices.Clone(r.circle)
	for i, v := range r.circle {
		y := s.at(e.at(v.x, v.y))
		if y == nil {
			return nil
		}
		image[i] = vertex{x: y[0], y: y[1]}
	}
	return image
}

// measure takes the loop whose image p is.
func (p polyline) measure(f figure, serves func(winding int) bool) figure {
	if p == nil {
		return figure{}
	}
	if f.winding = p.turns(f.around); !serves(f.winding) {
		return figure{}
	}
	if f.margin = p.distance(f.around); !(f.margin > roundingNoise*p.extent(vertex{})) {
		return figure{}
	}
	return f
}

func (s *search) loopsProof(figures []figure) crossing.Proof {
	proof := crossing.Proof{Method: crossing.ByLoops}
	for _, f := range figures {
		around := [2]string{near(f.around.x, f.margin), near(f.around.y, f.margin)}
		loop := crossing.Loop{Ellipse: s.written(f.ellipse), Around: around, Winding: f.winding}
		proof.Loops = append(proof.Loops, loop)
	}
	return proof
}
