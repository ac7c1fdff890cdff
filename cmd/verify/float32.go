package main

import (
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/rounding"
	"github.com/minwidth/minwidth/supnorm"
)

const float32Arithmetic = "The upper bound includes the allowance, and so covers float32; the lower bound is for real arithmetic."

func float32Flag() cli.Flag {
	return &cli.BoolFlag{Name: "float32", Usage: "make the upper bound cover evaluation in float32", DisableDefaultText: true}
}

// finding is what certify prints, with the parts that it rests on.
type finding struct {
	*supnorm.Result
	// inReals is Result itself, and allowance nil, unless --float32 is given.
	inReals   *supnorm.Result
	allowance *rounding.Allowance
}

// measure encloses the subject's sup, and under --float32 adds the allowance of each network.
func (s *subject) measure(c *cli.Context, options supnorm.Options) (f finding, err error) {
	if !c.Bool("float32") {
		f.inReals, err = s.search(c.Context, options)
		f.Result = f.inReals
		return f, err
	}
	nets := []*network.Network{s.Network}
	if s.other != nil {
		nets = append(nets, s.other)
	}
	if f.allowance, err = rounding.Allow(c.Context, s.Domain, nets...); err != nil {
		return f, err
	}
	f.Result, f.inReals, err = rounding.Decide(c.Context, f.allowance, options, s.search)
	return f, err
}

// showAllowance adds the allowance, if the result has one. The bounds then get the digits that
// show the tolerance to be met once it is taken off again.
func (a *supAnswer) showAllowance(result *supnorm.Result, eps, tol *big.Rat) {
	if a.Method, a.Allowance = rounding.SplitMethod(result); a.Allowance == "" || tol == nil {
		return
	}
	digits := digitsFor(tol) + guardDigits
	if result.Verdict != supnorm.Refuted {
		a.Lower = number.FormatDown(result.Lower, digits)
	}
	if result.Verdict != supnorm.Proved || hasRoom(result.Upper, eps, digits) {
		a.Upper = number.FormatUp(result.Upper, digits)
	}
}

// hasRoom reports whether upper, rounded up to that many digits, is still at most eps.
func hasRoom(upper *big.Float, eps *big.Rat, digits int) bool {
	rounded, err := number.ParseRat(number.FormatUp(upper, digits))
	return err == nil && rounded.Cmp(eps) <= 0
}

func (a *supAnswer) arithmetic() string {
	if a.Allowance == "" {
		return realArithmetic
	}
	return float32Arithmetic
}
