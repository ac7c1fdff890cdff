package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peerScript is a command that times other tools on a case and prints one JSON line for each.
type peerScript struct {
	command []string
	// severalInputs is set if the script serves no case with one input.
	severalInputs bool
}

// peerResult is one line that a peerScript prints.
type peerResult struct {
	Peer, Status string
	CPU          float64
}

// seconds counts a run that did not reach the tolerance as the time limit.
func (r peerResult) seconds() float64 {
	if r.Status != "ok" {
		return timeLimit.Seconds()
	}
	return r.CPU
}

// findPeers returns the scripts in folder that can run, and says why the others are left out.
func findPeers(folder, casesFile string, forClaims bool, notes io.Writer) []peerScript {
	script := func(name string) []string {
		return []string{"python3", filepath.Join(folder, name), "--json", "--cases", casesFile,
			"--timeout", fmt.Sprint(timeLimit.Seconds())}
	}
	_, noScript := os.Stat(filepath.Join(folder, "peers"))
	_, noPython := exec.LookPath("python3")
	if err := cmp.Or(noScript, noPython); err != nil {
		fmt.Fprintf(notes, "Skipping the peers: %v\n", err)
		return nil
	}
	var scripts []peerScript
	if !forClaims {
		scripts = []peerScript{{command: script("peers")}}
	}
	if os.Getenv("AUTO_LIRPA") == "" {
		fmt.Fprintln(notes, "Skipping CROWN: AUTO_LIRPA does not name a copy of auto_LiRPA")
		return scripts
	}
	if forClaims {
		// The script restates each range beside its own copy of the cases.
		casesFile = filepath.Join(folder, "claims", "cases.json")
		return []peerScript{{command: script(filepath.Join("claims", "crown.py"))}}
	}
	return append(scripts, peerScript{command: script("crown.py"), severalInputs: true})
}

// run returns the results that the script printed, and its complaint if a tool is missing.
func (s peerScript) run(p problem) (results []peerResult, err error) {
	if s.severalInputs && strings.Count(p.Domain, "[") == 1 {
		return nil, nil
	}
	command := exec.Command(s.command[0], append(s.command[1:], p.Name)...)
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		firstLine, _, _ := strings.Cut(complaint.String(), "\n")
		err = errors.New(cmp.Or(firstLine, err.Error()))
	}
	for line := range bytes.Lines(output) {
		var result peerResult
		if err := json.Unmarshal(line, &result); err != nil {
			return results, fmt.Errorf("%s: %w", s.command[1], err)
		}
		results = append(results, result)
	}
	return results, err
}
