package main

import (
	"fmt"
	"io"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// supAnswer is the answer of every command that encloses sup |network - target|.
type supAnswer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	enclosure
	Allowance  string                 `json:"allowance,omitempty"`
	Arithmetic certificate.Arithmetic `json:"arithmetic,omitempty"` // of the allowance
	Witness    []string               `json:"witness"`
	WitnessEnd []string               `json:"witness_end,omitempty"` // the witness is between the two
	// Output is the number, from 1, of the one that attains the lower bound, among that many outputs.
	Output  int `json:"output,omitempty"`
	outputs int
	// Outputs and Inputs are set under a budget.
	Outputs      []outputAnswer `json:"outputs,omitempty"`
	Inputs       []string       `json:"inputs,omitempty"`
	Width        int            `json:"width"`
	Depth        int            `json:"depth"`
	Target       string         `json:"target"`
	Domain       string         `json:"domain"`
	Eps          string         `json:"eps,omitempty"`
	Rel          string         `json:"rel,omitempty"`
	Tol          string         `json:"tol,omitempty"` // only where a file chose it
	Construction string         `json:"construction,omitempty"`
	Method       string         `json:"method"`
	Boxes        int64          `json:"boxes"`
	Reason       string         `json:"reason,omitempty"`
	Checked      string         `json:"checked,omitempty"`
	Out          string         `json:"out,omitempty"`
	Certificate  string         `json:"certificate,omitempty"`
	Resumed      string         `json:"resumed,omitempty"`
	Shard        string         `json:"shard,omitempty"`
}

// question is what was asked, in the words that the answer repeats.
type question struct {
	target, domain string
	eps, tol       *big.Rat       // either may be nil
	budget         *budget.Budget // if set, it takes the place of eps
}

func newSupAnswer(q question, net graph.Function, result *supnorm.Result) *supAnswer {
	a := &supAnswer{
		Verdict:    result.Verdict,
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
	if a.showBudget(q.budget); result.Outputs != nil {
		a.showOutputs(result)
		return a
	}
	a.enclosure = supEnclosure(result, q.eps, q.tol)
	a.showAllowance(result, q.eps, q.tol)
	if q.eps != nil {
		a.Eps = number.FormatDecimal(q.eps)
	}
	return a
}

func (a *supAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s on %s\n", a.Verdict, a.claim(), a.Domain)
	a.writeErrors(w)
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
	measure, allowed := a.measure(), a.allowed()
	switch {
	case allowed == "":
		return measure
	case a.Verdict == supnorm.Proved:
		return measure + " <= " + allowed
	case a.Verdict == supnorm.Refuted && !strings.HasPrefix(measure, "sup"):
		return measure + " > " + allowed + " somewhere"
	case a.Verdict == supnorm.Refuted:
		return measure + " > " + allowed
	default:
		return "whether " + measure + " <= " + allowed
	}
}

func (a *supAnswer) witness() string {
	if len(a.Witness) == 0 {
		return "none found"
	}
	point := describePoint(a.Witness)
	if a.Inputs != nil {
		point = namedPoint(a.Inputs, a.Witness)
	}
	if len(a.WitnessEnd) > 0 {
		point = "between " + point + " and " + describePoint(a.WitnessEnd)
	}
	if a.Exact == "inf" {
		point += ", where the error is at least " + a.Lower
	}
	return point
}
