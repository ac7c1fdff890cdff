package construct

import (
	"context"
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/interval"
)

// Theorem16Depth returns how many layers the printed Theorem 16 takes, without the long work of
// finding their parameters.
func (r Request) Theorem16Depth() (int, error) {
	if r.Depth > 0 {
		return r.Depth, nil
	}
	steps, err := r.steps()
	if err != nil {
		return 0, err
	}
	return r.checkDepth(steps)
}

// theorem16 builds Φ_n of Appendix B.3. Layer i leaves values above -(i-1)·eps alone, and
// bends those below with the ELU that makes the network meet the target at -i·eps/α.
func (r Request) theorem16(ctx context.Context) (*Construction, error) {
	depth, err := r.Theorem16Depth()
	if err != nil {
		return nil, err
	}
	plan := chain.Interpolation{Slope: r.Slope, Drop: r.Eps, Depth: depth, Tol: r.Tol}
	if r.Progress != nil {
		plan.Progress = func(done int64) { r.Progress(done, int64(depth)) }
	}
	scales, stopped := plan.Scales(ctx)
	if errors.Is(stopped, chain.ErrPrecision) {
		return nil, fmt.Errorf("%w; shorten the interval, lower the depth, loosen tol or use the compact method", stopped)
	}
	s := newStack()
	for i, scale := range scales {
		act, err := member(r.Act.Kind, scale)
		if err != nil {
			return nil, err
		}
		s.zoomed(act, mul(whole(-i), r.Eps), whole(1), whole(1))
	}
	return s.finish(fmt.Sprintf("Theorem 16 (B.3), Φ_%d", len(scales))), stopped
}

// flattenedELU builds ELU_α(tx)/t. It is the identity on [0, ∞), and on [-L, 0] it is
// within αtL²/2 of the target, because 0 ≤ expm1(u) - u ≤ u²/2 for u ≤ 0.
func (r Request) flattenedELU() (*Construction, error) {
	reach, err := r.positiveReach()
	if err != nil {
		return nil, err
	}
	act, err := member(r.Act.Kind, r.Slope)
	if err != nil {
		return nil, err
	}
	zoom := shortBelow(quo(mul(whole(2), r.Eps), mul(r.Slope, mul(reach, reach))))
	// The layer's floor is about 1/(tL)² times its error, and the proof must resolve both.
	if 2*ceil(inv(mul(zoom, reach))).BitLen() > interval.MaxPrec {
		return nil, fmt.Errorf("%w; raise eps or shorten the interval", chain.ErrPrecision)
	}
	return r.oneLayer(act, zoom, whole(1), "the flattened layer ELU_α(tx)/t")
}
