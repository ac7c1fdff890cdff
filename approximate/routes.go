package approximate

import (
	"context"
	"math"
	"slices"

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

// The most hinges in a fit that goes before a construction. Past that it is slow and gains little.
const (
	shallowSum  = 160
	shallowFlow = 96
)

// routes lists the ways that serve the request. Fits go first, while they are shallower than the
// constructions behind them, and again last, since they cope with rough targets.
func (j *job) routes() []route {
	d := j.dialect
	spares := j.Width - j.inputs - j.outputs
	// From afar an ELU is a rectifier. Its kink shows only on a scale too fine for float32.
	if _, elu := d.Member().Exponential(); d.Style == machine.Smooth || elu && j.Float32 && spares >= 0 {
		d.Style = machine.Rectifier
	}
	if spares > 0 || spares == 0 && d.Style != machine.Curved {
		return slices.Concat(j.fits(j.smooth()...), j.direct(d))
	}
	return j.narrow(d)
}

// fits returns routes that need not converge, unless only constructions are wanted.
func (j *job) fits(routes ...route) []route {
	if j.NoFits {
		return nil
	}
	return routes
}

// direct lists the routes with a register for each input and output.
func (j *job) direct(d machine.Dialect) []route {
	switch {
	case j.inputs == 1 && d.Style == machine.Curved:
		return []route{j.terms()}
	case j.inputs == 1:
		return []route{j.polyline(d)}
	case d.Style == machine.Curved:
		return []route{j.ridgeSum(d)}
	case d.Style == machine.Rectifier && j.Width == j.inputs+j.outputs:
		return []route{j.planes(d)}
	}
	routes := append(j.fits(j.couplings(d, shallowSum)), j.ridgeSum(d))
	return append(routes, j.fits(j.couplings(d, fit.MaxUnits))...)
}

// narrow lists the routes in which outputs take the place of inputs.
func (j *job) narrow(d machine.Dialect) (routes []route) {
	registers, needed := j.Width-d.Spares(), max(j.inputs, j.outputs)
	overwrites := j.Width-min(d.Spares(), 1) >= max(j.outputs, 2*j.inputs) && j.inputs > 1
	switch {
	case registers < needed && overwrites:
		return []route{j.overwrite(d)}
	case registers < needed:
		return nil
	case j.Width == 1:
		return []route{j.monotone()}
	case j.inputs == 1:
		// A curve that has no well conditioned polygon passes very near itself, which a fit may avoid.
		routes = []route{j.polygon(0, 300), j.polygon(0.3, 3000)}
		return slices.Concat(routes, j.fits(j.invertible(d, flowUnits/4)), []route{j.polygon(0.6, math.Inf(1))})
	}
	var stages []stage
	if d.Style != machine.Curved {
		stages, routes = j.stages(), j.fits(j.invertible(d, shallowFlow))
	}
	if overwrites {
		routes = append(routes, j.overwrite(d))
	}
	if stages == nil {
		routes = append(routes, j.isotopy(d))
	} else {
		// The slices are sure to get there, and the isotopy takes fewer layers.
		routes = append(routes, j.triangular(d, stages, false))
		routes = append(routes, j.fits(j.isotopy(d))...)
		routes = append(routes, j.triangular(d, stages, true))
	}
	switch {
	case d.Style == machine.Curved:
		return routes
	case d.Ratio > 0 && j.Width == j.inputs:
		return append(routes, j.fits(j.converted())...)
	}
	return append(routes, j.fits(j.invertible(d, flowUnits))...)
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
