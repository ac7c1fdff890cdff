package picture

import (
	"fmt"
	"image/color"
	"math/big"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// Crossing is a map that may cross itself.
type Crossing struct {
	// Target and Domain are nil for the paper's g, which the obstruction holds.
	Target *expr.Program
	Domain *expr.Domain
	*counterexample.Obstruction
	// Network and Collision, if set, are drawn over a curve in the plane.
	Network   *network.Network
	Collision *counterexample.Obstruction
	Hurry     Hurry
}

var boxColours, boxNames = [2]color.NRGBA{blue, green}, [2]string{"s", "t"}

var firstPair = [2]int{0, 1}

// Draw shows the boxes, loops or chords in the domain, and their images. If nothing was proved it shows the map alone.
func (c Crossing) Draw() (*Picture, error) {
	p := &Picture{Width: 540, Height: 250}
	if g := c.Claim.Product; g != nil {
		single, err := counterexample.Paper(1, 2)
		if err != nil {
			return nil, err
		}
		if c.Target, c.Domain, err = Polygon(g); err != nil {
			return nil, err
		}
		c.Obstruction = &single.Obstruction
		if g.Inputs > 1 {
			p.Notes, c.Network = []string{"Each input of g drives one copy of this polygon, with the same boxes."}, nil
		}
	}
	surface := len(taylor.Varying(c.Domain.Sides)) == 2
	if surface && len(c.Target.Outputs) == 2 {
		c.drawPlane(p)
		return p, nil
	}
	boxes, err := c.boxes()
	if err != nil {
		return nil, err
	}
	if surface {
		c.drawSurface(p, boxes)
	} else {
		c.drawCurve(p, boxes)
	}
	return p, nil
}

// boxes returns the sides of both boxes, or nothing if no margin was proved.
func (c Crossing) boxes() (boxes [][]expr.Side, err error) {
	if c.Margin == nil {
		return nil, nil
	}
	for _, box := range []crossing.Box{c.Claim.First, c.Claim.Second} {
		var sides []expr.Side
		for _, ends := range box {
			pair, err := expr.ParsePoint(ends[0] + "," + ends[1])
			if err != nil {
				return nil, err
			}
			sides = append(sides, expr.Side{Lo: &pair[0], Hi: &pair[1]})
		}
		boxes = append(boxes, sides)
	}
	return boxes, nil
}

func (c Crossing) sampler(f function, box []expr.Side) sampler {
	return sampler{
		first: f, inputs: c.Target.Inputs, outputs: len(c.Target.Outputs), box: box, where: c.Domain.Where,
		enough: new(big.Float), hurry: c.Hurry,
	}
}

// trace samples a function along the one varying side of a box.
func (c Crossing) trace(f function, box []expr.Side) []sample {
	return c.sampler(f, box).run(leastOnLine, mostOnLine, unevenly)
}

// shadow projects samples onto two outputs.
func shadow(samples []sample, outputs [2]int) (points []point) {
	for _, s := range samples {
		points = append(points, point{pick(s.first, outputs[0]), pick(s.first, outputs[1])})
	}
	return points
}

func outputPanel(title string, outputs [2]int) *panel {
	p := newPanel(title, outputName(outputs[0]), outputName(outputs[1]))
	p.toScale = true
	return p
}

// domainPanel spans the two varying sides of a box.
func domainPanel(box []expr.Side) (p *panel, x, y span) {
	varying := taylor.Varying(box)
	p = newPanel("", expr.VariableName(varying[0], len(box)), expr.VariableName(varying[1], len(box)))
	x, y, p.toScale = spanOf(box[varying[0]]), spanOf(box[varying[1]]), true
	p.include(outline(x, y)...)
	return p, x, y
}

func (c Crossing) drawCurve(p *Picture, boxes [][]expr.Side) {
	input, target := append(taylor.Varying(c.Domain.Sides), 0)[0], function{program: c.Target}
	window := slices.Clone(c.Domain.Sides)
	var ends []*big.Float
	for _, box := range boxes {
		ends = append(ends, fromConst(*box[input].Lo), fromConst(*box[input].Hi))
	}
	window[input] = cutOff(window[input], ends)
	plane, graphs := outputPanel("The curve", firstPair), newPanel("Its coordinates, and the boxes", expr.VariableName(input, len(window)), "value")
	p.panels, graphs.x.tight = []*panel{plane, graphs}, true

	samples, side := c.trace(target, window), spanOf(window[input])
	p.explain("target", plane.line(shadow(samples, firstPair), solid(orange, 1.5)))
	for k, style := range [2]draw.LineStyle{solid(ink, 1.1), dashed(ink)} {
		var graph []point
		for _, s := range samples {
			graph = append(graph, point{side.at(s.unit[0]), pick(s.first, k)})
		}
		p.explain(outputName(k), graphs.line(graph, style))
	}
	for i, box := range boxes {
		arc := shadow(c.trace(target, box), firstPair)
		p.explain("box of "+boxNames[i], plane.line(arc, solid(boxColours[i], 2.6)))
		graphs.column(spanOf(box[input]), pale(boxColours[i]))
	}
	if c.Network != nil {
		p.explain("network", plane.line(shadow(c.trace(function{net: c.Network}, window), firstPair), solid(purple, 1.2)))
	}
	c.markCrossing(p, plane, firstPair)
	for _, near := range c.Near {
		if near != nil && c.Image != nil {
			x := fromFloat(near[input])
			graphs.dots([]point{{x, fromFloat(c.Image[0])}, {x, fromFloat(c.Image[1])}}, pin(vermilion))
		}
	}
	if c.Network != nil && c.Collision != nil && c.Collision.Margin != nil {
		p.explain("its collision", plane.dots([]point{imageOf(c.Collision, firstPair)}, pin(ink)))
	}
}

func imageOf(o *counterexample.Obstruction, outputs [2]int) point {
	return point{fromFloat(o.Image[outputs[0]]), fromFloat(o.Image[outputs[1]])}
}

func (c Crossing) markCrossing(p *Picture, on *panel, outputs [2]int) {
	if c.Margin == nil || c.Image == nil {
		return
	}
	at, margin := imageOf(c.Obstruction, outputs), fromRat(c.Margin)
	if at.x == nil || at.y == nil {
		return
	}
	p.explain("crossing", on.dots([]point{at}, pin(vermilion)))
	p.explain("margin "+brief(margin), on.area(square(at, margin), pale(vermilion)))
}

// mesh samples the target along rules across a box.
func (c Crossing) mesh(box []expr.Side) [][]sample {
	const rules, onRule = 9, 48
	mesh := func(int) (points [][]*big.Float) {
		for _, across := range evenly(rules) {
			for _, along := range evenly(onRule) {
				points = append(points, []*big.Float{across[0], along[0]})
			}
			for _, along := range evenly(onRule) {
				points = append(points, []*big.Float{along[0], across[0]})
			}
		}
		return points
	}
	return slices.Collect(slices.Chunk(c.sampler(function{program: c.Target}, box).run(1, 1, mesh), onRule))
}

// domain is a panel with the two-dimensional domain shaded.
func (c Crossing) domain(title string) *panel {
	inputs, x, y := domainPanel(c.Domain.Sides)
	inputs.title = title
	samples := c.sampler(function{program: c.Target}, c.Domain.Sides).run(leastOnGrid, mostOnGrid/4, pixelCentres)
	inputs.image(paint(samples, func(int) color.NRGBA { return pale(orange) }), x, y)
	return inputs
}

func (c Crossing) drawSurface(p *Picture, boxes [][]expr.Side) {
	inputs, varying := c.domain("The domain, and the boxes"), taylor.Varying(c.Domain.Sides)
	p.Width, p.Height, p.panels = 660, 220, []*panel{inputs}

	last := len(c.Target.Outputs) - 1
	pairs := [][2]int{firstPair, {last - 1, last}}
	for _, pair := range pairs {
		p.panels = append(p.panels, newPanel(fmt.Sprintf("The image, in outputs %d and %d", pair[0]+1, pair[1]+1), outputName(pair[0]), outputName(pair[1])))
	}
	drawMesh := func(name string, box []expr.Side, style draw.LineStyle) {
		for _, rule := range c.mesh(box) {
			for i, pair := range pairs {
				p.explain(name, p.panels[i+1].line(shadow(rule, pair), style))
			}
		}
	}
	drawMesh("target", c.Domain.Sides, solid(orange, 0.5))
	for i, box := range boxes {
		drawMesh("box of "+boxNames[i], box, solid(boxColours[i], 1))
		edge := outline(spanOf(box[varying[0]]), spanOf(box[varying[1]]))
		inputs.line(edge, solid(boxColours[i], 1.8))
		inputs.dots([]point{{fromFloat(c.Near[i][varying[0]]), fromFloat(c.Near[i][varying[1]])}}, pin(vermilion))
	}
	for i, pair := range pairs {
		c.markCrossing(p, p.panels[i+1], pair)
	}
}
