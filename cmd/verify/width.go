package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	minimum "github.com/minwidth/minwidth/width"
)

func init() { register(widthCommand) }

func widthCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "width",
		Usage:     "bound the least width at which an activation is universal",
		UsageText: "verify width [--act A] [--in M] [--out N]",
		Description: `Gives the best known bounds on the least width at which deep networks can
approximate every continuous map from R^M to R^N, each with its source.
Unless all three flags are given, it prints a table over the rest.

Example:
  verify width --act elu --in 2 --out 4`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "act", Usage: "the activation `A`; without its parameter, each layer chooses a positive one"},
			&cli.StringFlag{Name: "in", Usage: "the number `M` of inputs"},
			&cli.StringFlag{Name: "out", Usage: "the number `N` of outputs"},
			jsonFlag(),
		},
		Action: boundWidth,
	})
}

type widthAnswer struct {
	Activation string          `json:"activation"`
	Class      string          `json:"class"` // the activations that the bounds cover
	Inputs     int             `json:"inputs"`
	Outputs    int             `json:"outputs"`
	Lower      int             `json:"lower"`
	Upper      int             `json:"upper"`
	Open       bool            `json:"open"`
	Sources    []minimum.Bound `json:"sources"`
	Weaker     []minimum.Bound `json:"weaker"`
	cell       string
}

// widthTable lists its answers by rows, one row to an activation.
type widthTable struct {
	Table   []widthAnswer `json:"table"`
	columns int
}

func boundWidth(c *cli.Context) error {
	inputs, err := parseFlag(c, "in", parseCount)
	if err != nil {
		return err
	}
	outputs, err := parseFlag(c, "out", parseCount)
	if err != nil {
		return err
	}
	names := strings.Fields("leakyrelu elu selu relu celu softplus elu:1 hardtanh relu6 tanh sigmoid gelu")
	if c.IsSet("act") {
		names = []string{c.String("act")}
	}
	columns := widthColumns(inputs, outputs)
	table := widthTable{columns: len(columns)}
	for _, name := range names {
		act, err := activation.ParseFamily(name)
		if err != nil {
			return fmt.Errorf("--act: %w", err)
		}
		for _, d := range columns {
			r, err := minimum.Bounds(act, d[0], d[1])
			if err != nil {
				return err
			}
			table.Table = append(table.Table, widthAnswer{
				act.String(), act.Class(), d[0], d[1], r.Lower, r.Upper, r.Open(), r.Sources, r.Weaker, r.String(),
			})
		}
	}
	if len(table.Table) == 1 {
		return printAnswer(c, table.Table[0], statusOK)
	}
	return printAnswer(c, table, statusOK)
}

// widthColumns returns pairs of inputs and outputs, varying whichever is 0.
func widthColumns(inputs, outputs int) (columns [][2]int) {
	switch {
	case inputs > 0 && outputs > 0:
		return [][2]int{{inputs, outputs}}
	case inputs == 0 && outputs == 0:
		return [][2]int{{1, 1}, {1, 2}, {1, 3}, {2, 1}, {2, 2}, {2, 3}, {2, 4}, {3, 3}}
	}
	for k := 1; k <= 8; k++ {
		if inputs == 0 {
			columns = append(columns, [2]int{k, outputs})
		} else {
			columns = append(columns, [2]int{inputs, k})
		}
	}
	return columns
}

func (a widthAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s, m = %s, n = %s: the minimum width is ",
		a.Activation, counted(a.Inputs, "input", "inputs"), counted(a.Outputs, "output", "outputs"))
	if a.Open {
		fmt.Fprintf(w, "from %d to %d; the gap is open\n", a.Lower, a.Upper)
	} else {
		fmt.Fprintf(w, "exactly %d\n", a.Lower)
	}
	if a.Class != a.Activation {
		writeRow(w, "class", a.Class+", chosen in each layer")
	}
	for _, b := range a.Sources {
		fmt.Fprintf(w, "\n%s bound %d, %s\n", b.Side, b.Width, b.Standing)
		writeRow(w, "formula", b.Formula)
		writeRow(w, "source", b.Source)
		writeRow(w, "hypotheses", b.Hypotheses)
		if b.Argument != "" {
			writeRow(w, "derived here", b.Argument+" (a written argument, not machine-checked)")
		}
	}
}

func (t widthTable) writeText(w io.Writer) {
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(grid, "inputs,outputs")
	for _, a := range t.Table[:t.columns] {
		fmt.Fprintf(grid, "\t%d,%d", a.Inputs, a.Outputs)
	}
	for i, a := range t.Table {
		if i%t.columns == 0 {
			fmt.Fprint(grid, "\n", a.Activation)
		}
		fmt.Fprint(grid, "\t", a.cell)
	}
	fmt.Fprintln(grid, "\n\nWhere a name lacks its parameter, each layer chooses one; slopes and scales are positive.")
	fmt.Fprintln(grid, "A range is an open gap. Give --act, --in and --out for the sources, and for what rests on a written argument.")
	_ = grid.Flush() // as with every other line of an answer, a closed output is not an error
}
