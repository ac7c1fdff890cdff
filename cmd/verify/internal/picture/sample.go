package picture

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// function is a network or, if that is nil, a program. With neither it is zero.
type function struct {
	net     graph.Function
	program *expr.Program
}

// sampler evaluates two functions on a bounded box, in the least precision that shows their
// difference: a construction may lose hundreds of bits to cancellation.
type sampler struct {
	first, second   function
	inputs, outputs int
	box             []expr.Side
	where           *expr.Program
	// enough is a size of difference that need only be told from zero.
	enough *big.Float
	// differenceOnly saves the memory of the two functions' own values.
	differenceOnly bool
	hurry          Hurry
}

// Hurry is nil, or is closed when time is up. A picture is then drawn from few samples.
type Hurry <-chan struct{}

func (h Hurry) isUp() bool {
	select {
	case <-h:
		return true
	default:
		return false
	}
}

// sample holds the values at a point. They are nil outside the domain, and past overflow.
type sample struct {
	// unit has a coordinate in [-1,1] for each side of the box that is not flat.
	unit                      []*big.Float
	first, second, difference []*big.Float
	noise                     *big.Float
	// excess is the largest constraint, which is positive outside the domain.
	excess float64
}

// A budget is about how many nanoseconds sampling may take. It is spent by an estimate and not by
// the clock, so that a picture is the same each time.
const fullBudget, hurriedBudget = 3e9, 1e8

// run samples at points(n), where n is between least and most.
func (s sampler) run(least, most int, points func(n int) [][]*big.Float) []sample {
	if samples := s.spend(fullBudget, least, most, points); !s.hurry.isUp() {
		return samples
	}
	s.hurry = nil
	return s.spend(hurriedBudget, least, most, points)
}

// spend is run within a budget. In a hurry it returns at once, with samples missing.
func (s sampler) spend(budget float64, least, most int, points func(n int) [][]*big.Float) (samples []sample) {
	for _, prec := range []uint{53, 128, 512, 2048, 8192} {
		n := min(int(budget/s.cost(prec)), most)
		switch {
		case s.hurry.isUp():
			return nil
		case prec == 53:
			samples = evaluate(vector.New(vector.Best()), s, points(max(n, least)))
		case n < least:
			return samples
		default:
			samples = evaluate(taylor.NewBig(prec), s, points(n))
		}
		// Only float64 overflows, but a point may also be lost for being just outside the domain.
		lost := func(one sample) bool { return one.noise == nil && one.excess <= 0 }
		if s.blur(samples) == nil && (prec > 53 || !slices.ContainsFunc(samples, lost)) {
			break
		}
	}
	return samples
}

// cost estimates the nanoseconds that one point takes.
func (s sampler) cost(prec uint) float64 {
	products, functions := 0, s.outputs
	for _, f := range []function{s.first, s.second, {program: s.where}} {
		if f.program != nil {
			functions += len(f.program.Nodes)
		}
		if f.net != nil {
			// Accounting for rounding costs more for each weight of a deeper network.
			products += f.net.Parameters() * min(4+f.net.Depth(), 64)
			for _, node := range f.net.Graph().Nodes {
				if node.Kind != graph.Affine {
					functions += node.Size
				}
			}
		}
	}
	work := 0.05*float64(products) + 15*float64(functions)
	if prec > 53 {
		work *= 700 * math.Pow(max(float64(prec)/512, 1), 1.5)
	}
	return work + 5000*float64(s.outputs)
}

// blur bounds the rounding in the samples, and is nil if that is too small to see.
func (s sampler) blur(samples []sample) *big.Float {
	noise, size := new(big.Float), s.enough
	var values span
	for _, one := range samples {
		if one.noise == nil {
			continue
		}
		noise = number.Max(noise, one.noise)
		for _, d := range one.difference {
			size = number.Max(size, abs(d))
			values.include(d)
		}
	}
	if s.second == (function{}) && values.lo != nil && values.length().Sign() > 0 {
		size = values.length()
	}
	if times(noise, 2000).Cmp(size) <= 0 {
		return nil
	}
	return noise
}

// evenly returns n ≥ 2 points from -1 to 1.
func evenly(n int) (points [][]*big.Float) {
	for i := range n {
		points = append(points, []*big.Float{big.NewFloat(2*float64(i)/float64(n-1) - 1)})
	}
	return points
}

// unevenly shakes the inner points, which could otherwise beat against a periodic error and
// show a pattern that is not there.
func unevenly(n int) [][]*big.Float {
	points, random := evenly(n), rand.New(rand.NewPCG(1, 2))
	for _, p := range points[1 : n-1] {
		p[0].SetFloat64(toFloat(p[0]) + (2*random.Float64()-1)/float64(n))
	}
	return points
}

func spanOf(side expr.Side) span { return span{fromConst(*side.Lo), fromConst(*side.Hi)} }

// pick returns values[k], or nil if there are none.
func pick(values []*big.Float, k int) *big.Float {
	if values == nil {
		return nil
	}
	return values[k]
}

// Outputs evaluates a network at points, in float64.
func Outputs(net *network.Network, points [][]float64) (outputs [][]float64) {
	arithmetic := vector.New(vector.Best())
	lanes := 8 * arithmetic.Block()
	sketch, x := taylor.NewSketch(arithmetic, net, lanes), make([]float64, lanes*net.Inputs())
	for batch := range slices.Chunk(points, lanes) {
		for i := range x {
			x[i] = batch[min(i%lanes, len(batch)-1)][i/lanes]
		}
		y := sketch.At(x)
		for lane := range batch {
			output := make([]float64, net.Outputs())
			for k := range output {
				output[k] = y[k*lanes+lane]
			}
			outputs = append(outputs, output)
		}
	}
	return outputs
}
