package crossing

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// precision is the length in bits of every big float.
const precision = 128

// function is a target or a network.
type function struct {
	graph   *graph.Graph
	enclose func(box []*interval.Interval, prec uint) []*interval.Interval
}

func networkFunction(net *network.Network) *function { return &function{net.Graph(), net.Enclose} }

func programFunction(p *expr.Program) *function { return &function{graph.FromProgram(p), p.Enclose} }

func (f *function) outputs() int { return f.graph.Outputs() }

// enclosure bounds the outputs on a cell in two ways. Intervals cope with an infinite slope, and
// Taylor models keep the cancellation within and between outputs.
type enclosure struct {
	intervals []*interval.Interval
	models    []taylor.Model[big.Float]
}

// along encloses the sum of the outputs times the weights.
func (e *enclosure) along(weights []*interval.Interval) *interval.Interval {
	term, plain := newInterval(), newInterval()
	for k, weight := range weights {
		plain.Add(plain, term.Mul(weight, e.intervals[k]))
	}
	if plain.IsEmpty() {
		return plain.SetEntire() // the empty set would pass every comparison
	}

	unit := newInterval().SetBounds(big.NewFloat(-1), big.NewFloat(1))
	// Each monomial but the constant stays in [-1,1]. Models of any degree list them in one order.
	sum := newInterval()
	var slopes []*interval.Interval
	for k, weight := range weights {
		model := e.models[k]
		if model.Rem[0].IsInf() {
			return plain
		}
		sum.Add(sum, term.Mul(term.Mul(term.SetFloat(&model.Rem[0]), weight), unit))
		for i := range model.Coef {
			if model.Coef[i].IsInf() {
				return plain
			}
			term.Mul(term.SetFloat(&model.Coef[i]), weight)
			if i == 0 {
				sum.Add(sum, term)
				continue
			}
			if i > len(slopes) {
				slopes = append(slopes, newInterval())
			}
			slopes[i-1].Add(slopes[i-1], term)
		}
	}
	for _, slope := range slopes {
		sum.Add(sum, term.Mul(slope, unit))
	}
	return plain.Intersect(plain, sum)
}

// axis returns the weights that pick one output.
func axis(outputs, picked int) []*interval.Interval {
	weights := make([]*interval.Interval, outputs)
	for k := range weights {
		weights[k] = newInterval()
	}
	weights[picked].SetInt64(1)
	return weights
}

func newInterval() *interval.Interval { return interval.New(precision) }
