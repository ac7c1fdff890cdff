package report

import (
	"context"
	"fmt"
	"html/template"
	"strings"

	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/internal/parallel"
)

// figure is made of small pictures, which the page sets side by side or one above the other.
type figure struct {
	Number   int
	Parts    []part
	Caption  string
	Commands []string
}

type part struct {
	Description string
	Width       int
	SVG         template.HTML
}

// notDrawn opens the caption of a figure that is missing.
const notDrawn = "Not drawn:"

// partWidth, in points, gives lettering of a readable size on a phone and in a row of three.
const partWidth = 260

func (f *figure) add(description string, p *picture.Picture) {
	document := p.SVG()
	// The picture has escaped its own text.
	f.Parts = append(f.Parts, part{description, int(p.Width), template.HTML(document[strings.Index(document, "<svg"):])})
}

func drawFigures(ctx context.Context) []figure {
	makers := []func(context.Context, *figure) error{selfIntersection, leakyLayers, eluLayers, widthFour, lossByDepth, widthThree}
	figures := make([]figure, len(makers))
	parallel.Threads(len(makers), func(i int) {
		if err := makers[i](ctx, &figures[i]); err != nil {
			figures[i] = figure{Caption: fmt.Sprintf("%s %v.", notDrawn, err)}
		}
		figures[i].Number = i + 1
	})
	return figures
}
