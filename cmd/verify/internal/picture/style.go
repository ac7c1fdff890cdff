package picture

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The hues are Okabe and Ito's, which colour-blind readers can tell apart.
var (
	blue      = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	orange    = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	green     = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	purple    = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}
	vermilion = color.NRGBA{0xd5, 0x3e, 0x00, 0xff}
	ink       = color.NRGBA{0x1c, 0x1f, 0x24, 0xff}
	grey      = color.NRGBA{0x6b, 0x72, 0x7c, 0xff}
	shade     = color.NRGBA{0xe0, 0xe6, 0xed, 0xff}
	faint     = color.NRGBA{0xe9, 0xeb, 0xee, 0xff}

	outputColours = [...]color.NRGBA{blue, green, orange, purple}
)

const (
	titleSize vg.Length = 11.5
	labelSize vg.Length = 9.5
	tickSize  vg.Length = 8.5
)

func pale(c color.NRGBA) color.NRGBA {
	c.A = 0x30
	return c
}

func solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func dashed(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 0.9, Dashes: []vg.Length{4, 2.5}}
}

func dot(c color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}
}

// pin is a dot with a white rim, which shows on any ground.
func pin(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 3.2, Shape: rimmed{}}
}

type rimmed struct{}

func (rimmed) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(dot(color.White, style.Radius+1), at)
	c.DrawGlyphNoClip(dot(style.Color, style.Radius), at)
}

// lettering uses the plain handler, to which no character is markup.
func lettering(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler, YAlign: draw.YTop,
	}
}

// wrap breaks a text into at most three lines of that width. It drops what cannot be printed,
// some of which XML forbids.
func wrap(s string, style text.Style, width vg.Length) (lines []string) {
	const mostLines = 3
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	for rest := []rune(strings.Join(words, " ")); len(rest) > 0 && len(lines) < mostLines; {
		end, space := 1, 0
		for ; end < len(rest) && style.Width(string(rest[:end+1])+"…") <= width; end++ {
			if rest[end] == ' ' {
				space = end
			}
		}
		ending := ""
		switch {
		case end < len(rest) && len(lines) == mostLines-1:
			ending = "…"
		case end < len(rest) && space > end/2:
			end = space
		}
		lines, rest = append(lines, strings.TrimSpace(string(rest[:end]))+ending), rest[end:]
	}
	return lines
}
