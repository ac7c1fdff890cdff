package rocq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

func exportSup(ctx context.Context, report *certificate.SupReport) (*Theorem, error) {
	if report.Reason == certificate.ReasonUnchecked {
		return nil, errUnfinished
	}
	claim, verdict := report.Statement, report.Conclusion()
	if claim.Allowance != nil && verdict == certificate.Proved {
		return nil, errors.New("the claim is about float32, and theorems are over the reals; certify without --float32")
	}
	s := &script{writer: newWriter(ctx, claim.Network.Inputs())}
	needs, errs, err := s.writeErrors(claim)
	if err != nil {
		return nil, err
	}
	domain, err := s.writeDomain(claim.Domain)
	if err != nil {
		return nil, err
	}
	theorem := new(Theorem)
	if claim.Upper != nil {
		upper, goals := s.rational(claim.Upper), slices.Clone(needs)
		for _, e := range errs {
			goals = append(goals, atMost(e, upper))
		}
		if err = upperObstacle(ctx, claim); err == nil {
			err = s.everywhere("upper_bound", "The error is at most this on the whole domain.", domain, goals)
		}
		switch {
		case err == nil:
			theorem.States = append(theorem.States, "the upper bound")
		case verdict == certificate.Proved:
			return nil, err
		default:
			theorem.Omits = append(theorem.Omits, fmt.Sprintf("the upper bound (%v)", err))
		}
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
		if err := s.at("lower_bound", comment, domain, claim.Witness, append(needs, some(reached...))); err != nil {
			return nil, err
		}
		theorem.States = append(theorem.States, "the lower bound at the witness")
		if verdict == certificate.Refuted {
			s.Comparison = below(literal(claim.Eps), lower)
		}
	}
	if len(s.Propositions) == 0 {
		return nil, cmp.Or(err, errors.New("the certificate claims no finite upper bound and no positive lower one"))
	}
	if claim.Unbounded {
		theorem.Omits = append(theorem.Omits, "that the error is unbounded")
	}
	if claim.Allowance != nil {
		theorem.Omits = append(theorem.Omits, "the allowance for float32")
	}
	return theorem.render("bounds.v", s)
}

// writeErrors defines the network and the target, and returns the size of their difference in each
// output, with the conditions under which they are defined.
func (s *script) writeErrors(claim *certificate.Statement) (needs, errs []*term, err error) {
	outputs, needs, err := s.walk(claim.Network.Graph(), true)
	if err != nil {
		return nil, nil, err
	}
	outputs = s.defineEach("network", outputs)
	var target *graph.Graph
	if claim.Against != nil {
		target, s.About = claim.Against.Graph(), []string{"Target: a second network"}
	} else {
		target, s.About = graph.FromProgram(claim.Target), []string{"Target: " + claim.Target.String()}
	}
	targets, targetNeeds, err := s.walk(target, claim.Against != nil)
	if err != nil {
		return nil, nil, err
	}
	for k, t := range s.defineEach("target", targets) {
		errs = append(errs, abs(minus(outputs[k], t)))
	}
	return append(needs, targetNeeds...), errs, nil
}

func (s *script) writeDomain(domain *expr.Domain) (region, error) {
	s.About = append(s.About, "Domain: "+domain.String())
	r := region{sides: domain.Sides}
	if domain.Where == nil {
		return r, nil
	}
	for k, output := range domain.Where.Outputs {
		excess, needs, err := s.walk(graph.FromProgram(domain.Where.Select(output)), false)
		if err != nil {
			return r, err
		}
		r.constraints = append(r.constraints, constraint{needs, compared(excess[0], domain.Strict[k], integer(0))})
	}
	return r, nil
}

// upperObstacle says why the checker could not prove the upper bound, as far as that can be foreseen.
func upperObstacle(ctx context.Context, claim *certificate.Statement) error {
	if len(claim.Domain.Sides) > 1 {
		return errors.New("a bound on a whole domain is proved for one input only")
	}
	if where := claim.Domain.Where; where != nil && claim.Upper.Cmp(claim.Lower) == 0 && claim.Witness != nil {
		for _, excess := range where.At(claim.Witness, 64) {
			if excess.Exact != nil && excess.Exact.Sign() == 0 {
				return errors.New("the bound is attained exactly where a constraint ends; give the interval instead")
			}
		}
	}
	if claim.Target == nil {
		return nil
	}
	for _, n := range claim.Target.Nodes {
		if n.Op != expr.OpPow || isHalfInteger(claim.Target.Nodes[n.B].Value) {
			continue
		}
		logarithm := claim.Target.Select(n.A)
		log := expr.Function(activation.Log)
		log.A, logarithm.Outputs = logarithm.Outputs[0], []int{len(logarithm.Nodes)}
		logarithm.Nodes = append(logarithm.Nodes, log)
		if defined.Check(ctx, logarithm, claim.Domain) != nil {
			return errors.New("the base of a power may be 0, where Rocq's Rpower is not the power")
		}
	}
	return nil
}
