package construct

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// relu picks the construction for the target ReLU.
func (r Request) relu() (*Construction, error) {
	act, err := r.reluMember()
	if err != nil {
		return nil, err
	}
	if e, ok := act.Exponential(); ok {
		return r.reluByExponential(act, e)
	}
	switch act.Kind() {
	case activation.ReLU:
		return repeat(act, max(r.Depth, 1), "ReLU itself"), nil
	case activation.LeakyReLU:
		if act.Params()[0].Sign() == 0 {
			return repeat(act, max(r.Depth, 1), "ReLU itself"), nil
		}
		r.Act.Fixed = &act
		return r.theorem14(act.Params()[0])
	case activation.Softplus:
		// The error is largest at 0, where it is ln 2/(nβ).
		perEps := inv(mul(act.Params()[0], r.Eps))
		ln2, _ := interval.New(uint(ceil(perEps).BitLen()) + 128).SetLn2().Hi().Rat(nil)
		return r.sharpened(act, mul(ln2, perEps), whole(1), "Theorem 20 (B.4), Softplus(nx)/n")
	}
	if low, high, ok := act.Clamp(); ok && (low != nil || high != nil) {
		return r.reluByClamp(act, low, high)
	}
	if act.ApproachesReLU() {
		gap := interval.New(16).SetEntire()
		most, _ := act.MinusReLU(gap, gap).Mag().Rat(nil)
		return r.sharpened(act, quo(most, r.Eps), whole(1), "the sharpened layer σ(nx)/n")
	}
	return nil, fmt.Errorf("no known width-1 construction makes ReLU out of %s; use leakyrelu, elu, celu, selu or softplus", r.Act)
}

// reluMember returns the fixed activation, or a member of the family of which one layer suffices.
func (r Request) reluMember() (activation.Activation, error) {
	switch kind := r.Act.Kind; {
	case r.Act.Fixed != nil:
		return *r.Act.Fixed, nil
	case kind == activation.Softplus:
		return member(kind, whole(1))
	case kind == activation.LeakyReLU:
		reach, err := r.positiveReach()
		if err != nil {
			return activation.Activation{}, err
		}
		return member(kind, shortBelow(number.Min(quo(r.Eps, reach), big.NewRat(1, 2))))
	case kind == activation.Clip:
		return activation.New(kind, whole(0), nil)
	default:
		return member(kind, shortBelow(number.Min(quo(r.Eps, whole(2)), whole(1))))
	}
}

// reluByExponential iterates an ELU, CELU or SELU if Lemma 19 applies to it. Otherwise one
// layer σ(nx)/(nλ) does, which is the identity above 0 and less than Scale/(nλ) out below.
func (r Request) reluByExponential(act activation.Activation, e activation.Exponential) (*Construction, error) {
	name := "the sharpened layer σ(nx)/(nλ)"
	if !isOne(e.Slope) || kinkOf(e).Cmp(whole(1)) > 0 {
		if r.Depth > 1 {
			return nil, fmt.Errorf("iterates of %s do not tend to ReLU, so its construction is one layer σ(nx)/(nλ); "+
				"ask for depth 1, or for none", act)
		}
		name += ", since iterates of " + act.String() + " do not tend to ReLU"
	} else if r.Method == Paper {
		return r.exponentialIterates(act, e)
	}
	return r.sharpened(act, quo(e.Scale, mul(e.Slope, r.Eps)), e.Slope, name)
}

// sharpened builds act(nx)/(n·gain) with the least whole n ≥ least.
func (r Request) sharpened(act activation.Activation, least, gain *big.Rat, name string) (*Construction, error) {
	return r.oneLayer(act, new(big.Rat).SetInt(ceil(least)), gain, name)
}

// reluByClamp puts one corner of min(max(x, low), high) at 0 and the other past the range.
func (r Request) reluByClamp(act activation.Activation, low, high *big.Rat) (*Construction, error) {
	name := "one corner of " + act.String()
	corner, zoom := low, whole(1)
	switch {
	case low == nil:
		corner, zoom = high, whole(-1)
	case high != nil && r.Range.Hi == nil:
		return nil, fmt.Errorf("%s is bounded and ReLU is not; give the interval a finite upper end", act)
	case high != nil:
		zoom = quo(sub(high, low), number.Max(r.Range.Hi, sub(high, low)))
	}
	if err := r.onlyDepth(1, name); err != nil {
		return nil, err
	}
	s := newStack()
	s.affine(zoom, corner)
	s.activate(act)
	s.affine(inv(zoom), neg(quo(corner, zoom)))
	return s.finish(name), nil
}
