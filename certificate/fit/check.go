package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// Infinite is the text of an infinite bound, or of the end of an infinite range.
const Infinite = "inf"

// Claim says that on Interval every network of width 1 with Depth hidden layers of
// LeakyReLU_Slope is at least Lower away from LeakyReLU_TargetSlope, and one is within Upper.
type Claim struct {
	Slope       string `json:"slope"`
	TargetSlope string `json:"target_slope"`
	Interval    string `json:"interval"`
	Depth       int    `json:"depth"`
	Lower       string `json:"lower"`
	Upper       string `json:"upper"`
}

// Proof is the evidence for a Claim.
type Proof struct {
	// Witness holds the weight and the bias of each layer, the output layer included.
	Witness [][2]string `json:"witness"`
	// Cells holds the steps that cross each of Problem.Cells. A lower bound of 0 needs none.
	Cells [][]Step `json:"cells"`
}

// Step says that Rule gives the lower bound from where the last step ended up to To.
type Step struct {
	To   string `json:"to"`
	Rule Rule   `json:"rule"`
}

// Check returns nil only if the proof establishes the claim. If ctx ends first, the error wraps its own.
func Check(ctx context.Context, claim Claim, proof Proof) error {
	_, err := Replay(ctx, claim, proof)
	return err
}

// Replay is like [Check], and also counts the cells that it finished.
func Replay(ctx context.Context, claim Claim, proof Proof) (done int, err error) {
	slope, errSlope := number.ParseRat(claim.Slope)
	targetSlope, errTarget := number.ParseRat(claim.TargetSlope)
	domain, errDomain := expr.ParseDomain(claim.Interval)
	if err := cmp.Or(errSlope, errTarget, errDomain); err != nil {
		return 0, fmt.Errorf("the claim: %w", err)
	}
	problem, err := NewProblem(slope, targetSlope, domain, claim.Depth)
	if err != nil {
		return 0, fmt.Errorf("the claim: %w", err)
	}
	c := checker{Problem: problem}
	if err := c.upper(ctx, claim.Upper, proof.Witness); err != nil {
		return 0, fmt.Errorf("the upper bound: %w", err)
	}
	if err := c.lower(ctx, claim.Lower, proof.Cells); err != nil {
		return c.done, fmt.Errorf("the lower bound: %w", err)
	}
	return c.done, nil
}

type checker struct {
	*Problem
	radicand *big.Int // the one that all irrational numbers share, once it is seen
	done     int      // cells
}

func (c *checker) finite(text string) (Surd, error) {
	x, err := ParseSurd(text)
	if c.radicand = cmp.Or(c.radicand, x.d); x.d != nil && x.d.Cmp(c.radicand) != 0 {
		return x, errors.New("the numbers hold two different square roots")
	}
	return x, err
}

// extended reads a number, or returns nil for Infinite.
func (c *checker) extended(text string) (*Surd, error) {
	if text == Infinite {
		return nil, nil
	}
	x, err := c.finite(text)
	return &x, err
}

func (c *checker) upper(ctx context.Context, text string, witness [][2]string) error {
	upper, err := c.extended(text)
	if err != nil {
		return err
	}
	if len(witness) != c.Depth+1 {
		return fmt.Errorf("the witness has %d layers, where depth %d needs %d", len(witness), c.Depth, c.Depth+1)
	}
	layers := make([]Layer, len(witness))
	for i, pair := range witness {
		weight, errWeight := c.finite(pair[0])
		bias, errBias := c.finite(pair[1])
		if err := cmp.Or(errWeight, errBias, ctx.Err()); err != nil {
			return fmt.Errorf("layer %d: %w", i+1, err)
		}
		layers[i] = Layer{weight, bias}
	}
	distance, _, err := c.Distance(ctx, layers)
	if err == nil && upper != nil && (distance == nil || distance.Cmp(*upper) > 0) {
		return errors.New("the witness is further from the target than claimed")
	}
	return err
}

func (c *checker) lower(ctx context.Context, text string, proofs [][]Step) error {
	lower, err := c.extended(text)
	if err != nil || lower != nil && lower.Sign() <= 0 {
		return err
	}
	cells, ok := c.Cells()
	if !ok {
		return errors.New("no argument gives this problem a positive one")
	}
	count := 0
	for cell := range cells {
		if lower == nil {
			return errors.New("it is infinite, but the tails of a network can be parallel to the target")
		}
		c.done = count
		if count++; count > len(proofs) {
			return fmt.Errorf("cell %d is missing", count)
		}
		if err := c.cross(ctx, cell, *lower, proofs[count-1]); err != nil {
			return fmt.Errorf("cell %d: %w", count, err)
		}
	}
	if count != len(proofs) {
		return fmt.Errorf("the proof has %d cells, and the problem only %d", len(proofs), count)
	}
	return nil
}

// cross confirms that the steps lead from one end of the cell to the other, and that each holds.
func (c *checker) cross(ctx context.Context, cell Cell, lower Surd, steps []Step) error {
	bounds, from := c.Bounds(cell), cell.Lo
	for i, step := range steps {
		to, err := c.extended(step.To)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if to == nil && (cell.Hi != nil || i < len(steps)-1) || to != nil && (from != nil && to.Cmp(*from) < 0 || cell.Hi != nil && to.Cmp(*cell.Hi) > 0) {
			return fmt.Errorf("step %d goes backwards or leaves the cell", i+1)
		}
		rule := slices.IndexFunc(bounds, func(b Bound) bool { return b.Rule == step.Rule })
		if rule < 0 {
			return fmt.Errorf("step %d: the rule %s does not apply", i+1, number.Quote(string(step.Rule)))
		}
		if negative, _ := bounds[rule].Margin(lower).Signs(Range{from, to}); negative {
			return fmt.Errorf("step %d does not give the bound", i+1)
		}
		from = to
	}
	if len(steps) == 0 || cell.Hi == nil && from != nil || cell.Hi != nil && from.Cmp(*cell.Hi) != 0 {
		return errors.New("the steps stop short of its end")
	}
	return nil
}
