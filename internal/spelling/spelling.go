// Package spelling tells a mistyped function name from the name of another function. To offer
// sin for sinh would lead to a proof about the wrong target.
package spelling

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// functions holds names that mathematics or some library gives to a function. Callers look a name
// up among their own first, so it does no harm for one that they know to be here too.
var functions = strings.Fields(`
	sin cos tan cot sec csc sind cosd tand sinc sinpi cospi
	asin acos atan acot asec acsc atan2 arcsin arccos arctan arctan2
	sinh cosh tanh coth sech csch asinh acosh atanh arcsinh arccosh arctanh
	exp exp2 exp10 expm expm1 expit log ln lg log2 log10 log1p logit logsumexp
	sqrt sqr rsqrt cbrt square pow power hypot norm
	erf erfc erfi erfcx erfinv gamma lgamma beta zeta
	abs min max sign sgn floor ceil round trunc mod step heaviside clamp
	silu swish mish prelu rrelu crelu glu geglu swiglu quickgelu
	hardswish hardsigmoid hardshrink softshrink tanhshrink softsign softmax softmin logsigmoid
`)

// IsFunction reports whether a lower-case name is that of a function in common use.
func IsFunction(name string) bool { return slices.Contains(functions, name) }

// Intended returns the known name of which name is a slip of the fingers, if there is one.
func Intended(name string, known []string) (string, bool) {
	if IsFunction(name) {
		return "", false
	}
	for _, candidate := range known {
		if isSlip(name, candidate) {
			return candidate, true
		}
	}
	return "", false
}

// isSlip allows a short name no new letter, since that is how functions are named after one
// another: asin, sind, pelu. No list of those is complete.
func isSlip(typed, name string) bool {
	const longName, mostEdits = 7, 2
	for i := range len(name) {
		doubled := name[:i+1] + name[i:]
		dropped := name[:i] + name[i+1:]
		swapped := i > 0 && typed == name[:i-1]+name[i:i+1]+name[i-1:i]+name[i+1:]
		if swapped || typed == doubled || typed == dropped && len(typed) > 2 {
			return true
		}
	}
	if len(name) < longName || len(typed) > len(name)+mostEdits || strings.Contains(typed, name) {
		return false
	}
	return smetrics.WagnerFischer(typed, name, 1, 1, 1) <= mostEdits
}
