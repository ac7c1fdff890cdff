// Package zonotope follows a set of vectors through the layers of a network, in big floats.
//
// The set is centre + Σ t_k·generator_k with every |t_k| ≤ 1, cut down by a box. Linear maps
// act on it without loss, so it survives long runs of layers that only change coordinates,
// where a box alone grows exponentially.
package zonotope

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/interval"
)

// Set is a set of vectors. Every operation replaces it by a superset of its image.
type Set struct {
	prec        uint
	keep        int
	centre, box []*interval.Interval
	generators  []vector
}

// New returns the box, whose sides may be unbounded. Besides one generator for each
// coordinate, the set keeps at most keep older ones.
func New(box []*interval.Interval, keep int, prec uint) *Set {
	s := &Set{prec: prec, keep: keep, box: slices.Clone(box)}
	for _, side := range box {
		s.centre = append(s.centre, interval.New(prec).Set(side))
	}
	s.recentre()
	return s
}

// Box returns an enclosure of each coordinate. Later operations leave it alone.
func (s *Set) Box() []*interval.Interval { return s.box }

// Affine applies x ↦ m·x + shift. Missing entries of shift are zero.
func (s *Set) Affine(m Matrix, shift []*interval.Interval) {
	term := interval.New(s.prec)
	dense := func(x []*interval.Interval) []*interval.Interval {
		y := Zeros(m.rows, s.prec)
		for j := range shift {
			y[j].Set(shift[j])
		}
		for k, column := range m.columns {
			for _, e := range column {
				y[e.index].Add(y[e.index], term.Mul(e.value, x[k]))
			}
		}
		return y
	}
	s.centre, s.box = dense(s.centre), dense(s.box)

	reach := Zeros(m.rows, s.prec)
	sums := make([]*interval.Interval, m.rows)
	for g, generator := range s.generators {
		var image vector
		for _, x := range generator {
			for _, e := range m.columns[x.index] {
				if sum := sums[e.index]; sum != nil {
					sum.Add(sum, term.Mul(e.value, x.value))
					continue
				}
				sums[e.index] = interval.New(s.prec).Mul(e.value, x.value)
				image = append(image, entry{e.index, sums[e.index]})
			}
		}
		for _, e := range image {
			sums[e.index] = nil
			reach[e.index].Add(reach[e.index], term.Abs(e.value))
		}
		s.generators[g] = image
	}
	for j, side := range s.box {
		side.Intersect(side, term.Add(s.centre[j], Around(reach[j])))
	}
}

// Select makes the coordinates that sources lists, perhaps twice, the new coordinates.
func (s *Set) Select(sources []int) {
	copies := make([][]int, len(s.centre))
	centre, box := Zeros(len(sources), s.prec), make([]*interval.Interval, len(sources))
	for j, source := range sources {
		centre[j].Set(s.centre[source])
		box[j], copies[source] = s.box[source], append(copies[source], j)
	}
	s.centre, s.box = centre, box
	for g, generator := range s.generators {
		image := make(vector, 0, len(generator))
		for _, e := range generator {
			for k, j := range copies[e.index] {
				if k > 0 {
					e.value = interval.New(s.prec).Set(e.value)
				}
				image = append(image, entry{j, e.value})
			}
		}
		s.generators[g] = image
	}
}

// Bend replaces each x_j by some point of slopes[j]·x_j + offsets[j]. Where images has an
// entry j, that point is known to lie in it too.
func (s *Set) Bend(slopes, offsets, images []*interval.Interval) {
	box, middles := Zeros(len(slopes), s.prec), Zeros(len(slopes), s.prec)
	term := interval.New(s.prec)
	for j, slope := range slopes {
		box[j].Add(box[j].Mul(slope, s.box[j]), offsets[j])
		if j < len(images) {
			box[j].Intersect(box[j], images[j])
		}
		// slope·x = middle·x + (slope - middle)·x, and the box encloses the second x.
		middle, _ := slope.MidRad()
		middles[j].SetFloat(middle)
		term.Mul(term.Sub(slope, middles[j]), s.box[j])
		centre := s.centre[j]
		centre.Add(centre.Mul(centre, middles[j]), term.Add(term, offsets[j]))
	}
	s.box = box
	for g, generator := range s.generators {
		for _, e := range generator {
			// The width of an entry would grow as a box does, so it moves to the centre.
			middle, _ := term.Mul(e.value, middles[e.index]).MidRad()
			if term.Sub(term, e.value.SetFloat(middle)); !IsZero(term) {
				s.centre[e.index].Add(s.centre[e.index], Around(term))
			}
		}
		s.generators[g] = slices.DeleteFunc(generator, func(e entry) bool { return IsZero(e.value) })
	}
	s.reduce()
	s.recentre()
}

// reduce moves generators into the centre until few enough are left. It starts with those
// that lie nearest to an axis, which lose the least by it.
func (s *Set) reduce() {
	type rated struct {
		generator vector
		offAxis   *big.Float
	}
	list := make([]rated, len(s.generators))
	for g, generator := range s.generators {
		sum, largest := new(big.Float).SetPrec(32), new(big.Float)
		for _, e := range generator {
			size := e.value.Mag()
			if size.Cmp(largest) > 0 {
				size, largest = largest, size
			}
			interval.AddRounded(sum, sum, size)
		}
		list[g] = rated{generator, sum}
	}
	slices.SortStableFunc(list, func(a, b rated) int { return b.offAxis.Cmp(a.offAxis) })
	s.generators = s.generators[:0]
	for g, r := range list {
		if g < s.keep && r.offAxis.Sign() > 0 {
			s.generators = append(s.generators, r.generator)
			continue
		}
		for _, e := range r.generator {
			s.centre[e.index].Add(s.centre[e.index], Around(e.value))
		}
	}
}

// recentre turns the width of each bounded coordinate of the centre into a generator.
func (s *Set) recentre() {
	for j, centre := range s.centre {
		if centre.IsBounded() && !centre.IsPoint() {
			middle, radius := centre.MidRad()
			centre.SetFloat(middle)
			s.generators = append(s.generators, vector{{j, interval.New(s.prec).SetFloat(radius)}})
		}
	}
}

// Zeros returns n new intervals [0,0].
func Zeros(n int, prec uint) []*interval.Interval {
	list := make([]*interval.Interval, n)
	for i := range list {
		list[i] = interval.New(prec)
	}
	return list
}

// Around returns the least interval that is symmetric about 0 and contains x.
func Around(x *interval.Interval) *interval.Interval {
	z := interval.New(x.Prec()).Neg(x)
	return z.Hull(z, x)
}

// IsZero reports whether x is [0,0].
func IsZero(x *interval.Interval) bool { return x.Lo().Sign() == 0 && x.Hi().Sign() == 0 }
