package certificate

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// Piece is a part of a proof, with the box that it covers.
type Piece struct {
	Part
	Sides []expr.Side
}

// Pieces lays the proof's parts out on the problem's box, and confirms that they are well
// formed and within the limits. Unless there are none, they cover the box.
func (p *Proof) Pieces(problem Problem) ([]Piece, error) {
	if problem.Target == nil {
		return nil, errors.New("the certificate was made for another problem: it compares two networks")
	}
	variables := len(taylor.Varying(problem.Domain.Sides))
	if _, err := modelBytes(problem.Objective().Graph, p.Settings, variables); err != nil {
		return nil, err
	}
	switch {
	case p.Method != Subdivision && len(p.Parts)+len(p.Cuts) == 0:
		return nil, nil
	case len(p.Parts) > MaxParts:
		return nil, fmt.Errorf("the proof has more than the limit of %d parts", MaxParts)
	case len(p.Parts) != len(p.Cuts)+1:
		return nil, invalid("the proof has %d parts and needs %d, so the domain is not covered", len(p.Parts), len(p.Cuts)+1)
	case variables == 0 || len(p.Cuts) > 0 && len(problem.Domain.Sides) > 1:
		return nil, invalid("the proof's parts do not fit the domain")
	}
	var pieces []Piece
	rest := problem.Domain.Sides
	for i, text := range p.Cuts {
		r, err := number.ParseRat(text)
		if err != nil {
			return nil, fmt.Errorf("the proof's cut %d: %w", i+1, err)
		}
		cut := expr.FromRat(r)
		if !rest[0].Contains(cut) {
			return nil, invalid("cut %d lies outside the domain, or before the one that precedes it", i+1)
		}
		pieces = append(pieces, Piece{p.Parts[i], []expr.Side{{Lo: rest[0].Lo, Hi: &cut}}})
		rest = []expr.Side{{Lo: &cut, Hi: rest[0].Hi}}
	}
	pieces = append(pieces, Piece{p.Parts[len(p.Cuts)], rest})
	for _, piece := range pieces {
		if err := piece.validate(len(p.Settings)); err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

func (p Piece) validate(settings int) error {
	if p.Sides[0].Lo != nil && p.Sides[0].Hi != nil {
		variables := len(taylor.Varying(p.Sides))
		if variables == 0 {
			return invalid("a part of the proof is a single point")
		}
		return p.Tree.Validate(variables, settings)
	}
	if from, _ := p.ray(); from == nil || p.Tree != "" {
		return invalid("the proof has no asymptotes for %s, so the domain is not covered", p.Sides[0])
	}
	return checkPrecision(p.Precision)
}

// ray returns a nil start unless the piece is a half-line with a rational end.
func (p Piece) ray() (from *big.Rat, direction int) {
	end, direction := p.Sides[0].Lo, 1
	if end == nil {
		end, direction = p.Sides[0].Hi, -1
	}
	if end != nil {
		from, _ = end.Rat()
	}
	return from, direction
}

// holdsRay reports whether the box holds the half-line from x towards direction·∞.
func (p Problem) holdsRay(x *big.Rat, direction int) bool {
	side := p.Domain.Sides[0]
	return (direction == 1 && side.Hi == nil || direction == -1 && side.Lo == nil) && side.Contains(expr.FromRat(x))
}

func (c *checker) provePieces(ctx context.Context, pieces []Piece) error {
	for _, piece := range pieces {
		leaves, err := countLeaves(piece.Tree)
		if err != nil {
			return err
		}
		c.total.Add(leaves)
	}
	replay := Replay{
		Problem: c.Objective(), AtMost: c.Upper, Settings: c.proof.Settings,
		Threads: c.threads, Float64: c.floats, Done: &c.done,
	}
	for _, piece := range pieces {
		if piece.Tree != "" {
			if err := replay.Check(ctx, piece.Sides, piece.Tree); err != nil {
				return err
			}
			continue
		}
		from, direction := piece.ray()
		if tail, _ := c.Tail(from, direction, piece.Precision); !atMost(tail.Upper, c.Upper) && !c.allows(tail.ExactUpper) {
			return invalid("the asymptotes do not show that the error on %s is at most the upper bound", piece.Sides[0])
		}
	}
	return nil
}

// countLeaves counts the cells that are to be bounded, and refuses a tree that leaves one out.
func countLeaves(tree Tree) (leaves int64, err error) {
	for tree != "" {
		switch tree.Next().Op {
		case Open:
			return 0, invalid("a leaf is still open, so the upper bound is not proved")
		case Absent:
			return 0, invalid("a shard is missing, so the upper bound is not proved")
		case Bounded:
			tree.Subtree()
			leaves++
		case Closed:
			leaves++
		case Model, Split:
		}
	}
	return leaves, nil
}
