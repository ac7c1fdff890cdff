package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

func plotFlag() cli.Flag {
	return &cli.StringFlag{Name: "plot", Usage: "draw the result in `FILE` (.svg or .png)"}
}

// plotFile is where --plot draws. Its methods do nothing if it is empty.
type plotFile string

// readPlot checks --plot before the work. The domain is that of the picture, or nil if any will do.
func readPlot(c *cli.Context, domain *expr.Domain) (plotFile, error) {
	path, err := parseOutput(c, "plot", picture.CheckPath)
	if err != nil || domain == nil {
		return plotFile(path), err
	}
	return plotFile(path), checkPlotDomain(c, domain)
}

func checkPlotDomain(c *cli.Context, domain *expr.Domain) error {
	_, err := parseFlag(c, "plot", func(path string) (string, error) { return path, picture.CheckDomain(domain) })
	return err
}

// skip says that the work ended without a network to draw.
func (f plotFile) skip(c *cli.Context) {
	if f != "" {
		fmt.Fprintf(c.App.ErrWriter, "verify: %s was not written, because there is no network to draw\n",
			printable(string(f)))
	}
}

func (f plotFile) comparison(ctx context.Context, c picture.Comparison, result *supnorm.Result, a *supAnswer) {
	c.Hurry = ctx.Done()
	draw := func() (*picture.Picture, error) { return picture.Error(c, result), nil }
	f.write(ctx, draw, a, a.statement("sup"), a.subject())
}

func (f plotFile) training(ctx context.Context, request train.Request, result *train.Result, a *trainAnswer) {
	draw := func() (*picture.Picture, error) {
		if a.searchedWidths {
			measure, limit := measuredBy(request)
			return picture.Sizes(result, measure, limit), nil
		}
		p := picture.Training(result, request.Goal)
		if request.Budget.HasClaim() {
			p.Notes = append(p.Notes, "The losses count each error as a share of the budget.")
		}
		return p, nil
	}
	f.write(ctx, draw, a, a.statement("sup error"), a.subject())
}

func (f plotFile) bestFit(ctx context.Context, request lemmas.Request, result *lemmas.Result, a *lemma15Answer) {
	draw := func() (*picture.Picture, error) { return picture.BestFit(request, result) }
	f.write(ctx, draw, a, a.statement("distance"),
		fmt.Sprintf("best fit with leakyrelu:%s at width 1, depth %d; target: leakyrelu:%s", a.Slope, a.Depth, a.TargetSlope))
}

func (f plotFile) crossing(ctx context.Context, c picture.Crossing, a answer, target string) {
	c.Hurry = ctx.Done()
	f.write(ctx, c.Draw, a, "target: "+target)
}

func (a *supAnswer) subject() string {
	return fmt.Sprintf("width %d, depth %d; target: %s", a.Width, a.Depth, a.Target)
}

// write draws the picture. No failure in that, a panic included, keeps the answer from being printed.
func (f plotFile) write(ctx context.Context, draw func() (*picture.Picture, error), a answer, notes ...string) {
	if f == "" {
		return
	}
	filesOf(ctx).writeAside(string(f), nil, func(path string) error {
		var p *picture.Picture
		err := parallel.Try(func() (err error) {
			p, err = draw()
			return err
		})
		if err != nil {
			return fmt.Errorf("cannot draw %s: %w", path, err)
		}
		caption(p, a, notes)
		return parallel.Try(func() error { return p.WriteFile(path) })
	})
}

// caption heads the picture with the answer's first line, which holds the verdict.
func caption(p *picture.Picture, a answer, notes []string) {
	var text strings.Builder
	a.writeText(&text)
	title, _, _ := strings.Cut(text.String(), "\n")
	typeset := strings.NewReplacer("<=", "≤", ">=", "≥", " - ", " − ", "[-", "[−", "-inf", "−∞", ",inf)", ",∞)", "]x[", "]×[").Replace
	notes[0] = typeset(notes[0])
	p.Title, p.Notes = typeset(title), append(notes, p.Notes...)
}
