package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
)

func (a *lemma15Answer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", a.Verdict, a.claim())
	writeRow(w, "target", fmt.Sprintf("LeakyReLU_%s on %s", a.TargetSlope, a.Domain))
	writeRow(w, "networks", fmt.Sprintf("width 1, depth %d, LR = LeakyReLU_%s", a.Depth, a.Slope))
	writeRow(w, "least", a.statement("distance"))
	if a.Exact != fit.Infinite {
		writeRow(w, "best", networkFormula(a.result.Layers))
	}
	var peaks []string
	for _, v := range a.result.Alternation() {
		peaks = append(peaks, fmt.Sprintf("%s (%c)", shortSurd(v.X), "- +"[v.Y.Sign()+1]))
	}
	if len(peaks) > 0 {
		writeRow(w, "error peaks", "at x = "+strings.Join(peaks, ", "))
	}
	writeRow(w, "free slopes", fmt.Sprintf("reach %s, with one neuron of slope %s", a.FreeSlopes, a.TargetSlope))
	writeRow(w, "written to", a.Out)
	if a.OutUpper != "" {
		writeRow(w, "rounded", "to float32, slope included; that network's distance is at most "+a.OutUpper)
	}
	switch {
	case a.Exact == fit.Infinite:
		writeRow(w, "proof", "no network is parallel to the target at both infinite ends")
	case a.Cases == nil && a.Cells > 0:
		writeRow(w, "proof", counted(a.Cells, "range", "ranges")+" of slopes, each checked exactly; --cases lists them")
	}
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "stopped", a.Reason)
	if a.Cases != nil {
		a.writeCases(w)
	}
	if a.Paper != nil {
		writeAudit(w, a.Paper)
	}
	fmt.Fprintln(w, realArithmetic)
}

func (a *fitAnswer) claim() string {
	holds, fails := "> 0", "= 0"
	if a.Eps != "" {
		holds, fails = ">= "+a.Eps, "< "+a.Eps
	}
	const distance = "least distance "
	switch a.Verdict {
	case supnorm.Proved:
		return distance + holds
	case supnorm.Refuted:
		return distance + fails
	case supnorm.Enclosed, supnorm.Undecided:
	}
	return "whether " + distance + holds
}

// shortSurd writes a number exactly if that is readable.
func shortSurd(x fit.Surd) string {
	if text := x.String(); len(text) <= readableFraction/2 {
		return text
	}
	return "~" + x.Enclose(64).Lo().Text('g', 12)
}

func networkFormula(layers []fit.Layer) string {
	formula := "x"
	for i, layer := range layers {
		switch weight := shortSurd(layer.Weight); weight {
		case "1":
		case "-1":
			formula = "-" + formula
		default:
			formula = weight + "*" + formula
		}
		if sign := layer.Bias.Sign(); sign != 0 {
			formula += fmt.Sprintf(" %c %s", "- +"[sign+1], shortSurd(layer.Bias.Abs()))
		}
		if i < len(layers)-1 {
			formula = "LR(" + formula + ")"
		}
	}
	return formula
}

const (
	oneNeuronCases = `A network is a*LR(w*x + b) + c. Its slope is s = a*w where w*x + b > 0, and s times LR's
slope on the other side of its knee; s has either sign, and s = 0 is a constant. The
sign of w and the side of the knee give the cases. Each includes the affine networks,
whose knee is at an end of the interval or beyond it.`
	deepCases = `Each case gives the slopes of the pieces in terms of an overall slope s. A piece may
have no length. Every network is in a case, or is no closer than some member of one.`
	lemma15Rules = `Let E be the distance, and walk out from 0 to each side, of length L. The error stays
within [-E, E]. Cut it into runs, on which it only rises (+) or only falls (-), at a
speed of at least v. A run is at most 2E/v long, wherever the knees are.
  left, right   so on that side, L <= 2E*sum(1/v)
  both          if the first runs, of speeds u and u', go opposite ways, they start from one
                value and share the 2E: L*u + L'*u' <= 2E*(sum(u/v) + sum(u'/v') - 1)
The least distance is continuous in s, which covers the end of a range where a speed is 0.
A side is free if it has no length, or a piece parallel to the target: it gives no bound.`
)

func (a *lemma15Answer) writeCases(w io.Writer) {
	cases := deepCases
	if a.Depth == 1 {
		cases = oneNeuronCases
	}
	fmt.Fprintf(w, "\nLower bound\n%s\n%s\n", cases, lemma15Rules)
	if a.result.Problem.Inner.Lo == nil || a.result.Problem.Inner.Hi == nil {
		fmt.Fprintln(w, "Towards an infinite end the network must be parallel to the target, which fixes s.")
	}
	fmt.Fprintf(w, "On its range of s, each bound on E below is at least %s.\n", cmp.Or(a.Exact, a.Lower))
	list := func(texts []string) string { return cmp.Or(strings.Join(texts, ", "), "free") }
	for i, c := range a.Cases {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(fmt.Sprintf("Case %d. %s", i+1, c.Name)))
		fmt.Fprintf(w, "  slopes from 0 leftwards: %s; rightwards: %s\n", list(c.Left), list(c.Right))
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  s\tleft runs\tright runs\trule\tE >=")
		for _, l := range c.Lines {
			fmt.Fprintf(table, "  %s to %s\t%s\t%s\t%s\t%s\n", l.From, l.To, list(l.LeftRuns), list(l.RightRuns), l.Rule, l.Bound)
		}
		table.Flush()
	}
	fmt.Fprintln(w)
}

func writeAudit(w io.Writer, audit *lemmas.Audit) {
	fmt.Fprintln(w, "The paper")
	if audit.EpsHolds {
		writeRow(w, "its bound", "distance >= "+audit.Eps+" is confirmed")
	}
	if !audit.AlgebraHolds {
		writeRow(w, "its algebra", "fails: with e1 to e4 the errors in its (1) to (4), 10(e1-e2)+(e3-e2)")
		writeRow(w, "", fmt.Sprintf("is %s, not the printed %s, so a does not cancel", audit.Actual, audit.Printed))
	}
}
