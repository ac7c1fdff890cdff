package supnorm

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// The distance between two networks has three sources. Package twin bounds it layer by layer, with
// any number of inputs. Gradient ascent finds a point where the two are far apart. With few inputs,
// a search of their difference then closes the gap.

const (
	// briefWork is a few hundredths of a second, in multiplications, and unaskedWork a few seconds. The
	// second limits refinement with many inputs and no open claim.
	briefWork, unaskedWork = 1e8, 2e10
	// headStart is how long the difference is searched before the layer-by-layer bound is refined too.
	// From then on that gets so many multiplications for each unit of the search's work.
	headStart      = search.Patience / 4
	layerwiseShare = 4
	// Refinement has stalled if doubling the cells that many times leaves that share of the gap.
	stallDoublings, stallShare = 4, 0.8
)

// comparison is the state of one call of Certify for two networks.
type comparison struct {
	Problem
	options   Options
	layerwise *layerwise
	lower     *big.Float
	witness   []expr.Const // nil if no point of the domain was found
}

func certifyPair(ctx context.Context, problem Problem, options Options) (*Result, error) {
	c := &comparison{Problem: problem, options: options}
	if options.Record == nil {
		return c.run(ctx)
	}
	if options.Record.Shard != (Shard{}) {
		return nil, errors.New("a comparison of two networks cannot be divided into shards; run it whole")
	}
	// This also refuses to resume another problem.
	rec, err := newRecorder(problem, options)
	if err != nil {
		return nil, err
	}
	result, err := c.run(ctx)
	if err != nil || result.proof.Method == "" {
		return result, err
	}
	result.Certificate = &certificate.Sup{Claim: rec.claim, Proof: result.proof}
	result.Certificate.Claim.State(result.Finding(options))
	return result, nil
}

// run returns either the search's own result, or one whose proof is yet to be certified.
func (c *comparison) run(ctx context.Context) (*Result, error) {
	first, cancel := cutoff.Grace(ctx)
	defer cancel()
	for _, net := range []graph.Function{c.Network, c.Against} {
		if defined.Network(first, vector.New(vector.Best()), net, c.Domain) != nil {
			return c.searched(ctx, c.options) // which says why
		}
	}
	if twin.Identical(c.Network, c.Against) {
		return c.identical(ctx)
	}
	if !c.Domain.Bounded() {
		return c.searched(ctx, c.options)
	}
	var err error
	if c.layerwise, err = newDistance(ctx, c.Network, c.Against, c.Domain); err != nil {
		return nil, err
	}
	c.lower, c.witness = farthest(ctx, c.direct().Network, c.Domain)
	if !c.result("").answers(c.options) {
		c.layerwise.refine(ctx, c.goal, briefWork)
	}
	varying, found := len(taylor.Varying(c.Domain.Sides)), c.result("")
	switch {
	case c.witness == nil && c.layerwise.upper == 0: // only excluded cells give 0
		return nil, ErrEmptyDomain
	case found.answers(c.options) && varying > 0 && !c.maybeExact():
		return found, nil
	case varying > manyInputs:
		work := math.Inf(1)
		if c.options.Eps == nil || found.Verdict != Undecided {
			work = unaskedWork
		}
		c.layerwise.refineUntilStalled(ctx, c.goal, work)
		return c.result(cutoff.Why(ctx.Err(), cutoff.ManyInputs)), nil
	}
	return c.inTurns(ctx)
}

func newDistance(ctx context.Context, a, b graph.Function, domain *expr.Domain) (*layerwise, error) {
	prover, err := twin.Distance(vector.New(vector.Best()), a, b, domain)
	if err != nil {
		return nil, err
	}
	return newLayerwise(ctx, prover, a, domain, false), nil
}

func (c *comparison) identical(ctx context.Context) (*Result, error) {
	witness := centreOf(c.Domain.Sides)
	if !c.Domain.Contains(witness) {
		var err error
		if witness, err = FindPoint(ctx, c.Domain, c.options.Threads); err != nil {
			return nil, err
		}
	}
	result := &Result{Lower: new(big.Float), Upper: new(big.Float), Exact: new(big.Rat), Witness: witness}
	result.provedBy(certificate.Identical)
	return result.judged(c.options, cutoff.Why(ctx.Err(), cutoff.NoPoint)), nil
}

