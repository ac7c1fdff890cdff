package expr

import (
	"fmt"
	"slices"
	"strings"
)

// Side is a closed interval of one input. A nil end is infinite.
type Side struct{ Lo, Hi *Const }

// IsFlat reports whether the side is a single point.
func (s Side) IsFlat() bool {
	if !s.isBounded() {
		return false
	}
	order, certain := s.Lo.Cmp(*s.Hi)
	return certain && order == 0
}

func (s Side) isBounded() bool { return s.Lo != nil && s.Hi != nil }

// Contains reports whether x certainly lies in the side.
func (s Side) Contains(x Const) bool {
	atMost := func(a, b Const) bool {
		order, certain := a.Cmp(b)
		return certain && order <= 0
	}
	return (s.Lo == nil || atMost(*s.Lo, x)) && (s.Hi == nil || atMost(x, *s.Hi))
}

// String returns the side in interval notation.
func (s Side) String() string {
	lo, hi := "(-inf", "inf)"
	if s.Lo != nil {
		lo = "[" + s.Lo.String()
	}
	if s.Hi != nil {
		hi = s.Hi.String() + "]"
	}
	return lo + "," + hi
}

// Domain is a box, cut down by constraints.
type Domain struct {
	Sides  []Side
	Where  *Program // nil, or each of its outputs must be <= 0
	Strict []bool   // for each output of Where, whether it must be < 0
}

// Bounded reports whether every side is finite.
func (d *Domain) Bounded() bool {
	return !slices.ContainsFunc(d.Sides, func(s Side) bool { return !s.isBounded() })
}

// Contains reports whether the point certainly lies in the domain. The answer is exact for rational data.
func (d *Domain) Contains(point []Const) bool {
	if !slices.EqualFunc(d.Sides, point, Side.Contains) {
		return false
	}
	if d.Where == nil {
		return true
	}
	for prec := uint(64); prec <= 1024; prec *= 4 {
		decided := true
		for k, value := range d.Where.At(point, prec) {
			sign, certain := value.Sign()
			if certain && (sign > 0 || sign == 0 && d.Strict[k]) {
				return false
			}
			decided = decided && certain
		}
		if decided {
			return true
		}
	}
	return false
}

// String returns the domain, constraints included, in a form that [ParseDomain] reads.
func (d *Domain) String() string {
	box := d.boxString()
	if d.Where == nil {
		return box
	}
	constraints := make([]string, len(d.Where.Outputs))
	for k := range constraints {
		constraints[k] = d.Constraint(k)
	}
	if box == diskBox && constraints[0] == diskConstraint {
		box, constraints = "disk", constraints[1:]
	}
	if len(constraints) == 0 {
		return box
	}
	return box + " where " + strings.Join(constraints, ", ")
}

// Constraint returns the text of a constraint, counted from 0.
func (d *Domain) Constraint(k int) string {
	relation := "<="
	if d.Strict[k] {
		relation = "<"
	}
	node := d.Where.Outputs[k]
	if n := d.Where.Nodes[node]; n.Op == OpSub {
		return d.Where.Format(n.A) + relation + d.Where.Format(n.B)
	}
	return d.Where.Format(node) + relation + "0"
}

func (d *Domain) boxString() string {
	var blocks []string
	for rest := d.Sides; len(rest) > 0; {
		text, run := rest[0].String(), 1
		for run < len(rest) && (rest[run] == rest[0] || rest[run].String() == text) {
			run++
		}
		if run > 1 {
			text = fmt.Sprintf("%s^%d", text, run)
		}
		blocks, rest = append(blocks, text), rest[run:]
	}
	return strings.Join(blocks, "x")
}
