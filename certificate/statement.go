package certificate

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Statement is a [Claim] that has been read.
type Statement struct {
	Problem
	// Eps and Tol may be nil, and so is an infinite Upper.
	Eps, Tol, Lower, Upper *big.Rat
	Unbounded              bool
	Witness                []expr.Const
}

// Statement reads the claim. It does not say whether that is true.
func (c *Claim) Statement() (*Statement, error) {
	s := &Statement{Unbounded: c.Unbounded}
	if err := s.readProblem(c); err != nil {
		return nil, err
	}
	for _, field := range []struct {
		name, text string
		absent     bool
		value      **big.Rat
	}{
		{"eps", c.Eps, c.Eps == "", &s.Eps},
		{"tol", c.Tol, c.Tol == "", &s.Tol},
		{"lower", c.Lower, false, &s.Lower},
		{"upper", c.Upper, number.Infinity(c.Upper) > 0, &s.Upper},
	} {
		if field.absent {
			continue
		}
		value, err := number.ParseRat(field.text)
		if err != nil {
			return nil, unreadable(field.name, err)
		}
		*field.value = value
	}
	if s.Tol != nil && (s.Tol.Sign() <= 0 || s.Tol.Cmp(big.NewRat(1, 1)) >= 0) {
		return nil, unreadable("tol", errors.New("it must lie strictly between 0 and 1"))
	}
	if n := len(c.Witness); n != 0 && n != s.Network.Inputs() {
		return nil, unreadable("witness", fmt.Errorf("it has dimension %d, and the domain %d", n, s.Network.Inputs()))
	}
	for _, text := range c.Witness {
		coordinate, err := expr.ParseConst(text)
		if err != nil {
			return nil, unreadable("witness", err)
		}
		s.Witness = append(s.Witness, coordinate)
	}
	return s, nil
}

func (p *Problem) readProblem(c *Claim) (err error) {
	if c.Network.Kind() != '{' {
		return unreadable("network", errors.New("it must be an object"))
	}
	if p.Network, err = network.ParseJSON(c.Network); err != nil {
		return unreadable("network", err)
	}
	if p.Target, err = expr.ParseTarget(c.Target, p.Network.Inputs()); err != nil {
		return unreadable("target", err)
	}
	if p.Domain, err = expr.ParseDomain(c.Domain); err != nil {
		return unreadable("domain", err)
	}
	return p.Validate()
}

func unreadable(field string, err error) error { return fmt.Errorf("the claim's %s: %w", field, err) }

// Verdict is what bounds say of a question.
type Verdict string

// The verdicts.
const (
	Proved    Verdict = "proved"    // the sup is at most eps
	Enclosed  Verdict = "enclosed"  // there is no eps, and the tolerance is met
	Refuted   Verdict = "refuted"   // the error at the witness exceeds eps
	Undecided Verdict = "undecided" // the bounds do not answer the question
)

// DefaultTol is the relative tolerance of a question that names none.
func DefaultTol() *big.Rat { return big.NewRat(1, 1000) }

// Verdict is the one that follows if the statement is true.
func (s *Statement) Verdict() Verdict {
	switch {
	case s.Witness == nil: // the domain may be empty
		return Undecided
	case s.Eps == nil && (s.Unbounded || s.isTight()):
		return Enclosed
	case s.Eps != nil && s.Lower.Cmp(s.Eps) > 0:
		return Refuted
	case s.Eps != nil && s.Upper != nil && s.Upper.Cmp(s.Eps) <= 0:
		return Proved
	}
	return Undecided
}

func (s *Statement) isTight() bool {
	if s.Upper == nil {
		return false
	}
	allowed := DefaultTol()
	if s.Tol != nil {
		allowed.Set(s.Tol)
	}
	return new(big.Rat).Sub(s.Upper, s.Lower).Cmp(allowed.Mul(allowed, s.Upper)) <= 0
}
