package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/claims/spec/internal/vnnlib"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// MaxPropertyBytes is the limit on the text of a VNN-LIB property.
const MaxPropertyBytes = vnnlib.MaxBytes

// Errors about a VNN-LIB property: it is past [MaxPropertyBytes], or no input at all meets it.
var (
	ErrPropertyTooLarge = vnnlib.ErrTooLarge
	ErrVacuous          = vnnlib.ErrVacuous
)

// textBytes is about the most that is shown of one formula.
const textBytes = 400

// IsProperty reports whether the spec comes from VNN-LIB. Its claims are then the cases of one property,
// which is false as soon as one of them is.
func (s *Spec) IsProperty() bool { return s.property != nil }

// Assignment writes the values of a property's inputs and outputs, as the answer "sat" lists them.
func (s *Spec) Assignment(values []string) string { return s.property.Assignment(values) }

func compileProperty(ctx context.Context, source *Source) (*Spec, error) {
	net, err := source.network(Net, nil)
	if err != nil {
		return nil, fmt.Errorf("the network: %w", err)
	}
	s, err := readProperty(ctx, source.Text, net.Graph())
	if _, hasPlace := errors.AsType[*vnnlib.Error](err); hasPlace {
		return nil, fmt.Errorf("%s:%w", source.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	return s, nil
}

func readProperty(ctx context.Context, text string, net *graph.Graph) (*Spec, error) {
	property, err := vnnlib.Read(ctx, text, net.Inputs(), net.Outputs())
	if err != nil {
		return nil, err
	}
	if err := property.CheckShapes(net.Source.InputShapes, net.Source.OutputShapes); err != nil {
		return nil, err
	}
	division, err := property.Cases()
	if err != nil {
		return nil, err
	}
	return propertySpec(ctx, property, division, net), ctx.Err()
}

// propertySpec has a claim for each case, that no input is unsafe there. Each claim has its own graph,
// made when it is wanted, since there may be a hundred thousand. The spec's own domain serves only to show
// that the property is about some input.
func propertySpec(ctx context.Context, p *vnnlib.Property, d *vnnlib.Division, net *graph.Graph) *Spec {
	s := &Spec{Sides: d.Hull, Graph: net, property: p}
	for i := range p.Inputs {
		s.Inputs = append(s.Inputs, p.Name(i))
	}
	for _, c := range d.Cases {
		claim := Claim{Text: "not (" + p.Text(c.Unsafe, textBytes) + ")", Sides: c.Sides}
		if !c.Region.Is(true) {
			claim.Text += " where " + p.Text(c.Region, textBytes)
		}
		if len(d.Cases) > 1 {
			claim.Text += s.boxText(c.Sides)
		}
		claim.pose = func() *graph.Problem { return newPoser(p, net).problem(c) }
		s.Claims = append(s.Claims, claim)
	}
	// A search for a point in the union of many regions is far slower than all the cases together.
	hasInput := func(c vnnlib.Case) bool {
		return c.Region.Is(true) || len(d.Cases) > 1 && ctx.Err() == nil && newPoser(p, net).admitsCentre(ctx, c)
	}
	if !slices.ContainsFunc(d.Cases, hasInput) {
		region, poser := d.Cases[0].Region, newPoser(p, net)
		if len(d.Cases) > 1 {
			region = p.Region()
		}
		s.Where = poser.conjuncts(region)
		s.Graph = poser.builder.Finish(poser.results...)
	}
	if d.Empty > 0 {
		s.Premises = append(s.Premises, counted(d.Empty, "alternative")+" with contradictory bounds, left out")
	}
	if slices.ContainsFunc(p.Tensors, func(t vnnlib.Tensor) bool { return !t.IsReal() }) {
		s.Premises = append(s.Premises, "the floating-point types that the file declares stand for real numbers")
	}
	return s
}

// boxText names the first sides that differ from the spec's.
func (s *Spec) boxText(sides []expr.Side) string {
	const most = 8
	var parts []string
	for i := 0; i < len(sides) && len(parts) <= most; i++ {
		if own, hull := sides[i], s.Sides[i]; !own.Contains(*hull.Lo) || !own.Contains(*hull.Hi) {
			parts = append(parts, s.Inputs[i]+" in "+own.String())
		}
	}
	if len(parts) == 0 {
		return ""
	} else if len(parts) > most {
		parts[most] = "..."
	}
	return " for " + strings.Join(parts, ", ")
}
