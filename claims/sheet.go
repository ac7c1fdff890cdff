package claims

import (
	"context"
	"errors"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/internal/vector"
)

// sheet has the tasks of one spec.
type sheet struct {
	*run
	spec   *spec.Spec
	claims []*task
	ranges [][2]*task
	// domain looks for a point of the domain, if no other task turns one up.
	domain *task
	// isDefined says that the whole graph is proved defined. Otherwise each task must prove its part.
	isDefined bool
}

func (r *run) layOut(s *spec.Spec) *sheet {
	sh := &sheet{run: r, spec: s}
	for i := range s.Claims {
		sh.claims = append(sh.claims,
			&task{sheet: sh, claim: &s.Claims[i], pose: func() *graph.Problem { return s.ClaimProblem(i) }})
	}
	for i := range s.Ranges {
		var ends [2]*task
		for end := range ends {
			ends[end] = &task{sheet: sh, pose: func() *graph.Problem { return s.RangeProblem(i, spec.End(end)) }}
		}
		ends[spec.Min].other, ends[spec.Max].other = ends[spec.Max], ends[spec.Min]
		if low, high := s.Ranges[i].Ends[spec.Min], s.Ranges[i].Ends[spec.Max]; slices.Equal(atoms(low), atoms(high)) {
			atlas := new(search.Atlas)
			ends[spec.Min].atlas, ends[spec.Max].atlas = atlas, atlas
		}
		sh.ranges = append(sh.ranges, ends)
	}
	// This claim fails at every point of the domain, so its witness is one.
	sh.domain = &task{sheet: sh, pose: func() *graph.Problem { return s.Problem(graph.AllOf(s.Where...).Not()) }}
	if len(s.Where) == 0 {
		sh.domain.witness, sh.domain.done = spec.Corner(s.Sides), true
	}
	return sh
}

// atoms lists the outputs that a condition reads, in order. They determine the graph of its problem.
func atoms(c graph.Condition) (outputs []int) {
	if c.Connective == graph.Atom {
		return []int{c.Output}
	}
	for _, term := range c.Terms {
		outputs = append(outputs, atoms(term)...)
	}
	return outputs
}

func (r *run) newSheet(ctx context.Context, s *spec.Spec) (*sheet, error) {
	sh := r.layOut(s)
	whole := s.Whole()
	if whole == nil {
		return sh, nil
	}
	unknown, err := sh.proveDefined(ctx, whole)
	sh.isDefined = unknown == nil
	return sh, err
}

// proveDefined returns the fault that could not be ruled out, or an error if there surely is one.
func (sh *sheet) proveDefined(ctx context.Context, p *graph.Problem) (*defined.UnknownError, error) {
	err := defined.Problem(ctx, vector.New(vector.Best()), p)
	const subject = "an expression"
	if unknown, ok := errors.AsType[*defined.UnknownError](err); ok {
		unknown.Subject = subject
		return unknown, nil
	}
	if undefined, ok := errors.AsType[*defined.UndefinedError](err); ok {
		undefined.Subject = subject
	}
	return nil, err
}

// tasks are in the order of their turns.
func (sh *sheet) tasks() (tasks []*task) {
	for _, ends := range sh.ranges {
		tasks = append(tasks, ends[:]...)
	}
	return slices.Concat(tasks, sh.claims, []*task{sh.domain})
}

// covered lists the tasks in the order of a proof's covers.
func (sh *sheet) covered() []*task {
	tasks := slices.Clone(sh.claims)
	for _, ends := range sh.ranges {
		tasks = append(tasks, ends[:]...)
	}
	return tasks
}

// point returns a point of the domain, or nil if none has been collected.
func (sh *sheet) point() []expr.Const {
	point, _ := sh.anyWitness()
	return point
}

// anyWitness is like point, with the end of its segment if it solves an equation.
func (sh *sheet) anyWitness() (point, end []expr.Const) {
	if sh.domain.witness != nil {
		return sh.domain.witness, sh.domain.witnessEnd
	}
	for _, t := range sh.covered() {
		if t.witness != nil && (t.claim == nil || t.claim.Sides == nil) {
			return t.witness, t.witnessEnd
		}
	}
	return nil, nil
}

// findings are those that have been collected.
func (sh *sheet) findings() *certificate.Findings {
	f := certificate.NoFindings(sh.spec)
	f.Point, f.PointEnd = sh.anyWitness()
	for i := range sh.ranges {
		f.Ranges[i] = sh.rangeFinding(i)
	}
	for i, t := range sh.claims {
		if t.fails {
			f.Claims[i].Witness, f.Claims[i].WitnessEnd = t.witness, t.witnessEnd
		} else {
			f.Claims[i].Holds = t.holds && !t.isPartial() || f.ProvesByRanges(*t.claim)
		}
	}
	return f
}

func (sh *sheet) rangeFinding(i int) (found [2]certificate.EndFinding) {
	for end, t := range sh.ranges[i] {
		found[end] = certificate.EndFinding{Lower: t.lower, Witness: t.witness, WitnessEnd: t.witnessEnd}
		if !t.isPartial() {
			found[end].Upper = t.upper
		}
	}
	return found
}
