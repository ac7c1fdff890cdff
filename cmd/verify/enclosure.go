package main

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// enclosure is a real number as it is printed: Lower ≤ value ≤ Upper.
type enclosure struct {
	Lower string `json:"lower"`
	Upper string `json:"upper"`
	Exact string `json:"exact,omitempty"`

	decimal string // an exact value for reading, when p/q alone does not show its size
}

const (
	guardDigits = number.GuardDigits
	// readableFraction is the length of the longest p/q that the text output spells out.
	readableFraction = 80
)

func exactEnclosure(value *big.Rat) enclosure {
	fraction := value.RatString()
	e := enclosure{Lower: fraction, Upper: fraction, Exact: fraction}
	if !value.IsInt() || len(fraction) > readableFraction {
		// Rounded to nearest and marked as approximate: it is no bound.
		e.decimal = new(big.Float).SetPrec(64).SetRat(value).Text('g', 12)
	}
	return e
}

func roundedEnclosure(lower, upper *big.Float, digits int) enclosure {
	return enclosure{Lower: number.FormatDown(lower, digits), Upper: number.FormatUp(upper, digits)}
}

// statement says what is known of the number called name.
func (e enclosure) statement(name string) string {
	switch {
	case e.Exact == "":
		return e.Lower + " <= " + name + " <= " + e.Upper
	case e.Exact == "inf":
		return name + " is infinite"
	case e.decimal == "":
		return name + " = " + e.Exact + " exactly"
	case len(e.Exact) > readableFraction:
		return name + " is about " + e.decimal + " (--json gives the exact value)"
	default:
		return name + " = " + e.Exact + " exactly (about " + e.decimal + ")"
	}
}

// supEnclosure rounds a result outward, keeping enough digits that the printed numbers
// still show the verdict. Either of eps and tol may be nil.
func supEnclosure(result *supnorm.Result, eps, tol *big.Rat) enclosure {
	if result.Exact != nil {
		return exactEnclosure(result.Exact)
	}
	var e enclosure
	e.Lower, e.Upper = certificate.Question{Eps: eps, Tol: tol}.Round(result.Verdict, result.Lower, result.Upper)
	if result.Unbounded {
		e.Exact = "inf"
	}
	return e
}
