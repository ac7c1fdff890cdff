package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
)

// seed finds a first witness, so that cells can be closed from the start.
func (s *search) seed() {
	if s.ctx.Err() != nil || !s.tiers[0].explore(0) {
		return
	}
	if constant := s.problem.direct().ConstantError(s.ctx); constant != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.constant = constant; s.best != nil {
			s.stopLocked("")
		}
		return
	}
	// The error may be too small for the tier to see, and yet not zero.
	s.mu.Lock()
	best := s.best
	s.mu.Unlock()
	if best != nil && best.lower.Sign() == 0 {
		for _, digits := range []int{6, 0} {
			if point := best.pointIn(s.problem.Domain, digits); point != nil {
				s.offerPoint(point)
				return
			}
		}
	}
}

// offerPoint tries a point of the domain as a witness.
func (r *run) offerPoint(point []expr.Const) {
	// An error of zero is never enclosed tightly, so that needs a limit of its own.
	negligible := new(big.Float).SetMantExp(r.negligible(), -1024)
	e := r.problem.direct().ErrorAt(r.ctx, point, r.goal.bits(), func(e certificate.PointError) bool {
		return e.Upper.Cmp(negligible) < 0 || goal{tol: new(big.Rat).Quo(r.goal.tolerance(), big.NewRat(64, 1))}.isTight(e.Lower, e.Upper)
	})
	r.offer(&witness{lower: e.Lower, confirmed: point})
}
