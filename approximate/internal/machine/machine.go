// Package machine compiles hinges into the layers of a network of fixed width.
//
// A machine has one register for each neuron. Affine maps of the registers are free: they
// are folded into the next layer. A hinge is the map v ↦ v + push·max(s, 0), where
// s = normal·v + offset. It changes the slope of s by the ratio 1 + normal·push and fixes
// every form that vanishes on push. So one layer makes it: one neuron bends s, and the
// others carry such forms, shifted onto the straight part of the activation.
//
// The shifts come from probes that are carried through each layer in float64. Nothing here
// is rigorous; the finished network has to be certified.
package machine

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// Form is an affine function: its coefficients, and then its constant.
type Form []float64

// At evaluates f.
func (f Form) At(v []float64) float64 {
	sum := f[len(v)]
	for i, x := range v {
		sum += f[i] * x
	}
	return sum
}

// Linear returns a view of the coefficients.
func (f Form) Linear() []float64 { return f[:len(f)-1] }

// Machine is a network under construction.
type Machine struct {
	Dialect
	Width int
	// Fineness is small, and in proportion to the error of each hinge that is not exact.
	Fineness float64

	inputs    int
	registers []Form      // in terms of the last layer's neurons
	probes    [][]float64 // those neurons at each probe
	layers    []network.Layer
	broken    bool
	// done is closed when the work is to end.
	done <-chan struct{}
}

// New returns a machine whose first registers hold the unit coordinates of the input, and
// the others 0. The probes must spread over the domain. The machine breaks down when ctx ends.
func New(
	ctx context.Context, d Dialect, width int, fineness float64, target *sample.Target, probes []sample.Point,
) *Machine {
	m := &Machine{Dialect: d, Width: width, Fineness: fineness, inputs: target.Inputs, done: ctx.Done()}
	for i := range max(width, m.inputs) {
		register := make(Form, m.inputs+1)
		if i < m.inputs && target.Radius[i] > 0 {
			register[i], register[m.inputs] = 1/target.Radius[i], -target.Center[i]/target.Radius[i]
		}
		m.registers = append(m.registers, register)
	}
	for _, p := range probes {
		m.probes = append(m.probes, target.Place(p.U))
	}
	return m
}

// Form returns the form with these leading coefficients and this constant.
func (m *Machine) Form(constant float64, leading ...float64) Form {
	f := make(Form, len(m.registers)+1)
	copy(f, leading)
	f[len(m.registers)] = constant
	return f
}

// Line returns the form slope·register + constant.
func (m *Machine) Line(register int, slope, constant float64) Form {
	f := m.Form(constant)
	f[register] = slope
	return f
}

// Register returns the form whose value is that register.
func (m *Machine) Register(index int) Form { return m.Line(index, 1, 0) }

// Set gives a register the value of f.
func (m *Machine) Set(index int, f Form) { m.registers[index] = m.resolve(f) }

// Add adds the value of f to a register.
func (m *Machine) Add(index int, f Form) { floats.Add(m.registers[index], m.resolve(f)) }

// Map gives the first registers the values of the forms, all at once.
func (m *Machine) Map(forms []Form) { copy(m.registers, m.resolveAll(forms)) }

// resolve rewrites a form in terms of the last layer's neurons.
func (m *Machine) resolve(f Form) Form {
	resolved := make(Form, len(m.registers[0]))
	resolved[len(resolved)-1] = f[len(f)-1]
	for i, c := range f.Linear() {
		if c != 0 {
			floats.AddScaled(resolved, c, m.registers[i])
		}
	}
	return resolved
}

func (m *Machine) resolveAll(forms []Form) []Form {
	resolved := make([]Form, len(forms))
	for i, f := range forms {
		resolved[i] = m.resolve(f)
	}
	return resolved
}

// Finish returns the network whose outputs are the forms, and its values at the probes.
// The network is nil if a weight was lost to rounding or overflow, or it is past a limit.
func (m *Machine) Finish(outputs []Form) (*network.Network, [][]float64) {
	m.emit(m.resolveAll(outputs), activation.Activation{})
	if m.broken {
		return nil, nil
	}
	net, err := network.New(m.layers)
	if err != nil {
		return nil, nil
	}
	return net, m.probes
}

// emit appends a layer and takes the probes through it.
func (m *Machine) emit(rows []Form, act activation.Activation) {
	layer := network.Layer{Inputs: len(rows[0]) - 1, Outputs: len(rows), Activations: []activation.Activation{act}}
	for _, row := range rows {
		if sum := floats.Norm(row, 1); m.broken || math.IsNaN(sum) || math.IsInf(sum, 0) {
			m.broken = true
			return
		}
		for _, weight := range row.Linear() {
			layer.Weights = append(layer.Weights, decimal(weight))
		}
		layer.Bias = append(layer.Bias, decimal(row[layer.Inputs]))
	}
	m.layers = append(m.layers, layer)
	m.broken = len(m.layers)*len(layer.Weights) > 2*network.MaxWeights
	apply, next := act.Estimate(), make([]float64, len(rows))
	for i, probe := range m.probes {
		if i%64 == 0 && m.interrupted() {
			m.broken = true
			return
		}
		for j, row := range rows {
			next[j] = apply(row.At(probe))
		}
		m.probes[i] = append(slices.Grow(probe[:0], len(next)), next...)
	}
}

func (m *Machine) interrupted() bool {
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

// decimal returns the finite x, or a short decimal from which it differs by the noise of rounding.
func decimal(x float64) expr.Const {
	text := strconv.FormatFloat(x, 'g', 11, 64)
	if short, _ := strconv.ParseFloat(text, 64); math.Abs(short-x) > 1e-15*math.Abs(x) {
		text = strconv.FormatFloat(x, 'g', -1, 64)
	}
	c, _ := expr.ParseConst(text)
	return c
}
