package crossing

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// planeOrder is the degree of the Taylor models along ellipses, where sines and cosines must cancel.
const planeOrder = 2

// planeMap is a target from the plane to the plane, known to be defined on its domain.
type planeMap struct {
	target *graph.Graph
	domain *expr.Domain
	work   *budget
}

// checkPlane checks a claim that has a width.
func checkPlane(ctx context.Context, claim Claim, proof Proof, margin *big.Rat) error {
	if claim.Target == "" || claim.Product != nil || len(claim.First)+len(claim.Second) > 0 {
		return errors.New("a claim with a width takes a target, and no product or boxes")
	}
	domain, err := expr.ParseDomain(claim.Domain)
	if err != nil {
		return err
	}
	f, err := readMap(ctx, claim, domain)
	if err != nil {
		return err
	}
	if len(domain.Sides) != 2 || f.outputs() != 2 {
		return errors.New("a claim with a width needs a target with two inputs and two outputs")
	}
	m := planeMap{f.graph, domain, &budget{ctx: ctx}}
	switch {
	case proof.Method == ByLoops && claim.Width == 2:
		return m.checkLoops(proof.Loops, margin)
	case proof.Method == ByChords && (claim.Width == 2 || claim.Width == 3):
		return m.checkChords(proof.Chords, margin)
	}
	return fmt.Errorf("the method %s does not serve width %d: %q serves 2, and %q 2 and 3",
		number.Quote(string(proof.Method)), claim.Width, ByLoops, ByChords)
}

// checkSweep proves that the domain holds one ellipse, or else two and every ellipse between them:
// each whose centre and radii are a weighted mean of theirs.
func (m planeMap) checkSweep(ends ...ellipse) error {
	for _, e := range ends {
		if err := checkSides(e.bounds(), m.domain); err != nil {
			return err
		}
	}
	sweep := [2]string{ends[0].coordinate(0), ends[0].coordinate(1)}
	for i := 0; i < 2 && len(ends) == 2; i++ {
		sweep[i] = fmt.Sprintf("(%s)*(1-y)+(%s)*y", sweep[i], ends[1].coordinate(i))
	}
	point, err := parsePoint(len(ends), sweep)
	if err != nil {
		return err
	}
	return checkConstraints(m.domain, func(constraint *expr.Program) *patch {
		return m.patch(compose(graph.FromProgram(constraint), point))
	})
}

// patch takes a function whose inputs each run from 0 to 1.
func (m planeMap) patch(g *graph.Graph) *patch {
	return newPatch(m.work, &function{g, g.Enclose}, unitBox(g.Inputs()), planeOrder)
}

// compose returns f at a moving point.
func compose(f *graph.Graph, point *expr.Program) *graph.Graph {
	b := graph.NewBuilder(point.Inputs)
	return b.Finish(callAt(b, f, point)...)
}

func callAt(b *graph.Builder, f *graph.Graph, point *expr.Program) []graph.Entry {
	return b.Call(f, b.Gather(b.Program(point, b.Input())...))
}
