package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// outputAnswer is the part of an answer that is about one output.
type outputAnswer struct {
	Claim   string          `json:"claim,omitempty"`
	Verdict supnorm.Verdict `json:"verdict"`
	enclosure
	// Witness is where the claim fails, if it is refuted, and otherwise where the error is at least Lower.
	Witness []string `json:"witness"`
	Reason  string   `json:"reason,omitempty"`
}

// showBudget adds a budget, which may be nil, to an answer.
func (a *supAnswer) showBudget(b *budget.Budget) {
	if b == nil {
		return
	}
	eps, rel := b.Limits()
	a.Eps, a.Rel, a.Inputs = strings.Join(eps, ";"), strings.Join(rel, ";"), b.Inputs()
}

// showOutputs takes the bounds from those of the outputs, which are short already.
func (a *supAnswer) showOutputs(result *supnorm.Result) {
	loosest := 0
	for k, output := range result.Outputs {
		shown := outputAnswer{
			Claim: output.Claim, Verdict: output.Verdict, Witness: texts(output.Witness), Reason: string(output.Reason),
			enclosure: enclosure{Lower: number.FormatDecimal(output.Lower), Upper: "inf"},
		}
		if output.Failure != nil {
			shown.Witness = texts(output.Failure)
		}
		if output.Upper != nil {
			shown.Upper = number.FormatDecimal(output.Upper)
		}
		if most := result.Outputs[loosest].Upper; most != nil && (output.Upper == nil || output.Upper.Cmp(most) > 0) {
			loosest = k
		}
		a.Outputs = append(a.Outputs, shown)
	}
	a.enclosure = enclosure{Lower: a.Outputs[result.WorstOutput-1].Lower, Upper: a.Outputs[loosest].Upper}
	if result.Allowance != nil {
		a.Allowance, a.Arithmetic = result.Allowance.String(), result.Allowance.Arithmetic
	}
}

// showWorst says which output attains the lower bound.
func (a *supAnswer) showWorst(output, outputs int) { a.Output, a.outputs = output, outputs }

// allowed is the right side of the claim, or "" without one.
func (a *supAnswer) allowed() string {
	bracketed := func(limits string) string {
		if strings.Contains(limits, ";") {
			return "(" + strings.ReplaceAll(limits, ";", "; ") + ")"
		}
		return limits
	}
	switch {
	case a.Rel == "":
		return bracketed(a.Eps)
	case a.Eps == "":
		return bracketed(a.Rel) + "*|target|"
	}
	return bracketed(a.Eps) + " + " + bracketed(a.Rel) + "*|target|"
}

// measure is the left side of the claim.
func (a *supAnswer) measure() string {
	if a.Rel != "" || strings.Contains(a.Eps, ";") {
		return "|network - target|"
	}
	return "sup |network - target|"
}

// writeErrors writes the bounds, the witness, and what is known of each output.
func (a *supAnswer) writeErrors(w io.Writer) {
	writeRow(w, "error", a.statement("sup"))
	writeRow(w, "tolerance", a.Tol)
	writeRow(w, "allowance", a.Allowance)
	writeRow(w, "witness", a.witness())
	if a.outputs > 1 && len(a.Witness) > 0 {
		writeRow(w, "worst", fmt.Sprintf("output %d of %d", a.Output, a.outputs))
	}
	for k, output := range a.Outputs {
		label := "output " + strconv.Itoa(k+1)
		if output.Claim != "" {
			writeRow(w, label, fmt.Sprintf("%s: %s", output.Verdict, output.Claim))
			label = ""
		}
		if output.Verdict == supnorm.Refuted {
			writeRow(w, "", "fails at "+namedPoint(a.Inputs, output.Witness))
		} else if len(a.Outputs) > 1 {
			writeRow(w, label, output.statement("sup"))
		}
	}
}
