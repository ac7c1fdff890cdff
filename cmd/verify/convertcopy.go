package main

import (
	"fmt"
	"io"
	"math/big"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// saveCopy writes a network, and says how far that moved its numbers.
func saveCopy(c *cli.Context, path string, net graph.Function) error {
	a := copyAnswer{Width: net.Width(), Depth: net.Depth(), Out: path, Rounding: "none; JSON holds every number exactly", Moved: "0"}
	if isONNX(path) {
		_, rounding, err := onnx.RoundFunction(net)
		if err != nil {
			return fmt.Errorf("%s was not written: %w", path, err)
		}
		a.Rounding, a.Moved = rounding.String(), number.FormatUp(big.NewFloat(rounding.Absolute), guardDigits)
	}
	if a.Moved == "0" {
		same := exactEnclosure(new(big.Rat))
		a.Verdict, a.enclosure = supnorm.Enclosed, &same
	}
	if err := writeNetwork(c.Context, path, net, nil); err != nil {
		return err
	}
	return printAnswer(c, a, statusOK)
}

type copyAnswer struct {
	// Without a domain, the distance from the original is known only if no number moved.
	Verdict supnorm.Verdict `json:"verdict,omitempty"`
	*enclosure
	Width    int    `json:"width"`
	Depth    int    `json:"depth"`
	Out      string `json:"out"`
	Rounding string `json:"rounding"`
	Moved    string `json:"weights_moved"` // at least the largest change
}

func (a copyAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "written: %s\n", printable(a.Out))
	writeRow(w, "network", fmt.Sprintf("width %d, depth %d", a.Width, a.Depth))
	writeRow(w, "rounding", a.Rounding)
}
