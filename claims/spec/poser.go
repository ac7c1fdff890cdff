package spec

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/claims/spec/internal/vnnlib"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// poser turns formulas of VNN-LIB into conditions on the results of one graph.
type poser struct {
	property *vnnlib.Property
	builder  *graph.Builder
	outputs  []graph.Entry
	products map[int]graph.Entry
	results  []graph.Entry
}

func newPoser(property *vnnlib.Property, net *graph.Graph) *poser {
	return &poser{property: property, builder: graph.Extend(net), outputs: net.Results, products: map[int]graph.Entry{}}
}

// problem has the goal that no input of a case is unsafe.
func (p *poser) problem(c vnnlib.Case) *graph.Problem {
	problem := &graph.Problem{Sides: c.Sides}
	if c.Unsafe.Is(true) {
		p.results = append(p.results, graph.Entry{Node: p.builder.Constant(expr.FromInt(1))})
		problem.Goal = graph.Condition{Output: 0} // 1 ≤ 0
	} else {
		problem.Goal = graph.AllOf(p.conjuncts(c.Unsafe)...).Not()
	}
	problem.Constraints = p.conjuncts(c.Region)
	problem.Graph = p.builder.Finish(p.results...)
	return problem
}

// admitsCentre reports whether the centre of a case's box is surely in its region.
func (p *poser) admitsCentre(ctx context.Context, c vnnlib.Case) bool {
	centre := make([]expr.Const, len(c.Sides))
	for i, side := range c.Sides {
		low, _ := side.Lo.Rat()
		high, _ := side.Hi.Rat()
		sum := new(big.Rat).Add(low, high)
		centre[i] = expr.FromRat(sum.Mul(sum, big.NewRat(1, 2)))
	}
	region := graph.AllOf(p.conjuncts(c.Region)...)
	values, err := p.builder.Finish(p.results...).ValuesAt(ctx, centre, 64)
	if err != nil {
		return false
	}
	holds, certain := region.Holds(values)
	return holds && certain
}

// conjuncts returns conditions that together say f, which is not the constant false.
func (p *poser) conjuncts(f *vnnlib.Formula) []graph.Condition {
	var sums []vnnlib.Sum
	var conditionsOf func(formulas []*vnnlib.Formula) []graph.Condition
	conditionsOf = func(formulas []*vnnlib.Formula) (conditions []graph.Condition) {
		for _, f := range formulas {
			c := graph.Condition{Connective: f.Connective, Terms: conditionsOf(f.Terms)}
			if f.Connective == graph.Atom {
				c.Output, c.Strict, sums = len(p.results)+len(sums), f.Strict, append(sums, f.Sum)
			}
			conditions = append(conditions, c)
		}
		return conditions
	}
	conditions := conditionsOf(f.Conjuncts())
	if len(sums) > 0 {
		p.results = append(p.results, p.builder.Entries(p.vector(sums...))...)
	}
	return conditions
}

// vector adds the sums as one affine map of the variables in them.
func (p *poser) vector(sums ...vnnlib.Sum) graph.ID {
	var variables []int
	for _, sum := range sums {
		for _, t := range sum.Terms {
			variables = append(variables, t.Variable)
		}
	}
	slices.Sort(variables)
	variables = slices.Compact(variables)

	matrix := &graph.Matrix{Rows: len(sums), Cols: len(variables)}
	var bias []expr.Const
	for _, sum := range sums {
		for _, t := range sum.Terms {
			column, _ := slices.BinarySearch(variables, t.Variable)
			matrix.Weights = append(matrix.Weights, expr.FromRat(t.Factor))
			matrix.Columns = append(matrix.Columns, int32(column))
		}
		matrix.Ends = append(matrix.Ends, int32(len(matrix.Weights)))
		bias = append(bias, expr.FromRat(sum.Constant))
	}
	entries := make([]graph.Entry, len(variables))
	for i, variable := range variables {
		entries[i] = p.entry(variable)
	}
	return p.builder.Affine(p.builder.Gather(entries...), matrix, bias)
}

func (p *poser) entry(variable int) graph.Entry {
	output := variable - p.property.Inputs
	if output < 0 {
		return graph.Entry{Node: p.builder.Input(), Index: variable}
	} else if output < len(p.outputs) {
		return p.outputs[output]
	}
	index := output - len(p.outputs)
	if _, made := p.products[index]; !made {
		product := p.property.Products[index]
		p.products[index] = graph.Entry{Node: p.builder.Arithmetic(expr.OpMul, p.vector(product.A), p.vector(product.B))}
	}
	return p.products[index]
}
