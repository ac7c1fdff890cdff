package picture

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	border     vg.Length = 8
	gutter     vg.Length = 12
	lineHeight           = 1.4
	titleRoom  vg.Length = 18
	barWidth   vg.Length = 10
	barRoom    vg.Length = 76 // a colour bar with its ticks and label
)

// entry is a line of the legend.
type entry struct {
	name      string
	thumbnail plot.Thumbnailer
}

// explain adds to the legend, unless the name is there already.
func (p *Picture) explain(name string, thumbnail plot.Thumbnailer) {
	if !slices.ContainsFunc(p.legend, func(e entry) bool { return e.name == name }) {
		p.legend = append(p.legend, entry{name, thumbnail})
	}
}

func (p *Picture) size() (width, height vg.Length) {
	_, height = p.heading()
	return p.Width, height + p.Height + 2*border
}

// caption is a piece of the heading, placed from its top left corner.
type caption struct {
	entry
	style       text.Style
	right, down vg.Length
}

const swatch, afterSwatch vg.Length = 16, 4

func (p *Picture) heading() (captions []caption, height vg.Length) {
	width := p.Width - 2*border
	for i, paragraph := range append([]string{p.Title}, p.Notes...) {
		style := lettering(labelSize, grey)
		if i == 0 {
			style = lettering(titleSize, ink)
		}
		for _, line := range wrap(paragraph, style, width) {
			captions = append(captions, caption{entry{name: line}, style, 0, height})
			height += lineHeight * style.Font.Size
		}
	}
	if height > 0 {
		height += 5
	}
	style, right := lettering(labelSize, ink), vg.Length(0)
	for _, e := range p.legend {
		needed := swatch + afterSwatch + style.Width(e.name)
		if right > 0 && right+needed > width {
			right, height = 0, height+lineHeight*labelSize
		}
		captions = append(captions, caption{e, style, right, height})
		right += needed + gutter
	}
	if right > 0 {
		height += lineHeight*labelSize + 6
	}
	return captions, height
}

func (p *Picture) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, border, -border, border, -border)
	captions, height := p.heading()
	for _, one := range captions {
		at := vg.Point{X: c.Min.X + one.right, Y: c.Max.Y - one.down}
		if one.thumbnail != nil {
			one.thumbnail.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(at.X, at.Y-10, at.X+swatch, at.Y-2)})
			at.X += swatch + afterSwatch
		}
		c.FillText(one.style, at, one.name)
	}
	p.drawPanels(draw.Crop(c, 0, 0, 0, -height))
}

func rectangle(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

// drawPanels gives every panel the same side margins, so that stacked axes line up.
func (p *Picture) drawPanels(c draw.Canvas) {
	plots, cells := make([]*plot.Plot, len(p.panels)), p.cells(c)
	var left, right vg.Length
	for i, one := range p.panels {
		plots[i] = one.plot(cells[i].Size())
		data := plots[i].DataCanvas(cells[i])
		left, right = max(left, data.Min.X-cells[i].Min.X), max(right, cells[i].Max.X-data.Max.X)
	}
	for i, one := range p.panels {
		data := plots[i].DataCanvas(cells[i]).Rectangle
		data.Min.X, data.Max.X = cells[i].Min.X+left, cells[i].Max.X-right
		if one.title != "" {
			data.Max.Y = cells[i].Max.Y - titleRoom
		}
		if one.bar != nil {
			data.Max.X -= barRoom
		}
		data = withAspect(data, one.aspect)
		drawAround(plots[i], c, data)
		title := lettering(labelSize, ink)
		title.XAlign, title.YAlign = draw.XCenter, draw.YBottom
		c.FillText(title, vg.Point{X: (data.Min.X + data.Max.X) / 2, Y: data.Max.Y + 3}, one.title)
		if one.bar != nil {
			bar := rectangle(data.Max.X+barRoom-barWidth, data.Min.Y, data.Max.X+barRoom, data.Max.Y)
			drawAround(one.bar.plot(bar.Size()), c, bar)
		}
	}
}

// cells divides the canvas. The first of stacked panels gets more room.
func (p *Picture) cells(c draw.Canvas) (cells []draw.Canvas) {
	if p.stacked {
		height := c.Size().Y
		return []draw.Canvas{draw.Crop(c, 0, 0, 0.44*height+gutter/2, 0), draw.Crop(c, 0, 0, 0, -0.56*height)}
	}
	tiles := draw.Tiles{Cols: len(p.panels), Rows: 1, PadX: gutter}
	for i := range p.panels {
		cells = append(cells, tiles.At(c, i, 0))
	}
	return cells
}

// withAspect returns the largest centred part of r whose width over height is aspect, or r for 0.
func withAspect(r vg.Rectangle, aspect vg.Length) vg.Rectangle {
	if aspect == 0 {
		return r
	}
	size := r.Size()
	spare := vg.Point{X: max(size.X-size.Y*aspect, 0), Y: max(size.Y-size.X/aspect, 0)}.Scale(0.5)
	return vg.Rectangle{Min: r.Min.Add(spare), Max: r.Max.Sub(spare)}
}

// drawAround draws a plot with its data in the rectangle, and its axes outside.
func drawAround(p *plot.Plot, c draw.Canvas, data vg.Rectangle) {
	// The margins depend a little on the size, since labels may overhang.
	for range 3 {
		got := p.DataCanvas(c)
		c.Min, c.Max = c.Min.Add(data.Min.Sub(got.Min)), c.Max.Add(data.Max.Sub(got.Max))
	}
	p.Draw(c)
}
