package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// marginQuestion is the part of a claim that asks for a map within Eps, which a larger margin
// refutes. Without it, the margin itself is what is proved.
type marginQuestion struct {
	Eps string `json:"eps,omitempty"`
}

// verdict takes a margin that has been checked.
func (q marginQuestion) verdict(margin string) (supnorm.Verdict, error) {
	if q.Eps == "" {
		return supnorm.Proved, nil
	}
	eps, err := parseEps(q.Eps)
	if err != nil {
		return "", fmt.Errorf("the claim's eps: %w", err)
	}
	if value, err := number.ParseRat(margin); err != nil || value.Cmp(eps) <= 0 {
		return supnorm.Undecided, err
	}
	return supnorm.Refuted, nil
}

// headline states a margin for the injective or the monotone maps.
func (q marginQuestion) headline(verdict supnorm.Verdict, maps, margin, domain string) string {
	statement := fmt.Sprintf("no %s is closer than %s to the target on %s", maps, margin, domain)
	switch verdict {
	case supnorm.Refuted:
		statement += ", so none is within " + oneLine(q.Eps)
	case supnorm.Undecided:
		statement += ", but one may be within " + oneLine(q.Eps)
	case supnorm.Proved, supnorm.Enclosed:
	}
	return fmt.Sprintf("%s: %s", verdict, statement)
}

type turnClaim struct {
	certificate.TurnClaim
	marginQuestion
}

type turnAnswer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	turnClaim
}

func checkTurn(file *certificate.File, named namedNetworks) (answer, status, error) {
	var a turnAnswer
	var proof certificate.TurnProof
	err := cmp.Or(file.Decode(&a.turnClaim, &proof), named.confirm(nil, nil))
	if err == nil {
		err = a.Check(proof)
	}
	if err == nil {
		a.Verdict, err = a.verdict(a.Margin)
	}
	return a, statusOf(a.Verdict), err
}

func (a turnAnswer) writeText(w io.Writer) {
	fmt.Fprintln(w, a.headline(a.Verdict, "monotone map", oneLine(a.Margin), oneLine(a.Domain)))
	writeRow(w, "target", oneLine(a.Target))
}
