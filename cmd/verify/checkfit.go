package main

import (
	"fmt"
	"io"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
)

// fitAnswer is what both lemma15 and the check of its certificate say.
type fitAnswer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	enclosure
	Slope       string `json:"slope"`
	TargetSlope string `json:"target_slope"`
	Domain      string `json:"domain"`
	Width       int    `json:"width"`
	Depth       int    `json:"depth"`
	Eps         string `json:"eps,omitempty"`
}

func newFitAnswer(r *certificate.FitReport) *fitAnswer {
	return &fitAnswer{
		Verdict: r.Conclusion(), enclosure: distanceEnclosure(r.Lower, r.Upper, lemmas.Request{Eps: r.Eps}),
		Slope: r.Claim.Slope, TargetSlope: r.Claim.TargetSlope, Domain: r.Claim.Interval,
		Width: 1, Depth: r.Claim.Depth, Eps: oneLine(r.Claim.Eps),
	}
}

func (a *fitAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.claim())
	writeRow(w, "target", oneLine(fmt.Sprintf("LeakyReLU_%s on %s", a.TargetSlope, a.Domain)))
	writeRow(w, "networks", oneLine(fmt.Sprintf("width 1, depth %d, LeakyReLU_%s", a.Depth, a.Slope)))
	writeRow(w, "least", a.statement("distance"))
}
