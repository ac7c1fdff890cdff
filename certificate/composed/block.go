package composed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// entries returns the entry map of each neuron, if the parts hold each once.
func (b Block) entries(neurons int) ([]Map, error) {
	entries := make([]Map, neurons)
	for _, part := range b.Parts {
		switch {
		case len(part.Neurons) == 0 || !part.Entry.isComplete() || !part.Exit.isComplete() || part.Line != nil && !part.Line.isComplete():
			return nil, errors.New("a part lacks its neurons or one of its maps")
		case part.Entry.Scale.Sign() == 0:
			return nil, errors.New("an entry map has scale 0")
		}
		for _, j := range part.Neurons {
			if j < 0 || j >= neurons || entries[j].isComplete() {
				return nil, fmt.Errorf("neuron %d does not exist or is listed twice", j)
			}
			entries[j] = part.Entry
		}
	}
	if slices.ContainsFunc(entries, func(m Map) bool { return !m.isComplete() }) {
		return nil, errors.New("a neuron is in no part")
	}
	return entries, nil
}

// bend takes the differences through a layer of the old network.
func (b Block) bend(ctx context.Context, old *network.Layer, run []network.Layer,
	ranges, drift []*interval.Interval, differences *Differences,
) (feed, error) {
	n, prec := old.Outputs, differences.prec
	next := feed{make([]Map, n), make([]*interval.Interval, n)}
	slopes, gaps := make([]*interval.Interval, n), make([]*interval.Interval, n)
	lines, moved := make([]*Map, n), zonotope.Zeros(n, prec)
	for j, margin := range differences.Enter(drift) {
		moved[j].Add(ranges[j], margin)
	}
	for _, part := range b.Parts {
		if err := ctx.Err(); err != nil {
			return feed{}, err
		}
		chain, err := part.chain(old, run)
		if err != nil {
			return feed{}, err
		}
		act, reach := old.Activation(part.Neurons[0]), Hull(moved, part.Neurons)
		gap, last, err := part.gap(ctx, chain, act, Hull(ranges, part.Neurons), reach)
		if err != nil {
			return feed{}, err
		}
		for _, j := range part.Neurons {
			next.exits[j], next.ranges[j], gaps[j], lines[j] = part.Exit, last, gap, part.Line
			if part.Line != nil {
				slopes[j] = interval.New(prec).SetRat(part.Line.Scale)
			} else {
				slopes[j] = Slopes(act, moved[j].Hull(moved[j], ranges[j]))
			}
		}
	}
	differences.Leave(slopes, gaps, lines)
	return next, nil
}

// Hull returns the hull of the ranges of at least one neuron.
func Hull(ranges []*interval.Interval, neurons []int) *interval.Interval {
	hull := interval.New(ranges[0].Prec()).Set(ranges[neurons[0]])
	for _, j := range neurons[1:] {
		hull.Hull(hull, ranges[j])
	}
	return hull
}

// chain reads the part's chain off the layers, and checks that all its neurons have it.
func (p Part) chain(old *network.Layer, run []network.Layer) (Chain, error) {
	first := p.Neurons[0]
	c := Chain{Exit: p.Exit}
	for i := range run {
		l := &run[i]
		step := Step{p.Entry, l.Activation(first)}
		for _, j := range p.Neurons {
			m := p.Entry
			if i > 0 {
				m.Scale, _ = l.Row(j)[j].Rat()
				m.Shift, _ = l.Bias[j].Rat()
			}
			if j == first {
				step.Map = m
			}
			if !m.isComplete() {
				return c, errors.New("a chain has an irrational weight")
			}
			if !m.Equal(step.Map) || !l.Activation(j).Equal(step.Act) || !old.Activation(j).Equal(old.Activation(first)) {
				return c, fmt.Errorf("neurons %d and %d share a part, but not their chain and old activation", first, j)
			}
		}
		c.Steps = append(c.Steps, step)
	}
	return c, nil
}
