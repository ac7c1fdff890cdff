package counterexample

import (
	"math"

	"github.com/minwidth/minwidth/certificate/crossing"
)

// startShares are the first shares to try. The midpoints for z^k must stay within tan(π/k) times
// the half-chord. A small share finds a branch point only from close by, so most ellipses skip those.
var startShares = []float64{0.5, 0.25, 0.1, 0.03}

// growChords returns families of chords whose differences wind an odd number of times.
func (s *search) growChords() (proofs [][]figure) {
	odd := &kind{trials: 600, measure: s.measureChords}
	start := func(e ellipse, centred bool) []figure {
		shares := startShares
		if !centred {
			shares = shares[:2]
		}
		var best figure
		for _, share := range shares {
			if f := s.measureChords(figure{ellipse: e, share: share}, coarse(), best.margin); f.margin > best.margin {
				best = f
			}
		}
		return []figure{best}
	}
	s.sow([]*kind{odd}, start, func() bool { return len(odd.seeds) > 0 })
	for _, f := range s.grow(odd) {
		proofs = append(proofs, []figure{f})
	}
	return proofs
}

// measureChords follows T(c+u)-T(c-u) round the midpoints c, for each direction of u.
func (s *search) measureChords(f figure, r resolution, floor float64) figure {
	f.margin = math.Inf(1)
	differences := make(polyline, len(r.circle))
	for angle := range r.angles {
		sin, cos := math.Sincos(math.Pi * float64(angle) / float64(r.angles))
		ux, uy, size := (1-f.share)*cos, (1-f.share)*sin, 0.0
		for i, v := range r.circle {
			cx, cy := f.share*v.x, f.share*v.y
			from, to := s.at(f.at(cx-ux, cy-uy)), s.at(f.at(cx+ux, cy+uy))
			if from == nil || to == nil {
				return figure{}
			}
			differences[i], size = vertex{x: to[0] - from[0], y: to[1] - from[1]}, max(size, sumAbs(to))
		}
		if angle == 0 {
			f.wiggle = differences.wiggle()
		}
		winding := differences.turns(vertex{})
		if winding%2 == 0 || angle > 0 && winding != f.winding {
			return figure{}
		}
		f.margin, f.winding = min(f.margin, differences.distance(vertex{})/2), winding
		if !(f.margin > max(floor, roundingNoise*size)) {
			return figure{}
		}
	}
	return f
}

func (s *search) chordsProof(f figure) crossing.Proof {
	share := near(f.share, min(f.share, 1-f.share))
	chords := crossing.Chords{Ellipse: s.written(f.ellipse), Share: share, Winding: f.winding}
	return crossing.Proof{Method: crossing.ByChords, Chords: &chords}
}
