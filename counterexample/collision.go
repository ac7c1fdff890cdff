package counterexample

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Collision looks for two small disjoint boxes of the domain, in each of which lies one of two inputs
// that the network sends to one point. It starts from the crossing of a target that the network is
// close to, which may be nil. The result's Margin is that of the tiny boxes, and is nil if none were found.
func Collision(ctx context.Context, net *network.Network, domain *expr.Domain, target *Obstruction) (*Obstruction, error) {
	if net.Inputs() != len(domain.Sides) {
		return nil, fmt.Errorf("the network has %d inputs and the domain %d; make them agree", net.Inputs(), len(domain.Sides))
	}
	if err := checkCrossable(net.Inputs(), net.Outputs()); err != nil {
		return nil, err
	}
	text, err := net.MarshalJSON()
	if err != nil {
		return nil, err
	}
	s := newSearch(ctx, estimate.Network(net), net.Outputs(), domain, crossing.Claim{Network: text})
	guided := target != nil && target.Margin != nil
	if guided {
		if found := s.enclose(target.Near); found != nil {
			return found, nil
		}
	}
	const tries = 8
	tried := 0
	for near := range s.crossings() {
		if found := s.enclose(near); found != nil {
			return found, nil
		}
		if tried++; tried == tries {
			break
		}
	}
	// A network that is flat where it meets itself has no small boxes, but the target's still serve.
	if guided {
		if found := s.prove(s.settle(s.adopt(target), 0), looseShare); found != nil {
			return found, nil
		}
	}
	return s.failure(), nil
}

// enclose proves the smallest boxes that it can round the crossing near a pair of inputs.
func (s *search) enclose(near pair) *Obstruction {
	near, ok := s.solve(near)
	if !ok {
		return nil
	}
	for _, radius := range []float64{1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 1e-1} {
		if c, ok := s.around(near, radius); ok {
			if found := s.prove(s.settle(c, 0.2), looseShare); found != nil {
				return found
			}
		}
	}
	return nil
}

// adopt returns the boxes and rows of another map's obstruction.
func (s *search) adopt(o *Obstruction) candidate {
	c := candidate{near: o.Near}
	for k, sides := range []crossing.Box{o.Claim.First, o.Claim.Second} {
		for i := range s.inputs {
			side := sides[i%len(sides)] // the inputs of a product share one side
			c.boxes[k] = append(c.boxes[k], span{parseFloat(side[0]), parseFloat(side[1])})
		}
	}
	for _, row := range o.Proof.Rows {
		weights := make([]float64, len(row.Weights))
		for k, text := range row.Weights {
			weights[k] = parseFloat(text)
		}
		c.rows = append(c.rows, weights)
	}
	if o.Claim.Product != nil && s.outputs == 2*s.inputs {
		// The paper's x rises along its first arc, and its y falls along the second.
		for j := range s.outputs {
			k, i := j/s.inputs, j%s.inputs
			c.rows = append(c.rows, make([]float64, s.outputs))
			c.rows[j][2*i+k] = float64(1 - 2*k)
		}
	}
	return c
}

// parseFloat reads a number that has passed the checker.
func parseFloat(text string) float64 {
	r, _ := number.ParseRat(text)
	return estimate.Rat(r)
}
