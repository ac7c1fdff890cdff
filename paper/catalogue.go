package paper

import "slices"

// catalogue lists the claims in the order of the papers.
func catalogue() []entry {
	s := newShared()
	return slices.Concat(
		from(YZZ, foundations(s), obstruction(s), leakyClaims(), eluClaims(), upperBounds(s), experimentClaims(), planeClaims()),
		from(Hwang, hwangClaims(s)),
	)
}

func from(source Source, sections ...[]entry) []entry {
	entries := slices.Concat(sections...)
	for i := range entries {
		entries[i].source = source
	}
	return entries
}

// shared holds the checks that bear on claims in several sections.
type shared struct{ widths, marginOfG, affine *check }

func newShared() shared {
	return shared{
		widths:    widthTable(),
		marginOfG: marginOfG(1, 2),
		affine: identity("for the errors of any ax+b against x^3+x at 0, 1 and 2, e(0) - 2e(1) + e(2)",
			"a b", "(b-0) - 2*(a+b-(1^3+1)) + (2*a+b-(2^3+2))", "-6"),
	}
}

// Problems that several claims use.
var (
	saddle = problem{"x*y", "[-1,1]^2"}
	loop   = problem{"sin(2*x);sin(x)", "[-1,4]"}
	helix  = problem{"cos(x);sin(x);x/3", "[0,6]"}
	wave   = problem{"sin(3*x)", "[-1,1]"}
	// No output of these is affine, or reads only one input.
	swirl   = problem{"x*cos(x^2+y^2)-y*sin(x^2+y^2);x*sin(x^2+y^2)+y*cos(x^2+y^2)", "[-0.6,0.6]^2"}
	surface = problem{"x*y;x^2-y;sin(x-y);y^2+x;cos(x+y)", "[-1,1]^2"}
	sheet   = problem{"x*y;x^2-y;sin(x-y);cos(x+y)", "[-1,1]^2"}
)

// overwriting names the route to width max(2m+1, n) for two or more inputs.
const overwriting = "overwrite the inputs"

// substitution is the step from one activation to a whole network.
const substitution = "Replacing each activation of a network by a close enough imitation moves its outputs little on a compact set, " +
	"since every layer is uniformly continuous there."
