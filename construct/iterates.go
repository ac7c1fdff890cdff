package construct

import (
	"fmt"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

func iteratesName(count int) string {
	return fmt.Sprintf("Lemma 19 and Theorem 20 (B.4), σ^%d", count)
}

func repeat(act activation.Activation, count int, name string) *Construction {
	s := newStack()
	for range count {
		s.activate(act)
	}
	return s.finish(name)
}

// leakyIterates plans the least power of the slope that is within eps of ReLU.
func (r Request) leakyIterates(slopes powers) (polyline, error) {
	count := r.Depth
	if count == 0 {
		reach, err := r.positiveReach()
		if err != nil {
			return polyline{}, err
		}
		count = 1
		if r.Range.Lo.Sign() < 0 && mul(slopes.ratio, reach).Cmp(r.Eps) > 0 {
			if count, err = slopes.atMost(quo(r.Eps, reach)); err != nil {
				return polyline{}, err
			}
		}
	}
	return straight(count, iteratesName(count)), nil
}

// exponentialIterates builds the least iterate that is within eps of ReLU.
func (r Request) exponentialIterates(act activation.Activation, e activation.Exponential) (*Construction, error) {
	count := r.Depth
	if count == 0 {
		var ok bool
		if count, ok = r.leastIterate(act, e); !ok {
			return nil, r.tooDeep()
		}
	}
	return repeat(act, count, iteratesName(count)), nil
}

// leastIterate follows the lower end of the range, where the error is largest since the
// iterates increase and fix [0, ∞).
func (r Request) leastIterate(act activation.Activation, e activation.Exponential) (int, bool) {
	if e.Scale.Cmp(r.Eps) <= 0 {
		return 1, true
	}
	for prec := uint(128); ; prec *= 2 {
		if count, isClear := r.firstWithinEps(act, e, prec); isClear || prec >= interval.MaxPrec {
			return count, count <= network.MaxDepth
		}
	}
}

// firstWithinEps counts the iterates until one may be within eps, up to one past the limit
// on the depth. It also reports whether the precision was enough to be sure of that one.
func (r Request) firstWithinEps(act activation.Activation, e activation.Exponential, prec uint) (int, bool) {
	y, next := interval.New(prec), interval.New(prec)
	if r.Range.Lo == nil {
		y.SetRat(neg(e.Scale))
	} else {
		act.Enclose(y, next.SetRat(r.Range.Lo))
	}
	limit := interval.New(prec).SetRat(neg(r.Eps))
	for count := 1; count <= network.MaxDepth; count++ {
		if y.Hi().Cmp(limit.Lo()) >= 0 {
			return count, y.Lo().Cmp(limit.Hi()) >= 0
		}
		y, next = act.Enclose(next, y), y
	}
	return network.MaxDepth + 1, true
}
