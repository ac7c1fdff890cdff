package defined

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Fault names an operation that is undefined somewhere, or may be.
type Fault struct {
	Subject      string // such as "the target"
	Operation    string // such as "log(x)"
	Need         string // such as "a positive argument"
	Place        string // such as "at x = 0" or "near x = 1.41421356237"
	InConstraint bool   // the operation belongs to a constraint
}

const inConstraint = "a constraint"

// UndefinedError reports a proof that an output, or a constraint, is undefined at some point.
type UndefinedError struct {
	Fault
	Point       []expr.Const // lies in the domain or, for a constraint, meets the constraints before it
	Approximate bool         // the failure is not at Point itself but agrees with it to about 17 digits or 60 places
}

func (e *UndefinedError) Error() string {
	return fmt.Sprintf("%s is undefined %s, where %s needs %s: change it or shrink the domain",
		e.Subject, e.Place, e.Operation, e.Need)
}

// UnknownError reports that an operation was shown neither to be defined everywhere nor to fail.
type UnknownError struct {
	Fault
	Cause error // the context's error, if that ended the search
}

func (e *UnknownError) Error() string {
	if e.Cause != nil {
		return fmt.Sprintf("stopped before showing that %s is defined %s: %v", e.Operation, e.Place, e.Cause)
	}
	return fmt.Sprintf("cannot tell whether %s is defined %s, where %s needs %s: shrink the domain, or make that plain with abs or max",
		e.Subject, e.Place, e.Operation, e.Need)
}

// Unwrap returns the Cause.
func (e *UnknownError) Unwrap() error { return e.Cause }

// point returns a point of the place; an input that does not matter gets its simplest value.
func (f *finding) point() []expr.Const {
	point := make([]expr.Const, len(f.place.sides))
	for i, s := range f.place.sides {
		if s.IsFlat() {
			point[i] = *s.Lo
		} else {
			point[i] = s.choose(number.Simplest)
		}
	}
	return point
}

// describe names the place by all its coordinates or, if they are many, by the first that matter. The
// names may be nil.
func (f *finding) describe(names []string) string {
	const maxShown = 6
	point := f.point()
	var shown []int
	for _, x := range f.variables {
		shown = append(shown, int(x.N))
	}
	slices.Sort(shown)
	if len(point) <= maxShown || len(shown) == 0 {
		shown = shown[:0]
		for i := range point {
			shown = append(shown, i)
		}
	}
	var parts []string
	for _, i := range shown[:min(len(shown), maxShown)] {
		name := expr.VariableName(i, len(point))
		if names != nil {
			name = names[i]
		}
		parts = append(parts, name+" = "+f.coordinate(i, point[i]))
	}
	if len(parts) < len(point) {
		parts = append(parts, "...")
	}
	if f.kind == failsAt {
		return "at " + strings.Join(parts, ", ")
	}
	return "near " + strings.Join(parts, ", ")
}

func (f *finding) coordinate(i int, x expr.Const) string {
	const digits, maxLength = 12, 60
	if s := f.place.sides[i]; f.kind == undecided && (s.Lo == nil) != (s.Hi == nil) {
		if s.Lo == nil {
			return "-inf"
		}
		return "inf"
	}
	exact := x.String()
	if len(exact) <= digits || f.kind == failsAt && len(exact) <= maxLength {
		return exact
	}
	return number.FormatDown(x.Enclose(interval.New(64)).Hi(), digits)
}
