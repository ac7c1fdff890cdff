package crossing

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// checkChords shows that no continuous f closer than the margin to T has a continuous third
// coordinate h that makes (f,h) injective.
//
// The midpoint c ranges over a filled ellipse C, and the half-chord u(θ) = -u(θ+π) is never zero. Put
//
//		g(θ,c) = f(c+u) - f(c-u),   k(θ,c) = h(c+u) - h(c-u),   for θ in [0,π].
//
//	 1. On the edge of C, T(c+u) - T(c-u) has an output of at least twice the margin, and g differs from
//	    it by less. So g has no zero there, and g(0,·) has the same odd winding number w.
//	 2. If (f,h) is injective, k is not zero where g is. Let N(θ) be the Brouwer degree of g(θ,·) at 0 on
//	    the open part of C where k > 0, and S(θ) that where k < 0. The degree is additive, so N + S = w.
//	 3. No zero of g meets the edge of C or the set k = 0 as θ moves, so N and S are constant.
//	 4. At θ = π both g and k are those of θ = 0 with the other sign. Negating a map of the plane is
//	    a rotation and keeps its degree, so N(π) = S(0). Then w = 2N is even, against step 1.
func (m planeMap) checkChords(chords *Chords, margin *big.Rat) error {
	if chords == nil {
		return errors.New("the proof has no chords")
	}
	if chords.Winding%2 == 0 {
		return errors.New("an even winding number proves nothing")
	}
	outer, err := readEllipse(chords.Ellipse)
	if err != nil {
		return err
	}
	share, err := number.ParseRat(chords.Share)
	if err != nil {
		return fmt.Errorf("the share: %w", err)
	}
	rest := new(big.Rat).Sub(big.NewRat(1, 1), share)
	if share.Sign() <= 0 || rest.Sign() <= 0 {
		return errors.New("the share is not strictly between 0 and 1")
	}
	// By the triangle inequality, the ends of the chords lie between these two ellipses.
	inner := outer.scaled(number.Max(new(big.Rat).Sub(rest, share), new(big.Rat)))
	if err := m.checkSweep(inner, outer); err != nil {
		return fmt.Errorf("the chords are not shown to end in the domain: %w", err)
	}

	differences, err := m.differences(outer.scaled(share), outer.scaled(rest))
	if err != nil {
		return err
	}
	torus, gap := m.patch(differences), new(big.Rat).Add(margin, margin)
	planes, err := torus.halfPlanes(torus.face(1, -1), [2]*interval.Interval{newInterval(), newInterval()}, gap)
	if err == nil {
		if err := confirmWinding(planes, chords.Winding); err != nil {
			return err
		}
		err = torus.avoidsSquare(gap)
	}
	if err != nil {
		return fmt.Errorf("the ends of the chords are not shown to go twice the margin apart: %w", err)
	}
	return nil
}

// differences returns T(c+u) - T(c-u). As its inputs run from 0 to 1, the first takes c once round
// midpoints, and the second takes u half-way round halves.
func (m planeMap) differences(midpoints, halves ellipse) (*graph.Graph, error) {
	b := graph.NewBuilder(2)
	var images []graph.ID
	for _, sign := range []string{"+", "-"} {
		var coordinates [2]string
		for i := range coordinates {
			coordinates[i] = midpoints.coordinate(i) + sign + halves.offset(i, "y/2")
		}
		end, err := parsePoint(2, coordinates)
		if err != nil {
			return nil, err
		}
		images = append(images, b.Gather(callAt(b, m.target, end)...))
	}
	return b.Finish(b.Entries(b.Arithmetic(expr.OpSub, images...))...), nil
}

// avoidsSquare proves that, all over the patch, one of the two outputs has a magnitude of at least gap.
// It is enough that a mean of them has, with any signs. The means close the cells near the square's
// corners, where neither output would do by itself.
func (p *patch) avoidsSquare(gap *big.Rat) error {
	var means [][]*interval.Interval
	for _, weights := range [][2]float64{{1, 0}, {0, 1}, {0.5, 0.5}, {0.5, -0.5}} {
		first, second := newInterval().SetFloat64(weights[0]), newInterval().SetFloat64(weights[1])
		means = append(means, []*interval.Interval{first, second})
	}
	least := newInterval().SetRat(gap).Hi()
	return p.cover(p.whole(), func(e *enclosure) bool {
		for _, weights := range means {
			if e.along(weights).Mig().Cmp(least) >= 0 {
				return true
			}
		}
		return false
	})
}
