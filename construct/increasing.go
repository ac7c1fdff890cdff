package construct

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/number"
)

// IsTooDeep reports whether a construction failed only for its size, so that a larger eps may do.
func IsTooDeep(err error) bool { return errors.Is(err, errTooDeep) }

// MakesLeaky reports whether width-1 networks of the family tend to every LeakyReLU.
func MakesLeaky(act activation.Family) bool {
	_, ok := fixedKink(act)
	kind := act.Kind
	return ok || act.Fixed == nil && (kind == activation.LeakyReLU || kind == activation.ELU || kind == activation.SELU)
}

// fixedKink returns the ratio of the slopes at 0 of a fixed activation, if it bends there and
// the bend can be undone.
func fixedKink(act activation.Family) (*big.Rat, bool) {
	if act.Fixed == nil {
		return nil, false
	}
	if e, ok := act.Fixed.Exponential(); ok {
		return kinkOf(e), hasKink(*act.Fixed)
	}
	if act.Kind != activation.LeakyReLU {
		return nil, false
	}
	beta := act.Fixed.Params()[0]
	return beta, beta.Sign() > 0 && !isOne(beta)
}

// Increasing builds Hwang's Lemma 11: a width-1 network with one layer for each corner of a
// polyline within r.Eps of the target, which is increasing and not piecewise linear.
// It reads only r.Act, for which [MakesLeaky] must hold, r.Range and r.Eps.
//
// With a fixed activation the slopes of the polyline are powers of its kink, as in Theorem 14.
// That takes far fewer layers than imitating each corner of a free polyline in turn.
func Increasing(target activation.Activation, r Request) (*Construction, error) {
	if _, isLinear := target.Linear(); isLinear || !target.Monotone() || !MakesLeaky(r.Act) {
		return nil, fmt.Errorf("no polyline construction makes %s out of %s", target, r.Act)
	}
	if r.Range.Lo == nil || r.Range.Hi == nil {
		return nil, fmt.Errorf("a polyline follows %s only on a bounded range; give a bounded domain", target)
	}
	r.Method = Compact
	f, eps := target.Estimate(), estimate.Rat(r.Eps)
	margin := min(eps, 1) / 64 // so that a single point has a length too
	lo, hi := math.Nextafter(estimate.Rat(r.Range.Lo)-margin, math.Inf(-1)), math.Nextafter(estimate.Rat(r.Range.Hi)+margin, math.Inf(1))
	height := max(math.Abs(f(lo)), math.Abs(f(hi)), min(eps, 1))
	eps = min(eps, height)
	if !(eps > 1e-13*height) || math.IsInf(hi-lo, 0) {
		return nil, fmt.Errorf("%w: a polyline is planned to 13 digits at most; raise eps or shorten the interval", errTooDeep)
	}
	ratio := 0.0
	beta, isFixed := fixedKink(r.Act)
	if isFixed {
		ratio = estimate.Rat(powersOf(beta).ratio)
	}
	t, ok := newTube(f, lo, hi, eps)
	if !ok {
		return nil, r.tooDeep()
	}
	edges, ok := t.thread(ratio)
	if !ok {
		return nil, r.tooDeep()
	}

	// Each of three roundings moves the polyline by about eps/256 at most.
	slopes := make([]*big.Rat, len(edges))
	steepest := 0
	for i, e := range edges {
		if isFixed && i > 0 {
			slopes[i] = mul(slopes[0], powersOf(beta).at(e.power))
		} else {
			slopes[i] = nearby(e.slope, e.slope*eps/height/512)
		}
		if e.slope > edges[steepest].slope {
			steepest = i
		}
	}
	play := eps / 256 / edges[steepest].slope / float64(len(edges))
	x := exactly(lo)
	y := nearby(t.guide[0].y, eps/256)
	p := graph{slopes: slopes, steepest: steepest}
	for i, e := range edges {
		if i == steepest {
			p.intercept = sub(y, mul(slopes[i], x))
		}
		end := number.Max(x, nearby(e.end, play))
		x, y = end, add(y, mul(slopes[i], sub(end, x)))
		p.knees = append(p.knees, y)
	}
	return p.realise(r, exactly(hi-lo))
}

func exactly(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// nearby returns a short decimal within play of x.
func nearby(x, play float64) *big.Rat {
	return number.ShortestDecimal(exactly(x-min(play, math.MaxFloat32)), exactly(x+min(play, math.MaxFloat32)))
}

// graph is an increasing polyline. Edge i ends at the height knees[i], and the steepest edge
// has the intercept.
type graph struct {
	slopes, knees []*big.Rat
	steepest      int
	intercept     *big.Rat
}

// realise starts from the steepest edge and adds corners outward on each side. Most corners
// then flatten, and so do not magnify the errors of ELU layers before them.
func (g graph) realise(r Request, length *big.Rat) (*Construction, error) {
	s := newStack()
	s.affine(g.slopes[g.steepest], g.intercept)
	zoom := g.zoom(r, length)
	beta, isFixed := fixedKink(r.Act)
	for _, step := range []int{-1, +1} {
		for i := g.steepest; 0 <= i+step && i+step < len(g.slopes); i += step {
			ratio, knee := quo(g.slopes[i+step], g.slopes[i]), g.knees[min(i, i+step)]
			side := mul(zoom, whole(-step)) // the layer bends where side·(y - knee) < 0
			if !isFixed {
				act, err := member(r.Act.Kind, ratio)
				if err != nil {
					return nil, err
				}
				s.zoomed(act, knee, side, whole(1))
			} else if gain := r.Act.Fixed.Asymptote(+1).Slope; ratio.Cmp(beta) == 0 {
				s.zoomed(*r.Act.Fixed, knee, side, gain)
			} else {
				s.zoomed(*r.Act.Fixed, knee, neg(side), mul(gain, beta))
			}
		}
	}
	name := "Hwang's Lemma 11"
	if isFixed {
		name += " with the slopes of Theorem 14"
	} else if r.Act.Kind != activation.LeakyReLU {
		name += " with flattened layers ELU_α(tx)/t"
	}
	return s.finish(name), nil
}

// zoom returns a scale at which exponential layers move the polyline by less than eps/64. At
// distance d from its knee a layer is out by less than gain·zoom·d², and later corners magnify
// that by at most gain, the greatest rise of the slope on the way outward.
func (g graph) zoom(r Request, length *big.Rat) *big.Rat {
	if r.Act.Kind == activation.LeakyReLU {
		return whole(1)
	}
	gain := whole(1)
	for _, step := range []int{-1, +1} {
		least := g.slopes[g.steepest]
		for i := g.steepest; 0 <= i && i < len(g.slopes); i += step {
			least = number.Min(least, g.slopes[i])
			gain = number.Max(gain, quo(g.slopes[i], least))
		}
	}
	d := add(mul(g.slopes[g.steepest], length), r.Eps)
	return shortBelow(quo(r.Eps, mul(mul(mul(gain, gain), mul(d, d)), whole(64*len(g.slopes)))))
}
