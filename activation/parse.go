package activation

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/minwidth/minwidth/number"
)

// Parse reads an activation such as "relu" or "LeakyReLU: 0.1". Letter case,
// spaces and underscores in the name do not matter. Without a parameter elu,
// celu and softplus mean 1 and selu its standard constants to 32 digits, while
// leakyrelu is an error, because libraries disagree on its default.
func Parse(s string) (Activation, error) { return read(s, false) }

// ParseFunction is like [Parse], but also reads the elementary functions, such as "log", and
// derivatives, such as "elu:1'".
func ParseFunction(s string) (Activation, error) {
	s = strings.TrimSpace(s)
	name := strings.TrimRight(s, "'")
	a, err := read(name, true)
	for i := len(name); i < len(s) && err == nil; i++ {
		derivative, ok := a.Derivative()
		if !ok {
			return Activation{}, fmt.Errorf("%s cannot be differentiated again", a)
		}
		a = derivative
	}
	return a, err
}

// IsName reports whether name, without parameters, is that of an activation or of an elementary function.
func IsName(name string) bool {
	_, ok := kindNamed(fold(name))
	return ok
}

func read(s string, orElementary bool) (Activation, error) {
	name, params, hasParams := strings.Cut(s, ":")
	kind, ok := kindNamed(fold(name))
	if !ok {
		return Activation{}, unknown(name)
	}
	d := descriptors[kind]
	if d.elementary && !orElementary {
		return Activation{}, fmt.Errorf("%s is not an activation; use one of %s", kind, strings.Join(Names(), ", "))
	}
	switch {
	case !hasParams && d.standard == "":
		return adopt(kind, nil)
	case !hasParams:
		params = d.standard
	case kind == GELU && fold(params) == "tanh":
		return Of(GELUTanh), nil
	case kind == GELU:
		return Activation{}, fmt.Errorf("gelu has no form %s; write gelu or gelu:tanh", number.Quote(params))
	}
	if strings.Count(params, ",")+1 != d.params {
		return Activation{}, d.countError()
	}
	var values [2]*big.Rat
	for i := range d.params {
		var text string
		text, params, _ = strings.Cut(params, ",")
		if kind == Clip && number.Infinity(text) == 2*i-1 {
			continue // -inf as the first end, or inf as the second
		}
		var err error
		if values[i], err = number.ParseRat(text); err != nil {
			return Activation{}, fmt.Errorf("parameter of %s: %w", d.name, err)
		}
	}
	return adopt(kind, values[:d.params])
}

// Family is the set of activations that a construction may use.
type Family struct {
	Kind  Kind
	Fixed *Activation // nil when each layer may choose its parameters
}

// ParseFamily is like [Parse], except that a name without its parameters
// stands for every choice of them that [Family.Class] names.
func ParseFamily(s string) (Family, error) {
	if kind, ok := kindNamed(fold(s)); ok && descriptors[kind].params > 0 {
		return Family{Kind: kind}, nil
	}
	a, err := Parse(s)
	if err != nil {
		return Family{}, err
	}
	return Family{Kind: a.Kind(), Fixed: &a}, nil
}

// String returns the spelling that [ParseFamily] reads back.
func (f Family) String() string {
	if f.Fixed == nil {
		return f.Kind.String()
	}
	return f.Fixed.String()
}

// Class says in words which activations belong, for a statement about all of them. Every member
// of a family with free parameters is monotone, which is why LeakyReLU's slopes are positive.
func (f Family) Class() string {
	switch {
	case f.Fixed != nil || descriptors[f.Kind].params == 0:
		return f.String()
	case f.Kind == LeakyReLU:
		return f.String() + " with any positive slopes"
	case f.Kind == Clip:
		return f.String() + " with any ends"
	}
	return f.String() + " with any positive parameters"
}

func kindNamed(folded string) (Kind, bool) {
	kind := slices.IndexFunc(descriptors, func(d *descriptor) bool {
		return d.name == folded || slices.Contains(d.aliases, folded)
	})
	return Kind(kind), kind >= 0
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
