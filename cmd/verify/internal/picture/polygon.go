package picture

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Polygon returns the curve that each input of g drives, as a target with its domain.
func Polygon(g *crossing.Product) (*expr.Program, *expr.Domain, error) {
	curve, parameter, err := g.Curve()
	if err != nil {
		return nil, nil, err
	}
	var formulas [2]string
	for k, f := range curve {
		formulas[k] = number.FormatRat(f.At(parameter.Lo))
		from := parameter.Lo
		for _, vertex := range g.Polygon[1:] {
			to, _ := number.ParseRat(vertex[0]) // Curve has read it
			formulas[k] += fmt.Sprintf("+(%s)*min(max((x-(%s))/(%s),0),1)",
				new(big.Rat).Sub(f.At(to), f.At(from)).RatString(), from.RatString(), new(big.Rat).Sub(to, from).RatString())
			from = to
		}
	}
	target, err := expr.ParseTarget(formulas[0]+";"+formulas[1], 1)
	side := expr.Side{Lo: new(expr.FromRat(parameter.Lo)), Hi: new(expr.FromRat(parameter.Hi))}
	return target, &expr.Domain{Sides: []expr.Side{side}}, err
}

// polygonPicture starts a picture of g with one input.
func polygonPicture(g *counterexample.PaperResult) (p *Picture, c Crossing, err error) {
	c.Obstruction = &g.Obstruction
	if c.Target, c.Domain, err = Polygon(g.Claim.Product); err != nil {
		return nil, c, err
	}
	plane := outputPanel("", firstPair)
	p = &Picture{Width: 300, Height: 270, panels: []*panel{plane}}
	p.explain("g", plane.line(shadow(c.trace(function{program: c.Target}, c.Domain.Sides), firstPair), solid(orange, 1.8)))
	return p, c, nil
}

// Arcs draws the paper's g, a network's images of its two boxes, and the point where those meet.
func Arcs(g *counterexample.PaperResult, net *network.Network, collision *counterexample.Obstruction) (*Picture, error) {
	p, c, err := polygonPicture(g)
	if err != nil {
		return nil, err
	}
	boxes, err := c.boxes()
	if err != nil {
		return nil, err
	}
	plane := p.panels[0]
	p.explain("network", plane.line(shadow(c.trace(function{net: net}, c.Domain.Sides), firstPair), solid(grey, 0.7)))
	for _, box := range boxes {
		p.explain("L1 and L2", plane.line(shadow(c.trace(function{net: net}, box), firstPair), solid(green, 2)))
	}
	p.explain("P", plane.dots([]point{imageOf(collision, firstPair)}, pin(vermilion)))
	return p, nil
}

// Escape draws the paper's g and the injective polygon whose distance exceeds the margin by shift.
func Escape(g *counterexample.PaperResult, shift *big.Rat) (*Picture, error) {
	p, _, err := polygonPicture(g)
	if err != nil {
		return nil, err
	}
	var vertices []point
	for _, v := range g.Escape.Vertices {
		vertices = append(vertices, point{fromRat(v[1]), fromRat(v[2])})
	}
	vertices[0].x = sum(vertices[0].x, fromRat(shift))
	p.explain("an injective polygon", p.panels[0].line(vertices, dashed(ink)))
	p.panels[0].dots(vertices, dot(ink, 2))
	return p, nil
}
