package supnorm

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// Gradient ascent only proposes points, so it may be sloppy.
const (
	climbers               = 32
	leastSteps, mostSteps  = 12, 200
	ascentWork, neuronWork = 2e9, 400 // in multiplications
	// Steps shrink from the first share of a side to the last.
	firstStep, lastStep = 0.3, 1e-3
	momentum            = 0.6
)

// ascend returns a point of the box [low, high] at which the networks' difference is large. Each
// climber follows the signs of the gradient of one output's difference, and halfway turns to
// its largest difference. One starts at the centre, and the others at random.
func ascend(ctx context.Context, difference graph.Function, low, high []float64) []float64 {
	arithmetic, rng := vector.New(vector.Best()), rand.New(rand.NewPCG(1, 2))
	sketch := taylor.NewSketch(arithmetic, difference, climbers)
	x, heading := make([]float64, len(low)*climbers), make([]float64, len(low)*climbers)
	for i := range x {
		share := rng.Float64()
		if i%climbers == 0 {
			share = 0.5
		}
		x[i] = low[i/climbers]*(1-share) + high[i/climbers]*share
	}
	outputs, steps := difference.Outputs(), ascentSteps(difference.Graph())
	best, farthest := make([]float64, len(low)), -1.0
	weights := make([]float64, outputs*climbers)
	for step := 0; step < steps && (step == 0 || ctx.Err() == nil); step++ {
		difference := sketch.At(x)
		clear(weights)
		for c := range climbers {
			largest := c
			for i := c; i < len(difference); i += climbers {
				if math.Abs(difference[i]) > math.Abs(difference[largest]) {
					largest = i
				}
			}
			if size := math.Abs(difference[largest]); size > farthest || farthest < 0 {
				farthest = size
				for i := range best {
					best[i] = x[i*climbers+c]
				}
			}
			if 2*step < steps && c < 2*outputs {
				weights[c/2*climbers+c] = float64(1 - 2*(c%2))
			} else {
				weights[largest] = math.Copysign(1, difference[largest])
			}
		}
		length := firstStep * math.Pow(lastStep/firstStep, math.Pow(float64(step)/float64(steps), 2))
		gradient := sketch.Gradient(weights)
		for i := range x {
			side := i / climbers
			if heading[i] = momentum*heading[i] + gradient[i]; math.Abs(heading[i]) > 0 {
				x[i] = min(max(x[i]+math.Copysign(length*(high[side]-low[side]), heading[i]), low[side]), high[side])
			}
		}
	}
	return best
}

func ascentSteps(g *graph.Graph) int {
	work := 2 * g.Parameters()
	for i := range g.Nodes {
		work += neuronWork * g.Nodes[i].Size / 2
	}
	return min(max(ascentWork/(climbers*work), leastSteps), mostSteps, 30+10*g.Inputs())
}
