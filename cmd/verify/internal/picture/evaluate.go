package picture

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

func evaluate[T any](arithmetic taylor.Arithmetic[T], s sampler, points [][]*big.Float) []sample {
	lanes := 8 * arithmetic.Block()
	first, second := modeller(arithmetic, s, s.first, s.where), modeller(arithmetic, s, s.second, nil)
	cells := taylor.Cells[T]{Lanes: lanes, Center: make([]T, lanes*len(taylor.Varying(s.box)))}
	samples := make([]sample, 0, len(points))
	for batch := range slices.Chunk(points, lanes) {
		if s.hurry.isUp() {
			return nil
		}
		for i := range cells.Center {
			arithmetic.SetBig(&cells.Center[i], batch[min(i%lanes, len(batch)-1)][i/lanes])
		}
		a, b := first(cells), second(cells)
		for lane, unit := range batch {
			one := read(arithmetic, unit, a, b, lane)
			if s.differenceOnly {
				one.first, one.second = nil, nil
			}
			samples = append(samples, one)
		}
	}
	return samples
}

// modeller returns what gives the values of f, followed by those of the constraints.
func modeller[T any](arithmetic taylor.Arithmetic[T], s sampler, f function, where *expr.Program) func(taylor.Cells[T]) taylor.Models[T] {
	problem := graph.Greatest(f.graph(s.inputs, s.outputs), &expr.Domain{Where: where})
	return taylor.NewEncloser(arithmetic, taylor.Compile(arithmetic, problem), s.box, 0).Enclose
}

// graph is zero if f is neither a network nor a program.
func (f function) graph(inputs, outputs int) *graph.Graph {
	switch {
	case f.net != nil:
		return f.net.Graph()
	case f.program != nil:
		return graph.FromProgram(f.program)
	}
	b := graph.NewBuilder(inputs)
	return b.Finish(b.Entries(b.Constant(make([]expr.Const, outputs)...))...)
}

func read[T any](arithmetic taylor.Arithmetic[T], unit []*big.Float, a, b taylor.Models[T], lane int) sample {
	ball := func(m taylor.Model[T]) (mid, rad *big.Float, ok bool) {
		mid, rad = arithmetic.Big(&m.Coef[lane]), arithmetic.Big(&m.Rem[lane])
		return mid, rad, mid != nil && rad != nil
	}
	empty := sample{unit: unit, excess: math.Inf(-1)}
	for _, constraint := range a.Outputs[len(b.Outputs):] {
		if mid, rad, ok := ball(constraint); ok {
			excess := difference(mid, rad)
			empty.excess = max(empty.excess, toFloat(excess)+float64(excess.Sign())*math.SmallestNonzeroFloat64) // keeps the sign
		}
	}
	one := empty
	one.noise = new(big.Float)
	for k := range b.Outputs {
		x, xNoise, xOK := ball(a.Outputs[k])
		y, yNoise, yOK := ball(b.Outputs[k])
		if !xOK || !yOK || one.excess > 0 {
			return empty
		}
		noise := sum(xNoise, yNoise)
		one.noise = number.Max(one.noise, noise)
		one.first, one.second = append(one.first, significant(x, xNoise)), append(one.second, significant(y, yNoise))
		one.difference = append(one.difference, significant(difference(x, y), noise))
	}
	return one
}

// significant drops the bits of x that are noise, so that no axis magnifies them.
func significant(x, noise *big.Float) *big.Float {
	if noise.Sign() == 0 {
		return new(big.Float).Copy(x)
	}
	bits := x.MantExp(nil) - noise.MantExp(nil)
	if bits <= 0 || x.Sign() == 0 {
		return new(big.Float)
	}
	return new(big.Float).SetPrec(min(uint(bits), x.Prec())).Set(x)
}
