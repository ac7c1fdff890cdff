package activation

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// Activation is one immutable function of one variable. The zero value is the
// identity. Compare two with [Activation.Equal].
type Activation struct {
	kind   int32
	order  int32   // how often it has been differentiated
	member *member // nil for a kind without parameters
}

// member holds what singles out one function of a family.
type member struct {
	params [2]*big.Rat
	forms  forms
}

var (
	zero     = big.NewRat(0, 1)
	one      = big.NewRat(1, 1)
	minusOne = big.NewRat(-1, 1)
	half     = big.NewRat(1, 2)
	two      = big.NewRat(2, 1)
	six      = big.NewRat(6, 1)
)

// Of returns the function of a kind without parameters. It panics for any other kind.
func Of(kind Kind) Activation { return must(kind) }

// must is adopt for parameters that are known to be valid.
func must(kind Kind, params ...*big.Rat) Activation {
	a, err := adopt(kind, params)
	if err != nil {
		panic("activation: " + err.Error())
	}
	return a
}

// New returns the activation with copies of these parameters, in the order in
// which they are written. An infinite end of a [Clip] is nil.
func New(kind Kind, params ...*big.Rat) (Activation, error) {
	var copies []*big.Rat
	for _, p := range params {
		if p != nil {
			p = new(big.Rat).Set(p)
		}
		copies = append(copies, p)
	}
	return adopt(kind, copies)
}

// adopt is New for parameters that nobody else holds.
func adopt(kind Kind, params []*big.Rat) (Activation, error) {
	if kind < 0 || int(kind) >= len(descriptors) {
		return Activation{}, fmt.Errorf("there is no activation of kind %d", int(kind))
	}
	d := descriptors[kind]
	if len(params) != d.params {
		return Activation{}, d.countError()
	}
	if d.params == 0 {
		return Activation{kind: int32(kind)}, nil
	}
	for _, p := range params {
		if p == nil && kind != Clip {
			return Activation{}, d.countError()
		}
		if d.positive && p.Sign() <= 0 {
			return Activation{}, fmt.Errorf("a parameter of %s must be positive, as in %[1]s:%s", d.name, d.example)
		}
	}
	if kind == Clip && !slices.Contains(params, nil) && params[0].Cmp(params[1]) > 0 {
		return Activation{}, errors.New("the ends of clip are reversed; write clip:LOW,HIGH")
	}
	a := Activation{kind: int32(kind), member: new(member)}
	copy(a.member.params[:], params)
	return a, nil
}

func (d *descriptor) countError() error {
	switch d.params {
	case 0:
		return fmt.Errorf("%s takes no parameter; write just %[1]s", d.name)
	case 1:
		return fmt.Errorf("%s takes one parameter, as in %[1]s:%s", d.name, d.example)
	}
	return fmt.Errorf("%s takes two parameters, as in %[1]s:%s", d.name, d.example)
}

func (a Activation) descriptor() *descriptor { return descriptors[a.kind] }

// undescribed is the descriptor of a derivative, about which only its formula speaks.
var undescribed descriptor

// own returns the descriptor of a itself, and not of the function whose derivative it is.
func (a Activation) own() *descriptor {
	if a.order > 0 {
		return &undescribed
	}
	return descriptors[a.kind]
}

// Kind returns the kind of a, which is [Derived] for any derivative.
func (a Activation) Kind() Kind {
	if a.order > 0 {
		return Derived
	}
	return Kind(a.kind)
}

// IsElementary reports whether a is a function, such as log or a derivative, that [Parse] refuses
// as the activation of a layer.
func (a Activation) IsElementary() bool { return a.order > 0 || a.descriptor().elementary }

// Params returns the parameters as [New] takes them. Do not modify them.
func (a Activation) Params() []*big.Rat {
	if a.member == nil {
		return nil
	}
	n := a.descriptor().params
	return a.member.params[:n:n]
}

// Equal reports whether a and b have the same kind and parameters, or are the same derivative of
// two such functions.
func (a Activation) Equal(b Activation) bool {
	return a == b || a.kind == b.kind && a.order == b.order && slices.EqualFunc(a.Params(), b.Params(), sameNumber)
}

func sameNumber(p, q *big.Rat) bool { return p == q || p != nil && q != nil && p.Cmp(q) == 0 }

// String returns the canonical spelling, which [ParseFunction] reads back, as [Parse] does unless
// a is elementary. A derivative ends in a prime for each order.
func (a Activation) String() string {
	name, primes := a.descriptor().name, strings.Repeat("'", int(a.order))
	if a.member == nil {
		return name + primes
	}
	texts := []string{"-inf", "inf"}[:len(a.Params())]
	for i, p := range a.Params() {
		if p != nil {
			texts[i] = number.FormatDecimal(p)
		}
	}
	return name + ":" + strings.Join(texts, ",") + primes
}
