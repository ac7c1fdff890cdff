// Package report writes the claims of the two papers, and the first one's figures, as a page
// that needs no other file and runs no script.
package report

import (
	"bytes"
	"context"
	_ "embed" // for the page and its style
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/paper"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Style     template.CSS
	Total     int
	Unmatched []paper.Claim
	Tally     []tally
	Papers    []section
	Figures   []figure
}

// tally lists the claims that have one status.
type tally struct {
	Status  paper.Status
	Meaning string
	Claims  []paper.Claim
}

type section struct {
	Source        paper.Source
	Anchor, Title string
	Claims        []paper.Claim
}

// Render computes the figures and lays out the page. A figure that cannot be
// finished, as when ctx ends, is replaced by the reason.
func Render(ctx context.Context, claims []paper.Claim) ([]byte, error) {
	return layOut(claims, drawFigures(ctx))
}

func layOut(claims []paper.Claim, figures []figure) ([]byte, error) {
	layout, err := template.New("page").Funcs(template.FuncMap{"class": class}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	having := func(keep func(paper.Claim) bool) []paper.Claim {
		return slices.DeleteFunc(slices.Clone(claims), func(c paper.Claim) bool { return !keep(c) })
	}
	p := page{
		Style: template.CSS(pageStyle), Total: len(claims), Figures: figures,
		Unmatched: having(func(c paper.Claim) bool { return !c.Matched }),
	}
	for _, t := range []tally{
		{Status: paper.Different, Meaning: "A check gave another result than the recorded one."},
		{Status: paper.Undecided, Meaning: "The run ended before the checks did."},
		{Status: paper.Proved, Meaning: "Follows from the checks, with any written steps that the entry names."},
		{Status: paper.OnInstances, Meaning: "A general claim, of which the checks prove some cases."},
		{Status: paper.Repaired, Meaning: "The claim or its proof has a slip; the mended form is checked."},
		{Status: paper.False, Meaning: "There is a witness against it."},
		{Status: paper.Experiment, Meaning: "Reports training runs, which prove nothing general."},
		{Status: paper.Cited, Meaning: "Beyond the reach of the checks."},
	} {
		if t.Claims = having(func(c paper.Claim) bool { return c.Status == t.Status }); len(t.Claims) > 0 {
			p.Tally = append(p.Tally, t)
		}
	}
	for _, s := range []section{
		{Source: paper.YZZ, Anchor: "yzz", Title: "Minimum Width of Deep Narrow Networks for Universal Approximation"},
		{Source: paper.Hwang, Anchor: "hwang", Title: "Minimum Width for Deep, Narrow MLP: A Diffeomorphism and the Whitney Embedding Theorem Approach"},
	} {
		if s.Claims = having(func(c paper.Claim) bool { return c.Source == s.Source }); len(s.Claims) > 0 {
			p.Papers = append(p.Papers, s)
		}
	}
	var document bytes.Buffer
	if err := layout.Execute(&document, p); err != nil {
		return nil, fmt.Errorf("cannot lay out the page: %w", err)
	}
	return document.Bytes(), nil
}

// Outranks reports whether an earlier page has every one of the claims of a later one, and fewer
// undecided claims and missing figures. A page that shows a claim to differ is never outranked.
func Outranks(earlier, later []byte, claims []paper.Claim) bool {
	for _, claim := range claims {
		if claim.Status == paper.Different || !bytes.Contains(earlier, fmt.Appendf(nil, `id="%s"`, claim.ID)) {
			return false
		}
	}
	gaps := func(page []byte) int {
		return bytes.Count(page, []byte(notDrawn)) + bytes.Count(page, []byte(class(paper.Undecided)+`"`))
	}
	return gaps(earlier) < gaps(later)
}

// class is the first word of a status, which the style sheet colours.
func class(status paper.Status) string {
	word, _, _ := strings.Cut(string(status), " ")
	return strings.TrimSuffix(word, ",")
}
