package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/certificate"
)

const float32Claims = "Proofs and outer bounds cover float32; witnesses and inner bounds are for real arithmetic."

const cClaims = "Proofs and outer bounds cover the C code; witnesses and inner bounds are for real arithmetic."

// claimsAnswer is the answer of prove and range, and of check and merge on their certificates.
type claimsAnswer struct {
	*certificate.ClaimsReport
	// Method is set if a bound rests on the word of a file.
	Method      string `json:"method,omitempty"`
	Boxes       int64  `json:"boxes"`
	Certificate string `json:"certificate,omitempty"`
	Results     string `json:"results,omitempty"`
	Resumed     string `json:"resumed,omitempty"`
	Shard       string `json:"shard,omitempty"`
}

func (a *claimsAnswer) writeText(w io.Writer) {
	fmt.Fprintln(w, printable(fmt.Sprintf("%s: %s for %s", a.Verdict, a.subject(), a.box())))
	for _, premise := range a.Premises {
		writeRow(w, "given", premise)
	}
	shown := a.shownClaims()
	for _, claim := range shown {
		writeRow(w, string(claim.Verdict), claim.Claim)
		if len(claim.WitnessEnd) > 0 {
			writeRow(w, "", "fails between "+a.point(claim.Witness))
			writeRow(w, "", "and "+a.point(claim.WitnessEnd))
		} else if claim.Verdict == certificate.Refuted {
			writeRow(w, "", "fails at "+a.point(claim.Witness))
		}
		if e := claim.Excess; e != nil {
			writeRow(w, "", oneLine(e.Lower)+" <= greatest excess <= "+oneLine(e.Upper)+"; it fails if that is positive")
		}
		writeRow(w, "", string(claim.Reason))
	}
	if hidden := len(a.Claims) - len(shown); hidden > 0 {
		writeRow(w, "", "--json lists "+counted(hidden, "more case", "more cases"))
	}
	for _, of := range a.Ranges {
		writeRow(w, string(of.Verdict), "the range of "+of.Of)
		writeRow(w, "", a.end("min", of.Min))
		writeRow(w, "", a.end("max", of.Max))
		writeRow(w, "", string(of.Reason))
	}
	writeRow(w, "allowance", strings.Join(a.Allowances, ", "))
	writeRow(w, "shard", a.Shard)
	writeRow(w, "resumed", a.Resumed)
	writeRow(w, "results", a.Results)
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "method", a.Method)
	if a.Boxes > 0 {
		writeRow(w, "work", counted(a.Boxes, "box", "boxes"))
	}
	writeRow(w, "stopped", string(a.Reason))
	writeRow(w, "checked", a.Checked)
	if a.Arithmetic == certificate.C99 {
		fmt.Fprintln(w, cClaims)
	} else if a.Float32 {
		fmt.Fprintln(w, float32Claims)
	} else {
		fmt.Fprintln(w, realArithmetic)
	}
}

// shownClaims are, of a property, the first few cases that have its verdict.
func (a *claimsAnswer) shownClaims() []certificate.ClaimReport {
	if !a.Property {
		return a.Claims
	}
	shown := slices.DeleteFunc(slices.Clone(a.Claims), func(c certificate.ClaimReport) bool { return c.Verdict != a.Verdict })
	return shown[:min(len(shown), readableCount)]
}

func (a *claimsAnswer) subject() string {
	if a.Property {
		answers := map[certificate.Verdict]string{certificate.Proved: " (unsat)", certificate.Refuted: " (sat)"}
		return "the property" + answers[a.Verdict]
	}
	var parts []string
	if len(a.Claims) > 0 {
		parts = append(parts, counted(len(a.Claims), "claim", "claims"))
	}
	if len(a.Ranges) > 0 {
		parts = append(parts, counted(len(a.Ranges), "range", "ranges"))
	}
	return strings.Join(parts, " and ")
}

// box names each side, and a run of equal ones together.
func (a *claimsAnswer) box() string {
	var parts []string
	var last int
	for first := 0; first < len(a.Inputs); first = last + 1 {
		for last = first; last+1 < len(a.Inputs) && a.Domain[last+1] == a.Domain[first]; {
			last++
		}
		names := a.Inputs[first : last+1]
		if len(names) > readableCount {
			names = []string{names[0], "...", names[len(names)-1]}
		}
		parts = append(parts, strings.Join(names, ", ")+" in "+a.Domain[first])
	}
	if a.Property && len(parts) > 2*readableCount {
		parts = append(parts[:readableCount], "... (--json has every side)")
	}
	return strings.Join(parts, "; ")
}

func (a *claimsAnswer) end(name string, e certificate.EndAnswer) string {
	text := oneLine(e.Lower) + " <= " + name + " <= " + oneLine(e.Upper)
	if e.Lower == e.Upper {
		text = name + " = " + oneLine(e.Lower) + " exactly"
	}
	if len(e.Witness) > 0 {
		text += ", near " + a.point(e.Witness)
	}
	return text
}

func (a *claimsAnswer) point(coordinates []string) string { return namedPoint(a.Inputs, coordinates) }

func namedPoint(names, coordinates []string) string {
	shown, remark := readablePoint(coordinates)
	for i := range min(len(coordinates), readableCount) {
		shown[i] = names[i] + " = " + oneLine(shown[i])
	}
	return strings.Join(shown, ", ") + remark
}
