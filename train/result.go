package train

import (
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/dataset"
)

// Result is the smallest network that met the goal or, failing that, the best found.
type Result struct {
	// Result is the certifier's answer, whose bounds are true of Network in either case.
	supnorm.Result
	// Verdict is that on the request, and is never Refuted. Unless Found is set it is Undecided, and
	// Reason says what ended the search.
	Verdict supnorm.Verdict
	Reason  supnorm.Reason
	Network *network.Network
	// Found is set when both losses are under the goal, or the claim is proved.
	Found bool

	// TrainMSE and ValidationMSE are the paper's two losses of Network, in float64.
	TrainMSE, ValidationMSE float64
	// Worst is its largest error at a training point.
	Worst float64
	// Training and Validation have fewer points than were trained on if time ran out in measuring them.
	Training, Validation dataset.Set
	// Outputs holds the values of Network at the training inputs.
	Outputs [][]float64
	// History follows the run that led to Network, from its random start.
	History []Checkpoint
	// Attempts lists the shapes that were tried, from the fewest parameters up.
	Attempts []Attempt
}

// The reasons for which training ends without meeting its goal.
const (
	ReasonTimeLimit   supnorm.Reason = "not found within the time limit"
	ReasonInterrupted supnorm.Reason = "not found before the interruption"
	ReasonSteps       supnorm.Reason = "not found in the steps allowed"
	ReasonStarts      supnorm.Reason = "not found in the starts allowed"
)

// Checkpoint is the state of a network after some steps of the optimizer. Under a budget its errors
// are shares of what is allowed.
type Checkpoint struct {
	Steps, Width, Depth     int
	TrainMSE, ValidationMSE float64
	// Worst is the largest error at a training point. It is no bound on the sup.
	Worst float64
}

// Attempt is the work done at one shape, with its best network's last checkpoint.
type Attempt struct {
	Checkpoint
	// Score is what the search lowers: Worst under a claim, and otherwise the greater loss.
	Score              float64
	Parameters, Starts int
	Found              bool
}
