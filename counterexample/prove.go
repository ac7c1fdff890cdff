package counterexample

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

const (
	marginDigits = 4
	looseShare   = 0.25 // of the estimated margin: the last resort, and enough for a collision
	maxAttempts  = 24
)

// candidate is two boxes round a crossing.
type candidate struct {
	near  pair
	boxes [2][]span
	rows  [][]float64 // the weights of each [crossing.Row]; a curve has none
}

// draft is a candidate with exact boxes, and what a fine sampling expects of them.
type draft struct {
	candidate
	exact   [2]crossing.Box
	margin  float64
	winding int
	levels  []level
}

// proveBest tries the candidates, each with ever more room for the error of sampling, from the
// largest margin down.
func (s *search) proveBest(candidates []candidate) *Obstruction {
	// The cells of a proof grow like the logarithm of the room along a curve, and like a power of it on a box.
	shares, grain := []float64{0.9999, 0.995, 0.95, 0.7, looseShare}, 1e-5
	if s.inputs > 1 {
		shares, grain = []float64{1 - 0.01*float64(s.inputs*s.inputs-3), 0.8, 0.6, looseShare}, 1e-3
	}
	type attempt struct {
		draft
		share float64
	}
	var attempts []attempt
	for _, c := range candidates {
		if d := s.settle(c, grain); d.margin > 0 {
			for _, share := range shares {
				attempts = append(attempts, attempt{d, share})
			}
		}
	}
	slices.SortStableFunc(attempts, func(a, b attempt) int { return cmp.Compare(b.margin*b.share, a.margin*a.share) })
	for _, a := range attempts[:min(len(attempts), maxAttempts)] {
		if found := s.prove(a.draft, a.share); found != nil {
			return found
		}
	}
	return nil
}

// settle moves each end inward to a short decimal, by at most grain times its side, and samples the result.
func (s *search) settle(c candidate, grain float64) draft {
	d := draft{candidate: c}
	for k, sides := range c.boxes {
		d.boxes[k] = make([]span, len(sides))
		for i, side := range sides {
			move := grain * side.width()
			lo := shortest(span{side.lo - move/1e6, side.lo + move}, s.inner[i])
			hi := shortest(span{side.hi - move, side.hi + move/1e6}, s.inner[i])
			if side.width() == 0 {
				move = grain * c.boxes[1-k][i].width() / 10
				lo = shortest(span{side.lo - move, side.lo + move}, s.inner[i])
				hi = lo
			}
			d.boxes[k][i] = span{estimate.Rat(lo), estimate.Rat(hi)}
			d.exact[k] = append(d.exact[k], [2]string{number.FormatDecimal(lo), number.FormatDecimal(hi)})
		}
	}
	if s.inputs == 1 {
		d.margin, d.winding = s.estimateArcs(d.boxes[0][0], d.boxes[1][0])
	} else if grids, ok := s.sampleBoxes(d.boxes, fineSamples); ok {
		d.levels = levelsOf(grids, d.rows)
		d.margin = softMargin(d.levels, 0)
	}
	return d
}

// shortest returns a short number among the choices, moved into the side if need be.
func shortest(choices span, side piecewise.Span) *big.Rat {
	inside := func(x float64) *big.Rat {
		r, _ := number.ParseRat(formatFloat(x))
		if side.Lo != nil && r.Cmp(side.Lo) < 0 {
			return side.Lo
		}
		if side.Hi != nil && r.Cmp(side.Hi) > 0 {
			return side.Hi
		}
		return r
	}
	return number.ShortestDecimal(inside(choices.lo), inside(choices.hi))
}

// prove claims a share of the estimated margin, and returns nil unless the checker agrees.
func (s *search) prove(d draft, share float64) *Obstruction {
	if !(d.margin > 0) || !finite(d.margin) {
		return nil
	}
	claim := s.claim
	claim.First, claim.Second = d.exact[0], d.exact[1]
	claim.Margin = number.FormatDown(big.NewFloat(share*d.margin), marginDigits)
	proof := crossing.Proof{Method: crossing.ByWinding, Winding: d.winding}
	for i, l := range d.levels {
		proof.Method = crossing.ByMiranda
		proof.Rows = append(proof.Rows, l.row(d.rows[i], share*d.margin))
	}
	found := s.submit(claim, proof)
	if found != nil {
		found.Near, found.Image = d.near, s.f(d.near[0])
	}
	return found
}

// submit returns nil unless the checker accepts the proof.
func (s *search) submit(claim crossing.Claim, proof crossing.Proof) *Obstruction {
	if s.rejection = crossing.Check(s.ctx, claim, proof); s.rejection != nil {
		return nil
	}
	margin, _ := number.ParseRat(claim.Margin)
	return &Obstruction{Margin: margin, Claim: claim, Proof: proof}
}

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
