package paper

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

const (
	largestChange = 100
	repairBits    = 64
)

// onlyOneRepair checks that changing any one number of the printed network but the first bias leaves
// an error over 1/8, which is three times that of the repaired network.
func onlyOneRepair(printed model) *check {
	subject := fmt.Sprintf("changing one number of the printed network by up to %d", largestChange)
	return &check{subject: subject, run: func(ctx context.Context) (string, error) {
		net := must(printed.load())
		var open []string
		for l, layer := range net.Layers {
			probes := newProbes(net, l)
			for neuron := range layer.Outputs {
				for input := range layer.Inputs + 1 {
					switch {
					case ctx.Err() != nil:
						return "", ctx.Err()
					case excluded(probes, neuron, input, -largestChange, largestChange):
					case input == layer.Inputs:
						open = append(open, fmt.Sprintf("b_%d[%d]", l, neuron))
					default:
						open = append(open, fmt.Sprintf("W_%d[%d,%d]", l, neuron, input))
					}
				}
			}
		}
		found, err := same(strings.Join(open, ", "), "b_0[0]")
		return fmt.Sprintf("a sup error over 1/8 remains for each of the %d numbers but %s", net.Parameters(), found), err
	}}
}

// probe is one point of the disk, followed through the network up to a layer.
type probe struct {
	// inputs are the layer's, and then the 1 that its biases multiply.
	inputs, sums, target []*interval.Interval
	act                  activation.Activation
	rest                 []network.Layer
}

func newProbes(net *network.Network, l int) (probes []probe) {
	target, _ := rotation(2).parse()
	affine := net.Layers[l]
	affine.Activations = make([]activation.Activation, 1)
	for _, point := range [][2]float64{{0, -1}, {0, 1}, {1, 0}, {-1, 0}, {0, 0}} {
		x := []*interval.Interval{exactly(point[0]), exactly(point[1])}
		inputs := through(net.Layers[:l], x)
		probes = append(probes, probe{
			inputs: append(inputs, exactly(1)), sums: through([]network.Layer{affine}, inputs),
			target: target.Enclose(x, repairBits), act: net.Layers[l].Activation(0), rest: net.Layers[l+1:],
		})
	}
	return probes
}

func exactly(x float64) *interval.Interval { return interval.New(repairBits).SetFloat64(x) }

func through(layers []network.Layer, x []*interval.Interval) []*interval.Interval {
	if len(layers) == 0 {
		return x
	}
	return (&network.Network{Layers: layers}).Enclose(x, repairBits)
}

// excluded reports whether every change from lo to hi makes some probe miss.
func excluded(probes []probe, neuron, input int, lo, hi float64) bool {
	change := interval.New(repairBits).Hull(exactly(lo), exactly(hi))
	if slices.ContainsFunc(probes, func(p probe) bool { return p.misses(neuron, input, change) }) {
		return true
	}
	mid := (lo + hi) / 2
	return hi-lo > 1e-3 && excluded(probes, neuron, input, lo, mid) && excluded(probes, neuron, input, mid, hi)
}

func (p probe) misses(neuron, input int, change *interval.Interval) bool {
	values := make([]*interval.Interval, len(p.sums))
	for i, sum := range p.sums {
		if i == neuron {
			moved := interval.New(repairBits).Mul(change, p.inputs[input])
			sum = moved.Add(moved, sum)
		}
		values[i] = p.act.Enclose(interval.New(repairBits), sum)
	}
	for k, output := range through(p.rest, values) {
		if interval.New(repairBits).Sub(output, p.target[k]).Mig().Cmp(big.NewFloat(1.0/8)) > 0 {
			return true
		}
	}
	return false
}
