package exact

import (
	"context"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/piecewise"
)

// Piecewise returns the function that p is on the whole line.
//
// It returns false unless p has one input and one output, and is built from piecewise-linear
// operations with rational constants. It also does so if ctx ends, and past [MaxPieces] or [MaxWork].
func Piecewise(ctx context.Context, p *expr.Program) (*piecewise.Func, bool) {
	if p.Inputs != 1 || len(p.Outputs) != 1 {
		return nil, false
	}
	b := &budget{ctx: ctx, left: MaxWork}
	outputs := b.outputs(graph.FromProgram(p), piecewise.Span{})
	if b.failed {
		return nil, false
	}
	return outputs[0], true
}
