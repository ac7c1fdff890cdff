// Package picture draws results with gonum/plot, as SVG or PNG.
//
// A picture is made of samples and proves nothing. Numbers stay big floats until they meet an
// axis, so a domain or an error far outside the range of float64 is drawn like any other.
package picture

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/minwidth/minwidth/internal/atomicfile"
)

const dotsPerInch = 192

// Picture is a heading, a legend and some panels.
type Picture struct {
	// Title and Notes are plain text, which is wrapped, and cut short if it is very long.
	Title string
	Notes []string
	// Width and Height are in points. Height is that of the panels alone.
	Width, Height vg.Length

	legend []entry
	panels []*panel
	// stacked panels lie one above the other, and the rest side by side.
	stacked bool
}

// CheckPath returns an error unless the path's extension names a format.
func CheckPath(path string) error {
	if !is(path, ".svg") && !is(path, ".png") {
		return fmt.Errorf("%s: the extension chooses the format; end the name with .svg or .png", path)
	}
	return nil
}

func is(path, extension string) bool { return strings.EqualFold(filepath.Ext(path), extension) }

// WriteFile writes the picture whole or not at all, to a path that CheckPath accepts.
func (p *Picture) WriteFile(path string) error {
	if is(path, ".svg") {
		return atomicfile.Write(path, []byte(p.SVG()))
	}
	canvas := vgimg.NewWith(vgimg.UseWH(p.size()), vgimg.UseDPI(dotsPerInch))
	p.draw(draw.New(canvas))
	var data bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(&data); err != nil {
		return fmt.Errorf("cannot encode %s: %w", path, err)
	}
	return atomicfile.Write(path, data.Bytes())
}

// SVG returns the picture as a document that refers to no other file.
func (p *Picture) SVG() string {
	canvas := vgsvg.New(p.size())
	p.draw(draw.New(canvas))
	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // a Builder takes everything
	// vgsvg names one font, calls its PNG images JPEG and will not stretch them. Each pattern has
	// a character that is escaped in text.
	return strings.NewReplacer(
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
		`<g transform="scale(1, -1) `, `<g stroke-linejoin="round" transform="scale(1, -1) `,
	).Replace(document.String())
}

// Split returns each panel as a picture of its own, for a page that arranges them itself.
// None has a heading or a legend.
func (p *Picture) Split(width, height vg.Length) (parts []*Picture) {
	for _, one := range p.panels {
		parts = append(parts, &Picture{Width: width, Height: height, panels: []*panel{one}})
	}
	return parts
}
