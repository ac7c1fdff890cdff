package main

import (
	"fmt"
	"io"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/supnorm"
)

// marginHeadline states a margin for the injective or the monotone maps.
func marginHeadline(verdict supnorm.Verdict, maps, margin, domain, eps string) string {
	statement := fmt.Sprintf("no %s is closer than %s to the target on %s", maps, margin, domain)
	switch verdict {
	case supnorm.Refuted:
		statement += ", so none is within " + oneLine(eps)
	case supnorm.Undecided:
		statement += ", but one may be within " + oneLine(eps)
	case supnorm.Proved, supnorm.Enclosed:
	}
	return fmt.Sprintf("%s: %s", verdict, statement)
}

type turnAnswer struct{ *certificate.TurnReport }

func (a turnAnswer) writeText(w io.Writer) {
	fmt.Fprintln(w, marginHeadline(a.Verdict, "monotone map", oneLine(a.Margin), oneLine(a.Domain), a.Eps))
	writeRow(w, "target", oneLine(a.Target))
}
