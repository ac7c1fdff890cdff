package paper

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/width"
)

// foundations covers Sections 1 and 2 of Yang, Zhou and Zhou.
func foundations(s shared) []entry {
	sample := design{saddle, "relu", 3, "0.2"}
	return []entry{{
		title: "Table 1", topic: "survey of width bounds", status: Cited,
		statement: "A survey of lower and upper bounds on the minimum width, by activation.",
		finding: "The rows are only checked against each other. Those for [0,1]² → R² come from a later version of Hwang's paper, " +
			"and neither text proves them. The claim yzz-width-3 proves the lower bound of 4.",
		checks: []*check{s.widths},
	}, {
		title: "Proposition 5", topic: "padding to equal widths", status: OnInstances,
		statement: "A network whose hidden layers have at most k neurons equals one whose hidden layers all have exactly k.",
		finding:   "Padding with zeros changes nothing.",
		argument:  "An added neuron has only zero weights leading out of it, whatever the network.",
		checks:    []*check{sample.pads(5), design{wave, "elu:1", 2, "0.1"}.pads(3)},
	}, {
		title: "Theorem 7", topic: "full-rank matrices are dense", status: OnInstances,
		statement: "Almost every real matrix has full rank, and so every matrix is a limit of such.",
		finding:   "Density is checked on small matrices. The statement about measure is not checked.",
		argument:  "The leading minor of A + tI is a monic polynomial in t, so only finitely many t leave the rank short.",
		checks:    []*check{{subject: "the 2 by 3 matrices A with entries -1, 0 and 1", run: nudgeMatrices}},
	}, {
		title: "Theorem 8", topic: "full-rank networks are dense", status: OnInstances,
		statement: "On a compact set, every network is a limit of networks of its shape whose matrices have full rank.",
		finding:   "A certified perturbation restores the rank.",
		argument:  "A network is continuous in its weights, uniformly on a compact set; then use Theorem 7.",
		checks:    []*check{sample.gainsRank(5, "1e-6")},
	}}
}

func widthTable() *check {
	recorded := [][2]string{
		{"leakyrelu elu selu", "2 3 3 3 4 4-5 5 4-6"},
		{"relu celu softplus elu:1", "2 3 3-4 3 4 4-5 5-6 4-6"},
		{"tanh sigmoid", "2-3 3-4 3-5 3-4 4-5 4-6 5-7 4-7"},
	}
	run := func(context.Context) (string, error) {
		var rows []string
		for _, row := range recorded {
			for act := range strings.FieldsSeq(row[0]) {
				var cells []string
				for _, size := range [][2]int{{1, 1}, {1, 2}, {1, 3}, {2, 1}, {2, 2}, {2, 3}, {2, 4}, {3, 3}} {
					cells = append(cells, must(width.Bounds(must(activation.ParseFamily(act)), size[0], size[1])).String())
				}
				if _, err := same(strings.Join(cells, " "), row[1]); err != nil {
					return "", fmt.Errorf("%s: %w", act, err)
				}
			}
			rows = append(rows, strings.ReplaceAll(row[0], " ", ", ")+" have "+strings.ReplaceAll(row[1], " ", ", "))
		}
		return strings.Join(rows, "; "), nil
	}
	return &check{subject: "the widths that the cited bounds allow from R^m to R^n, for (m,n) = (1,1), (1,2), (1,3), (2,1), (2,2), (2,3), (2,4), (3,3)", command: "verify width", run: run}
}

func nudgeMatrices(ctx context.Context) (string, error) {
	const count = 729
	deficient := 0
	for code := range count {
		weights := make([]expr.Const, 6)
		for i := range weights {
			weights[i], code = expr.FromInt(int64(code%3-1)), code/3
		}
		net := must(network.New([]network.Layer{{
			Inputs: 3, Outputs: 2, Weights: weights, Bias: make([]expr.Const, 2), Activations: make([]activation.Activation, 1),
		}}))
		if net.FullRank(ctx) != network.RankFull {
			deficient++
		}
		for _, diagonal := range []*expr.Const{&net.Layers[0].Weights[0], &net.Layers[0].Weights[4]} {
			entry, _ := diagonal.Rat()
			*diagonal = expr.FromRat(new(big.Rat).Add(entry, big.NewRat(1, 1e9)))
		}
		if net.FullRank(ctx) != network.RankFull {
			return "", errors.New("some A + 1e-9·I lacks full rank")
		}
	}
	found, err := same(fmt.Sprint(deficient, " of ", count), "105 of 729")
	return found + " lack full rank, and no A + 1e-9·I does", err
}
