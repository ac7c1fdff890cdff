package main

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/minwidth/minwidth/number"
)

// problem is one entry of cases.json.
type problem struct {
	Name, Net, Target, Domain, Tol string
	// Sup is the reference value, rounded down.
	Sup string
	// SupIs is "certified" if a rigorous peer confirmed Sup, and "attained" if Sup is only
	// the largest error found.
	SupIs string `json:"sup_is"`
	// File, if set, is a claims file. Claims has its verdicts, and Ranges its references.
	File   string
	Claims []string
	Ranges []referenceRange
	// Goal is the speed-up to reach over the fastest peer; 0 if there is none. Claims files have theirs by a rule.
	Goal float64
	// Slow cases are timed, but left out of the tests.
	Slow bool
}

// peerLimit ends a peer's run, and is the time that such a run counts for.
func (p problem) peerLimit() time.Duration {
	if p.File != "" {
		return timeLimit / 2
	}
	return timeLimit
}

// goal returns the speed-up to reach over a peer that takes so many seconds; 0 if there is none.
func (p problem) goal(peerSeconds float64) float64 {
	switch {
	case p.File == "":
		return p.Goal
	case peerSeconds > 2:
		return 100
	default:
		return 5
	}
}

// suite is the chosen cases of one file.
type suite struct {
	path     string
	problems []problem
}

// readSuites returns the named cases of some files, or all of them if there is no name.
func readSuites(paths, names []string) (suites []suite, err error) {
	var known []string
	for _, path := range paths {
		all, err := readProblems(path)
		if err != nil {
			return nil, err
		}
		for _, p := range all {
			known = append(known, p.Name)
		}
		isLeftOut := func(p problem) bool { return len(names) > 0 && !slices.Contains(names, p.Name) }
		if chosen := slices.DeleteFunc(all, isLeftOut); len(chosen) > 0 {
			suites = append(suites, suite{path, chosen})
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no case %q; the cases are %s", name, strings.Join(known, " "))
		}
	}
	return suites, nil
}

func readProblems(path string) ([]problem, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []problem
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range all {
		all[i].Net = filepath.Join(filepath.Dir(path), all[i].Net)
		if all[i].File != "" {
			all[i].File = filepath.Join(filepath.Dir(path), all[i].File)
		}
	}
	return all, nil
}

// report is the part of the output of `verify certify --json` that is checked.
type report struct {
	Verdict, Lower, Upper string
	Boxes                 int64
}

// check returns an error unless r meets the tolerance and agrees with the reference.
func (p problem) check(r report) error {
	if r.Verdict != "enclosed" {
		return fmt.Errorf("the verdict is %s, with bounds [%s, %s]", r.Verdict, r.Lower, r.Upper)
	}
	var values [5]*big.Rat
	for i, text := range []string{r.Lower, r.Upper, p.Tol, p.Sup, lastPlace(p.Sup)} {
		var err error
		if values[i], err = number.ParseRat(text); err != nil {
			return err
		}
	}
	lower, upper, tol, sup, unit := values[0], values[1], values[2], values[3], values[4]
	width := new(big.Rat).Sub(upper, lower)
	switch {
	case width.Sign() < 0 || width.Cmp(new(big.Rat).Mul(tol, upper)) > 0:
		return fmt.Errorf("[%s, %s] is no enclosure of relative width %s", r.Lower, r.Upper, p.Tol)
	case upper.Cmp(sup) < 0:
		return fmt.Errorf("the upper bound %s is below the reference %s", r.Upper, p.Sup)
	case p.SupIs == "certified" && lower.Cmp(new(big.Rat).Add(sup, unit)) > 0:
		return fmt.Errorf("the lower bound %s is above the reference %s", r.Lower, p.Sup)
	}
	return nil
}

// lastPlace returns one unit in the last place of a decimal: 0.01e-6 for 5.72e-6.
func lastPlace(decimal string) string {
	unit := []byte(decimal)
	mantissa, _, _ := strings.Cut(strings.ToLower(decimal), "e")
	for i := range mantissa {
		if unit[i] != '.' {
			unit[i] = '0'
		}
	}
	unit[len(mantissa)-1] = '1'
	return string(unit)
}
