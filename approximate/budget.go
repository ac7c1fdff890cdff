package approximate

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// aimAtBudget scales the sampled outputs so that the least error allowed to each is one eps, at which
// the routes then aim.
func (j *job) aimAtBudget() (err error) {
	var values [][]float64
	least := slices.Repeat([]float64{math.MaxFloat64}, j.outputs)
	for _, p := range j.points {
		values = append(values, p.Y)
		for k, y := range p.Y {
			least[k] = min(least[k], j.Budget.Allowed(k, y))
		}
	}
	if err := j.Budget.CheckRoom(values); err != nil {
		return err
	}
	j.eps = slices.Min(least)
	scaled := &expr.Program{Inputs: j.inputs, Nodes: slices.Clone(j.Target.Nodes)}
	for k, output := range j.Target.Outputs {
		const digits, mostScale = 3, 1e12
		scale, _ := number.ParseRat(number.FormatDown(big.NewFloat(min(least[k]/j.eps, mostScale)), digits))
		j.scales = append(j.scales, scale)
		next := len(scaled.Nodes)
		scaled.Nodes = append(scaled.Nodes,
			expr.Node{Op: expr.OpNumber, Value: scale}, expr.Node{Op: expr.OpDiv, A: output, B: next})
		scaled.Outputs = append(scaled.Outputs, next+1)
		divisor := estimate.Rat(scale)
		for _, p := range j.points {
			p.Y[k] /= divisor
		}
	}
	j.target, err = sample.New(scaled, j.Domain)
	return err
}

// unscaled returns the network that does for the target what net does for the scaled one.
func (j *job) unscaled(net *network.Network) *network.Network {
	if j.scales == nil {
		return net
	}
	layers := slices.Clone(net.Layers)
	last := &layers[len(layers)-1]
	last.Weights, last.Bias = slices.Clone(last.Weights), slices.Clone(last.Bias)
	for k, scale := range j.scales {
		multiply := func(c *expr.Const) {
			// A product that has no short form leaves a network that the certifier refutes.
			if product, err := (expr.Node{Op: expr.OpMul}).Fold(*c, expr.FromRat(scale)); err == nil {
				*c = product
			}
		}
		for i := range last.Inputs {
			multiply(&last.Weights[k*last.Inputs+i])
		}
		multiply(&last.Bias[k])
	}
	return &network.Network{Layers: layers}
}

// slack is how many times eps the error of a scaled output may be, where its target is y.
func (j *job) slack(output int, y float64) float64 {
	if j.scales == nil {
		return 1
	}
	scale := estimate.Rat(j.scales[output])
	return j.Budget.Allowed(output, y*scale) / scale / j.eps
}

// distance is the largest error among the scaled outputs, each divided by its slack.
func (j *job) distance(values, targets []float64) (distance float64) {
	for k, y := range targets {
		distance = max(distance, math.Abs(values[k]-y)/j.slack(k, y))
	}
	return distance
}

// isBudgetUneven reports whether some output is allowed at least twice as much at one point as at another.
func (j *job) isBudgetUneven() bool {
	for k := range j.scales {
		if slices.ContainsFunc(j.points, func(p sample.Point) bool { return j.slack(k, p.Y[k]) >= 2 }) {
			return true
		}
	}
	return false
}

// missOf returns a result's lower bound, for the scaled target.
func (j *job) missOf(result *supnorm.Result) (miss float64) {
	if j.scales == nil {
		miss, _ = result.Lower.Float64()
	}
	for k, output := range result.Outputs {
		miss = max(miss, estimate.Rat(output.Lower)/estimate.Rat(j.scales[k]))
	}
	return miss
}

// reachOf returns a result's upper bound, for the scaled target.
func (j *job) reachOf(result *supnorm.Result) *big.Float {
	if j.scales == nil || result.Upper.IsInf() {
		return result.Upper
	}
	reach := new(big.Float)
	for k, output := range result.Outputs {
		reach = number.Max(reach, new(big.Float).SetRat(new(big.Rat).Quo(output.Upper, j.scales[k])))
	}
	return reach
}
