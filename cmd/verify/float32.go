package main

import (
	"fmt"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/supnorm"
)

const float32Arithmetic = "The upper bound includes the allowance, and so covers float32; the lower bound is for real arithmetic."

func float32Flag() cli.Flag {
	return &cli.BoolFlag{Name: "float32", Usage: "make the upper bound cover evaluation in float32", DisableDefaultText: true}
}

// refuseUncovered names a file for which no allowance would hold.
func (s *subject) refuseUncovered(c *cli.Context) error {
	nets, paths := []graph.Function{s.Network}, []string{c.Args().First(), c.String("against")}
	if s.Against != nil {
		nets = append(nets, s.Against)
	}
	for i, net := range nets {
		if err := net.Graph().Source.Float32Error(); err != nil {
			return fmt.Errorf("%s: %w, or leave out --float32", paths[i], err)
		}
	}
	return nil
}

// showAllowance adds the allowance, if the result has one. The bounds then get the digits that
// show the tolerance to be met once it is taken off again.
func (a *supAnswer) showAllowance(result *supnorm.Result, eps, tol *big.Rat) {
	if result.Allowance == nil {
		return
	}
	a.Arithmetic = result.Allowance.Arithmetic
	if a.Allowance = result.Allowance.String(); tol == nil {
		return
	}
	question := certificate.Question{Eps: eps, Tol: tol}
	a.Lower, a.Upper = question.RoundBesideAllowance(result.Verdict, result.Lower, result.Upper)
}

func (a *supAnswer) arithmetic() string {
	if a.Allowance == "" {
		return realArithmetic
	}
	if a.Arithmetic == certificate.C99 {
		return cArithmetic
	}
	return float32Arithmetic
}
