package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRowComparesWithTheFastestPeer(t *testing.T) {
	ours := measurement{cpu: 500 * time.Millisecond, wall: time.Second, peak: 3 << 20, runs: 9, boxes: 42}
	timedOut, quick := peerResult{Status: "timeout", CPU: 63}, peerResult{Status: "ok", CPU: 2}
	type results = map[string]peerResult
	for want, c := range map[string]struct {
		problem
		peers results
	}{
		"- - - - -":                                    {problem{Goal: 100}, nil},
		"timeout (120x) - - 120x -":                    {problem{}, results{"Arb": timedOut, "Sollya": {}}},
		"timeout (120x) - - 120x 100x met":             {problem{Goal: 100}, results{"Arb": timedOut}},
		"timeout (120x) - 2.000 (4.0x) 4.0x 9x MISSED": {problem{Goal: 9}, results{"Arb": timedOut, "CROWN": quick}},
		"- - timeout (60x) 60x 100x MISSED":            {problem{File: "a.claims"}, results{"CROWN": timedOut}},
		"- - 2.000 (4.0x) 4.0x 5x MISSED":              {problem{File: "a.claims"}, results{"CROWN": quick}},
	} {
		assert.Equal(t, "0.5000 9 3 42 "+want, strings.Join(strings.Fields(row(c.problem, ours, c.peers)), " "))
	}
}

func TestAnAbsentPeerIsSkippedWithTheReason(t *testing.T) {
	t.Setenv("AUTO_LIRPA", "")
	var notes strings.Builder
	assert.Empty(t, findPeers("peers", true, &notes))
	assert.Contains(t, notes.String(), "Skipping CROWN: AUTO_LIRPA")
}
