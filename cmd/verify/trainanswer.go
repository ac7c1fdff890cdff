package main

import (
	"cmp"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/train"
)

// trainAnswer describes the network that met the goal or, if none was found, the best.
type trainAnswer struct {
	*supAnswer
	Parameters       int    `json:"parameters"`
	Found            bool   `json:"found"`
	Goal             string `json:"goal,omitempty"`
	TrainMSE         string `json:"train_mse"`
	ValidationMSE    string `json:"validation_mse"`
	TrainWorst       string `json:"train_worst"`
	TrainPoints      int    `json:"train_points"`
	ValidationPoints int    `json:"validation_points"`
	Activation       string `json:"activation"`
	Optimizer        string `json:"optimizer"`
	Seed             uint64 `json:"seed"`
	Starts           int    `json:"starts"`
	Steps            int    `json:"steps"`
	// NotFound lists the depths that were tried in vain, below the one that succeeded.
	NotFound []int `json:"not_found"`
	// Tried lists the shapes, if there was a choice, from the fewest parameters up.
	Tried []attemptAnswer `json:"tried,omitempty"`

	searchedWidths bool
	// measured says what the errors of Tried are.
	measured string
}

// attemptAnswer is the best network of one shape. Its error is measured at points, and is no bound.
type attemptAnswer struct {
	Parameters int    `json:"parameters"`
	Width      int    `json:"width"`
	Depth      int    `json:"depth"`
	Error      string `json:"error"`
	Found      bool   `json:"found"`
	Starts     int    `json:"starts"`
}

// measuredBy names the figure by which a request ranks networks, and gives the value that it must get under.
func measuredBy(r train.Request) (name string, limit float64) {
	switch {
	case r.Eps != nil:
		limit, _ = r.Eps.Float64()
		return "largest sampled error", limit
	case r.HasClaim():
		return "largest sampled share of the budget", 1
	}
	return "greater of the two losses", r.Goal
}

func newTrainAnswer(sup *supAnswer, request train.Request, result *train.Result) *trainAnswer {
	const lossDigits, attemptDigits = 6, 4
	// The file that was delivered has its own bounds, which join the verdict on the request.
	sup.Verdict, sup.Reason = certificate.Overall(result.Verdict, sup.Verdict), cmp.Or(string(result.Reason), sup.Reason)
	a := &trainAnswer{
		supAnswer: sup, Found: result.Found, Parameters: result.Network.Parameters(),
		TrainMSE:      number.FormatUp(big.NewFloat(result.TrainMSE), lossDigits),
		ValidationMSE: number.FormatUp(big.NewFloat(result.ValidationMSE), lossDigits),
		TrainWorst:    number.FormatUp(big.NewFloat(result.Worst), lossDigits),
		TrainPoints:   result.Training.Len(), ValidationPoints: result.Validation.Len(),
		Activation: request.Act.String(), Optimizer: request.Optimizer.String(), Seed: request.Seed,
		NotFound: []int{}, searchedWidths: request.MaxWidth > request.Width,
	}
	if a.measured, _ = measuredBy(request); !request.HasClaim() {
		a.Goal = strconv.FormatFloat(request.Goal, 'g', -1, 64)
	}
	for _, attempt := range result.Attempts {
		a.Starts += attempt.Starts
		if attempt.Width == sup.Width && attempt.Depth == sup.Depth {
			a.Steps = attempt.Steps
		}
		if attempt.Width == sup.Width && (!result.Found || attempt.Depth < sup.Depth) {
			a.NotFound = append(a.NotFound, attempt.Depth)
		}
		if a.searchedWidths || request.MaxDepth > request.MinDepth {
			a.Tried = append(a.Tried, attemptAnswer{
				Parameters: attempt.Parameters, Width: attempt.Width, Depth: attempt.Depth,
				Error: number.FormatUp(big.NewFloat(attempt.Score), attemptDigits),
				Found: attempt.Found, Starts: attempt.Starts,
			})
		}
	}
	if !result.Found && request.HasClaim() {
		// The request is open for every output, whatever is known of this network.
		for k := range a.Outputs {
			a.Outputs[k].Verdict = certificate.Overall(result.Verdict, a.Outputs[k].Verdict)
		}
	}
	return a
}

func (a *trainAnswer) writeText(w io.Writer) {
	claim := "both losses under " + a.Goal
	if a.Goal == "" {
		claim = a.measure() + " <= " + a.allowed()
	}
	if !a.Found {
		claim = "no network found with " + claim
	}
	fmt.Fprintf(w, "%s: %s on %s\n", a.Verdict, claim, a.Domain)
	writeRow(w, "training", fmt.Sprintf("mean squared error %s on %d points, the worst %s out", a.TrainMSE, a.TrainPoints, a.TrainWorst))
	writeRow(w, "validation", fmt.Sprintf("mean squared error %s on %d points", a.ValidationMSE, a.ValidationPoints))
	a.writeErrors(w)
	writeRow(w, "target", a.Target)
	writeRow(w, "network",
		fmt.Sprintf("width %d, depth %d, %s, %d parameters", a.Width, a.Depth, a.Activation, a.Parameters))
	writeRow(w, "trained by", fmt.Sprintf("%s from seed %d, in %s; this one took %s",
		a.Optimizer, a.Seed, counted(a.Starts, "start", "starts"), counted(a.Steps, "step", "steps")))
	if a.searchedWidths {
		a.writeTried(w)
	} else if len(a.NotFound) > 0 {
		depths := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.NotFound), "[]"), " ", ", ")
		writeRow(w, "not found", "at depth "+depths+", which does not show that there is none")
	}
	writeRow(w, "written to", a.Out)
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "stopped", a.Reason)
	fmt.Fprintln(w, a.arithmetic())
}

func (a *trainAnswer) writeTried(w io.Writer) {
	const columns = "%10v %6v %6v %7v  %s"
	writeRow(w, "tried", fmt.Sprintf(columns, "parameters", "width", "depth", "starts", a.measured))
	for _, t := range a.Tried {
		outcome := t.Error
		if t.Found {
			outcome += ", found"
		}
		writeRow(w, "", fmt.Sprintf(columns, t.Parameters, t.Width, t.Depth, t.Starts, outcome))
	}
	writeRow(w, "", "A shape that was tried in vain may still have such a network.")
}
