package train

import (
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/dataset"
)

// Result is the network that met the goal at the least depth or, failing that, the best found.
//
// The embedded bounds are true of Network in either case. The verdict is never Refuted: unless
// Found is set it is Undecided, and Reason says what ended the search.
type Result struct {
	supnorm.Result
	Network *network.Network
	// Found is set when both losses are under the goal, or Eps is proved.
	Found bool

	// TrainMSE and ValidationMSE are the paper's two losses of Network, in float64.
	TrainMSE, ValidationMSE float64
	// Worst is its largest error at a training point.
	Worst                float64
	Training, Validation dataset.Set
	// Outputs holds the values of Network at the training inputs.
	Outputs [][]float64
	// History follows the run that led to Network, from its random start.
	History []Checkpoint
	// Attempts lists the depths that were tried, in increasing order.
	Attempts []Attempt
}

// The reasons for which training ends without meeting its goal.
const (
	ReasonTimeLimit   supnorm.Reason = "not found within the time limit"
	ReasonInterrupted supnorm.Reason = "not found before the interruption"
	ReasonSteps       supnorm.Reason = "not found in the steps allowed"
	ReasonStarts      supnorm.Reason = "not found in the starts allowed"
)

// Checkpoint is the state of a network after some steps of the optimizer.
type Checkpoint struct {
	Steps, Depth            int
	TrainMSE, ValidationMSE float64
	// Worst is the largest error at a training point. It is no bound on the sup.
	Worst float64
}

// Attempt is the work done at one depth, with its best network's last checkpoint.
type Attempt struct {
	Checkpoint
	Starts int
	Found  bool
}
