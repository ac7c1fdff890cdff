package picture

import (
	"image"
	"image/color"
	"math"
	"math/big"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// panel is a pair of axes, which grow to hold whatever is added.
type panel struct {
	title string
	x, y  axis
	// toScale asks for one unit on both axes. If the shapes allow it, plot sets aspect.
	toScale bool
	aspect  vg.Length
	bar     *panel
	layers  []layer
}

// layer draws once the axes are known. The function it is given places a point on the canvas.
type layer func(c draw.Canvas, place func(point) vg.Point)

func newPanel(title, x, y string) *panel {
	return &panel{title: title, x: axis{name: x}, y: axis{name: y}}
}

// Plot implements plot.Plotter.
func (p *panel) Plot(c draw.Canvas, on *plot.Plot) {
	x, y := on.Transforms(&c)
	for _, l := range p.layers {
		l(c, func(at point) vg.Point { return vg.Point{X: x(p.x.place(at.x)), Y: y(p.y.place(at.y))} })
	}
}

func (p *panel) plot(size vg.Point) *plot.Plot {
	made := plot.New()
	made.BackgroundColor = nil
	p.x.configure(&made.X, size.X/40)
	p.y.configure(&made.Y, size.Y/28)
	if p.x.name == "" {
		made.HideX()
	}
	aspect := (made.X.Max - made.X.Min) / (made.Y.Max - made.Y.Min)
	if p.toScale && p.x.exponent == p.y.exponent && 0.4 < aspect && aspect < 3 {
		p.aspect = vg.Length(aspect)
	}
	made.Add(&plotter.Grid{Vertical: solid(faint, 0.5), Horizontal: solid(faint, 0.5)}, p)
	return made
}

// include makes room for the points, and splits them into runs at the gaps.
func (p *panel) include(points ...point) (runs [][]point) {
	start := 0
	for i := range len(points) + 1 {
		if i < len(points) && points[i].x != nil && points[i].y != nil {
			p.x.include(points[i].x)
			p.y.include(points[i].y)
			continue
		}
		if i > start {
			runs = append(runs, points[start:i])
		}
		start = i + 1
	}
	return runs
}

func (p *panel) add(points []point, drawRun func(c draw.Canvas, run []vg.Point)) {
	runs := p.include(points...)
	p.layers = append(p.layers, func(c draw.Canvas, place func(point) vg.Point) {
		for _, run := range runs {
			placed := make([]vg.Point, len(run))
			for i, at := range run {
				placed[i] = place(at)
			}
			drawRun(c, placed)
		}
	})
}

// line joins the points. One that stands alone becomes a dot.
func (p *panel) line(points []point, style draw.LineStyle) plot.Thumbnailer {
	p.add(points, func(c draw.Canvas, run []vg.Point) {
		if run = simplified(run); len(run) <= 2 && run[0] == run[len(run)-1] {
			c.DrawGlyphNoClip(dot(style.Color, 1.4*style.Width), run[0])
		} else {
			c.StrokeLines(style, run)
		}
	})
	return &plotter.Line{LineStyle: style}
}

// level is a line right across the panel.
func (p *panel) level(y *big.Float, style draw.LineStyle) plot.Thumbnailer {
	p.y.include(y)
	p.layers = append(p.layers, func(c draw.Canvas, place func(point) vg.Point) {
		height := place(point{p.x.lo, y}).Y
		c.StrokeLine2(style, c.Min.X, height, c.Max.X, height)
	})
	return &plotter.Line{LineStyle: style}
}

// area shades a polygon, beneath all that is there already.
func (p *panel) area(outline []point, fill color.Color) plot.Thumbnailer {
	above := p.layers
	p.layers = nil
	p.add(outline, func(c draw.Canvas, run []vg.Point) { c.FillPolygon(fill, simplified(run)) })
	p.layers = append(p.layers, above...)
	return &plotter.Polygon{Color: fill}
}

func (p *panel) dots(points []point, style draw.GlyphStyle) plot.Thumbnailer {
	p.add(points, func(c draw.Canvas, run []vg.Point) {
		for _, at := range run {
			c.DrawGlyphNoClip(style, at)
		}
	})
	return &plotter.Scatter{GlyphStyle: style}
}

// cloud draws thousands of dots as one image, which keeps an SVG small.
func (p *panel) cloud(points []point, colour func(i int) color.Color) {
	p.include(points...)
	radius := vg.Length(min(max(75/math.Sqrt(float64(len(points))), 0.8), 1.6))
	p.layers = append(p.layers, func(c draw.Canvas, place func(point) vg.Point) {
		size := c.Size()
		raster := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dotsPerInch), vgimg.UseBackgroundColor(color.Transparent))
		sheet := draw.New(raster)
		for i, at := range points {
			if at.x != nil && at.y != nil {
				sheet.DrawGlyph(dot(colour(i), radius), place(at).Sub(c.Min))
			}
		}
		c.DrawImage(c.Rectangle, raster.Image())
	})
}

func (p *panel) image(pixels image.Image, x, y span) {
	p.add([]point{{x.lo, y.lo}, {x.hi, y.hi}}, func(c draw.Canvas, corners []vg.Point) {
		if corners[0].X < corners[1].X && corners[0].Y < corners[1].Y {
			c.DrawImage(vg.Rectangle{Min: corners[0], Max: corners[1]}, pixels)
		}
	})
}

func outline(x, y span) []point {
	return []point{{x.lo, y.lo}, {x.hi, y.lo}, {x.hi, y.hi}, {x.lo, y.hi}, {x.lo, y.lo}}
}

// simplified drops the points that the eye would not miss, by Douglas and Peucker's rule.
func simplified(run []vg.Point) []vg.Point {
	const invisible = 0.03
	if len(run) <= 2 {
		return run
	}
	first, last := run[0], run[len(run)-1]
	chord, worst, distance := last.Sub(first), 0, vg.Length(invisible*invisible)
	for i, at := range run {
		off := at.Sub(first)
		if length := chord.Dot(chord); length > 0 {
			off = off.Sub(chord.Scale(min(max(off.Dot(chord)/length, 0), 1)))
		}
		if off.Dot(off) > distance {
			worst, distance = i, off.Dot(off)
		}
	}
	if worst == 0 {
		return []vg.Point{first, last}
	}
	head := simplified(run[:worst+1])
	return append(head[:len(head)-1:len(head)-1], simplified(run[worst:])...)
}

// column shades the panel's whole height over a span.
func (p *panel) column(x span, fill color.Color) {
	p.layers = append(p.layers, func(c draw.Canvas, place func(point) vg.Point) {
		left, right := place(point{x.lo, p.y.lo}).X, place(point{x.hi, p.y.lo}).X
		c.SetColor(fill)
		c.Fill(rectangle(max(left, c.Min.X), c.Min.Y, min(right, c.Max.X), c.Max.Y).Path())
	})
}
