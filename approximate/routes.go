package approximate

import (
	"context"

	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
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
}

// routes lists the constructions that serve the request, the shallowest first.
func (j *job) routes() []route {
	routes := []route{j.affine()}
	d := j.dialect
	switch roomy := j.Width >= j.inputs+j.outputs; {
	case roomy && d.Style == machine.Square:
		// From afar ELU is a ReLU too, which takes more layers but no cancellation.
		if !j.Float32 {
			routes = append(routes, j.couplings(d))
		}
		d.Style = machine.Rectifier
		return append(routes, j.direct(d))
	case roomy && d.Style != machine.None:
		return append(routes, j.direct(d))
	case d.Style != machine.Kink || j.Width < max(j.inputs, j.outputs):
		return routes
	case j.Width == 1:
		return append(routes, j.monotone())
	case j.inputs == 1:
		routes = append(routes, j.polygon())
	}
	return append(routes, j.invertible()...)
}

// direct is the route of a Kink or a Rectifier with a register for each input and output.
func (j *job) direct(d machine.Dialect) route {
	switch spares := j.Width - j.inputs - j.outputs; {
	case j.inputs == 1:
		return j.polyline(d)
	case d.Style == machine.Rectifier && spares == 0:
		return j.planes(d)
	default:
		return j.couplings(d)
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