// maybeExact reports whether exact arithmetic is likely to give the sup itself.
func (c *comparison) maybeExact() bool {
	for _, node := range slices.Concat(c.Network.Graph().Nodes, c.Against.Graph().Nodes) {
		for _, function := range node.Functions {
			if _, linear := function.Linear(); !linear {
				return false
			}
		}
	}
	return c.Network.Inputs() == 1
}

// goal is about the largest upper bound that would end the work.
func (c *comparison) goal() float64 {
	const margin, share = 1 - 0x1p-20, 0.9
	lower, _ := c.lower.Float64()
	tol, _ := certificate.Question{Tol: c.options.Tol}.Tolerance().Float64()
	goal := lower * (1 + tol*share)
	if c.options.Eps != nil {
		if eps, _ := c.options.Eps.Float64(); c.options.Tol == nil || lower <= eps && eps < goal {
			goal = eps * margin
		}
	}
	return goal
}

// result is what the layer-by-layer bound and the witness show.
func (c *comparison) result(reason Reason) *Result {
	cells := c.layerwise.subdivision()
	result := &Result{Lower: c.lower, Upper: c.layerwise.bound(), Witness: c.witness, Boxes: int64(len(cells)+1) / 2}
	result.provedBy(certificate.Layerwise)
	result.proof.Cells = certificate.TreeOf(cells)
	return result.judged(c.options, reason)
}

// searched has the search's certificate, if any, and no proof of its own.
func (c *comparison) searched(ctx context.Context, options Options) (*Result, error) {
	options.pointsOnly = true
	found, err := certifyDifference(ctx, c.Problem, options)
	if err == nil {
		found.proof = certificate.Proof{}
	}
	return found, err
}

// inTurns searches the difference. If that takes long it refines the layer-by-layer bound between
// the search's turns, until either meets the goal.
func (c *comparison) inTurns(ctx context.Context) (*Result, error) {
	options, ascended := c.options, c.lower
	options.goOn = func(work search.Work, lower *big.Float) bool {
		if lower != nil && lower.Cmp(c.lower) > 0 {
			c.lower = lower
		}
		c.layerwise.refine(ctx, c.goal, layerwiseShare*float64(work-headStart))
		met := work > headStart && c.layerwise.upper <= c.goal()
		return !met && (c.options.goOn == nil || c.options.goOn(work, lower))
	}
	found, err := c.searched(ctx, options)
	if err != nil || found.Exact != nil {
		return found, err
	}
	if c.lower = ascended; found.Witness != nil && (c.witness == nil || found.Lower.Cmp(c.lower) >= 0) {
		c.lower, c.witness = found.Lower, found.Witness
	}
	joined := c.result(found.Reason)
	if found.Upper.Cmp(joined.Upper) <= 0 || found.Verdict == Proved && joined.Verdict != Proved {
		if found.Reason == "" {
			return found, nil
		}
		joined = &Result{Lower: c.lower, Upper: found.Upper, Witness: c.witness, Method: found.Method, Boxes: found.Boxes, atMost: found.atMost}
		if joined.judged(c.options, found.Reason); found.Certificate != nil {
			joined.proof = found.Certificate.Proof
		}
	} else if found.Certificate != nil && joined.Reason != "" { // unfinished work is kept for a later run
		cells := joined.proof.Cells
		joined.proof = found.Certificate.Proof
		joined.proof.Method, joined.proof.Cells = certificate.Layerwise, cells
	}
	return joined, nil
}

// refine goes on until the bound meets the goal, or has taken about the given work.
func (l *layerwise) refine(ctx context.Context, goal func() float64, work float64) {
	for more := true; more && 2*l.work() < work; {
		more = l.double(ctx, goal)
	}
}

// refineUntilStalled also ends once more cells bring little.
func (l *layerwise) refineUntilStalled(ctx context.Context, goal func() float64, work float64) {
	var gaps []float64
	for more := true; more && 2*l.work() < work; {
		gap := l.upper - goal()
		gaps = append(gaps, gap)
		if past := len(gaps) - 1 - stallDoublings; past >= 0 && !(gap <= stallShare*gaps[past] && gap < hopeless) {
			return
		}
		more = l.double(ctx, goal)
	}
}
