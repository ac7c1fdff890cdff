package construct

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/number"
)

// kinkOf returns the ratio of the slopes just below and above 0.
func kinkOf(e activation.Exponential) *big.Rat { return quo(mul(e.Scale, e.Rate), e.Slope) }

func hasKink(act activation.Activation) bool {
	e, ok := act.Exponential()
	return ok && !isOne(kinkOf(e))
}

// theorem14ByKink builds Theorem 14 out of a fixed ELU or SELU, whose kink, seen from
// close by, is a LeakyReLU.
func (r Request) theorem14ByKink(act activation.Activation) (*Construction, error) {
	e, _ := act.Exponential()
	beta := kinkOf(e)
	reach, err := r.positiveReach()
	if err != nil {
		return nil, err
	}
	planned := r
	if r.Method == Compact {
		// Compact outlines may use up all of eps.
		planned.Eps = mul(r.Eps, big.NewRat(63, 64))
	}
	slopes := powersOf(beta)
	outline, err := planned.outline(slopes)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(outline.corners, func(c corner) bool { return c.isMirrored(beta) }) {
		if r.Range.Hi == nil {
			return nil, fmt.Errorf("this target needs mirrored layers of %s (Theorem 14), which level off towards inf; "+
				"give the interval a finite upper end, or use the family %s", act, act.Kind())
		}
		reach = number.Max(reach, r.Range.Hi)
	}
	slack := sub(r.Eps, outline.worst)
	if slack.Sign() <= 0 {
		slack = quo(r.Eps, whole(64)) // the depth asked for falls short in any case
	}

	// A layer is within max(1,β)·rate·zoom·d²/2 of its corner at distance d from the knee.
	// No run of corners is steeper than gain, and the knees lie below 0, so d ≤ distance
	// for as long as the errors add up to less than the slack.
	gain := quo(number.Max(r.Slope, whole(1)), mul(slopes.ratio, slopes.ratio))
	distance := add(mul(gain, reach), slack)
	if n := len(outline.corners); n > 0 {
		distance = sub(distance, outline.corners[n-1].knee)
	}
	perZoom := mul(mul(number.Max(beta, whole(1)), e.Rate), mul(distance, distance))
	zoom := shortBelow(quo(slack, mul(perZoom, mul(gain, whole(len(outline.corners)+1)))))
	outline.name += ", on the kink leakyrelu:" + number.FormatRat(beta)
	return outline.realise(act, beta, zoom, e.Slope), nil
}
