package picture

import (
	"fmt"
	"math"
	"math/big"

	"gonum.org/v1/plot/vg"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/number"
)

// drawPlane shows a map of the plane with the loops or the chords of its margin.
func (c Crossing) drawPlane(p *Picture) {
	inputs := c.domain("The domain")
	p.Width, p.Height, p.panels = 540, 250, []*panel{inputs}
	if c.Proof.Chords != nil {
		c.drawChords(p, inputs, *c.Proof.Chords)
		return
	}
	outputs, target := outputPanel("The image", firstPair), estimate.Program(c.Target)
	p.panels = append(p.panels, outputs)
	for _, rule := range c.mesh(c.Domain.Sides) {
		p.explain("target", outputs.line(shadow(rule, firstPair), solid(orange, 0.5)))
	}
	for i, loop := range c.Proof.Loops {
		e, name := readEllipse(loop.Ellipse), typeset(fmt.Sprintf("loop with winding number %d", loop.Winding))
		inputs.line(closedCurve(e.at), solid(boxColours[i], 1.8))
		image := closedCurve(func(angle float64) []float64 { return target(e.at(angle)) })
		// The second is thinner, since a fold lays it over the first.
		p.explain(name, outputs.line(image, solid(boxColours[i], [2]vg.Length{2.2, 1.2}[i])))
		around := pointOf([]float64{readFloat(loop.Around[0]), readFloat(loop.Around[1])})
		p.explain("the point it winds round", outputs.dots([]point{around}, pin(vermilion)))
		p.explain("margin "+brief(fromRat(c.Margin)), outputs.area(square(around, fromRat(c.Margin)), pale(vermilion)))
	}
}

// drawChords follows one chord round the midpoints in bold, and others at other angles faintly.
func (c Crossing) drawChords(p *Picture, inputs *panel, chords crossing.Chords) {
	const angles, shownChords = 12, 6
	outer, share, target := readEllipse(chords.Ellipse), readFloat(chords.Share), estimate.Program(c.Target)
	midpoints, halves := outer.scaled(share), outer.scaled(1-share)
	// ends returns c-u and c+u.
	ends := func(around, direction float64) (from, to []float64) {
		halves.center = [2]float64(midpoints.at(around))
		return halves.at(direction + math.Pi), halves.at(direction)
	}
	p.explain("reach of the chords", inputs.line(closedCurve(outer.at), dashed(ink)))
	p.explain("midpoints c", inputs.line(closedCurve(midpoints.at), solid(green, 1.8)))
	for i := range shownChords {
		from, to := ends(2*math.Pi*(float64(i)+0.25)/shownChords, 0)
		chord := []point{pointOf(from), pointOf(to)}
		inputs.line(chord, solid(blue, 0.8))
		inputs.dots(chord, dot(blue, 1.6))
	}

	gaps := outputPanel("T(c+u) − T(c−u), as c goes round", firstPair)
	p.panels = append(p.panels, gaps)
	differences := func(direction float64) []point {
		return closedCurve(func(around float64) []float64 {
			from, to := ends(around, direction)
			from, to = target(from), target(to)
			return []float64{to[0] - from[0], to[1] - from[1]}
		})
	}
	for i := 1; i < angles; i++ {
		p.explain("other directions of u", gaps.line(differences(math.Pi*float64(i)/angles), solid(orange, 0.5)))
	}
	name := typeset(fmt.Sprintf("horizontal u: winding number %d", chords.Winding))
	p.explain(name, gaps.line(differences(0), solid(blue, 1.8)))
	origin, gap := pointOf([]float64{0, 0}), times(fromRat(c.Margin), 2)
	gaps.dots([]point{origin}, pin(vermilion))
	p.explain("twice the margin, "+brief(gap), gaps.area(square(origin, gap), pale(vermilion)))
}

type ellipse struct{ center, radii [2]float64 }

func readEllipse(text crossing.Ellipse) (e ellipse) {
	for i := range 2 {
		e.center[i], e.radii[i] = readFloat(text.Center[i]), readFloat(text.Radii[i])
	}
	return e
}

// readFloat reads a number that has passed the checker.
func readFloat(text string) float64 {
	r, _ := number.ParseRat(text)
	return estimate.Rat(r)
}

func (e ellipse) at(angle float64) []float64 {
	return []float64{e.center[0] + e.radii[0]*math.Cos(angle), e.center[1] + e.radii[1]*math.Sin(angle)}
}

func (e ellipse) scaled(factor float64) ellipse {
	return ellipse{e.center, [2]float64{factor * e.radii[0], factor * e.radii[1]}}
}

// closedCurve samples a function of an angle.
func closedCurve(at func(angle float64) []float64) (points []point) {
	const segments = 720
	for i := range segments + 1 {
		points = append(points, pointOf(at(2*math.Pi*float64(i)/segments)))
	}
	return points
}

func pointOf(x []float64) point { return point{fromFloat(x[0]), fromFloat(x[1])} }

// square is the edge of a ball in the sup norm.
func square(at point, radius *big.Float) []point {
	return outline(span{difference(at.x, radius), sum(at.x, radius)}, span{difference(at.y, radius), sum(at.y, radius)})
}
