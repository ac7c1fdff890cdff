package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
)

// fitClaim is the claim in a certificate of lemma15, with the question that it answers.
type fitClaim struct {
	fit.Claim
	Eps string `json:"eps,omitempty"`
}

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

func checkFit(c *cli.Context, file *certificate.File, named namedNetworks) (answer, status, error) {
	var claim fitClaim
	var proof fit.Proof
	var request lemmas.Request
	err := cmp.Or(file.Decode(&claim, &proof), named.confirm(nil, nil))
	if err != nil {
		return nil, 0, err
	}
	if claim.Eps != "" {
		if request.Eps, err = parseEps(claim.Eps); err != nil {
			return nil, 0, fmt.Errorf("the claim's eps: %w", err)
		}
	}
	if err := fit.Check(c.Context, claim.Claim, proof); err != nil {
		return unproved(c, err)
	}
	// The check has read both, so only an infinite bound fails to parse.
	bound := func(text string) *fit.Surd {
		if x, err := fit.ParseSurd(text); err == nil {
			return &x
		}
		return nil
	}
	lower, upper := bound(claim.Lower), bound(claim.Upper)
	a := &fitAnswer{
		Verdict: lemmas.Verdict(lower, upper, request.Eps), enclosure: distanceEnclosure(lower, upper, request),
		Slope: claim.Slope, TargetSlope: claim.TargetSlope, Domain: claim.Interval, Width: 1, Depth: claim.Depth, Eps: oneLine(claim.Eps),
	}
	return a, statusOf(a.Verdict), nil
}

func (a *fitAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.claim())
	writeRow(w, "target", oneLine(fmt.Sprintf("LeakyReLU_%s on %s", a.TargetSlope, a.Domain)))
	writeRow(w, "networks", oneLine(fmt.Sprintf("width 1, depth %d, LeakyReLU_%s", a.Depth, a.Slope)))
	writeRow(w, "least", a.statement("distance"))
}
