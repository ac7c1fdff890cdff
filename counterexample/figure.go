package counterexample

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	climbedFigures = 2 // of each kind
	// roundingNoise is the share of a map's values below which a margin may be an artefact of float64.
	roundingNoise = 1e-12
)

// figure is a [crossing.Loop] or a [crossing.Chords] in floats, with what sampling expects of it.
type figure struct {
	ellipse
	around  vertex  // for a loop
	share   float64 // for chords
	margin  float64
	winding int
	wiggle  float64 // of the differences along chords
}

// kind is a set of figures that may serve a proof.
type kind struct {
	// measure samples a figure afresh. The margin is 0 if it is no longer of this kind, and may be
	// 0 if it is no more than the floor.
	measure func(f figure, r resolution, floor float64) figure
	trials  int // of a climb
	seeds   []figure
}

func byMargin(a, b figure) int { return cmp.Compare(b.margin, a.margin) }

// sow gives each kind the best figure of each family of ellipses, if a fine sampling bears it out.
// The families get finer until enough holds. start makes a figure of each kind from an ellipse.
func (s *search) sow(kinds []*kind, start func(e ellipse, centred bool) []figure, enough func() bool) {
	families := []iter.Seq[ellipse]{s.centred, s.tiled(2), s.tiled(4), s.tiled(8), s.tiled(16)}
	const alwaysTried = 3
	for i, family := range families {
		if i >= alwaysTried && enough() {
			return
		}
		best := make([]figure, len(kinds))
		for e := range family {
			for k, f := range start(e, i == 0) {
				if f.margin > best[k].margin {
					best[k] = f
				}
			}
		}
		for k, kind := range kinds {
			if f := s.confirm(kind, best[k]); f.margin > 0 {
				kind.seeds = append(kind.seeds, f)
			}
		}
	}
}

// confirm fits and measures a figure finely.
func (s *search) confirm(k *kind, f figure) figure {
	var ok bool
	if f.ellipse, ok = s.fit(f.ellipse, fine()); !ok {
		return figure{}
	}
	return k.measure(f, fine(), 0)
}

// grow returns the seeds of a kind and what climbing makes of the best, from the largest margin down.
func (s *search) grow(k *kind) []figure {
	figures := slices.SortedStableFunc(slices.Values(k.seeds), byMargin)
	for _, seed := range figures[:min(len(figures), climbedFigures)] {
		// A slight gain is likelier to be a flaw of the sampling, and would cost the seed's round numbers.
		if f := s.confirm(k, s.improve(k, seed)); f.margin > 1.001*seed.margin {
			figures = append(figures, f)
		}
	}
	slices.SortStableFunc(figures, byMargin)
	return figures
}

// improve keeps each random change that raises the margin. The margin is a minimum of many terms, so
// it has ridges that only a change of several numbers at once can follow.
func (s *search) improve(k *kind, f figure) figure {
	random := rand.New(rand.NewPCG(1, 1))
	best := k.measure(f, coarse(), 0)
	for trial := 0; trial < k.trials && best.margin > 0; trial++ {
		size := 0.5 * math.Pow(0.01, random.Float64()*(0.5+0.5*float64(trial)/float64(k.trials)))
		step := func() float64 { return size * random.NormFloat64() * float64(random.IntN(2)) }
		next, growth := best, math.Abs(step())
		for i, radius := range best.radii {
			next.center[i] += step() * radius
			next.radii[i] *= math.Exp(growth + step())
		}
		next.share = 1 / (1 + (1/best.share-1)*math.Exp(2*step()))
		next.around.x += 2 * step() * best.margin
		next.around.y += 2 * step() * best.margin
		var ok bool
		if next.ellipse, ok = s.fit(next.ellipse, coarse()); !ok {
			continue
		}
		if next = k.measure(next, coarse(), best.margin); next.margin > best.margin {
			best = next
		}
	}
	return best
}
