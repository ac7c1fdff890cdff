package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Kind is a function without its parameters. Each is declared beside its descriptor.
type Kind int

// Derived is the kind of every derivative; see [Activation.Base].
const Derived Kind = -1

// parameters are those of one function, in the order in which they are written.
type parameters = []*big.Rat

// descriptor is all that is known about a kind. It needs a name and a formula. Any other field
// may be left out, which costs tightness or a feature, and never truth.
type descriptor struct {
	name    string
	aliases []string
	// elementary functions serve in expressions and graphs, but not as the activation of a layer.
	elementary bool

	params   int
	positive bool   // the parameters must be positive
	standard string // the parameters that the bare name stands for, if any
	example  string // parameters to show in an error

	// domain is the whole line unless it is given. The derivatives leave out its ends, and the
	// function is continuous on it.
	domain domain
	// formula spells the function in others, which are defined wherever it is. Those that have none
	// are the primitives. They need enclose, estimate and slope, and a series in package taylor.
	formula func(p parameters, x *term) *term
	// pieces spells a function that is not smooth, as smooth formulas between its breakpoints.
	pieces func(p parameters, x *term) (breakpoints []*big.Rat, formulas []*term)
	// slope is the derivative, given the value y. It is needed where differentiating formula or
	// pieces would not give a smooth formula.
	slope func(p parameters, x, y *term) *term
	// integrated says that formula is good only at points, so series must come from slope.
	integrated bool
	// turns lists, for the function (0) and its derivatives (1, 2), every point where it changes
	// between rising and falling. A fraction is exact, and a decimal is right to its last place.
	// Without an entry the formula is evaluated on whole intervals, which is tight if every x in it
	// pulls the same way.
	turns map[int][]string
	// flattens says that the derivatives tend to 0 at infinity. A function with tails need not say.
	flattens bool

	// These replace what would be derived from formula, for speed or for accuracy.
	enclose  enclosure
	exact    func(a Activation, x *big.Rat) *big.Rat
	estimate func(a Activation) func(float64) float64
	residual func(a Activation, z, x *interval.Interval, direction int) *interval.Interval

	// The families that proofs and kernels treat as one.
	clamp       func(p parameters) (low, high *big.Rat)
	hinge       func(p parameters) (left *big.Rat)
	exponential func(p parameters) Exponential
	scaling     func(p parameters) Scaling

	shape    func(p parameters) shape
	symmetry Symmetry
	// root is a point r such that f(x) has the sign of x - r.
	root *big.Rat
	tail func(p parameters, direction int) Tail
	// float32 must allow twice the largest error that make float32-check measures.
	float32 func(p parameters) Float32Error
	// thinFloat32 is the smaller allowance on which the first release's certificates rest.
	thinFloat32 func(p parameters) Float32Error

	forms forms // of a kind without parameters
}

// descriptors is indexed by Kind.
var descriptors []*descriptor

// define enters a kind in the table. Only init functions call it.
func define(kind Kind, d *descriptor) {
	for int(kind) >= len(descriptors) {
		descriptors = append(descriptors, nil)
	}
	if descriptors[kind] != nil {
		panic("activation: " + d.name + " has the number of " + descriptors[kind].name)
	}
	descriptors[kind] = d
}

// String returns the name of the kind, such as "elu".
func (k Kind) String() string {
	if k == Derived {
		return "derivative"
	}
	return descriptors[k].name
}

// Names returns the name of every kind that can be the activation of a layer.
func Names() []string { return names(false) }

// ElementaryNames returns the names of the other kinds, such as log.
func ElementaryNames() []string { return names(true) }

func names(elementary bool) []string {
	var list []string
	for _, d := range descriptors {
		if d.elementary == elementary {
			list = append(list, d.name)
		}
	}
	return list
}
