package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/paper"
)

func TestEachCheckCanBeRepeatedByItsCommand(t *testing.T) {
	// A stopped run lists the commands and computes nothing.
	ctx, stop := context.WithCancel(t.Context())
	stop()
	claims, err := paper.Run(ctx)
	require.NoError(t, err)

	folder, seen := t.TempDir(), map[string]bool{"": true}
	for _, claim := range claims {
		script := fmt.Sprintf("exits 3 %s --timeout 1ns\n", strings.TrimPrefix(claim.Command, "verify "))
		for _, check := range claim.Checks {
			if !seen[check.Command] {
				seen[check.Command] = true
				steps := strings.NewReplacer("verify ", fmt.Sprintf("exits %d ", check.Exit), " && ", "\n", " testdata/", " $ROOT/testdata/")
				script += steps.Replace(check.Command) + "\n"
			}
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, claim.ID+".txtar"), []byte(script), 0o600))
	}
	runScripts(t, folder)
}

func TestAClaimThatDiffersFailsTheRunAndIsShownInFull(t *testing.T) {
	claims := []paper.Claim{
		{ID: "stopped", Status: paper.Undecided, Checks: []paper.Check{{Outcome: paper.Unfinished}}},
		{ID: "changed", Status: paper.Different, Recorded: paper.Proved, Checks: []paper.Check{{Text: "found 1/3", Outcome: paper.Differs}}},
	}
	a := paperAnswer{Outcome: paper.Worst(claims), Claims: claims}
	require.Equal(t, statusRefuted, a.status())
	var text strings.Builder
	a.writeText(&text)
	require.Regexp(t, `(?s)^differs: 1 of 2 claims.*changed: differs from the record.*on record +proved.*found 1/3`, text.String())
}
