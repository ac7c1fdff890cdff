package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network/onnx"
)

type folder string

func (f folder) Network(path string) (graph.Function, error) {
	net, _, err := onnx.ReadFunction(filepath.Join(string(f), path))
	return net, err
}

func (f folder) Table(path string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(f), path))
}

func answer(t testing.TB, p problem, onlyRanges bool) []byte {
	text, err := os.ReadFile(p.File)
	require.NoError(t, err)
	source, err := spec.FromFile(p.File, text)
	require.NoError(t, err)
	source.OnlyRanges = onlyRanges
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	compiled, err := source.Compile(ctx, folder(filepath.Dir(p.File)))
	require.NoError(t, err)
	result, err := claims.Prove(ctx, source, compiled, claims.Options{Threads: 1})
	require.NoError(t, err)
	output, err := json.Marshal(result.ClaimsReport)
	require.NoError(t, err)
	return output
}

func claimsCases(t testing.TB) []problem {
	problems, err := readProblems("claims/cases.json")
	require.NoError(t, err)
	heldOut, err := readProblems("claims/held-out/cases.json")
	require.NoError(t, err)
	require.NotEmpty(t, problems)
	return append(problems, heldOut...)
}

func TestEveryClaimsCaseGivesItsVerdictsAndRange(t *testing.T) {
	for _, p := range claimsCases(t) {
		t.Run(p.Name, func(t *testing.T) { require.NoError(t, p.checkClaims(answer(t, p, false), p.Claims)) })
	}
}

// BenchmarkRange is for profiles. Unlike `make bench` it leaves out the start of a process.
func BenchmarkRange(b *testing.B) {
	for _, p := range claimsCases(b) {
		b.Run(p.Name, func(b *testing.B) {
			for b.Loop() {
				answer(b, p, true)
			}
		})
	}
}
