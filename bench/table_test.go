package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRowComparesWithTheFastestPeer(t *testing.T) {
	ours := measurement{wall: 500 * time.Millisecond, peak: 3 << 20, runs: 9, boxes: 42}
	words := func(peers map[string]peerResult) string {
		return strings.Join(strings.Fields(row("case", ours, peers)), " ")
	}
	timedOut := peerResult{Status: "timeout", CPU: 63}
	assert.Equal(t, "case 0.5000 9 3 42 - - - -", words(nil))
	assert.Equal(t, "case 0.5000 9 3 42 timeout (120x) - - 120x", words(map[string]peerResult{"arb": timedOut}))
	assert.Equal(t, "case 0.5000 9 3 42 timeout (120x) - 2.000 (4.0x) 4.0x",
		words(map[string]peerResult{"arb": timedOut, "crown": {Status: "ok", CPU: 2}}))
}

func TestAbsentPeersAreSkippedWithTheReason(t *testing.T) {
	var notes strings.Builder
	folder := t.TempDir()
	assert.Empty(t, findPeers(folder, "cases.json", false, &notes))
	assert.Contains(t, notes.String(), "Skipping the peers")
	assert.Contains(t, notes.String(), folder)
}
