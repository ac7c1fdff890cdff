package main

import (
	"fmt"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/supnorm"
)

// skip says that the work ended with nothing to certify, lest an older file pass for the proof.
func (r *recorder) skip(c *cli.Context) {
	if r.recording != nil {
		fmt.Fprintf(c.App.ErrWriter, "verify: %s was not written, because nothing was proved\n", printable(r.path))
	}
}

// certifyConversion returns nil unless a certificate is asked for.
func (r *recorder) certifyConversion(made *convert.Result, eps *big.Rat) (*certificate.Sup, error) {
	if r.recording == nil {
		return nil, nil
	}
	c := made.Claim
	claim, err := (&certificate.Statement{
		Problem: certificate.Problem{Network: c.New, Domain: c.Domain}, Against: c.Old,
		Finding: certificate.Finding{Eps: eps, Lower: c.Lower, Upper: c.Upper, Witness: c.Witness},
	}).AsClaim()
	return &certificate.Sup{Claim: claim, Proof: certificate.Proof{Method: certificate.Composed, Layout: &made.Proof}}, err
}

// finishApproximation certifies the network that was delivered, or else the margin that rules
// out every network. A nearest miss proves nothing about the request.
func (r *recorder) finishApproximation(c *cli.Context, q question, result *approximate.Result, delivered *supnorm.Result, a *supAnswer) {
	switch {
	case r.recording == nil:
	case a.Verdict == supnorm.Proved:
		r.finish(c.Context, delivered, a)
	case a.Verdict != supnorm.Refuted:
		r.skip(c)
	case result.Crossing != nil:
		a.Certificate = crossingFile(q, result.Crossing, nil).write(c.Context, r.path)
	default:
		claim := certificate.TurnClaim{Target: q.target, Domain: q.domain, Margin: a.Lower, Eps: a.Eps}
		a.Certificate = certificateFile{kind: certificate.KindTurn, claim: claim, proof: result.Turn}.write(c.Context, r.path)
	}
}
