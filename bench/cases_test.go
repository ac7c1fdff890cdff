package main

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func TestEveryCaseEnclosesItsReference(t *testing.T) {
	problems, err := readProblems("cases.json")
	require.NoError(t, err)
	heldOut, err := readProblems("held-out.json")
	require.NoError(t, err)
	require.NotEmpty(t, problems)
	for _, p := range slices.DeleteFunc(append(problems, heldOut...), func(p problem) bool { return p.Slow }) {
		t.Run(p.Name, func(t *testing.T) {
			net, err := network.ReadFile(p.Net)
			require.NoError(t, err)
			target, err := expr.ParseTarget(p.Target, net.Inputs())
			require.NoError(t, err)
			domain, err := expr.ParseDomain(p.Domain)
			require.NoError(t, err)
			tol, err := number.ParseRat(p.Tol)
			require.NoError(t, err)

			// Generous, because other tests share the cores; `make bench` holds the time limit.
			ctx, cancel := context.WithTimeout(t.Context(), 3*timeLimit)
			defer cancel()
			result, err := supnorm.Certify(ctx, supnorm.Problem{Network: net, Target: target, Domain: domain},
				supnorm.Options{Tol: tol})
			require.NoError(t, err)
			const inFull = 1000
			assert.NoError(t, p.check(report{
				Verdict: string(result.Verdict),
				Lower:   number.FormatDown(result.Lower, inFull),
				Upper:   number.FormatUp(result.Upper, inFull),
			}))
			assert.True(t, domain.Contains(result.Witness), "the witness lies in the domain")
		})
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct{ supIs, verdict, lower, upper, complaint string }{
		{"certified", "enclosed", "0.571", "0.573", ""},
		{"certified", "enclosed", "0.573", "0.574", ""},
		{"certified", "enclosed", "0.5731", "0.574", "above the reference"},
		{"attained", "enclosed", "0.5731", "0.574", ""},
		{"attained", "enclosed", "0.571", "0.5719", "below the reference"},
		{"certified", "enclosed", "0.5", "0.6", "relative width"},
		{"attained", "enclosed", "0.58", "0.575", "relative width"},
		{"certified", "undecided", "0.571", "0.573", "undecided"},
	} {
		err := problem{Tol: "1e-2", Sup: "5.72e-1", SupIs: c.supIs}.check(report{Verdict: c.verdict, Lower: c.lower, Upper: c.upper})
		if c.complaint == "" {
			assert.NoError(t, err, "%+v", c)
		} else {
			assert.ErrorContains(t, err, c.complaint, "%+v", c)
		}
	}
}

func TestChoosingCases(t *testing.T) {
	suites, err := readSuites([]string{"cases.json", "claims/cases.json"}, []string{"five-tanh"})
	require.NoError(t, err)
	require.Len(t, suites, 1)
	require.Len(t, suites[0].problems, 1)
	assert.Equal(t, "five-tanh", suites[0].problems[0].Name)

	_, err = readSuites([]string{"cases.json"}, []string{"six-tanh"})
	assert.ErrorContains(t, err, `no case "six-tanh"; the cases are wave-tanh`)
}
