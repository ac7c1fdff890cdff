package activation

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// Activation is one immutable function on the real line. The zero value is the
// identity. Compare two with [Activation.Equal].
type Activation struct {
	kind   Kind
	params *[2]*big.Rat // nil for a kind without parameters
}

var (
	zero     = big.NewRat(0, 1)
	one      = big.NewRat(1, 1)
	minusOne = big.NewRat(-1, 1)
	six      = big.NewRat(6, 1)
)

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
	d := &descriptors[kind]
	if len(params) != d.params {
		return Activation{}, d.countError()
	}
	if d.params == 0 {
		return Activation{kind: kind}, nil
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
	a := Activation{kind, new([2]*big.Rat)}
	copy(a.params[:], params)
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

// Kind returns the kind of a.
func (a Activation) Kind() Kind { return a.kind }

// Params returns the parameters as [New] takes them. Do not modify them.
func (a Activation) Params() []*big.Rat {
	if a.params == nil {
		return nil
	}
	n := descriptors[a.kind].params
	return a.params[:n:n]
}

// Equal reports whether a and b have the same kind and parameters.
func (a Activation) Equal(b Activation) bool {
	return a == b || a.kind == b.kind && slices.EqualFunc(a.Params(), b.Params(), func(p, q *big.Rat) bool {
		return p == q || p != nil && q != nil && p.Cmp(q) == 0
	})
}

// String returns the canonical spelling, which [Parse] reads back.
func (a Activation) String() string {
	if a.params == nil {
		return a.kind.String()
	}
	texts := []string{"-inf", "inf"}[:len(a.Params())]
	for i, p := range a.Params() {
		if p != nil {
			texts[i] = number.FormatDecimal(p)
		}
	}
	return a.kind.String() + ":" + strings.Join(texts, ",")
}
