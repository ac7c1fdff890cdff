package convert

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// site is a hidden layer of the old network, and what is planned for it.
type site struct {
	*network.Layer
	// carrier is the activation of the new layer if no neuron bends.
	carrier activation.Activation
	ranges  []*interval.Interval // of the neurons' inputs
	// lines holds, for a neuron that stays in one linear piece, that piece.
	lines []*composed.Map
	// isNoisy says which neurons are replaced with an error, and tolerance how large it may be.
	isNoisy   []bool
	tolerance float64 // log₂
	// margins says how far the errors of earlier layers move the neurons' inputs.
	margins []*interval.Interval
}

// conversion is a job with its new activation.
type conversion struct {
	*job
	to    activation.Family
	sites []site
}

// survey finds out what each neuron needs.
func (j *job) survey(ctx context.Context, to activation.Family) (*conversion, error) {
	ranges, err := composed.Ranges(ctx, j.padded, j.domain, j.generators, j.prec)
	if err != nil {
		return nil, err
	}
	c := &conversion{job: j, to: to, sites: make([]site, len(ranges))}
	for l := range c.sites {
		layer := &j.padded.Layers[l]
		s := site{Layer: layer, ranges: ranges[l], lines: make([]*composed.Map, layer.Outputs), isNoisy: make([]bool, layer.Outputs)}
		if isHidden(j.padded, l) {
			s.carrier = c.carrier()
		}
		_, _, passesExactly := linearPiece(s.carrier)
		isUniform := len(byActivation(layer, nil)) == 1
		for n, z := range s.ranges {
			act := layer.Activation(n)
			_, isRescaled := rescaling(act, to)
			if !isRescaled || !isUniform && passesExactly {
				s.lines[n] = lineOn(act, z)
			}
			if s.lines[n] != nil {
				s.isNoisy[n] = !passesExactly
			} else if s.isNoisy[n] = !isRescaled; s.isNoisy[n] {
				if err := checkRoute(act, to); err != nil {
					return nil, fmt.Errorf("layer %d: %w", l+1, err)
				}
			}
		}
		c.sites[l] = s
	}
	return c, nil
}

// lineOn returns the linear piece that act follows on z, but for a rounding error at the ends.
func lineOn(act activation.Activation, z *interval.Interval) *composed.Map {
	if z.IsBounded() {
		middle, radius := z.MidRad()
		radius.Mul(radius, big.NewFloat(1-0x1p-50))
		core := interval.New(z.Prec()).SetFloat(middle)
		z = core.Add(core, zonotope.Around(interval.New(z.Prec()).SetFloat(radius)))
	}
	f, ok := composed.LinearOn(act, z)
	if !ok || f.Pieces() > 1 {
		return nil
	}
	slope, intercept := f.Piece(0)
	return &composed.Map{Scale: slope, Shift: intercept}
}

// byActivation groups the neurons that have no line. lines may be nil.
func byActivation(l *network.Layer, lines []*composed.Map) [][]int {
	var groups [][]int
	for n := range l.Outputs {
		if lines != nil && lines[n] != nil {
			continue
		}
		g := slices.IndexFunc(groups, func(group []int) bool { return l.Activation(group[0]).Equal(l.Activation(n)) })
		if g < 0 {
			g, groups = len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], n)
	}
	return groups
}

// slopes encloses the slope of each neuron, for inputs in these ranges.
func (s *site) slopes(ranges []*interval.Interval) []*interval.Interval {
	slopes := make([]*interval.Interval, s.Outputs)
	for n, z := range ranges {
		if line := s.lines[n]; line != nil {
			slopes[n] = interval.New(z.Prec()).SetRat(line.Scale)
		} else {
			slopes[n] = composed.Slopes(s.Activation(n), z)
		}
	}
	return slopes
}

// reach returns the ranges widened by a multiple 2^doublings of the margins.
func (s *site) reach(doublings int) []*interval.Interval {
	reach := zonotope.Zeros(s.Outputs, s.ranges[0].Prec())
	for n, z := range reach {
		z.Add(z.Scale2(s.margins[n], doublings), s.ranges[n])
	}
	return reach
}
