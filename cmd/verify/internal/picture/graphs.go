package picture

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

const leastOnLine, mostOnLine = 33, 2401

// graphs draws network and target above their difference, for at most one varying input.
func (d *drawing) graphs() *Picture {
	p := &Picture{Width: 460, Height: 310, stacked: true}
	input := append(taylor.Varying(d.Domain.Sides), 0)[0]
	box, name := slices.Clone(d.Domain.Sides), expr.VariableName(input, len(d.Domain.Sides))
	var places []*big.Float
	for _, mark := range d.marks {
		places = append(places, mark[input])
	}
	box[input] = cutOff(box[input], places)
	xs, samples, marked := d.sampler(box).line(input, places)
	p.Notes = d.caveats(samples)
	if len(marked) < len(d.marks) {
		p.Notes = append(p.Notes, "Beyond the picture: "+d.markName+".")
	}
	shown := worstOutputs(samples, d.Network.Outputs())
	slices.Sort(shown)
	if len(shown) < d.Network.Outputs() {
		p.Notes = append(p.Notes, fmt.Sprintf("Of %d outputs, the %d with the largest errors are shown.", d.Network.Outputs(), len(shown)))
	}
	graph := func(values func(sample) []*big.Float, k int) (points []point) {
		for i, s := range samples {
			points = append(points, point{xs[i], pick(values(s), k)})
		}
		return points
	}

	top, bottom := newPanel("", name, "value"), newPanel("", name, "network − target")
	p.panels, top.x.bare = []*panel{top, bottom}, true
	if !d.Domain.Bounded() {
		bottom.x.remark = "  (part of an unbounded domain)"
	}
	bottom.level(new(big.Float), solid(grey, 0.5))
	for i, k := range shown {
		style, name := solid(outputColours[i], 1.5), "network"
		if d.Network.Outputs() > 1 {
			name = outputName(k)
		}
		p.explain(name, top.line(graph(func(s sample) []*big.Float { return s.first }, k), style))
		style.Width = 1.1
		bottom.line(graph(func(s sample) []*big.Float { return s.difference }, k), style)
	}
	for _, k := range shown {
		target := graph(func(s sample) []*big.Float { return s.second }, k)
		p.explain("target", top.line(target, dashed(ink)))
		if d.band != nil {
			d.drawBand(p, top, target)
		}
	}
	// A band far wider than the error would flatten it.
	if d.band != nil && (d.band.Cmp(times(number.Max(abs(bottom.y.lo), bottom.y.hi), 12)) <= 0 || bottom.y.length().Sign() == 0) {
		d.drawBand(p, bottom, []point{{xs[0], new(big.Float)}, {xs[len(xs)-1], new(big.Float)}})
	}
	for _, i := range marked {
		if s := samples[i]; s.difference != nil {
			k := worstOutputs(samples[i:i+1], len(s.difference))[0]
			p.explain(d.markName, bottom.dots([]point{{xs[i], s.difference[k]}}, pin(vermilion)))
			top.dots([]point{{xs[i], s.first[k]}}, pin(vermilion))
		}
	}
	top.x.span, bottom.x.span = spanOf(box[input]), spanOf(box[input])
	top.x.tight, bottom.x.tight = true, true
	return p
}

// drawBand shades what lies near a graph.
func (d *drawing) drawBand(p *Picture, on *panel, graph []point) {
	for _, run := range on.include(graph...) {
		edge := make([]point, 2*len(run))
		for i, at := range run {
			edge[i], edge[len(edge)-1-i] = point{at.x, sum(at.y, d.band)}, point{at.x, difference(at.y, d.band)}
		}
		p.explain("within "+d.bandName, on.area(edge, shade))
	}
}

// line samples in order along a side. It includes the marks, so that a narrow spike at a
// witness shows, and returns the indices of those that the side holds.
func (s sampler) line(input int, places []*big.Float) (xs []*big.Float, samples []sample, marked []int) {
	box := s.box
	side := spanOf(box[input])
	if box[input].IsFlat() || side.length().Sign() == 0 {
		unit := []*big.Float{new(big.Float)}
		return []*big.Float{side.lo}, s.run(1, 1, func(int) [][]*big.Float { return [][]*big.Float{unit} }), make([]int, len(places))
	}
	var marks [][]*big.Float
	for _, place := range places {
		if u := side.unit(place); toFloat(abs(u)) <= 1 {
			marks = append(marks, []*big.Float{u})
		}
	}
	samples = s.run(leastOnLine, mostOnLine, func(n int) [][]*big.Float {
		points := append(unevenly(n), marks...)
		slices.SortStableFunc(points, func(a, b []*big.Float) int { return a[0].Cmp(b[0]) })
		return points
	})
	for i, s := range samples {
		xs = append(xs, side.at(s.unit[0]))
		if slices.ContainsFunc(marks, func(mark []*big.Float) bool { return mark[0] == s.unit[0] }) {
			marked = append(marked, i)
		}
	}
	return xs, samples, marked
}

// cutOff ends an unbounded side a little beyond its finite end, the origin and the marks.
// It leaves out a mark so remote that all else would shrink to a point.
func cutOff(side expr.Side, marks []*big.Float) expr.Side {
	const remote = 30
	var features span
	for _, end := range []*expr.Const{side.Lo, side.Hi} {
		if end != nil {
			features.include(fromConst(*end))
		}
	}
	if side.Contains(expr.Const{}) {
		features.include(new(big.Float))
	}
	scale := number.Max(number.Max(abs(features.lo), abs(features.hi)), big.NewFloat(1))
	for _, mark := range marks {
		if abs(mark).Cmp(times(scale, remote)) <= 0 {
			features.include(mark)
		}
	}
	pad := number.Max(times(features.length(), 0.34), big.NewFloat(1))
	if features.length().Cmp(scale) < 0 {
		pad = times(scale, 4)
	}
	end := func(x *big.Float) *expr.Const {
		r, _ := new(big.Float).SetPrec(24).Set(x).Rat(nil)
		return new(expr.FromRat(r))
	}
	if side.Lo == nil {
		side.Lo = end(difference(features.lo, pad))
	}
	if side.Hi == nil {
		side.Hi = end(sum(features.hi, pad))
	}
	return side
}

// worstOutputs lists at most as many outputs as there are colours, the worst first.
func worstOutputs(samples []sample, outputs int) []int {
	order, worst := make([]int, outputs), make([]*big.Float, outputs)
	for k := range order {
		order[k], worst[k] = k, new(big.Float)
		for _, s := range samples {
			if s.difference != nil {
				worst[k] = number.Max(worst[k], abs(s.difference[k]))
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return worst[b].Cmp(worst[a]) })
	return order[:min(outputs, len(outputColours))]
}
