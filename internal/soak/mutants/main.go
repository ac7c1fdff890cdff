// Mutants shows that the tests can fail. It drops one error term or one condition at a time, as
// mutants.txt lists them, and looks for a test that notices. It changes no file of the checkout,
// from whose top it must be run.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
)

func main() {
	only := flag.String("only", "", "try only the mutants whose file or text matches this pattern")
	alone := flag.Bool("differential", false, "ask the differential test, and not the kernel's own tests")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*only, *alone); err != nil {
		log.Fatal(err)
	}
}

func run(only string, differentialAlone bool) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	mutants := slices.DeleteFunc(listed(), func(m mutant) bool { return !pattern.MatchString(m.String()) })
	labOf := func(m mutant) [2]string { return [2]string{m.folder(), m.judge} }
	labs, survivors := map[[2]string]*lab{}, 0
	for _, m := range mutants {
		if labs[labOf(m)] == nil {
			group := slices.DeleteFunc(slices.Clone(mutants), func(other mutant) bool { return labOf(other) != labOf(m) })
			if labs[labOf(m)], err = newLab(scratch, group, differentialAlone); err != nil {
				return err
			}
		}
		test, err := labs[labOf(m)].catcher(m)
		if err != nil {
			return fmt.Errorf("%s: %w", m, err)
		}
		if test == "" {
			test, survivors = "SURVIVED", survivors+1
		}
		fmt.Printf("%-40s %s\n", test, m)
	}
	fmt.Printf("%d of %d mutants were caught\n", len(mutants)-survivors, len(mutants))
	if survivors > 0 {
		return fmt.Errorf("%d survived", survivors)
	}
	return nil
}
