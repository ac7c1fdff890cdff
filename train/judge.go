package train

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/rounding"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

const (
	// climbers is the number of points that look for peaks of the error between the samples.
	climbers = 256
	// tighten lowers the aim when a candidate has failed for a reason that its score cannot show.
	tighten = 0.98
)

// judge decides whether a candidate under the aim meets the goal, as the network that would
// be handed out. If it does not, the problem changes so that the search will do better.
func (p *problem) judge(ctx context.Context, c *candidate) error {
	if p.Eps == nil {
		r := p.report(c)
		if c.found = max(r.TrainMSE, r.ValidationMSE) < p.Goal; !c.found {
			p.aim = tighten * c.score
		}
		return nil
	}
	if p.feedPeaks(c, nil) {
		return nil
	}
	net, _ := p.export(c)
	claim := p.claim(ctx, net)
	proof, err := p.certify(ctx, net, supnorm.Options{Eps: claim, Threads: p.Threads})
	if err == nil && proof.Verdict == supnorm.Refuted && p.Threads > 1 {
		// Threads race to a witness, and the one that is fed back must not depend on them.
		proof, err = p.certify(ctx, net, supnorm.Options{Eps: claim, Threads: 1})
	}
	if err != nil {
		return err
	}
	if c.found = proof.Verdict == supnorm.Proved; c.found || proof.Verdict == supnorm.Undecided && ctx.Err() != nil {
		c.proof = proof
		return nil
	}
	witness := make([]float64, len(proof.Witness))
	for i, x := range proof.Witness {
		witness[i], _ = x.Float64()
	}
	if proof.Verdict != supnorm.Refuted || !p.feedPeaks(c, slices.Repeat([][]float64{witness}, 8)) {
		p.aim = tighten * c.score
	}
	return nil
}

// claim returns what to prove in real arithmetic. For float32 that leaves room for the rounding
// of the evaluation, unless that would take most of Eps, which no training is likely to mend.
func (p *problem) claim(ctx context.Context, net *network.Network) *big.Rat {
	if p.Float32 {
		if allowance, err := rounding.Allow(ctx, p.Domain, net); err == nil && allowance.Bound != nil {
			if rest := new(big.Rat).Sub(p.Eps, allowance.Bound); rest.Cmp(allowance.Bound) > 0 {
				return rest
			}
		}
	}
	return p.Eps
}

// feedPeaks climbs the error from the given points or, without any, from the worst known. It adds
// to the pool the peaks that are above the aim, and reports whether one is near Eps or above.
func (p *problem) feedPeaks(c *candidate, from [][]float64) bool {
	tape := model.NewTape(c.net.Shape, p.Act)
	if from == nil {
		known := slices.Concat(p.pool.Inputs, p.validation.Inputs)
		errors := pointErrors(tape, c.net, slices.Concat(p.points, p.heldBack))
		for _, k := range largest(errors, climbers) {
			from = append(from, known[k])
		}
	}
	heights := p.heights(tape, c.net, from)
	for share := 0.1; share > 1e-4; share *= 0.8 {
		near := dataset.Near(p.Domain, from, share, c.random)
		for k, height := range p.heights(tape, c.net, near) {
			if height > heights[k] {
				from[k], heights[k] = near[k], height
			}
		}
	}
	if eps, _ := p.Eps.Float64(); slices.Max(heights) < 0.99*eps {
		return false
	}
	var peaks [][]float64
	for _, k := range largest(heights, len(heights)) {
		if heights[k] > p.aim && !slices.ContainsFunc(peaks, func(x []float64) bool { return p.scaling.close(x, from[k]) }) {
			peaks = append(peaks, from[k])
		}
	}
	set, _ := dataset.At(p.Target, peaks) // heights has evaluated them all
	p.addPoints(set)
	return true
}

// heights returns the error at each point, or zeros if the target fails at one of them.
func (p *problem) heights(tape *model.Tape, net model.Net, inputs [][]float64) []float64 {
	set, err := dataset.At(p.Target, inputs)
	if err != nil || set.Len() < len(inputs) {
		return make([]float64, len(inputs))
	}
	heights := pointErrors(tape, net, p.scaling.points(set))
	floats.Scale(p.scaling.unit(), heights)
	return heights
}

// pointErrors returns the largest error among the outputs at each point.
func pointErrors(tape *model.Tape, net model.Net, points model.Points) []float64 {
	worst := make([]float64, 0, len(points)*model.Lanes)
	tape.Errors(net, points, func(errors []float64) {
		size := 0.0
		for _, e := range errors {
			size = max(size, math.Abs(e))
		}
		worst = append(worst, size)
	})
	return worst
}

// largest returns the indices of up to count values, from the largest down.
func largest(values []float64, count int) []int {
	indices := make([]int, len(values))
	for k := range indices {
		indices[k] = k
	}
	slices.SortFunc(indices, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return indices[:min(count, len(indices))]
}
