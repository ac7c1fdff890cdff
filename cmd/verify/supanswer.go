package main

import (
	"fmt"
	"io"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// supAnswer is the answer of every command that encloses sup |network - target|.
type supAnswer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	enclosure
	Allowance    string                 `json:"allowance,omitempty"`
	Arithmetic   certificate.Arithmetic `json:"arithmetic,omitempty"` // of the allowance
	Witness      []string               `json:"witness"`
	WitnessEnd   []string               `json:"witness_end,omitempty"` // the witness is between the two
	Width        int                    `json:"width"`
	Depth        int                    `json:"depth"`
	Target       string                 `json:"target"`
	Domain       string                 `json:"domain"`
	Eps          string                 `json:"eps,omitempty"`
	Tol          string                 `json:"tol,omitempty"` // only where a file chose it
	Construction string                 `json:"construction,omitempty"`
	Method       string                 `json:"method"`
	Boxes        int64                  `json:"boxes"`
	Reason       string                 `json:"reason,omitempty"`
	Checked      string                 `json:"checked,omitempty"`
	Out          string                 `json:"out,omitempty"`
	Certificate  string                 `json:"certificate,omitempty"`
	Resumed      string                 `json:"resumed,omitempty"`
	Shard        string                 `json:"shard,omitempty"`
}

// question is what was asked, in the words that the answer repeats.
type question struct {
	target, domain string
	eps, tol       *big.Rat // either may be nil
}

func newSupAnswer(q question, net graph.Function, result *supnorm.Result) *supAnswer {
	a := &supAnswer{
		Verdict:    result.Verdict,
		enclosure:  supEnclosure(result, q.eps, q.tol),
		Witness:    texts(result.Witness),
		Width:      net.Width(),
		Depth:      net.Depth(),
		Target:     oneLine(q.target),
		Domain:     q.domain,
		Method:     result.Method,
		Boxes:      result.Boxes,
		Reason:     string(result.Reason),
		WitnessEnd: texts(result.WitnessEnd),
	}
	a.showAllowance(result, q.eps, q.tol)
	if q.eps != nil {
		a.Eps = number.FormatDecimal(q.eps)
	}
	return a
}

func (a *supAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s on %s\n", a.Verdict, a.claim(), a.Domain)
	writeRow(w, "error", a.statement("sup"))
	writeRow(w, "tolerance", a.Tol)
	writeRow(w, "allowance", a.Allowance)
	writeRow(w, "witness", a.witness())
	writeRow(w, "target", a.Target)
	writeRow(w, "network", fmt.Sprintf("width %d, depth %d", a.Width, a.Depth))
	writeRow(w, "built by", a.Construction)
	writeRow(w, "written to", a.Out)
	writeRow(w, "shard", a.Shard)
	writeRow(w, "resumed", a.Resumed)
	writeRow(w, "certificate", a.Certificate)
	method := a.Method
	if a.Boxes > 0 {
		method += "; " + counted(a.Boxes, "box", "boxes")
	}
	writeRow(w, "method", method)
	writeRow(w, "stopped", a.Reason)
	writeRow(w, "checked", a.Checked)
	fmt.Fprintln(w, a.arithmetic())
}

func (a *supAnswer) claim() string {
	const sup = "sup |network - target|"
	switch {
	case a.Eps == "":
		return sup
	case a.Verdict == supnorm.Proved:
		return sup + " <= " + a.Eps
	case a.Verdict == supnorm.Refuted:
		return sup + " > " + a.Eps
	default:
		return "whether " + sup + " <= " + a.Eps
	}
}

func (a *supAnswer) witness() string {
	if len(a.Witness) == 0 {
		return "none found"
	}
	point := describePoint(a.Witness)
	if len(a.WitnessEnd) > 0 {
		point = "between " + point + " and " + describePoint(a.WitnessEnd)
	}
	if a.Exact == "inf" {
		point += ", where the error is at least " + a.Lower
	}
	return point
}
