package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// noCrossing is the method for a map in which no crossing was found.
const noCrossing crossing.Method = "none"

// crossingClaim is the claim in a certificate of lemma11: the target's margin, and perhaps that
// of a network, which then sends two inputs to one point.
type crossingClaim struct {
	crossing.Claim
	marginQuestion
	Collision *crossing.Claim `json:"collision,omitzero"`
}

type crossingProof struct {
	crossing.Proof
	Collision *crossing.Proof `json:"collision,omitzero"`
}

// crossingFile is the certificate of a target's crossing, and of a collision unless that is nil.
func crossingFile(q question, target, collision *counterexample.Obstruction) certificateFile {
	parts := func(o *counterexample.Obstruction, target string) (crossing.Claim, crossing.Proof) {
		if o.Margin == nil {
			claim := crossing.Claim{Target: target, Domain: q.domain, Width: o.Claim.Width, Margin: "0"}
			return claim, crossing.Proof{Method: noCrossing}
		}
		return o.Claim, o.Proof
	}
	var claim crossingClaim
	var proof crossingProof
	claim.Claim, proof.Proof = parts(target, q.target)
	if q.eps != nil {
		claim.Eps = number.FormatDecimal(q.eps)
	}
	if collision != nil {
		ownClaim, ownProof := parts(collision, "")
		claim.Collision, proof.Collision = &ownClaim, &ownProof
	}
	return certificateFile{kind: certificate.KindCrossing, claim: claim, proof: proof}
}

// crossingAnswer has the parts that were proved. The verdict is undecided if one is lacking.
type crossingAnswer struct {
	Verdict   supnorm.Verdict `json:"verdict"`
	Margin    string          `json:"margin"`
	Target    string          `json:"target,omitempty"`
	Domain    string          `json:"domain,omitempty"`
	Width     int             `json:"width,omitzero"`
	Crossing  *crossingBoxes  `json:"crossing,omitempty"`
	Collision *crossingBoxes  `json:"collision,omitempty"`
	Reason    string          `json:"reason,omitempty"`
	marginQuestion
}

func checkCrossing(c *cli.Context, file *certificate.File, named namedNetworks) (answer, status, error) {
	var claim crossingClaim
	var proof crossingProof
	if err := file.Decode(&claim, &proof); err != nil {
		return nil, 0, err
	}
	// Both the margin and the collision may be about a network, and --net speaks of each.
	if err := named.confirm(cmp.Or(claim.Collision, &claim.Claim).Network, nil); err != nil {
		return nil, 0, err
	}
	if len(claim.Network) > 0 {
		if err := named.confirm(claim.Network, nil); err != nil {
			return nil, 0, err
		}
	}
	a := &crossingAnswer{Verdict: supnorm.Undecided, Margin: "0", marginQuestion: claim.marginQuestion}
	var err error
	if a.Crossing, err = proveCrossing(c, &claim.Claim, &proof.Proof); err != nil {
		return unproved(c, err)
	}
	if claim.Collision != nil {
		if a.Collision, err = proveCrossing(c, claim.Collision, cmp.Or(proof.Collision, new(crossing.Proof))); err != nil {
			return unproved(c, fmt.Errorf("the collision: %w", err))
		}
		if a.Collision == nil {
			a.Reason = "the certificate claims no collision"
		} else if len(claim.Collision.Network) == 0 {
			return nil, 0, &certificate.InvalidError{Reason: "the collision is not that of a network"}
		}
	}
	if a.Crossing == nil {
		a.Reason = "the certificate claims no margin"
	} else {
		a.describe(claim.Claim)
	}
	if a.Reason == "" {
		a.Verdict, err = a.verdict(claim.Margin)
	}
	return a, statusOf(a.Verdict), err
}

// proveCrossing returns nil boxes for a claim of nothing.
func proveCrossing(c *cli.Context, claim *crossing.Claim, proof *crossing.Proof) (*crossingBoxes, error) {
	if proof.Method == noCrossing && claim.Margin == "0" {
		return nil, nil
	}
	return newCrossingBoxes(*claim, *proof), crossing.Check(c.Context, *claim, *proof)
}

func (a *crossingAnswer) describe(claim crossing.Claim) {
	a.Margin, a.Domain, a.Width = oneLine(claim.Margin), oneLine(claim.Domain), claim.Width
	a.Target = cmp.Or(oneLine(claim.Target), "the network of the margin's own claim")
	if p := claim.Product; p != nil {
		var vertices []string
		for _, v := range p.Polygon {
			vertices = append(vertices, fmt.Sprintf("(%s,%s) at %s", v[1], v[2], v[0]))
		}
		a.Target = oneLine(fmt.Sprintf("the first %d outputs of a polygon in each input: %s", p.Outputs, strings.Join(vertices, ", ")))
		a.Domain = oneLine(power(describeBox(crossing.Box{{p.Polygon[0][0], p.Polygon[len(p.Polygon)-1][0]}}), p.Inputs))
	}
}

func (a *crossingAnswer) writeText(w io.Writer) {
	if a.Reason == "" {
		fmt.Fprintln(w, a.headline(a.Verdict, crossing.Claim{Width: a.Width}.Maps(), a.Margin, a.Domain))
	} else {
		fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.Reason)
		writeRow(w, "domain", a.Domain)
	}
	writeRow(w, "target", a.Target)
	if a.Width > 0 {
		a.Crossing.writePlane(w, a.Margin)
	} else if a.Crossing != nil {
		writeRow(w, "margin", a.Margin+" in the sup norm: any closer continuous map f has f(s) = f(t) for some")
		a.Crossing.write(w)
	}
	if a.Collision != nil {
		writeRow(w, "collision", "the certificate's network has network(s) = network(t) for some")
		a.Collision.write(w)
	}
}
