package construct

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/number"
)

// maxExactDropBits is the length up to which a zigzag keeps the exact knees of its formula.
const maxExactDropBits = 2048

// theorem14 builds the target, ReLU included, out of a fixed LeakyReLU_β.
func (r Request) theorem14(beta *big.Rat) (*Construction, error) {
	if isOne(beta) {
		return nil, errors.New("leakyrelu:1 is the identity, so its networks are affine; use another slope")
	}
	outline, err := r.outline(powersOf(beta))
	if err != nil {
		return nil, err
	}
	return outline.realise(*r.Act.Fixed, beta, whole(1), whole(1)), nil
}

// outline plans a polyline near the target whose slopes are powers.
func (r Request) outline(slopes powers) (polyline, error) {
	if r.Method == Compact && r.Depth == 0 {
		if line, ok := r.oneSlope(slopes); ok {
			return line, nil
		}
	}
	if r.Slope.Sign() == 0 {
		return r.leakyIterates(slopes)
	}
	p, err := slopes.atLeast(r.Slope)
	if err != nil {
		return polyline{}, err
	}
	around := bracket{p, slopes.at(p), slopes.at(p + 1)}
	switch {
	case around.steep.Cmp(r.Slope) == 0:
		name := "Theorem 14 (B.2) for an exact power of the slope"
		return straight(p, name), r.onlyDepth(max(p, -p), name)
	case around.steep.Num().BitLen()+around.steep.Denom().BitLen() > maxKneeBits:
		return polyline{}, errLongSlope
	case r.Method == Compact:
		return r.widestZigzag(around)
	}
	return r.paperZigzag(around)
}

// bracket holds the adjacent powers β2 = ratio^p > α > β1 = ratio^(p+1).
type bracket struct {
	p           int
	steep, flat *big.Rat
}

// paperZigzag plans Φ_i of Appendix B.2, which has depth |p| + i - 1. In each step it
// descends by b with slope β2 and by eps - b with slope β1, and so meets the target again.
func (r Request) paperZigzag(around bracket) (polyline, error) {
	least, depth := max(around.p, -around.p), r.Depth
	if depth == 0 {
		steps, err := r.steps()
		if err != nil {
			return polyline{}, err
		}
		steps.Add(steps.Lsh(steps, 1), big.NewInt(int64(least-1)))
		if depth, err = r.checkDepth(steps); err != nil {
			return polyline{}, err
		}
	}
	if depth < least {
		return polyline{}, tooShallow(least)
	}
	b := mul(r.Eps, quo(sub(inv(around.flat), inv(r.Slope)), sub(inv(around.flat), inv(around.steep))))
	line := straight(around.p, fmt.Sprintf("Theorem 14 (B.2), Φ_%d", depth-least+1))
	line.worst = mul(b, sub(whole(1), quo(r.Slope, around.steep)))
	line.zigzag(depth, true, r.shortened([2]*big.Rat{b, sub(r.Eps, b)}, around.steep, around.flat, line.worst, depth))
	return line, nil
}

// shortened rounds long drops, which every later knee would inherit. Moving a drop by δ moves
// the edges after it by less than δ times the ratio of the two slopes, and so the error stays
// within an eighth of the tolerance of worst, and of its distance from eps.
func (r Request) shortened(drops [2]*big.Rat, slope, other, worst *big.Rat, depth int) [2]*big.Rat {
	slack := number.Min(mul(number.Min(r.Tol, whole(1)), worst), abs(sub(r.Eps, worst)))
	play := quo(mul(slack, quo(number.Min(slope, other), number.Max(slope, other))), whole(8*depth))
	for i, drop := range drops {
		if drop.Denom().BitLen() > maxExactDropBits {
			drops[i] = number.ShortestDecimal(drop, add(drop, play))
		}
	}
	return drops
}

func tooShallow(least int) error {
	return fmt.Errorf("the first slope of Theorem 14 takes %d layers here, so its depths are %d and up; ask for one of them", least, least)
}

// oneSlope plans the power of least depth that stays within eps all by itself, once the
// output is shifted to centre the error.
func (r Request) oneSlope(slopes powers) (polyline, bool) {
	reach, err := r.positiveReach()
	if err != nil {
		return polyline{}, false
	}
	play := quo(mul(whole(2), r.Eps), reach)
	var p int
	if most := add(r.Slope, play); most.Cmp(whole(1)) < 0 {
		p, err = slopes.atMost(most)
	} else if least := sub(r.Slope, play); least.Cmp(whole(1)) > 0 {
		p, err = slopes.atLeast(least)
	}
	if err != nil {
		return polyline{}, false
	}
	line := straight(p, "one power of the slope, centred")
	line.offset = quo(mul(sub(slopes.at(p), r.Slope), reach), whole(2))
	line.worst = abs(line.offset)
	return line, line.worst.Cmp(r.Eps) <= 0
}

// widestZigzag plans B.2's polyline with an error that swings all the way between +A and
// -A on each edge, starting with whichever slope gives fewer layers, or else less error.
func (r Request) widestZigzag(around bracket) (polyline, error) {
	best, err := r.swing(around.p, around.steep, around.flat)
	other, otherErr := r.swing(around.p+1, around.flat, around.steep)
	if otherErr != nil {
		return best, err
	}
	if err != nil || len(other.corners) < len(best.corners) ||
		len(other.corners) == len(best.corners) && other.worst.Cmp(best.worst) < 0 {
		return other, nil
	}
	return best, nil
}

// swing plans the zigzag that starts with slope first = ratio^p. An edge of slope s is
// A·span long, where span = 2/|s - α|, and A is the least that covers the range.
func (r Request) swing(p int, first, second *big.Rat) (polyline, error) {
	reach, err := r.positiveReach()
	if err != nil {
		return polyline{}, err
	}
	spans := [2]*big.Rat{quo(whole(2), abs(sub(first, r.Slope))), quo(whole(2), abs(sub(second, r.Slope)))}
	pair := add(spans[0], spans[1])
	least, depth := max(p, -p), r.Depth
	if depth == 0 {
		need := quo(reach, r.Eps)
		even := mul(whole(2), new(big.Rat).SetInt(ceil(quo(need, pair))))
		odd := add(mul(whole(2), new(big.Rat).SetInt(ceil(quo(sub(need, spans[0]), pair)))), whole(1))
		if depth, err = r.checkDepth(ceil(add(number.Min(even, odd), whole(least-1)))); err != nil {
			return polyline{}, err
		}
	}
	if depth < least {
		return polyline{}, tooShallow(least)
	}
	edges := depth - least + 1
	amplitude := quo(reach, add(mul(whole(edges/2), pair), mul(whole(edges%2), spans[0])))
	// Round up to a short number, but not past eps.
	most := mul(amplitude, big.NewRat(1001, 1000))
	if amplitude.Cmp(r.Eps) <= 0 {
		most = number.Min(most, quo(add(amplitude, r.Eps), whole(2)))
	}
	amplitude = number.ShortestDecimal(amplitude, most)

	isSteep := first.Cmp(second) > 0
	line := straight(p, fmt.Sprintf("Theorem 14 (B.2) with its error centred, %d edges", edges))
	drops := [2]*big.Rat{mul(amplitude, mul(first, spans[0])), mul(amplitude, mul(second, spans[1]))}
	line.zigzag(depth, isSteep, r.shortened(drops, first, second, amplitude, depth))
	line.worst, line.offset = amplitude, amplitude
	if !isSteep {
		line.offset = neg(amplitude)
	}
	return line, nil
}
