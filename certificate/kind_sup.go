package certificate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
)

func init() { checkers[KindSup] = checkSup }

// SupReport is what a certificate of [KindSup] proves. If the check was stopped, that is the
// problem with the bounds 0 and ∞.
type SupReport struct {
	Sup       *Sup
	Statement *Statement
	Reason    Reason
	// Checked says how far a check that was stopped got.
	Checked string
}

// Conclusion implements [Report].
func (r *SupReport) Conclusion() Verdict { return r.Statement.Verdict() }

func checkSup(ctx context.Context, file *File, options Options) (Report, error) {
	sup, err := file.Sup()
	if err == nil {
		err = cmp.Or(options.confirm(sup.Claim.Network, sup.Claim.Against), options.confirmFloat32(&sup.Claim))
	}
	if err != nil {
		return nil, err
	}
	var progress tally
	s, err := sup.check(ctx, options, &progress)
	switch {
	case err != nil && errors.Is(err, ctx.Err()):
		sup.Claim.Lower, sup.Proof.Method = "0", None
		nothing := Finding{Eps: s.Eps, Tol: s.Tol, Lower: new(big.Rat)}
		s = &Statement{Problem: s.Problem, Against: s.Against, Finding: nothing}
		return &SupReport{sup, s, ReasonUnchecked, progress.String()}, nil
	case err != nil:
		return nil, err
	case s.Verdict() == Undecided:
		return &SupReport{Sup: sup, Statement: s, Reason: ReasonLoose}, nil
	}
	return &SupReport{Sup: sup, Statement: s}, nil
}

func (t *tally) String() string {
	if done, total := t.done.Load(), t.total.Load(); total > 0 {
		return fmt.Sprintf("%d of %d cells", done, total)
	}
	return "no cells"
}
