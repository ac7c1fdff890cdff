package main

import (
	"fmt"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/rounding"
	"github.com/minwidth/minwidth/supnorm"
)

const float32Arithmetic = "The upper bound includes the allowance, and so covers float32; the lower bound is for real arithmetic."

func float32Flag() cli.Flag {
	return &cli.BoolFlag{Name: "float32", Usage: "make the upper bound cover evaluation in float32", DisableDefaultText: true}
}

// finding is a result, with the allowance for float32 that its upper bound includes, if any.
type finding struct {
	*supnorm.Result
	allowance *rounding.Allowance
}

// measure encloses the subject's sup, and under --float32 adds the allowance of each network.
func (s *subject) measure(c *cli.Context, options supnorm.Options) (f finding, err error) {
	if !c.Bool("float32") {
		f.Result, err = s.search(c.Context, options)
		return f, err
	}
	nets, paths := []graph.Function{s.Network}, []string{c.Args().First(), c.String("against")}
	if s.other != nil {
		nets = append(nets, s.other)
	}
	for i, net := range nets {
		if err := net.Graph().Source.Float32Error(); err != nil {
			return f, fmt.Errorf("%s: %w, or leave out --float32", paths[i], err)
		}
	}
	if f.allowance, err = rounding.Allow(c.Context, s.Domain, nets...); err != nil {
		return f, err
	}
	f.Result, err = rounding.Decide(c.Context, f.allowance, options, s.search)
	return f, err
}

// showAllowance adds the allowance, if the result has one. The bounds then get the digits that
// show the tolerance to be met once it is taken off again.
func (a *supAnswer) showAllowance(result finding, eps, tol *big.Rat) {
	if result.allowance == nil {
		return
	}
	if a.Allowance = result.allowance.String(); tol == nil {
		return
	}
	question := certificate.Question{Eps: eps, Tol: tol}
	a.Lower, a.Upper = question.RoundBesideAllowance(result.Verdict, result.Lower, result.Upper)
}

func (a *supAnswer) arithmetic() string {
	if a.Allowance == "" {
		return realArithmetic
	}
	return float32Arithmetic
}
