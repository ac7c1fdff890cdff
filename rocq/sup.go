package rocq

import (
	"context"
	"errors"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

func exportSup(ctx context.Context, report *certificate.SupReport) (*Theorem, error) {
	claim, verdict := report.Statement, report.Conclusion()
	switch {
	case report.Reason == certificate.ReasonUnchecked:
		return nil, errUnfinished
	case claim.Allowance != nil && verdict == certificate.Proved:
		return nil, errFloat32
	}
	isConstant := report.Sup.Proof.Method == certificate.Constant || claim.Upper != nil && claim.Upper.Sign() == 0
	s := newScript(ctx, claim.Network.Inputs())
	errs, needs := s.writeErrors(claim, isConstant)
	domain := s.writeDomain(claim.Domain)
	if claim.Upper != nil {
		upper, goals := s.rational(claim.Upper), slices.Clone(needs)
		for _, e := range errs {
			goals = append(goals, atMost(e, upper))
		}
		s.everywhere("the upper bound", "upper_bound", "The error is at most this on the whole domain.", domain, goals)
		if verdict == certificate.Proved {
			s.Comparison = atMost(upper, literal(claim.Eps))
		}
	}
	if claim.Lower.Sign() > 0 {
		lower := s.rational(claim.Lower)
		var reached []*term
		for _, e := range errs {
			reached = append(reached, atMost(lower, e))
		}
		const comment = "The witness is in the domain, and the error there is at least this."
		goals := append(slices.Clone(needs), some(reached...))
		s.at("the lower bound at the witness", "lower_bound", comment, domain, witness{claim.Witness, claim.WitnessEnd}, goals)
		if verdict == certificate.Refuted && claim.WitnessEnd == nil {
			s.Comparison = below(literal(claim.Eps), lower)
		}
	}
	if claim.Unbounded {
		s.theorem.Omits = append(s.theorem.Omits, "that the error is unbounded")
	}
	if claim.Allowance != nil {
		s.theorem.Omits = append(s.theorem.Omits, "the allowance for float32")
	}
	return s.finish(verdict)
}

// writeErrors defines the network and the target, and returns the size of their difference in each
// output, with the conditions under which they are defined. No enclosure of a curve shows that an
// error is constant, so the two must then be the same term.
func (s *script) writeErrors(claim *certificate.Statement, isConstant bool) (errs, needs []*term) {
	network := claim.Network.Graph()
	bodies, needs := s.walk(network, true)
	outputs := s.defineEach("network", bodies)
	var target *graph.Graph
	if claim.Against != nil {
		target, s.About = claim.Against.Graph(), []string{"Target: a second network"}
	} else {
		target, s.About = graph.FromProgram(claim.Target), []string{"Target: " + claim.Target.String()}
	}
	targets, targetNeeds := s.walk(target, claim.Against != nil || isConstant)
	for k, t := range s.defineEach("target", targets) {
		difference := minus(outputs[k], t)
		if bodies[k].Text == targets[k].Text {
			difference.Code = "(Cancel " + t.Code + ")"
		} else if isConstant && (s.curves || s.multiplies) {
			s.foreseen = errors.New("the error is constant only by algebra, which the file's checker lacks")
			if claim.Upper != nil && claim.Lower.Cmp(claim.Upper) == 0 { // the witness would need it too
				s.refuse("%w", s.foreseen)
			}
		}
		errs = append(errs, abs(difference))
	}
	s.checkBases(network, claim.Domain)
	s.checkBases(target, claim.Domain)
	return errs, append(needs, targetNeeds...)
}

func (s *script) writeDomain(domain *expr.Domain) region {
	s.About = append(s.About, "Domain: "+domain.String())
	r := region{sides: domain.Sides}
	if domain.Where == nil {
		return r
	}
	for k, output := range domain.Where.Outputs {
		g := graph.FromProgram(domain.Where.Select(output))
		s.checkBases(g, &expr.Domain{Sides: domain.Sides})
		excess, needs := s.walk(g, false)
		r.constraints = append(r.constraints, constraint{needs, compared(excess[0], domain.Strict[k], integer(0))})
	}
	return r
}
