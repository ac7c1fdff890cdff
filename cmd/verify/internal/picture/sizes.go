package picture

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/plot/palette"

	"github.com/minwidth/minwidth/train"
)

// Sizes draws the best score of each shape that was tried against its parameters, with a line for each
// depth, and a level at the limit.
func Sizes(result *train.Result, measure string, limit float64) *Picture {
	const mostNamed = 8
	sizes := newPanel("", "parameters", measure)
	sizes.x.whole, sizes.y.logarithmic = true, true
	p := &Picture{Width: 480, Height: 300, panels: []*panel{sizes}}

	byDepth := map[int][]point{}
	var chosen []point
	for _, a := range result.Attempts {
		at := point{big.NewFloat(float64(a.Parameters)), fromFloat(math.Log10(a.Score))}
		byDepth[a.Depth] = append(byDepth[a.Depth], at)
		if a.Found && a.Width == result.Network.Width() && a.Depth == result.Network.Depth() {
			chosen = []point{at}
		}
	}
	if chosen != nil {
		p.explain(fmt.Sprintf("chosen: %d parameters", result.Network.Parameters()), sizes.dots(chosen, dot(ink, 4.2)))
	}
	depths := slices.Sorted(maps.Keys(byDepth))
	for i, depth := range depths {
		share := float64(i) / float64(max(len(depths)-1, 1))
		colour := palette.HSVA{H: 0.62 * (1 - share), S: 0.8, V: 0.75, A: 1}
		line := sizes.line(byDepth[depth], solid(colour, 1.2))
		sizes.dots(byDepth[depth], dot(colour, 2.3))
		if len(depths) <= mostNamed || i == 0 || i == len(depths)-1 {
			p.explain(fmt.Sprintf("depth %d", depth), line)
		}
	}
	if level := fromFloat(math.Log10(limit)); level != nil {
		p.explain("limit "+brief(big.NewFloat(limit)), sizes.level(level, dashed(ink)))
	}
	return p
}
