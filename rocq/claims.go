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
	spec  *spec.Spec
	where []constraint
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
	for _, condition := range asked.Where {
		outputs, needs := s.outputs(condition)
		s.where = append(s.where, constraint{needs, holds(condition, outputs)})
	}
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

func (s *claimsScript) addClaim(i int, finding certificate.ClaimFinding) {
	claim, name := s.spec.Claims[i], fmt.Sprint("claim ", i+1)
	r := region{s.spec.Sides, s.where}
	if claim.Sides != nil {
		r.sides = claim.Sides
	}
	switch {
	case finding.Witness != nil:
		outputs, needs := s.outputs(claim.Holds)
		goals := append(needs, holds(claim.Holds.Not(), outputs))
		s.at("that "+name+" fails", fmt.Sprintf("claim_%d_fails", i+1), "False here: "+claim.Text, r, finding.Witness, goals)
	case finding.Holds:
		outputs, needs := s.outputs(claim.Holds)
		s.everywhere(name, fmt.Sprint("claim_", i+1), claim.Text, r, append(needs, holds(claim.Holds, outputs)))
	default:
		s.theorem.Omits = append(s.theorem.Omits, name+", which is undecided")
	}
}

func (s *claimsScript) addRange(i int, ends [2]certificate.EndFinding) {
	asked, r := s.spec.Ranges[i], region{s.spec.Sides, s.where}
	outputs, needs := s.outputs(asked.Ends[spec.Max])
	signed := func(atom graph.Condition) *term {
		if atom.Negated {
			return negated(outputs[atom.Output])
		}
		return outputs[atom.Output]
	}
	value := s.define(fmt.Sprint("value_", i+1), graph.Fold(asked.Ends[spec.Max], signed, greater, lesser))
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
			s.everywhere("the outer "+part, name+"_outer", asked.Text, r, inside(e.Upper, true))
		}
		if e := ends[end]; e.Lower != nil {
			s.at("the inner "+part, name+"_inner", asked.Text, r, e.Witness, inside(e.Lower, false))
		}
	}
}

// outputs writes those that a condition reads, by their numbers, with what they need to be defined.
func (s *claimsScript) outputs(c graph.Condition) (map[int]*term, []*term) {
	var entries []graph.Entry
	atoms := slices.Collect(c.Atoms())
	for _, atom := range atoms {
		entries = append(entries, s.spec.Graph.Results[atom.Output])
	}
	selected := s.spec.Graph.Select(entries...)
	s.checkBases(selected, &expr.Domain{Sides: s.spec.Sides})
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
