// Package experiments holds recorded runs of `verify train` on rot_k, built into the program:
// the networks kept in testdata/trained, and the width-3 experiment of Yang, Zhou and Zhou.
//
// A record proves nothing by itself. To check one, read its network and certify that.
package experiments

import (
	_ "embed" // for width3.json
	"encoding/json"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/testdata/trained"
)

// Run is a command with what it printed. The keys are those of its --json.
type Run struct {
	Command string `json:"command"`
	// Out names the kept network, if there is one.
	Out    string `json:"out,omitempty"`
	Target string `json:"target"`
	Width  int    `json:"width"`
	Depth  int    `json:"depth"`

	TrainMSE      float64 `json:"train_mse,string"`
	ValidationMSE float64 `json:"validation_mse,string"`
	TrainWorst    float64 `json:"train_worst,string"`
	// Lower and Upper enclose the sup error on the disk, as decimals rounded outward.
	Lower string `json:"lower"`
	Upper string `json:"upper"`
}

//go:embed width3.json
var width3 []byte

// Width3 returns the best loss for rot_2 at width 3 and each depth from 1 to 30, as in the
// paper's Figure 5, with the sup error that goes with it.
func Width3() (runs []Run, err error) {
	err = json.Unmarshal(width3, &runs)
	return runs, err
}

// Kept returns the runs whose networks are kept: each row of the paper's Table 2 at the least
// depth found, and the width and depth of its Figure 6.
func Kept() (runs []Run, err error) {
	index, err := trained.Files.ReadFile("index.json")
	if err == nil {
		err = json.Unmarshal(index, &runs)
	}
	return runs, err
}

// Network returns the network of a run that Kept lists.
func (r Run) Network() (*network.Network, error) {
	data, err := trained.Files.ReadFile(r.Out)
	if err != nil {
		return nil, err
	}
	return network.ParseJSON(data)
}
