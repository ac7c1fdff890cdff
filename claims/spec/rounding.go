package spec

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// Allow bounds how far float32 moves each output of a network, at any point of a box. It returns nil if
// there is no bound.
type Allow func(net graph.Function, box *expr.Domain) (*big.Rat, error)

// ErrNoAllowance reports a call of a network for which no allowance is known.
var ErrNoAllowance = errors.New("no allowance for float32 is known for this call")

// rounding is the state of a compilation for float32.
type rounding struct {
	exact *Spec
	allow Allow
	// errors has the side of each added input so far.
	errors []expr.Side
}

// CompileRounded compiles a source again, given its spec, so that each output of each call of a network
// may be off by that call's allowance. The errors are further inputs, after the user's, so what holds on
// the new box holds for whatever float32 computes. All else stays in real arithmetic.
func (s *Source) CompileRounded(ctx context.Context, exact *Spec, allow Allow) (*Spec, error) {
	if exact.derivative != "" {
		return nil, noDerivativeInFloat32(exact.derivative)
	}
	switch r := (&rounding{exact: exact, allow: allow}); s.Language {
	case File:
		return compileFile(ctx, s, nil, r)
	case Flags:
		return compileFlags(ctx, s, r)
	case VNNLIB:
	}
	return nil, errors.New("a VNN-LIB property speaks of real numbers: leave out --float32, or state it with --claim")
}

// rounded adds its errors to the results of a call.
func (c *compiler) rounded(call call, results []graph.Entry) ([]graph.Entry, error) {
	r := c.rounding
	if r == nil {
		return results, nil
	}
	box := c.boxOf(call.arguments)
	if !box.Bounded() || len(r.errors)+len(results) > r.exact.results {
		return nil, ErrNoAllowance
	}
	allowance, err := r.allow(call.network, box)
	if err != nil {
		return nil, err
	} else if allowance == nil {
		return nil, ErrNoAllowance
	}
	side := expr.Side{Lo: new(expr.FromRat(new(big.Rat).Neg(allowance))), Hi: new(expr.FromRat(allowance))}
	for k, result := range results {
		offset := c.builder.Gather(graph.Entry{Node: c.builder.Input(), Index: c.inputs + len(r.errors)})
		results[k] = graph.Entry{Node: c.builder.Arithmetic(expr.OpAdd, c.builder.Gather(result), offset)}
		r.errors = append(r.errors, side)
	}
	return results, nil
}

// boxOf encloses a vector wherever it is defined, with the errors of earlier calls.
func (c *compiler) boxOf(vector graph.ID) *expr.Domain {
	const prec = 64
	sides := c.rounding.sides()
	inputs := make([]*interval.Interval, len(sides))
	for i, side := range sides {
		if inputs[i] = interval.New(prec).SetEntire(); side.Lo != nil && side.Hi != nil {
			inputs[i].Hull(side.Lo.Enclose(interval.New(prec)), side.Hi.Enclose(interval.New(prec)))
		}
	}
	box, entries := new(expr.Domain), c.builder.Entries(vector)
	if n := c.builder.Node(vector); n.Kind == graph.Gather {
		entries = n.Entries
	}
	for i, x := range c.builder.Finish(entries...).Enclose(inputs, prec) {
		const pastFloat32 = 200
		var side expr.Side
		if entries[i].Node == c.builder.Input() {
			side = sides[entries[i].Index]
		} else if !x.IsEmpty() && x.IsBounded() && x.Mag().MantExp(nil) < pastFloat32 {
			side = expr.Side{Lo: outward(x.Lo(), math.Inf(-1)), Hi: outward(x.Hi(), math.Inf(1))}
		}
		box.Sides = append(box.Sides, side)
	}
	return box
}

// outward rounds to a float64, towards an infinity.
func outward(x *big.Float, towards float64) *expr.Const {
	f, accuracy := x.Float64()
	if accuracy != big.Exact {
		f = math.Nextafter(f, towards)
	}
	return new(expr.FromFloat64(f))
}

// sides are the user's and those of the errors. An error that is not in use is 0.
func (r *rounding) sides() []expr.Side {
	unused := []expr.Side{{Lo: new(expr.Const), Hi: new(expr.Const)}}
	return slices.Concat(r.exact.Sides, r.errors, slices.Repeat(unused, r.exact.results-len(r.errors)))
}

func (c *compiler) addErrorInputs() {
	if c.rounding == nil {
		return
	}
	c.spec.Sides = c.rounding.sides()
	for k := range c.rounding.exact.results {
		c.spec.Inputs = append(c.spec.Inputs, "float32 error "+strconv.Itoa(k+1))
	}
}
