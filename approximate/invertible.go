package approximate

import (
	"context"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
)

// invertible composes hinges of all the registers. Each moves points along one direction, and
// monotonically, so in a suitable basis it is a single-coordinate transformation.
func (j *job) invertible() []route {
	const limit = 600
	name := "a fitted flow of single-coordinate transformations (Hwang's Lemmas 10, 13, 14 and Theorem 8)"
	if j.Width > j.inputs {
		name = "an embedding by a fitted flow of single-coordinate transformations (Hwang's Theorem 7; Theorem 17)"
	}
	grow := j.grower(fit.Invertible(j.Width, j.dialect.Ratio > 0), span(0, j.outputs), limit)
	return []route{{name, j.dialect, func(ctx context.Context, tol float64) *plan {
		flow, miss := grow(ctx, tol)
		return &plan{miss: miss, run: func(m *machine.Machine) (outputs []machine.Form) {
			for _, u := range flow.Units {
				m.Turn(m.Hinge(m.Form(u.Offset, u.Normal...), u.Push...))
			}
			for _, row := range flow.Readout {
				outputs = append(outputs, row)
			}
			return outputs
		}}
	}}}
}
