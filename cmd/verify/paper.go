package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/cmd/verify/internal/report"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/paper"
)

func init() { register(paperCommand) }

func paperCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "paper",
		Usage:     "check every claim of the two papers against its record",
		UsageText: "verify paper [ID]... [--evidence] [--html FILE]",
		ArgsUsage: "[ID]...",
		Description: `Runs the checks for every theorem, lemma, table and figure of Yang, Zhou and Zhou
(yzz) and of Hwang, and lists each with its status. It exits with 1 if a result
differs from the recorded one, and with 3 if time runs out first.

Example:
  verify paper yzz-lemma-15`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "claim", Aliases: []string{"id"}, Usage: "check only the claim `ID`, and show its evidence"},
			&cli.BoolFlag{Name: "evidence", Usage: "show every check with the command that repeats it", DisableDefaultText: true},
			&cli.StringFlag{Name: "html", Usage: "write the claims and Figures 1 to 6 as one page, to `FILE`"},
			jsonFlag(),
		},
		Action: checkPapers,
	})
}

type paperAnswer struct {
	Outcome paper.Outcome `json:"outcome"`
	Claims  []paper.Claim `json:"claims"`

	inFull          bool
	page, pageLacks string
}

func checkPapers(c *cli.Context) error {
	page, err := parseOutput(c, "html", checkPageName)
	if err != nil {
		return err
	}
	ids := append(c.Args().Slice(), c.StringSlice("claim")...)
	claims, err := paper.Run(c.Context, ids...)
	var unknown *paper.UnknownError
	if errors.As(err, &unknown) {
		if id, ok := nearest(unknown.ID, paper.IDs()); ok {
			return fmt.Errorf("%w; did you mean %s? 'verify paper' lists them", err, id)
		}
		return fmt.Errorf("%w; 'verify paper' lists them", err)
	}
	a := paperAnswer{Outcome: paper.Worst(claims), Claims: claims, inFull: len(ids) > 0 || c.Bool("evidence")}
	if page != "" {
		document, err := report.Render(c.Context, claims)
		if err != nil {
			return err
		}
		put := func(path string) error { return atomicfile.Write(path, document) }
		a.page = filesOf(c.Context).writeAside(page, reasonToKeepPage(document, claims), put)
		if c.Err() != nil {
			a.Outcome, a.pageLacks = max(a.Outcome, paper.Unfinished), ", without the figures that were unfinished"
		}
	}
	return printAnswer(c, a, a.status())
}

func checkPageName(path string) error {
	if !hasExtension(path, ".html") && !hasExtension(path, ".htm") {
		return fmt.Errorf("%q is not the name of a page; end it with .html", path)
	}
	return nil
}

func reasonToKeepPage(document []byte, claims []paper.Claim) reasonToKeep {
	return func(path string) string {
		if earlier, err := os.ReadFile(path); err == nil && report.Outranks(earlier, document, claims) {
			return "less of it is unfinished"
		}
		return ""
	}
}

func (a paperAnswer) status() status {
	return [...]status{paper.Matches: statusOK, paper.Unfinished: statusUndecided, paper.Differs: statusRefuted}[a.Outcome]
}

func (a paperAnswer) count(status paper.Status) (n int) {
	for _, claim := range a.Claims {
		if claim.Status == status {
			n++
		}
	}
	return n
}

func (a paperAnswer) writeText(w io.Writer) {
	total := counted(len(a.Claims), "claim", "claims")
	switch a.Outcome {
	case paper.Matches:
		fmt.Fprintf(w, "as recorded: every check of %s gave its recorded result\n", total)
	case paper.Differs:
		fmt.Fprintf(w, "differs: %d of %s did not give the recorded result\n", a.count(paper.Different), total)
	case paper.Unfinished:
		fmt.Fprintf(w, "undecided: the work stopped with %d of %s unfinished\n", a.count(paper.Undecided), total)
	}
	if !a.inFull {
		a.writeTable(w)
	}
	for _, claim := range a.Claims {
		if a.inFull || claim.Status == paper.Different {
			writeClaim(w, claim)
		}
	}
	if a.page != "" {
		fmt.Fprintf(w, "\nWrote %s%s.\n", printable(a.page), a.pageLacks)
	}
}

func (a paperAnswer) writeTable(w io.Writer) {
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, claim := range a.Claims {
		if i == 0 || claim.Source != a.Claims[i-1].Source {
			fmt.Fprintf(grid, "\n%s\n", claim.Source)
		}
		mark := ""
		if claim.Argument != "" {
			mark = " *"
		}
		if slices.ContainsFunc(claim.Checks, func(c paper.Check) bool { return c.Rocq }) {
			mark += " +"
		}
		fmt.Fprintf(grid, "  %s\t%s%s\t%s\n", claim.ID, claim.Status, mark, claim.Topic)
	}
	fmt.Fprintln(grid, "\n* Some steps rest on a written argument that no machine has checked.")
	fmt.Fprintln(grid, "+ Some checks can be exported as theorems for Rocq, by --certificate and 'verify check --rocq'.")
	fmt.Fprintln(grid, "Add --claim ID for a claim's statement, evidence and commands, or --evidence for all.")
	_ = grid.Flush() // as with every other line of an answer, a closed output is not an error
}

func writeClaim(w io.Writer, claim paper.Claim) {
	fmt.Fprintf(w, "\n%s: %s\n", claim.ID, claim.Status)
	writeParagraph(w, "claim", claim.Statement)
	if !claim.Matched {
		writeRow(w, "on record", string(claim.Recorded))
	}
	writeParagraph(w, "finding", claim.Finding)
	for _, check := range claim.Checks {
		writeParagraph(w, "check", check.Text)
		if check.Exit != 0 {
			check.Command += fmt.Sprint("  # exit ", check.Exit)
		}
		if check.Command != "" {
			writeRow(w, "", "$ "+check.Command)
		}
		if check.Rocq {
			writeRow(w, "", "(its certificate can be exported to Rocq)")
		}
	}
	if claim.Argument != "" {
		writeParagraph(w, "written only", claim.Argument+" (Not machine-checked.)")
	}
}

// writeParagraph writes a row, broken between words to fit 100 columns.
func writeParagraph(w io.Writer, label, text string) {
	var line []rune
	for word := range strings.FieldsSeq(text) {
		if len(line) > 0 && len(line)+len([]rune(word)) > 85 {
			writeRow(w, label, string(line[1:]))
			label, line = "", nil
		}
		line = append(line, []rune(" "+word)...)
	}
	writeRow(w, label, strings.TrimSpace(string(line)))
}
