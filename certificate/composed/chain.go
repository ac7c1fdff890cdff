package composed

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
)

// Step is x ↦ Act(Map(x)).
type Step struct {
	Map Map
	Act activation.Activation
}

// Chain is a function of one variable: its steps in order, and then Exit.
type Chain struct {
	Steps []Step
	Exit  Map
}

// Append extends c by the chain next.
func (c *Chain) Append(next Chain) {
	for _, step := range next.Steps {
		c.Steps = append(c.Steps, Step{step.Map.After(c.Exit), step.Act})
		c.Exit = Identity()
	}
	c.Exit = next.Exit.After(c.Exit)
}

// bending returns a chain that equals c on z and lacks the steps that are affine there. It also
// encloses the input of each step that remains, and the output of the last activation of c.
func (c Chain) bending(z *interval.Interval) (short Chain, inputs []*interval.Interval, last *interval.Interval) {
	short.Exit = Identity()
	for _, step := range c.Steps {
		// z encloses the output of the last step that was kept.
		short.Exit = step.Map.After(short.Exit)
		u := short.Exit.Enclose(z)
		last = step.Act.Enclose(interval.New(z.Prec()), u)
		if f, ok := LinearOn(step.Act, u); ok && f.Pieces() == 1 {
			slope, intercept := f.Piece(0)
			short.Exit = Map{slope, intercept}.After(short.Exit)
			continue
		}
		short.Steps, short.Exit = append(short.Steps, Step{short.Exit, step.Act}), Identity()
		inputs, z = append(inputs, u), last
	}
	short.Exit = c.Exit.After(short.Exit)
	return short, inputs, last
}

// LinearOn returns a function that equals act on z, if act is piecewise linear there.
func LinearOn(act activation.Activation, z *interval.Interval) (*piecewise.Func, bool) {
	if f, ok := act.Linear(); ok {
		return f.Restrict(Span(z)), true
	}
	if e, ok := act.Exponential(); ok && z.Lo().Sign() >= 0 {
		return piecewise.Affine(e.Slope, new(big.Rat)), true
	}
	return nil, false
}

// Standard writes act as a chain of one step, whose activation is the same for all those that
// differ only in scale: ELU stands for CELU and SELU, and tanh for the sigmoid.
func Standard(act activation.Activation) Chain {
	s, own := act.Standard(), func(r *big.Rat) *big.Rat { return new(big.Rat).Set(r) }
	return Chain{[]Step{{Map{own(s.In), new(big.Rat)}, s.Base}}, Map{own(s.Out), own(s.Shift)}}
}

// is reports whether c is act by algebra.
func (c Chain) is(act activation.Activation) bool {
	if len(c.Steps) != 1 {
		return false
	}
	own, other := Standard(c.Steps[0].Act), Standard(act)
	return own.Steps[0].Act.Equal(other.Steps[0].Act) &&
		own.Steps[0].Map.After(c.Steps[0].Map).Equal(other.Steps[0].Map) && c.Exit.After(own.Exit).Equal(other.Exit)
}

func (c Chain) network() *network.Network {
	net := &network.Network{}
	for _, step := range append(slices.Clip(c.Steps), Step{Map: c.Exit}) {
		l := Blank(1, 1)
		l.Weights[0], l.Bias[0], l.Activations[0] = expr.FromRat(step.Map.Scale), expr.FromRat(step.Map.Shift), step.Act
		net.Layers = append(net.Layers, l)
	}
	return net
}
