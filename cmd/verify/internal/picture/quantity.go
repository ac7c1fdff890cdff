package picture

import (
	"fmt"
	"image/color"
	"math/big"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// mostQuantities is how many fit side by side.
const mostQuantities = 3

// Quantity is the subject of a range or a claim.
type Quantity struct {
	Name string
	// Problem has the value as its excess, on sides that [CheckDomain] accepts. For a claim, minus the
	// excess is drawn: the margin by which it holds.
	Problem *graph.Problem
	IsClaim bool
	// The witnesses may be nil. That of a claim is Least.
	Least, Greatest []expr.Const

	hurry Hurry
}

// Quantities draws the first few, each as a graph or, for two varying inputs, as a map.
func Quantities(inputs []string, quantities []Quantity, hurry Hurry) *Picture {
	p := &Picture{Height: 280}
	if len(quantities) > mostQuantities {
		p.Notes = append(p.Notes,
			fmt.Sprintf("Of %d claims and ranges, %d are shown.", len(quantities), mostQuantities))
	}
	if slices.ContainsFunc(quantities[:min(len(quantities), mostQuantities)],
		func(q Quantity) bool { return q.IsClaim }) {
		p.Notes = append(p.Notes, "A claim holds where its margin is positive, and fails where that is negative.")
	}
	for _, q := range quantities[:min(len(quantities), mostQuantities)] {
		q.hurry = hurry
		draw := q.graph
		if len(taylor.Varying(q.Problem.Sides)) == 2 {
			draw = q.heatMap
		}
		drawn := draw(p, inputs)
		drawn.title = append(wrap(q.Name, lettering(labelSize, ink), 240), "")[0]
		p.panels = append(p.panels, drawn)
	}
	p.Width = 60 + 360*vg.Length(len(p.panels))
	return p
}

func (q Quantity) label() string {
	if q.IsClaim {
		return "margin"
	}
	return "value"
}

func (q Quantity) sampler(box []expr.Side) sampler {
	g := q.Problem.Graph
	return sampler{
		first: function{net: g}, inputs: g.Inputs(), outputs: g.Outputs(), box: box, enough: new(big.Float),
		hurry: q.hurry,
	}
}

// value is nil outside the domain.
func (q Quantity) value(s sample) *big.Float {
	if s.first == nil {
		return nil
	}
	excess := func(c graph.Condition) *big.Float {
		return graph.Fold(c, func(atom graph.Condition) *big.Float {
			if atom.Negated {
				return times(s.first[atom.Output], -1)
			}
			return s.first[atom.Output]
		}, number.Max, number.Min)
	}
	switch {
	case slices.ContainsFunc(q.Problem.Constraints, func(c graph.Condition) bool { return excess(c).Sign() > 0 }):
		return nil
	case q.IsClaim:
		return excess(q.Problem.Goal.Not())
	}
	return excess(q.Problem.Goal)
}

// witness is a marked point.
type witness struct {
	name   string
	at     []*big.Float
	colour color.Color
}

func (q Quantity) witnesses() (list []witness) {
	switch {
	case q.Least != nil && q.IsClaim:
		list = append(list, witness{"witness", fromConsts(q.Least), vermilion})
	case q.Least != nil:
		list = append(list, witness{"least value found", fromConsts(q.Least), blue})
	}
	if q.Greatest != nil {
		list = append(list, witness{"greatest value found", fromConsts(q.Greatest), green})
	}
	return list
}

func (q Quantity) graph(p *Picture, inputs []string) *panel {
	box := slices.Clone(q.Problem.Sides)
	input, witnesses := append(taylor.Varying(box), 0)[0], q.witnesses()
	var places []*big.Float
	for _, w := range witnesses {
		places = append(places, w.at[input])
	}
	drawn := newPanel("", inputs[input], q.label())
	if box[input].Lo == nil || box[input].Hi == nil {
		drawn.x.remark = "  (part of an unbounded domain)"
	}
	box[input] = cutOff(box[input], places)
	xs, samples, marked := q.sampler(box).line(input, places)
	points := make([]point, len(samples))
	for i, s := range samples {
		points[i] = point{xs[i], q.value(s)}
	}
	if q.IsClaim {
		drawn.level(new(big.Float), solid(grey, 0.5))
	}
	drawn.line(points, solid(ink, 1.3))
	for _, w := range witnesses {
		distance := func(i int) *big.Float { return abs(difference(xs[i], w.at[input])) }
		if len(marked) == len(witnesses) {
			nearest := slices.MinFunc(marked, func(i, j int) int { return distance(i).Cmp(distance(j)) })
			p.explain(w.name, drawn.dots(points[nearest:nearest+1], pin(w.colour)))
		}
	}
	drawn.x.span, drawn.x.tight = spanOf(box[input]), true
	return drawn
}

func (q Quantity) heatMap(p *Picture, inputs []string) *panel {
	plane, x, y := domainPanel(q.Problem.Sides)
	varying := taylor.Varying(q.Problem.Sides)
	plane.x.name, plane.y.name, plane.x.tight, plane.y.tight = inputs[varying[0]], inputs[varying[1]], true, true
	plane.toScale = x.length().Cmp(y.length()) == 0 // other inputs may have other units
	samples := q.sampler(q.Problem.Sides).run(leastOnGrid, mostOnGrid, pixelCentres)
	values := make([]*big.Float, len(samples))
	var scale span
	for i, s := range samples {
		if values[i] = q.value(s); values[i] != nil {
			scale.include(values[i])
		}
	}
	if q.IsClaim || scale.lo == nil {
		scale.include(new(big.Float))
	}
	if scale.length().Sign() == 0 {
		scale.include(sum(scale.hi, number.Max(abs(scale.hi), big.NewFloat(1))))
	}
	shades := heatShades()
	plane.image(paint(samples, func(i int) color.NRGBA {
		if values[i] == nil {
			return color.NRGBA{}
		}
		share := (toFloat(scale.unit(values[i])) + 1) / 2
		return shades[int(min(max(share, 0), 1)*float64(len(shades)-1))]
	}), x, y)
	for _, w := range q.witnesses() {
		p.explain(w.name, plane.dots([]point{{w.at[varying[0]], w.at[varying[1]]}}, pin(w.colour)))
	}
	plane.bar = colourBar(shades, scale)
	plane.bar.y.name = q.label()
	return plane
}
