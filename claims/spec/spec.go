package spec

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/claims/spec/internal/vnnlib"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Spec is what is asked about the outputs of one graph, at the points of a box where some
// conditions hold.
type Spec struct {
	// Inputs are the user's names for the sides.
	Inputs []string
	Sides  []expr.Side
	Graph  *graph.Graph
	Where  []graph.Condition
	Claims []Claim
	Ranges []Range
	// Target lists the outputs of the target line, or of a [Budget]'s target.
	Target []int
	// Errors lists, under a [Budget] that asks something, the outputs that are network - target.
	Errors []int
	// Premises are the lines that give the claims their meaning, as they were written: the networks,
	// tables, definitions and where conditions.
	Premises []string

	// derivative, unless it is empty, is where one is written that a question rests on.
	derivative string
	// property is set if the source is VNN-LIB.
	property *vnnlib.Property
	// results counts the outputs of all calls of networks.
	results int
}

// Claim says that a condition holds throughout the domain.
type Claim struct {
	Text  string
	Holds graph.Condition
	// Sides are set for a case of a property, and take the place of those of the [Spec].
	Sides []expr.Side
	// Limits, if set, say the same as Holds: at any point, the claim holds just if they all do.
	Limits []Limit

	// given, if set, are the premises of Holds, and then is what they imply. That need be defined only
	// where they hold.
	given []graph.Condition
	then  graph.Condition
	// pose, if set, makes the claim's problem, and Holds and the spec's Where then have no part in it.
	pose func() *graph.Problem
}

// MayBeVacuous reports whether the claim's problem has a domain of its own, which may be empty.
func (c *Claim) MayBeVacuous() bool { return c.Sides != nil || c.given != nil }

// End is one end of a range.
type End int

// The ends.
const (
	Min End = iota
	Max
)

// String returns "min" or "max".
func (e End) String() string { return [...]string{Min: "min", Max: "max"}[e] }

// Range asks for the least and the greatest value of an expression.
type Range struct {
	Text string
	// Ends has, at [Max], a condition whose excess is the value, and at [Min] one whose excess is its
	// negative. So each end is a sup.
	Ends [2]graph.Condition
}

// Limit says that the excess at one end of a range is at most Bound, or below it if Strict.
type Limit struct {
	Range  int
	End    End
	Bound  *big.Rat
	Strict bool
}

// Corner returns a point of a box: for each side its lower end, or else its upper one, or else 0.
func Corner(sides []expr.Side) []expr.Const {
	point := make([]expr.Const, len(sides))
	for i, side := range sides {
		point[i] = *cmp.Or(side.Lo, side.Hi, new(expr.Const))
	}
	return point
}

// Problem returns the problem of a goal about the outputs, with only the nodes that it needs.
func (s *Spec) Problem(goal graph.Condition) *graph.Problem { return s.problemWhere(s.Where, goal) }

func (s *Spec) problemWhere(constraints []graph.Condition, goal graph.Condition) *graph.Problem {
	var results []graph.Entry
	moved := map[int]int{}
	var renumber func(c graph.Condition) graph.Condition
	renumber = func(c graph.Condition) graph.Condition {
		if c.Connective != graph.Atom {
			terms := make([]graph.Condition, len(c.Terms))
			for i, term := range c.Terms {
				terms[i] = renumber(term)
			}
			return graph.Condition{Connective: c.Connective, Terms: terms}
		}
		if _, has := moved[c.Output]; !has {
			moved[c.Output] = len(results)
			results = append(results, s.Graph.Results[c.Output])
		}
		c.Output = moved[c.Output]
		return c
	}
	p := &graph.Problem{Goal: renumber(goal), Sides: s.Sides}
	for _, where := range constraints {
		p.Constraints = append(p.Constraints, renumber(where))
	}
	p.Graph = s.Graph.Select(results...)
	return p
}

// Whole returns a problem with every output, for a proof that all are defined. It returns nil if the
// claims do not share one domain.
func (s *Spec) Whole() *graph.Problem {
	if slices.ContainsFunc(s.Claims, func(c Claim) bool { return c.MayBeVacuous() }) {
		return nil
	}
	return &graph.Problem{Graph: s.Graph, Constraints: s.Where, Sides: s.Sides}
}

// ClaimProblem returns the problem of a claim, counted from 0.
func (s *Spec) ClaimProblem(i int) *graph.Problem {
	switch c := &s.Claims[i]; {
	case c.pose != nil:
		return c.pose()
	case c.given != nil:
		return s.problemWhere(slices.Concat(s.Where, c.given), c.then)
	default:
		return s.Problem(c.Holds)
	}
}

// RangeProblem returns the problem of one end of a range, counted from 0.
func (s *Spec) RangeProblem(i int, end End) *graph.Problem { return s.Problem(s.Ranges[i].Ends[end]) }
