package approximate

import (
	"context"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/network"
)

// route is one way to a network.
type route struct {
	name    string
	dialect machine.Dialect
	// fit plans for an error of tol. If it cannot, it returns nil or its nearest miss.
	fit func(ctx context.Context, tol float64) *plan
}

// plan is a program for the machine.
type plan struct {
	// run returns the outputs.
	run func(m *machine.Machine) []machine.Form
	// miss is the error at the samples if every hinge is exact.
	miss float64
	// probes are points at which registers may peak.
	probes []sample.Point
	// convert, if set, replaces the machine's network. It returns nil if it cannot.
	convert func(*network.Network) *network.Network
}

// routes lists the constructions that serve the request, the shallowest first.
func (j *job) routes() []route {
	routes := []route{j.affine()}
	d := j.dialect
	switch roomy := j.Width >= j.inputs+j.outputs; {
	case roomy && d.Style != machine.None:
		routes = append(routes, j.smooth()...)
		// From afar an ELU is a rectifier. Its kink shows only on a scale too fine for float32.
		if _, elu := d.Member().Exponential(); d.Style == machine.Smooth || elu && j.Float32 {
			d.Style = machine.Rectifier
		}
		return append(routes, j.direct(d))
	case d.Style != machine.Kink || j.Width < max(j.inputs, j.outputs):
		return routes
	case j.Width == 1:
		return append(routes, j.monotone())
	case j.inputs == 1:
		// A curve that must be shaken passes very near itself, which a fitted flow may avoid.
		return append(routes, j.polygon(0), j.invertible(d, flowUnits/4), j.polygon(0.3))
	}
	// Where a construction is sure to get there, a fit is worth trying only while it is shallow.
	if stages := j.stages(); stages != nil {
		routes = append(routes, j.invertible(d, 24), j.triangular(stages))
	}
	if d.Ratio > 0 && j.Width == j.inputs {
		return append(routes, j.invertible(d, flowUnits/4), j.converted())
	}
	return append(routes, j.invertible(d, flowUnits))
}

// smooth lists the route by smooth hinges if it may be the shallowest. Their error falls as the
// cube of their spacing, and that of corners as its square; but a Kink makes several in a layer.
func (j *job) smooth() []route {
	const limit = 400
	d := j.dialect
	free := d.Family.Fixed == nil && (d.Family.Kind == activation.ELU || d.Family.Kind == activation.SELU)
	if d.Style = machine.Smooth; j.Float32 {
		return nil
	}
	switch native := j.dialect.Style == machine.Smooth; {
	case j.inputs == 1 && (native || free):
		return []route{j.spline(d, limit)}
	case native:
		return []route{j.couplings(d, limit)}
	}
	return nil
}

// direct is the route of a Kink or a Rectifier with a register for each input and output.
func (j *job) direct(d machine.Dialect) route {
	switch spares := j.Width - j.inputs - j.outputs; {
	case j.inputs == 1:
		return j.polyline(d)
	case d.Style == machine.Rectifier && spares == 0:
		return j.planes(d)
	default:
		return j.couplings(d, fit.MaxUnits)
	}
}

// outputRegisters returns the registers that follow the inputs, one for each output.
func (j *job) outputRegisters(m *machine.Machine) []machine.Form {
	forms := make([]machine.Form, j.outputs)
	for k := range forms {
		forms[k] = m.Register(j.inputs + k)
	}
	return forms
}

// span returns the whole numbers from start up to end, without end.
func span(start, end int) []int {
	var numbers []int
	for i := start; i < end; i++ {
		numbers = append(numbers, i)
	}
	return numbers
}
