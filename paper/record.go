package paper

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// precision is that of values at a point, in bits. It leaves room for the cancellation in B.3.
const precision = 512

// must unwraps what is parsed from the catalogue's own texts.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rat(text string) *big.Rat { return must(number.ParseRat(text)) }

// optionalRat is nil for the empty text.
func optionalRat(text string) *big.Rat {
	if text == "" {
		return nil
	}
	return rat(text)
}

func valueOf(formula string) expr.Value {
	return must(expr.ParseFormula(formula, 1)).At(make([]expr.Const, 1), precision)[0]
}

// same passes a result that is written as the record has it.
func same(found, recorded string) (string, error) {
	if found != recorded {
		return "", fmt.Errorf("found %s where the record has %s", found, recorded)
	}
	return found, nil
}

// decimal is a recorded real number, right to one unit in its last place.
type decimal string

func (d decimal) digits() int {
	mantissa, _, _ := strings.Cut(string(d), "e")
	return len(strings.TrimLeft(strings.ReplaceAll(mantissa, ".", ""), "-0"))
}

// tol is a relative width at which an enclosure confirms every digit.
func (d decimal) tol() string { return fmt.Sprint("1e-", d.digits()+1) }

// confirm passes an enclosure that lies within one unit in the last place of d.
func (d decimal) confirm(lo, hi *big.Float) (string, error) {
	mantissa, exponent, _ := strings.Cut(string(d), "e")
	_, places, _ := strings.Cut(mantissa, ".")
	unit := rat(fmt.Sprint("1e-", len(places)))
	if exponent != "" {
		unit.Mul(unit, rat("1e"+exponent))
	}
	found := fmt.Sprintf("[%s, %s]", number.FormatDown(lo, d.digits()+1), number.FormatUp(hi, d.digits()+1))
	for _, end := range []*big.Float{lo, hi} {
		if x, _ := end.Rat(nil); x == nil || x.Abs(x.Sub(x, rat(string(d)))).Cmp(unit) > 0 {
			return same(found, string(d))
		}
	}
	return "in " + found, nil
}

// sup is the record of a sup error. What is left empty is not compared.
type sup struct {
	// eps is claimed, and is proved unless exceeded is set.
	eps      string
	exceeded bool
	exact    string
	near     decimal
	// at is where the witness lies.
	at []decimal
}

func (s sup) tol() string {
	if s.near == "" {
		return ""
	}
	return s.near.tol()
}

func (s sup) verdict() (verdict supnorm.Verdict, exit int) {
	switch {
	case s.eps == "":
		return supnorm.Enclosed, 0
	case s.exceeded:
		return supnorm.Refuted, 1
	}
	return supnorm.Proved, 0
}

func (s sup) confirm(r *supnorm.Result) (string, error) {
	verdict, _ := s.verdict()
	if _, err := same(string(r.Verdict), string(verdict)); err != nil {
		return "", err
	}
	var facts []string
	if s.exact != "" {
		found := "no exact value"
		if r.Exact != nil {
			found = r.Exact.RatString()
		}
		if _, err := same(found, s.exact); err != nil {
			return "", err
		}
		facts = append(facts, "exactly "+found)
	}
	if s.near != "" {
		found, err := s.near.confirm(r.Lower, r.Upper)
		if err != nil {
			return "", err
		}
		facts = append(facts, found)
	}
	switch {
	case s.exceeded:
		facts = append(facts, "over "+s.eps)
	case s.eps != "" && s.eps != s.exact:
		facts = append(facts, "at most "+s.eps)
	}
	if s.exceeded || s.at != nil {
		coordinates := make([]string, len(r.Witness))
		for i, x := range r.Witness {
			coordinates[i] = x.String()
		}
		facts = append(facts, "witness "+strings.Join(coordinates, ","))
	}
	for i, d := range s.at {
		x := r.Witness[i].Enclose(interval.New(precision))
		if _, err := d.confirm(x.Lo(), x.Hi()); err != nil {
			return "", fmt.Errorf("the witness: %w", err)
		}
	}
	return "sup error " + strings.Join(facts, ", "), nil
}

// commandLine joins words with flags, which come in pairs of name and value. It leaves out a
// flag whose value is empty or 0.
func commandLine(words string, flags ...any) string {
	line := "verify " + words
	for i := 0; i < len(flags); i += 2 {
		value := fmt.Sprint(flags[i+1])
		if strings.ContainsAny(value, ";*^()[] ") {
			value = "'" + value + "'"
		}
		if value != "" && value != "0" {
			line += fmt.Sprintf(" --%s %s", flags[i], value)
		}
	}
	return line
}

// evaluates checks the value of a constant formula, which is exact if the record is.
func evaluates[T string | decimal](subject, formula string, recorded T) *check {
	return &check{subject: subject, run: func(context.Context) (string, error) {
		value := valueOf(formula)
		if d, ok := any(recorded).(decimal); ok && value.Enclosure.Defined() {
			return d.confirm(value.Enclosure.Lo(), value.Enclosure.Hi())
		}
		if value.Exact == nil {
			return same("no exact value", string(recorded))
		}
		found, err := same(number.FormatRat(value.Exact), string(recorded))
		return "exactly " + found, err
	}}
}
