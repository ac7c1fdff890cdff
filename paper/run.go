package paper

import (
	"context"
	"runtime"
	"strings"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
)

// entry is the record of a claim.
type entry struct {
	source    Source
	title     string
	topic     string
	status    Status
	statement string
	finding   string
	argument  string
	checks    []*check
}

// check is a computation together with its recorded result. Entries may share one, and it then
// runs once.
type check struct {
	subject string
	command string
	exit    int
	// rocq says that the command's certificate can be exported. make test-rocq confirms it.
	rocq bool
	// run describes what it found. It fails if that is not what is on record.
	run func(ctx context.Context) (found string, err error)
}

// exported marks a check whose networks are, on record, small enough for Rocq.
func (c *check) exported() *check {
	c.rocq = true
	return c
}

// tooDeepForRocq marks a check whose theorem takes coqc over ten minutes.
func (c *check) tooDeepForRocq() *check {
	c.rocq = false
	return c
}

// Run checks the claims with these ids, or all of them if there are none, on all cores. It
// returns them in the order of the papers. If ctx ends, those unfinished are [Undecided].
// An error means that an id is unknown.
func Run(ctx context.Context, ids ...string) ([]Claim, error) {
	entries, err := choose(catalogue(), ids)
	if err != nil {
		return nil, err
	}
	return run(ctx, entries), nil
}

func run(ctx context.Context, entries []entry) []Claim {
	// A check that fails while ctx lasts differs from the record, so no other clock may end it.
	ctx = cutoff.Unhurried(ctx)
	var checks []*check
	results := map[*check]*Check{}
	for _, e := range entries {
		for _, c := range e.checks {
			if results[c] == nil {
				checks, results[c] = append(checks, c), &Check{Command: c.command, Exit: c.exit, Rocq: c.rocq}
			}
		}
	}
	parallel.For(runtime.GOMAXPROCS(0), len(checks), func(_, i int) {
		c := checks[i]
		found, outcome := c.attempt(ctx)
		results[c].Text, results[c].Outcome = c.subject+": "+found, outcome
	})

	claims := make([]Claim, len(entries))
	for i, e := range entries {
		claims[i] = e.claim(results)
	}
	return claims
}

func (c *check) attempt(ctx context.Context) (found string, outcome Outcome) {
	err := ctx.Err()
	if err == nil {
		err = parallel.Try(func() (err error) {
			found, err = c.run(ctx)
			return err
		})
	}
	switch {
	case err == nil:
		return found, Matches
	case ctx.Err() != nil:
		return "undecided, stopped before the end", Unfinished
	default:
		return "DIFFERS, " + err.Error(), Differs
	}
}

func (e entry) claim(results map[*check]*Check) Claim {
	claim := Claim{
		ID: e.id(), Source: e.source, Title: e.title, Topic: e.topic, Statement: e.statement, Recorded: e.status,
		Finding: e.finding, Argument: e.argument, Checks: []Check{}, Command: "verify paper --claim " + e.id(),
	}
	evidence, worst := []string{e.finding}, Matches
	for _, c := range e.checks {
		result := *results[c]
		claim.Checks, evidence, worst = append(claim.Checks, result), append(evidence, result.Text), max(worst, result.Outcome)
	}
	if e.argument != "" {
		evidence = append(evidence, "Written argument, not machine-checked: "+e.argument)
	}
	claim.Evidence = strings.Join(evidence, "\n")
	claim.Status, claim.Matched = [...]Status{e.status, Undecided, Different}[worst], worst == Matches
	return claim
}
