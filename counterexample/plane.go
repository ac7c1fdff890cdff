package counterexample

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/number"
)

// planeAttempts bounds the checks for one map of the plane.
const planeAttempts = 8

// planeAttempt is a margin to claim for some figures.
type planeAttempt struct {
	figures []figure
	margin  float64
	// size draws the ellipses back from the constraints, which the checker can prove only with some room.
	size float64
}

// provePlane finds and proves a margin for a map of the plane at width 2 or 3. It does not check
// one that is expected to be no more than the floor.
func (s *search) provePlane(floor float64) *Obstruction {
	var proofs [][]figure
	if s.claim.Width == 2 {
		proofs = s.growLoops()
	}
	// Loops are far cheaper to check, so at width 2 chords are only the last resort.
	if len(proofs) == 0 {
		proofs = s.growChords()
	}
	var attempts []planeAttempt
	for _, figures := range proofs {
		attempts = append(attempts, attemptsFor(figures, floor)...)
	}
	slices.SortStableFunc(attempts, func(a, b planeAttempt) int { return cmp.Compare(b.margin, a.margin) })
	if len(attempts) > planeAttempts { // the least margin is the likeliest to pass
		attempts = append(attempts[:planeAttempts-1], attempts[len(attempts)-1])
	}
	for _, a := range attempts {
		if found := s.proveFigures(a); found != nil || errors.Is(s.rejection, crossing.ErrTooManyCells) {
			return found
		}
	}
	return nil
}

// attemptsFor leaves ever more room for the error of sampling, and keeps above the floor.
func attemptsFor(figures []figure, floor float64) (attempts []planeAttempt) {
	expected := min(figures[0].margin, figures[len(figures)-1].margin)
	// The cells on a torus grow with the wiggling of the differences, and as the room shrinks. This
	// rule, fitted to rot:2, rot:4 and rot:6, keeps them to a few thousand.
	room := 0.0005
	if f := figures[0]; f.share > 0 {
		room = min(0.003*math.Pow(max(f.wiggle/8, 1), 3), 0.3)
	}
	for _, step := range []struct{ room, size float64 }{{0, 0.9999}, {0.01, 0.998}, {0.07, 0.99}, {0.4, 0.95}} {
		margin := expected * (1 - room - step.room)
		if margin > floor {
			attempts = append(attempts, planeAttempt{figures, margin, step.size})
		} else if len(attempts) == 0 && floor < expected {
			attempts = append(attempts, planeAttempt{figures, floor + (expected-floor)/4, step.size})
		}
	}
	return attempts
}

// proveFigures returns nil unless the checker agrees.
func (s *search) proveFigures(a planeAttempt) *Obstruction {
	figures := slices.Clone(a.figures)
	for i := 0; i < len(figures) && s.where != nil; i++ {
		figures[i].ellipse = figures[i].scaled(a.size)
	}
	claim := s.claim
	claim.Margin = number.FormatDown(big.NewFloat(a.margin), marginDigits)
	if figures[0].share > 0 {
		return s.submit(claim, s.chordsProof(figures[0]))
	}
	return s.submit(claim, s.loopsProof(figures))
}
