package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/supnorm"
)

// crossingFile is the certificate of a target's crossing, and of a collision unless that is nil.
func crossingFile(q question, target, collision *counterexample.Obstruction) certificateFile {
	claim, proof := target.Certificate(q.target, q.domain, q.eps, collision)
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
	Eps       string          `json:"eps,omitempty"`
}

func newCrossingAnswer(r *certificate.CrossingReport) *crossingAnswer {
	a := &crossingAnswer{Verdict: r.Verdict, Margin: "0", Reason: string(r.Reason), Eps: r.Claim.Eps}
	if r.HasMargin {
		a.Crossing = newCrossingBoxes(r.Claim.Claim, r.Proof.Proof)
		a.describe(r.Claim.Claim)
	}
	if r.HasCollision {
		a.Collision = newCrossingBoxes(*r.Claim.Collision, *r.Proof.Collision)
	}
	return a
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
		fmt.Fprintln(w, marginHeadline(a.Verdict, crossing.Claim{Width: a.Width}.Maps(), a.Margin, a.Domain, a.Eps))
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
