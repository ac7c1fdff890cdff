package taylor

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// Runtime is a model of how a graph is run in float32. The zero value assumes the least: it covers
// onnxruntime and PyTorch, with twice the errors that were measured in their functions.
type Runtime struct {
	// Literal says that every node is computed as it is written. Nothing is merged or fused, except
	// perhaps a multiplication into an addition.
	Literal bool
	// InOrder says that a sum starts from its bias, and takes its terms by increasing column. It has
	// no effect unless the runtime is Literal.
	InOrder bool
	// ConstantRoundings is the least that is assumed for [graph.Source.Roundings].
	ConstantRoundings int
	// FunctionError is the table of the functions' errors, or nil for [activation.Activation.Float32Error].
	FunctionError func(activation.Activation) (activation.Float32Error, bool)
}

// Margin chooses the table of the activations' errors.
type Margin bool

const (
	// FullMargin allows at least twice the largest error that was measured.
	FullMargin Margin = false
	// ThinMargin is the table on which the first release's certificates rest, less its entry for
	// GELU, which PyTorch exceeds. The others hold in every measurement, but not twice over.
	ThinMargin Margin = true
)

// Runtime returns the model of any runtime whose functions are within the margin's table.
func (m Margin) Runtime() Runtime {
	if m == ThinMargin {
		return Runtime{FunctionError: activation.Activation.ThinFloat32Error}
	}
	return Runtime{}
}

func (r Runtime) functionError(a activation.Activation) (activation.Float32Error, bool) {
	if r.FunctionError == nil {
		return a.Float32Error()
	}
	return r.FunctionError(a)
}

// singleGap is the allowance for a function's kernel and for rounding its parameters. It is lost for
// a function whose kernels have not been measured.
func (m *machine[T]) singleGap(a activation.Activation, runtime Runtime) gap[T] {
	units := func(n *big.Rat) []T {
		if n == nil {
			return nil
		}
		return m.atLeast(n, big.NewRat(1, 1<<-singleUnit))
	}
	if low, high, ok := a.Clamp(); ok {
		always := m.zero
		for _, end := range []*big.Rat{low, high} {
			if end != nil && roundings(expr.FromRat(end)) > 0 {
				always = m.max(always, units(end))
			}
		}
		return m.flushed(gap[T]{always: always})
	}
	e, measured := runtime.functionError(a)
	if !measured || slices.ContainsFunc(a.Params(), isExtreme) {
		return gap[T]{always: m.lost}
	}
	g := gap[T]{always: units(e.Always), negative: units(e.Negative), below: units(e.Below), above: units(e.Above)}
	if e.Relative != nil {
		g.relative, g.values, g.limit = units(e.Relative), m.imageOf(a), m.dyadic(1, singleLimit)
		g.relativeBelow = units(e.RelativeBelow)
	}
	sizes := m.spanBetween(e.Smallest, e.Largest)
	g.smallest, g.largest = sizes.low, sizes.high
	return m.flushed(g)
}

func isExtreme(parameter *big.Rat) bool {
	exponent := parameter.Num().BitLen() - parameter.Denom().BitLen()
	return max(exponent, -exponent) >= parameterRange
}

// flushed adds what a subnormal result may lose.
func (m *machine[T]) flushed(g gap[T]) gap[T] {
	if g.always == nil {
		g.always = m.zero
	}
	g.always = m.lasting(m.addUp(g.always, m.dyadic(2, singleFloor)))
	return g
}
