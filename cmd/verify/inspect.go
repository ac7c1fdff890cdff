package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/network"
)

func init() { register(inspectCommand) }

func inspectCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "inspect",
		Usage:     "show the shape and properties of a network",
		UsageText: "verify inspect NET",
		ArgsUsage: "NET",
		Description: `Depth counts the hidden layers, and width is the size of the largest. For a
chain of layers, whether every weight matrix has full rank is decided exactly.
The type is the least precise one in which an ONNX file computes.

Example:
  ` + networkExample + `
  verify inspect net.json`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: inspect,
	})
}

type inspectAnswer struct {
	Inputs        int      `json:"inputs"`
	Outputs       int      `json:"outputs"`
	Width         int      `json:"width"`
	Depth         int      `json:"depth"`
	Activations   []string `json:"activations"`
	FullRank      *bool    `json:"full_rank"` // nil when neither answer was proved
	Parameters    int      `json:"parameters"`
	LargestWeight string   `json:"largest_weight"`
	Type          string   `json:"type"`
	NoChain       string   `json:"no_chain,omitempty"` // why the network is no chain of layers
}

func inspect(c *cli.Context) error {
	net, err := readNetwork(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	g := net.Graph()
	a := inspectAnswer{
		Inputs:        net.Inputs(),
		Outputs:       net.Outputs(),
		Width:         net.Width(),
		Depth:         net.Depth(),
		Activations:   texts(g.Functions()),
		Parameters:    net.Parameters(),
		LargestWeight: g.LargestWeight().String(),
		Type:          cmp.Or(g.Source.Type, "exact"),
	}
	chain, err := network.Chain(net)
	if err != nil {
		a.NoChain = err.Error()
		return printAnswer(c, a, statusOK)
	}
	a.Width, a.Depth, a.Activations = chain.Width(), chain.Depth(), texts(chain.Activations())
	code := statusOK
	if rank := chain.FullRank(c.Context); rank != network.RankUnknown {
		a.FullRank = new(rank == network.RankFull)
	} else if c.Err() != nil {
		code = statusUndecided
	}
	return printAnswer(c, a, code)
}

func (a inspectAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s, %s, width %d, depth %d\n",
		counted(a.Inputs, "input", "inputs"), counted(a.Outputs, "output", "outputs"), a.Width, a.Depth)
	const listed = 4
	activations := strings.Join(a.Activations[:min(len(a.Activations), listed)], ", ")
	if rest := len(a.Activations) - listed; rest > 0 {
		activations += " and " + strconv.Itoa(rest) + " more"
	}
	writeRow(w, "activations", activations)
	writeRow(w, "parameters", fmt.Sprintf("%d; the largest weight is %s", a.Parameters, a.LargestWeight))
	writeRow(w, "type", a.Type)
	if a.NoChain != "" {
		writeRow(w, "form", a.NoChain)
		return
	}
	rank := "undecided"
	switch {
	case a.FullRank == nil:
	case *a.FullRank:
		rank = "yes, every weight matrix"
	default:
		rank = "no"
	}
	writeRow(w, "full rank", rank)
}
