package certificate

import (
	"cmp"
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// TurnClaim says that no monotone function is closer than Margin to a target with one input and
// one output. One that never falls misses by half of any fall of the target, and one that never
// rises by half of any rise.
type TurnClaim struct {
	Target string `json:"target"`
	Domain string `json:"domain"`
	Margin string `json:"margin"`
	// Eps is as for [MarginVerdict].
	Eps string `json:"eps,omitempty"`
}

// TurnProof has two pairs of increasing points, between which the target falls and rises.
type TurnProof struct {
	Fall [2]string `json:"fall"`
	Rise [2]string `json:"rise"`
}

// Margin returns the one that the proof shows for a target of one input.
func (p TurnProof) Margin(target *expr.Program, domain *expr.Domain) (*big.Rat, error) {
	const prec = 128
	var changes [2]*interval.Interval
	for k, texts := range [2][2]string{p.Fall, p.Rise} {
		first, firstErr := expr.ParseConst(texts[0])
		second, secondErr := expr.ParseConst(texts[1])
		if err := errors.Join(firstErr, secondErr); err != nil {
			return nil, err
		}
		a, b := []expr.Const{first}, []expr.Const{second}
		if order, certain := first.Cmp(second); !certain || order >= 0 || !domain.Contains(a) || !domain.Contains(b) {
			return nil, invalid("%s and %s are not increasing points of the domain", first, second)
		}
		changes[k] = interval.New(prec).Sub(target.At(b, prec)[0].Enclosure, target.At(a, prec)[0].Enclosure)
	}
	least := interval.New(prec).Min(changes[0].Neg(changes[0]), changes[1])
	if !least.Defined() || least.Lo().Sign() <= 0 {
		return nil, invalid("the target is not shown both to fall and to rise")
	}
	return Below(least.Scale2(least, -1).Lo()), nil
}

// Check returns nil only if the proof establishes the claim, and an [*InvalidError] if it falls short.
func (c TurnClaim) Check(proof TurnProof) error {
	target, err := expr.ParseFormula(c.Target, 1)
	if err != nil {
		return unreadable("target", err)
	}
	domain, err := expr.ParseDomain(c.Domain)
	if err != nil {
		return unreadable("domain", err)
	}
	claimed, err := number.ParseRat(c.Margin)
	switch {
	case err != nil:
		return unreadable("margin", err)
	case len(domain.Sides) != 1 || len(target.Outputs) != 1 || claimed.Sign() <= 0:
		return errors.New("the claim needs one input, one output and a positive margin")
	}
	margin, err := proof.Margin(target, domain)
	if err == nil && margin.Cmp(claimed) < 0 {
		return invalid("the target does not both fall and rise by twice the margin")
	}
	return err
}

func init() { checkers[KindTurn] = checkTurn }

// TurnReport is what a certificate of [KindTurn] proves.
type TurnReport struct {
	Verdict Verdict `json:"verdict"`
	TurnClaim
}

// Conclusion implements [Report].
func (r *TurnReport) Conclusion() Verdict { return r.Verdict }

func checkTurn(_ context.Context, file *File, options Options) (Report, error) {
	var r TurnReport
	var proof TurnProof
	err := cmp.Or(file.Decode(&r.TurnClaim, &proof), options.confirm(nil, nil))
	if err == nil {
		err = r.Check(proof)
	}
	if err == nil {
		r.Verdict, err = writtenMarginVerdict(r.Margin, r.Eps)
	}
	if err != nil {
		return nil, err
	}
	return &r, nil
}
