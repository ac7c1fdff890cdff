package main

import (
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/train"
)

// trainAnswer describes the network that met the goal or, if none was found, the best.
type trainAnswer struct {
	*supAnswer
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
}

func newTrainAnswer(sup *supAnswer, request train.Request, result *train.Result) *trainAnswer {
	const lossDigits = 6
	a := &trainAnswer{
		supAnswer: sup, Found: result.Found,
		TrainMSE:      number.FormatUp(big.NewFloat(result.TrainMSE), lossDigits),
		ValidationMSE: number.FormatUp(big.NewFloat(result.ValidationMSE), lossDigits),
		TrainWorst:    number.FormatUp(big.NewFloat(result.Worst), lossDigits),
		TrainPoints:   result.Training.Len(), ValidationPoints: result.Validation.Len(),
		Activation: request.Act.String(), Optimizer: request.Optimizer.String(), Seed: request.Seed,
		NotFound: []int{},
	}
	if request.Eps == nil {
		a.Goal = strconv.FormatFloat(request.Goal, 'g', -1, 64)
	}
	for _, attempt := range result.Attempts {
		a.Starts += attempt.Starts
		if attempt.Depth == sup.Depth {
			a.Steps = attempt.Steps
		}
		if !result.Found || attempt.Depth < sup.Depth {
			a.NotFound = append(a.NotFound, attempt.Depth)
		}
	}
	return a
}

func (a *trainAnswer) writeText(w io.Writer) {
	claim := "both losses under " + a.Goal
	if a.Goal == "" {
		claim = "sup |network - target| <= " + a.Eps
	}
	if !a.Found {
		claim = "no network found with " + claim
	}
	fmt.Fprintf(w, "%s: %s on %s\n", a.Verdict, claim, a.Domain)
	writeRow(w, "training", fmt.Sprintf("mean squared error %s on %d points, the worst %s out", a.TrainMSE, a.TrainPoints, a.TrainWorst))
	writeRow(w, "validation", fmt.Sprintf("mean squared error %s on %d points", a.ValidationMSE, a.ValidationPoints))
	writeRow(w, "error", a.statement("sup"))
	writeRow(w, "allowance", a.Allowance)
	writeRow(w, "witness", a.witness())
	writeRow(w, "target", a.Target)
	writeRow(w, "network", fmt.Sprintf("width %d, depth %d, %s", a.Width, a.Depth, a.Activation))
	writeRow(w, "trained by", fmt.Sprintf("%s from seed %d, in %s; this one took %s",
		a.Optimizer, a.Seed, counted(a.Starts, "start", "starts"), counted(a.Steps, "step", "steps")))
	if len(a.NotFound) > 0 {
		depths := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.NotFound), "[]"), " ", ", ")
		writeRow(w, "not found", "at depth "+depths+", which does not show that there is none")
	}
	writeRow(w, "written to", a.Out)
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "stopped", a.Reason)
	fmt.Fprintln(w, a.arithmetic())
}
