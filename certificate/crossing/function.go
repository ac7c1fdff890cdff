package crossing

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// precision is the length in bits of every big float.
const precision = 128

// function is a target or a network. Package taylor models a network minus a target, so the one
// that is missing is zero.
type function struct {
	net     *network.Network
	target  *expr.Program
	sign    int64 // the function is sign*(net - target)
	enclose func(box []*interval.Interval, prec uint) []*interval.Interval
}

func networkFunction(net *network.Network) *function {
	return &function{net, zeroProgram(net.Inputs(), net.Outputs()), 1, net.Enclose}
}

func programFunction(p *expr.Program) *function {
	outputs := len(p.Outputs)
	zero := network.Layer{
		Inputs: p.Inputs, Outputs: outputs,
		Weights: make([]expr.Const, p.Inputs*outputs), Bias: make([]expr.Const, outputs),
		Activations: make([]activation.Activation, 1),
	}
	return &function{&network.Network{Layers: []network.Layer{zero}}, p, -1, p.Enclose}
}

func zeroProgram(inputs, outputs int) *expr.Program {
	return &expr.Program{Inputs: inputs, Nodes: []expr.Node{{Op: expr.OpNumber, Value: new(big.Rat)}}, Outputs: make([]int, outputs)}
}

func (f *function) outputs() int { return len(f.target.Outputs) }

// enclosure bounds the outputs on a cell in two ways. Intervals cope with an infinite slope, and
// affine models keep the cancellation within and between outputs.
type enclosure struct {
	intervals []*interval.Interval
	models    []taylor.Model[big.Float]
	variables int
	sign      int64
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
	sum, slopes := newInterval(), make([]interval.Interval, e.variables)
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
			} else {
				slopes[i-1].Add(&slopes[i-1], term)
			}
		}
	}
	for i := range slopes {
		sum.Add(sum, term.Mul(&slopes[i], unit))
	}
	return plain.Intersect(plain, sum.Mul(sum, term.SetInt64(e.sign)))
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
