package rocq

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// claimsScript writes the answers to a spec.
type claimsScript struct {
	*script
	spec *spec.Spec
}

func exportClaims(ctx context.Context, file *certificate.File, report *certificate.ClaimsReport) (*Theorem, error) {
	switch {
	case report.Reason == certificate.ReasonUnchecked:
		return nil, errUnfinished
	case report.Float32 && report.Verdict != certificate.Refuted:
		return nil, errFloat32
	}
	claims, err := file.Claims()
	if err != nil {
		return nil, err
	}
	asked, err := claims.Claim.Compile(ctx)
	if err != nil {
		return nil, err
	}
	found, err := claims.Claim.Answers.Findings(asked)
	if err != nil {
		return nil, err
	}
	s := &claimsScript{script: newScript(ctx, len(asked.Sides)), spec: asked}
	s.About = append([]string{"Inputs, in order: " + strings.Join(asked.Inputs, ", ")}, asked.Premises...)
	for i, finding := range found.Claims {
		s.addClaim(i, finding)
	}
	for i, ends := range found.Ranges {
		s.addRange(i, ends)
	}
	if report.Float32 {
		s.theorem.Omits = append(s.theorem.Omits, "all that is said of float32")
	}
	return s.finish(report.Verdict)
}

// addClaim states the problem that the checker has decided, which for a case of a property has its own graph.
func (s *claimsScript) addClaim(i int, finding certificate.ClaimFinding) {
	text, part, name := s.spec.Claims[i].Text, fmt.Sprint("claim ", i+1), fmt.Sprint("claim_", i+1)
	if finding.Witness == nil && !finding.Holds {
		s.theorem.Omits = append(s.theorem.Omits, part+", which is undecided")
		return
	}
	if s.Err() != nil {
		return
	}
	problem := s.spec.ClaimProblem(i)
	r := s.regionOf(problem)
	outputs, needs := s.outputs(problem, problem.Goal)
	if finding.Witness == nil {
		s.everywhere(part, name, text, r, append(needs, holds(problem.Goal, outputs)))
		return
	}
	goals, w := append(needs, holds(problem.Goal.Not(), outputs)), witness{finding.Witness, finding.WitnessEnd}
	s.at("that "+part+" fails", name+"_fails", "False here: "+text, r, w, goals)
}

func (s *claimsScript) regionOf(problem *graph.Problem) region {
	r := region{sides: problem.Sides}
	for _, condition := range problem.Constraints {
		outputs, needs := s.outputs(problem, condition)
		r.constraints = append(r.constraints, constraint{needs, holds(condition, outputs)})
	}
	return r
}

func (s *claimsScript) addRange(i int, ends [2]certificate.EndFinding) {
	text, problem := s.spec.Ranges[i].Text, s.spec.RangeProblem(i, spec.Max)
	r := s.regionOf(problem)
	outputs, needs := s.outputs(problem, problem.Goal)
	signed := func(atom graph.Condition) *term {
		if atom.Negated {
			return negated(outputs[atom.Output])
		}
		return outputs[atom.Output]
	}
	value := s.define(fmt.Sprint("value_", i+1), graph.Fold(problem.Goal, signed, greater, lesser))
	for _, end := range []spec.End{spec.Min, spec.Max} {
		// inside says that the value is on the inner side of a bound on the end's excess, or the outer.
		inside := func(bound *big.Rat, inner bool) []*term {
			if end == spec.Min {
				bound, inner = new(big.Rat).Neg(bound), !inner
			}
			if inner {
				return append(slices.Clone(needs), atMost(value, s.rational(bound)))
			}
			return append(slices.Clone(needs), atMost(s.rational(bound), value))
		}
		part, name := fmt.Sprintf("bound on the %v of range %d", end, i+1), fmt.Sprintf("%v_%d", end, i+1)
		if e := ends[end]; e.Upper != nil {
			s.everywhere("the outer "+part, name+"_outer", text, r, inside(e.Upper, true))
		}
		if e := ends[end]; e.Lower != nil {
			s.at("the inner "+part, name+"_inner", text, r, witness{e.Witness, e.WitnessEnd}, inside(e.Lower, false))
		}
	}
}

// outputs writes those that a condition reads, by their numbers, with what they need to be defined.
func (s *claimsScript) outputs(problem *graph.Problem, c graph.Condition) (map[int]*term, []*term) {
	var entries []graph.Entry
	atoms := slices.Collect(c.Atoms())
	for _, atom := range atoms {
		entries = append(entries, problem.Graph.Results[atom.Output])
	}
	selected := problem.Graph.Select(entries...)
	s.checkBases(selected, &expr.Domain{Sides: problem.Sides})
	terms, needs := s.walk(selected, true)
	outputs := map[int]*term{}
	for k, atom := range atoms {
		outputs[atom.Output] = terms[k]
	}
	return outputs, needs
}

func holds(c graph.Condition, outputs map[int]*term) *term {
	atom := func(atom graph.Condition) *term {
		if atom.Negated {
			return compared(integer(0), atom.Strict, outputs[atom.Output])
		}
		return compared(outputs[atom.Output], atom.Strict, integer(0))
	}
	both := func(p, q *term) *term { return all(p, q) }
	either := func(p, q *term) *term { return some(p, q) }
	return graph.Fold(c, atom, both, either)
}
