package main

import (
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

// peer is another tool, with the Python script that times it on a case.
type peer struct{ name, python, driver string }

// peerResult is the line that a driver prints. Status is empty if the driver does not serve the case.
type peerResult struct {
	Status string
	CPU    float64
}

// findPeers returns the peers for a kind of case, and says why one is left out.
func findPeers(folder string, forClaims bool, notes io.Writer) (peers []peer) {
	if folder == "" {
		return nil
	}
	crownDriver := "time_crown_range.py"
	if !forClaims {
		crownDriver = "time_crown_error.py"
		peers = []peer{
			{"Arb", "python3", filepath.Join(folder, "time_arb.py")},
			{"Sollya", "python3", filepath.Join(folder, "time_sollya.py")},
		}
	}
	if os.Getenv("AUTO_LIRPA") == "" {
		fmt.Fprintln(notes, "Skipping CROWN: AUTO_LIRPA does not name a copy of auto_LiRPA")
		return peers
	}
	python := cmp.Or(os.Getenv("CROWN_PYTHON"), "python3")
	return append(peers, peer{"CROWN", python, filepath.Join(folder, crownDriver)})
}

// run returns the peer's result on a case, or the driver's complaint.
func (p peer) run(casesFile string, c problem) (result peerResult, err error) {
	command := exec.Command(p.python, "-B", p.driver, casesFile, c.Name, "--timeout", fmt.Sprint(c.peerLimit().Seconds()))
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return result, errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	if len(output) > 0 {
		err = json.Unmarshal(output, &result)
	}
	return result, err
}
