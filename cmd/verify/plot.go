package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/picture"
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
	return parseFlag(c, "plot", func(path string) (plotFile, error) {
		others := c.Args().Slice()
		for _, flag := range []string{"against", "net", "out", "certificate", "resume"} {
			others = append(others, c.String(flag))
		}
		if err := checkOwnFile(path, others); err != nil {
			return "", err
		}
		if err := picture.CheckPath(path); err != nil || domain == nil {
			return plotFile(path), err
		}
		return plotFile(path), picture.CheckDomain(domain)
	})
}

// skip says that the work ended without a network to draw.
func (f plotFile) skip(c *cli.Context) {
	if f != "" {
		fmt.Fprintf(c.App.ErrWriter, "verify: %s was not written, because there is no network to draw\n", f)
	}
}

func (f plotFile) comparison(c picture.Comparison, result *supnorm.Result, a *supAnswer) error {
	if f == "" {
		return nil
	}
	return f.write(picture.Error(c, result), a, a.statement("sup"), a.subject())
}

func (f plotFile) training(request train.Request, result *train.Result, a *trainAnswer) error {
	if f == "" {
		return nil
	}
	return f.write(picture.Training(result, request.Goal), a, a.statement("sup error"), a.subject())
}

func (f plotFile) bestFit(request lemmas.Request, result *lemmas.Result, a *lemma15Answer) error {
	if f == "" {
		return nil
	}
	p, err := picture.BestFit(request, result)
	if err != nil {
		return err
	}
	return f.write(p, a, a.statement("distance"),
		fmt.Sprintf("best fit with leakyrelu:%s at width 1, depth %d; target: leakyrelu:%s", a.Slope, a.Depth, a.TargetSlope))
}

func (f plotFile) crossing(c picture.Crossing, a answer, target string) error {
	if f == "" {
		return nil
	}
	p, err := c.Draw()
	if err != nil {
		return err
	}
	return f.write(p, a, "target: "+target)
}

func (a *supAnswer) subject() string {
	return fmt.Sprintf("width %d, depth %d; target: %s", a.Width, a.Depth, a.Target)
}

// write heads the picture with the answer's first line, which holds the verdict.
func (f plotFile) write(p *picture.Picture, a answer, notes ...string) error {
	var text strings.Builder
	a.writeText(&text)
	title, _, _ := strings.Cut(text.String(), "\n")
	typeset := strings.NewReplacer("<=", "≤", ">=", "≥", " - ", " − ", "[-", "[−", "-inf", "−∞", ",inf)", ",∞)", "]x[", "]×[").Replace
	notes[0] = typeset(notes[0])
	p.Title, p.Notes = typeset(title), append(notes, p.Notes...)
	return p.WriteFile(string(f))
}
