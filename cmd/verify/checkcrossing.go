package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/supnorm"
)

// noCrossing is the method in the certificate of a lemma11 that found no margin.
const noCrossing crossing.Method = "none"

// writeCertificate covers the target's margin, and not a network's collision.
func (a *lemma11Answer) writeCertificate(path string) error {
	claim, proof := a.obstruction.Claim, a.obstruction.Proof
	if a.Crossing == nil {
		claim, proof = crossing.Claim{Target: a.Target, Domain: a.Domain, Margin: "0"}, crossing.Proof{Method: noCrossing}
	}
	return certificate.WriteFile(path, certificate.KindCrossing, claim, proof)
}

type crossingAnswer struct {
	Verdict  supnorm.Verdict `json:"verdict"`
	Margin   string          `json:"margin"`
	Target   string          `json:"target"`
	Domain   string          `json:"domain"`
	Crossing *crossingBoxes  `json:"crossing"`
}

func checkCrossing(c *cli.Context, file *certificate.File) (answer, status, error) {
	var claim crossing.Claim
	var proof crossing.Proof
	if err := file.Decode(&claim, &proof); err != nil {
		return nil, 0, err
	}
	if proof.Method == noCrossing && claim.Margin == "0" {
		return &verdictOnly{supnorm.Undecided, "the certificate claims no margin"}, statusUndecided, nil
	}
	if err := crossing.Check(c.Context, claim, proof); err != nil {
		return unproved(c, err)
	}
	a := &crossingAnswer{
		Verdict: supnorm.Proved, Margin: oneLine(claim.Margin), Target: oneLine(claim.Target), Domain: oneLine(claim.Domain),
		Crossing: &crossingBoxes{claim.First, claim.Second, proof.Method, proof.Winding},
	}
	if p := claim.Product; p != nil {
		var vertices []string
		for _, v := range p.Polygon {
			vertices = append(vertices, fmt.Sprintf("(%s,%s) at %s", v[1], v[2], v[0]))
		}
		a.Target = oneLine(fmt.Sprintf("the first %d outputs of a polygon in each input: %s", p.Outputs, strings.Join(vertices, ", ")))
		a.Domain = oneLine(power(describeBox(crossing.Box{{p.Polygon[0][0], p.Polygon[len(p.Polygon)-1][0]}}), p.Inputs))
	} else if claim.Target == "" {
		a.Target = "the certificate's network"
	}
	return a, statusOK, nil
}

func (a *crossingAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: no injective map is closer than %s to the target on %s\n", a.Verdict, a.Margin, a.Domain)
	writeRow(w, "target", a.Target)
	writeRow(w, "margin", a.Margin+" in the sup norm: any closer map f has f(s) = f(t) for some")
	a.Crossing.write(w)
}
