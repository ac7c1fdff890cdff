package picture

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/minwidth/minwidth/train"
	"github.com/minwidth/minwidth/train/dataset"
)

// Series is a named list of values, for a logarithmic axis.
type Series struct {
	Name   string
	Values []float64
}

// Losses draws one or two series against a count, with a line at a positive goal.
func Losses(count, measure string, counts []int, goal float64, series ...Series) *Picture {
	losses := newPanel("", count, measure)
	losses.x.whole, losses.y.logarithmic = true, true
	p := &Picture{Width: 420, Height: 250, panels: []*panel{losses}}
	for k, s := range series {
		var points []point
		for i, value := range s.Values {
			points = append(points, point{big.NewFloat(float64(counts[i])), fromFloat(math.Log10(value))})
		}
		colour := [...]color.Color{blue, orange}[k]
		style := solid(colour, 1.4)
		style.Dashes = slices.Repeat([]vg.Length{3}, 2*k) // the first shows through where they agree
		p.explain(s.Name, losses.line(points, style))
		if len(points) <= 40 {
			losses.dots(points, dot(colour, 2.3-0.9*vg.Length(k)))
		}
	}
	if goal > 0 {
		p.explain("goal "+brief(big.NewFloat(goal)), losses.level(big.NewFloat(math.Log10(goal)), dashed(ink)))
	}
	return p
}

// Training draws the losses of the run that led to the network, and its outputs against the target.
func Training(result *train.Result, goal float64) *Picture {
	var steps []int
	training, validation := Series{Name: "training loss"}, Series{Name: "validation loss"}
	for _, c := range result.History {
		steps = append(steps, c.Steps)
		training.Values, validation.Values = append(training.Values, c.TrainMSE), append(validation.Values, c.ValidationMSE)
	}
	p := Losses("step", "mean squared error", steps, goal, training, validation)
	p.Width, p.Height, p.panels[0].title = 560, 240, "Losses"
	switch set := result.Training; {
	case set.Len() == 0 || len(result.Outputs) != set.Len():
	case len(set.Inputs[0]) == 2 && len(set.Targets[0]) == 2:
		p.Width, p.Height, p.panels = 690, 225, append(p.panels, Sets(set, result.Outputs).panels...)
	default:
		p.panels = append(p.panels, p.againstTarget(set, result.Outputs))
	}
	return p
}

// againstTarget draws the graphs for one input, and otherwise each output against its target.
func (p *Picture) againstTarget(set dataset.Set, outputs [][]float64) *panel {
	count := len(set.Targets[0])
	if len(set.Inputs[0]) > 1 {
		scatter := newPanel("Output against target", "target", "network")
		var points []point
		for i, target := range set.Targets {
			for k := range min(count, len(outputColours)) {
				points = append(points, point{fromFloat(target[k]), fromFloat(outputs[i][k])})
			}
		}
		p.noteOutputs(count)
		scatter.cloud(points, func(int) color.Color { return green })
		p.explain("network = target", scatter.line([]point{{scatter.x.lo, scatter.x.lo}, {scatter.x.hi, scatter.x.hi}}, solid(ink, 0.6)))
		return scatter
	}
	order := make([]int, set.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(set.Inputs[a][0], set.Inputs[b][0]) })
	graphs := newPanel("Output and target", "x", "value")
	for k := range min(count, len(outputColours)) {
		var target, output []point
		for _, i := range order {
			x := fromFloat(set.Inputs[i][0])
			target, output = append(target, point{x, fromFloat(set.Targets[i][k])}), append(output, point{x, fromFloat(outputs[i][k])})
		}
		p.explain("network", graphs.line(output, solid(green, 2.4)))
		p.explain("target", graphs.line(target, draw.LineStyle{Color: ink, Width: 1.1, Dashes: []vg.Length{2, 2}}))
	}
	p.noteOutputs(count)
	return graphs
}

func (p *Picture) noteOutputs(count int) {
	if count > len(outputColours) {
		p.Notes = append(p.Notes, fmt.Sprintf("The first %d of %d outputs are shown.", len(outputColours), count))
	}
}

// Sets draws where the target and a network send points of the plane, on the same axes. A point
// has one colour in both, which tells the direction of its target from the middle.
func Sets(set dataset.Set, outputs [][]float64) *Picture {
	var x, y span
	for _, target := range set.Targets {
		x.include(big.NewFloat(target[0]))
		y.include(big.NewFloat(target[1]))
	}
	middle := new(big.Float)
	centreX, centreY := toFloat(x.at(middle)), toFloat(y.at(middle))
	width, height := toFloat(x.length()), toFloat(y.length())
	colour := func(i int) color.Color {
		turn := math.Atan2((set.Targets[i][1]-centreY)*width, (set.Targets[i][0]-centreX)*height) / (2 * math.Pi)
		return palette.HSVA{H: math.Mod(turn+1, 1), S: 0.72, V: 0.78, A: 1}
	}
	p := &Picture{Width: 480, Height: 240}
	for i, values := range [][][]float64{set.Targets, outputs} {
		var points []point
		for _, value := range values {
			points = append(points, point{fromFloat(value[0]), fromFloat(value[1])})
		}
		p.panels = append(p.panels, outputPanel([]string{"Target", "Network"}[i], firstPair))
		p.panels[i].cloud(points, colour)
	}
	for i, one := range p.panels {
		other := p.panels[1-i]
		one.include(outline(other.x.span, other.y.span)...)
	}
	return p
}
