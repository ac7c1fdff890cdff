package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const realArithmetic = "The bounds are for real arithmetic; evaluating the network in floating point adds error."

// answer is what a command found. Its exported fields are the keys of --json.
type answer interface {
	writeText(w io.Writer)
}

// printAnswer prints in the form that the flags ask for, with the files that were kept, and returns
// code as an error.
func printAnswer(c *cli.Context, a answer, code status) error {
	kept := filesOf(c.Context).kept
	if !c.Bool("json") {
		a.writeText(c.App.Writer)
		for _, k := range kept {
			fmt.Fprintln(c.App.Writer, printable(fmt.Sprintf("The earlier %s was kept, because %s.", k.File, k.Reason)))
		}
		return code
	}
	document, err := encodeAnswer(a, kept)
	if err != nil {
		return fmt.Errorf("cannot print the result: %w", err)
	}
	fmt.Fprint(c.App.Writer, printableJSON(document))
	return code
}

// encodeAnswer adds the key "kept" to those of the answer, unless there is nothing to list.
func encodeAnswer(a answer, kept []keptFile) (string, error) {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(a); err != nil {
		return "", err
	}
	if len(kept) > 0 {
		compact.Truncate(compact.Len() - len("}\n"))
		compact.WriteString(`,"kept":`)
		if err := encoder.Encode(kept); err != nil {
			return "", err
		}
		compact.WriteString("}\n")
	}
	err := json.Indent(&indented, compact.Bytes(), "", "  ")
	return indented.String(), err
}

// writeRow writes one labelled line of an answer, unless there is nothing to say.
func writeRow(w io.Writer, label, text string) {
	if text != "" {
		fmt.Fprintf(w, "  %-12s %s\n", label, printable(text))
	}
}

// texts spells out each value. The list is never nil, which JSON would print as null.
func texts[T fmt.Stringer](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = value.String()
	}
	return list
}

// readableCount is the most coordinates that the text output lists.
const readableCount = 32

func describePoint(coordinates []string) string {
	shown, remark := readablePoint(coordinates)
	if len(shown) == 1 {
		return "x = " + shown[0] + remark
	}
	return "(" + strings.Join(shown, ", ") + ")" + remark
}

// readablePoint shortens a point that is too long to read, and then has a remark to follow it.
func readablePoint(coordinates []string) (shown []string, remark string) {
	shown = slices.Clone(coordinates[:min(len(coordinates), readableCount)])
	for i, text := range shown {
		if len(text) <= readableFraction {
			continue
		}
		if value, ok := new(big.Rat).SetString(text); ok { // it may be past the limits on input
			shown[i] = "about " + exactEnclosure(value).decimal
		}
	}
	if rest := len(coordinates) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	if !slices.Equal(shown, coordinates) {
		remark = "; --json gives the exact point"
	}
	return shown, remark
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// counted returns "1 box" or "2 boxes".
func counted[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
